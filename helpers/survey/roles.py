"""What each column of a respondents' file is, and so where it may go."""

import difflib
import re
from collections.abc import Collection, Sequence

import pandas as pd

from helpers.errors import InputError
from helpers.files.identifiers import traces_a_respondent
from helpers.files.tables import MISSING, full_name
from helpers.mind.casts import FIELDS, LABELS, TRAITS
from helpers.settings import require
from helpers.survey.cells import Unreadable, as_number, read_answers
from helpers.survey.exports import Column, Sheet
from helpers.survey.questions import Question, is_no_answer

ANSWER, DEMOGRAPHIC, WEIGHT, IDENTIFIER = "answer", "demographic", "weight", "identifier"
NAME, PROFILE, KNOWN, UNUSED = "name", "full profile", "known answer", "not used"

# A demographic's title is made of one of these words, and otherwise only of FILLERS.
DEMOGRAPHICS = {
    "age": "age|old|agegroup|ageband",
    "gender": "gender|sex",
    "education": "educ|education|educational|degree|schooling|qualification",
    "income": "income|earnings",
    "household size": "hhsize|size",
    "children": "children|kids",
    "party": "party|partyid|pid3|pid7",
    "political views": "ideology|ideo|ideo5|polviews|politics|views|leaning",
    "religion": "religion|relig|religious|denomination",
    "race": "race|ethnicity|ethnic|hispanic",
    "region": "region|country|state|province|county|city|town|area|urban|urbanicity",
    "nationality": "nationality|citizenship",
    "employment": "employment|employ|employed|occupation|job|profession",
    "marital status": "marital|married|marstat",
    "social class": "class",
}
FILLERS = (
    "what|which|how|many|is|are|do|does|you|your|the|of|in|or|and|a|an|s|r|respondent|respondents|please|select|indicate"
    "|best|describes|following|these|that|have|live|currently|current|highest|level|completed|attained|attainment|status"
    "|total|annual|yearly|monthly|gross|net|household|family|personal|group|band|range|bracket|category|cat|years|number"
    "|identity|identify|identification|id|affiliation|political|origin|background|residence|us|attendance|social|usd|eur"
)
COUNTS = ("age", "household size", "children")  # a small number in any other demographic is a code
WEIGHTS = r"(survey_|sample_|sampling_|person_|final_|design_|p|w)?(weights?|wt|wgt|wght)(_?\d+|_final)?|wtss\w*"
BOOKKEEPING = (
    r"(start|end|recorded)_?date|(start|completion)_time|timestamp|date|status|progress|duration(_in_seconds)?|finished"
    r"|distribution_?channel|user_?language|external_?(data_?)?reference|recipient\w+|location\w+|ip_?address|response_?id"
)


def column_called(sheet: Sheet, name: str) -> Column:
    """The column that a user means, by its title or wording, or as the demographic that it is."""
    same = [column for column in sheet.columns if full_name(demographic_in(column)) == full_name(name)]
    if column := sheet.find(name) or (same[0] if len(same) == 1 else None):
        return column
    nearest = difflib.get_close_matches(name, [column.title for column in sheet.columns], 3, 0)
    raise InputError(f"{sheet.path.name} has no column {name!r}. The nearest are {', '.join(map(repr, nearest))}.")


def demographic_in(column: Column) -> str:
    """Which demographic a column is, or nothing. "What is your gender?" is one, and "Gender quotas?" is not."""
    for name in column.names:
        words = [word for word in name.split("_") if not re.fullmatch(FILLERS, word)]
        kinds = [next((kind for kind, own in DEMOGRAPHICS.items() if re.fullmatch(own, word)), "") for word in words]
        if kinds and all(kinds):
            return kinds[0]
    return ""


def is_name(name: str) -> bool:
    return name in FIELDS["name"] + FIELDS["surname"]


def asks(column: Column) -> bool:
    """Whether its title shows it to be a question's."""
    return "?" in column.title or bool(re.fullmatch(r"q(id)?_?\d+[a-z]?(_\w+)?", column.names[0]))


def given(column: Column) -> list[str]:
    """The cells that hold something."""
    return [cell for cell in column.cells if cell.lower() not in MISSING and cell not in column.missing]


def is_coded(column: Column) -> bool:
    """Whether a demographic holds numbers that would tell a model nothing, such as a gender of 2 or a party of -9."""
    kind, cells = demographic_in(column), set(given(column))
    numbers = [number for cell in cells if (number := as_number(cell, ".")) is not None]
    if not (kind and numbers):
        return False
    if min(numbers) < 0 or kind in COUNTS:
        return min(numbers) < 0 or (kind == "age" and max(numbers) < 10)
    if kind == "income":
        return max(numbers) < 100
    return min(numbers) < 10 and not any(number % 1 for number in numbers) and "years" not in "_".join(column.names)


def identifies(column: Column) -> bool:
    return traces_a_respondent(column.title, column.wording, given(column))


def weight_in(sheet: Sheet, free: Sequence[Column], name: str | bool | None) -> Column | None:
    """The column of weights: the one that is named, none for False, or else the one whose title says so."""
    if name is not None:
        return column_called(sheet, str(name)) if name else None
    found = [column for column in free if re.fullmatch(WEIGHTS, column.names[0])]
    fix = "Name the survey's weight in `weight`, or set that to False."
    require(len(found) < 2, f"{sheet.path.name} has the weights {', '.join(c.title for c in found)}. {fix}")
    for column in found:
        numbers = pd.Series([as_number(cell, ".") or as_number(cell, ",") for cell in given(column)], dtype=float)
        require(not 30 <= numbers.median() <= 400, f"{sheet.path.name}: {column.title} may be people's bodies'. {fix}")
    return found[0] if found else None


def roles(
    sheet: Sheet,
    answers: Collection[str],
    demographics: Sequence[str] | None,
    weight: str | bool | None,
    known: Sequence[str],
) -> dict[str, str]:
    """Each column's role, by its title. `answers` are the titles of the columns that the questions took."""
    found, all_known = dict.fromkeys(answers, ANSWER), list(known) == ["all"]
    for role, names in {DEMOGRAPHIC: demographics or (), KNOWN: () if all_known else known}.items():
        for column in (column_called(sheet, name) for name in names):
            whose = f"{sheet.path.name}: {column.title}"
            require(column.title not in found, f"{whose} is read as {found.get(column.title)}. Give it one role.")
            require(not identifies(column), f"{whose} could identify someone, so it reaches no prompt. Leave it out.")
            found[column.title] = role
    if weighed := weight_in(sheet, [column for column in sheet.columns if column.title not in found], weight):
        require(found.setdefault(weighed.title, WEIGHT) == WEIGHT, f"{weighed.title} is the weight. Give it one role.")
    for column in sheet.columns:
        if column.title not in found:
            found[column.title] = usual_role(column, sheet.export, demographics is None, all_known)
    coded = [c.title for c in sheet.columns if found[c.title] == DEMOGRAPHIC and is_coded(c)]
    require(
        not coded,
        f"{sheet.path.name} has codes in {', '.join(coded)}, which would tell a model nothing. Export the labels, give "
        "a `codebook` with the columns column, code and label, or list other `demographics`.",
    )
    return found


def usual_role(column: Column, export: bool, any_demographic: bool, any_answer: bool) -> str:
    name = column.names[0] if column.names else ""
    if name in LABELS or is_name(name):
        return IDENTIFIER if export and name not in LABELS else NAME
    if identifies(column):
        return IDENTIFIER
    if not given(column) or (export and re.fullmatch(BOOKKEEPING, name)):
        return UNUSED
    if demographic_in(column):
        return DEMOGRAPHIC if any_demographic else UNUSED if is_coded(column) else PROFILE
    if re.fullmatch(WEIGHTS, name) or not name:
        return UNUSED
    if (export or asks(column)) and not (name in FIELDS["backstory"] or re.fullmatch(TRAITS, name)):
        return KNOWN if any_answer else UNUSED
    return PROFILE


def refuse_a_row_of_units(sheet: Sheet, questions: Sequence[Question]) -> None:
    """Under the header, some files have a row such as "years, euros, 1-5", where everyone else has figures."""
    options = {option.casefold() for question in questions for option in question.options}
    if any(column.cells[0].casefold() in options and not column.cells[0].isdecimal() for column in sheet.columns):
        return
    firsts = []
    for column in sheet.columns:
        rest = [cell for cell in column.cells[1:50] if cell.lower() not in MISSING]
        if rest and all(as_number(cell, ".") is not None or as_number(cell, ",") is not None for cell in rest):
            firsts.append(column.cells[0])
    words = [c for c in firsts if c.casefold() not in MISSING and not (re.match(r"\d", c) or is_no_answer(c))]
    if words and not any(re.fullmatch(r"-?[\d.,]+", cell) for cell in firsts):
        raise InputError(
            f"{sheet.path.name}, row {sheet.lines[0]}: it has words where the other rows have figures, and seems to "
            "be a row of units or labels. Remove it."
        )


def read_weights(sheet: Sheet, column: Column) -> list[float]:
    """A point in a weight is a decimal point, unless the column has commas too."""
    cells = [c.replace(",", ".") if "." not in c and sheet.separator != "," else c for c in column.cells]
    plainly = [re.fullmatch(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d\d?)?", cell) for cell in cells]
    if all(plainly):
        return [float(cell) for cell in cells]
    try:
        read = read_answers(column.cells, Question(id="weight", text="weight", low=0, high=1e12))
        return [float(read[cell]) for cell in column.cells]
    except (Unreadable, KeyError) as error:
        cell = error.cell if isinstance(error, Unreadable) else error.args[0]
        raise InputError(
            f"{sheet.path.name}, row {sheet.lines[column.cells.index(cell)]}: {column.title} is {cell!r}. Give each "
            "person a weight with a decimal point, or 0 to leave them out."
        ) from None
