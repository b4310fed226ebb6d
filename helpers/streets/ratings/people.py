"""People's ratings of photos, read from a table."""

import difflib
import re
import unicodedata
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from helpers.errors import InputError
from helpers.files import identifiers
from helpers.files.tables import Table, full_name, header_name, read_table
from helpers.files.text import existing, tell
from helpers.streets.photos import matcher
from helpers.streets.ratings.scales import WORDS, Scale, scale_of

COLUMNS = {
    "photo": [
        *("scene", "image", "file", "filename", "file name", "picture", "node"),
        *("photo id", "image id", "location id"),
    ],
    "rater": ["participant", "respondent", "subject", "user", "rater id", "participant id", "annotator", "judge"],
    "rating": ["score", "value", "mean", "mean rating", "mean score", "trueskill score"],
}
# Columns that say what a row's rating is of, in order of preference.
TOPICS = ("attribute", "question", "study_question", "dimension", "quality", "criterion", "study", "study_id")
LEVELS = {"mean", "average", "avg", "median", "score", "rating"}  # words that may stand beside an attribute's name
SPREADS = {"sd", "std", "stdev", "deviation", "se", "sem", "error", "var", "variance", "ci", "n", "count", "votes"}
SCALE_WORDS = {
    "to",
    "of",
    "out",
    "from",
    "scale",
    "point",
    "points",
    "likert",
    "low",
    "high",
    "lowest",
    "highest",
    "value",
}
SCALE_WORDS |= {
    "trueskill",
    "stars",
    "overall",
    "raw",
    "z",
    "worst",
    "best",
    "not",
    "at",
    "all",
    "very",
    "least",
    "most",
}
CODES = {-9999, -999, -99, -98, -97, -88, -77, -66, -9, -8, -7, -1, 9, 66, 77, 88, 97, 98, 99, 997, 998, 999, 9999}
PLACE_PULSE = {
    "50a68a51fdc9f05596000002": "safe",
    "50f62c41a84ea7c5fdd2e454": "lively",
    "50f62c68a84ea7c5fdd2e456": "boring",
    "50f62cb7a84ea7c5fdd2e458": "wealthy",
    "50f62ccfa84ea7c5fdd2e459": "depressing",
    "5217c351ad93a7d3e7b07a64": "beautiful",
}
COMPARATIVES = {"safer": "safe", "livelier": "lively", "wealthier": "wealthy"}


def read_human_ratings(
    path: str | Path, attributes: Sequence[str | Scale], scenes: Sequence[str]
) -> tuple[pd.DataFrame, list[str]]:
    """Rows of scene, rater, attribute and rating, and the names that match no scene. It says which columns it used.

        people, strangers = read_human_ratings("residents.csv", ["safety"], ["a.jpg", "b.jpg"])

    The file has a row for each rating or each photo, and a column for each attribute. Or it has one column
    `rating`, which is of the attribute in a column such as `question`, or else of the first one.
    """
    scales = [each if isinstance(each, Scale) else scale_of(each) for each in attributes]
    spellings = {full_name(word): scale.name for scale in scales for word in scale.spellings()}
    spellings |= {full_name(words): scale.name for scale in scales for words in (scale.question, scale.name)}
    rows = read_table(existing(path, holds="people"), COLUMNS, ["photo"])
    wide = _attribute_columns(rows, spellings)
    long = not wide and _has_a_rating_column(rows)
    topic, topics = _topics(rows, spellings, scales[0].name) if long else ("", {})
    rows.report(used=["photo", "rater", *(["rating", *filter(None, [topic])] if long else wide)])

    raters = identifiers.numbered([row["rater"] for row in rows])
    others = [at for at, name in enumerate(rows.header.names) if name not in ("photo", "rating", topic, *wide)]
    Table(rows.header.only(others), rows).screened(keep=["rater"])  # for its line, and so that only a copy may travel
    match, records, strangers = matcher(scenes), [], []
    for row, rater in zip(rows, raters, strict=True):
        if not (scene := match(row)):
            strangers.append(row["photo"] or f"(row {row.line})")
            continue
        given = {"rating": topics.get(row[topic] if topic else "", "")} if long else wide
        for column, attribute in given.items():
            if attribute and not row.blank(column):
                records.append((scene, rater, attribute, row.number(column), row.line))
    table = pd.DataFrame(records, columns=["scene", "rater", "attribute", "rating", "line"])
    for attribute, given_it in table.groupby("attribute"):
        _refuse_codes(rows.header.path, str(attribute), given_it.set_index("line")["rating"])
    offered = sorted({row[topic] for row in rows}) if topic else rows.header.titles
    unrated = [scale.name for scale in scales if scale.name not in set(table["attribute"])]
    if table.empty:
        raise InputError(
            f"{Path(path).name} rates none of these scenes on {', '.join(unrated)}. Name a column of ratings or means "
            f"after the attribute (it has {', '.join(offered[:20])}), "
            f"and photos like {scenes[0]!r} (it has {rows[0]['photo']!r})."
        )
    for name in unrated:
        near = difflib.get_close_matches(name, offered, 1, 0.75)
        tell(Path(path), f"no ratings of {name}." + (f" If {near[0]!r} means that, rename it." if near else ""))
    return table.drop(columns="line"), list(dict.fromkeys(strangers))


def _refuse_codes(path: Path, attribute: str, ratings: pd.Series) -> None:
    """Survey tools write a number such as -99 or 98 where there is no answer. It lies well off the others' scale."""
    for code in sorted(CODES & set(ratings)):
        others = ratings[~ratings.isin([c for c in CODES if c == code or abs(c) > 9 or -9 <= c <= -7])]
        low, high = others.min(), others.max()
        if code < 0:
            odd = low >= 1 and high >= 3 if code == -1 else low >= 0 or code < 4 * low - 10
        else:
            odd = high <= 7 and len(others) >= 30 if code == 9 else high <= (11 if code < 100 else code / 3)
        if odd:
            raise InputError(
                f"{path.name}, row {ratings.index[ratings == code][0]}: {code:g} seems to stand for no answer, since "
                f"the other ratings of {attribute} run from {low:g} to {high:g}. Leave such cells empty."
            )


def _attribute_columns(rows: Table, spellings: Mapping[str, str]) -> dict[str, str]:
    """The attribute that each column rates. A column of spreads or counts rates none."""
    found: dict[str, list[tuple[str, str]]] = {}
    for column, title in zip(rows.header.names, rows.header.titles, strict=True):
        words = full_name(title).split("_")
        forms = [full_name(title)]
        if not SPREADS & set(words):
            forms += ["_".join(word for word in words if word not in LEVELS), header_name(title)]
        if attribute := next((spellings[form] for form in forms if form in spellings), None):
            found.setdefault(attribute, []).append((column, title))
    for attribute, columns in found.items():
        if len(columns) > 1:
            titles = " and ".join(repr(title) for _, title in columns)
            raise InputError(f"{rows.header.path.name} has {titles}, which could each be {attribute}. Keep one.")
    return {columns[0][0]: attribute for attribute, columns in found.items()}


def _has_a_rating_column(rows: Table) -> bool:
    titles = dict(zip(rows.header.names, rows.header.titles, strict=True))
    return "rating" in titles and not SPREADS & set(full_name(titles["rating"]).split("_"))


def _topics(rows: Table, spellings: Mapping[str, str], first: str) -> tuple[str, dict[str, str]]:
    """The column that says what each rating is of, if there is one, and the attribute that each of its labels means."""

    def meaning(label: str) -> str:
        plain = full_name(PLACE_PULSE.get(label, unicodedata.normalize("NFKC", label)))
        named = spellings.get(plain) or spellings.get(COMPARATIVES.get(plain, plain.removeprefix("more_")), "")
        return named or (_asked_about(label, spellings) if label.endswith("?") else "")

    path, others = rows.header.path, [name for name in rows.header.names if name and name not in COLUMNS]
    values = {name: {row[name] for row in rows} for name in others}
    telling = [name for name in others if len(values[name]) <= 200 and any(map(meaning, values[name]))]
    column = next(iter(telling + [name for name in TOPICS if name in others]), "")
    labels = values[column] if column else {""}
    lone_study = column.startswith("study") and len(labels) == 1 and not labels & set(PLACE_PULSE)
    if not column or (lone_study and not telling):
        _refuse_a_pool(rows, [name for name in others if 1 < len(values[name]) <= 12])
        attribute = _lone_attribute(rows, spellings, first)
        tell(path, f"took every rating to be of {attribute}.")
        return column, dict.fromkeys(labels, attribute)
    topics = {label: meaning(label) for label in labels}
    for attribute in set(topics.values()) - {""}:
        if len(asked := sorted(label for label in labels if topics[label] == attribute and label.endswith("?"))) > 1:
            raise InputError(
                f"{path.name} has {asked[0]!r} and {asked[1]!r}, which could each be {attribute}. Keep one."
            )
    for study in ("study", "study_id"):  # two studies of one thing have two scales
        for attribute in set(topics.values()) - {""} if study in others else ():
            if len({row[study] for row in rows if topics[row[column]] == attribute}) > 1:
                raise InputError(f"{path.name} has several studies of {attribute}. Keep the rows of one.")
    if left := sorted(label for label, attribute in topics.items() if not attribute):
        tell(path, f"left the rows whose {column} is {', '.join(map(repr, left[:10]))}.")
    return column, topics


def _asked_about(question: str, spellings: Mapping[str, str]) -> str:
    """The one attribute that a question such as "How safe is it?" names, if it does not turn it round."""
    words = full_name(question).split("_")
    named = {spellings.get(COMPARATIVES.get(word, word)) for word in words} - {None}
    return str(named.pop()) if len(named) == 1 and not {"not", "less", "least"} & set(words) else ""


def _refuse_a_pool(rows: Table, few_valued: list[str]) -> None:
    """A column that we do not know may be what tells one question from another."""
    rated = [(row["photo"], row["rater"]) for row in rows]
    for name in few_valued if len(set(rated)) < len(rated) else ():
        labels = [row[name] for row in rows]
        if len(set(zip(rated, labels, strict=True))) == len(rows) >= 2 * len(set(labels)):
            raise InputError(
                f"{rows.header.path.name} has a rating of each photo for each {name!r}. Call that column `rater` if it "
                "holds people. If it holds questions, put the attributes' names in it. Or else keep the rows of one."
            )


def _lone_attribute(rows: Table, spellings: Mapping[str, str], first: str) -> str:
    """What the one column of ratings is of: the first attribute, unless its title or the file's name says otherwise."""
    path, title = rows.header.path, rows.header.titles[rows.header.names.index("rating")]
    words = set(re.findall(r"[^\W\d_]+", title.casefold())) - LEVELS - SCALE_WORDS
    where = f"its column {title!r}"
    if not words:
        words, where = set(full_name(path.stem).split("_")) & {*WORDS, *spellings}, "its name"
    named = {spellings[word] for word in words if word in spellings}
    if words and len(named) != 1:
        raise InputError(
            f"{path.name}: by {where}, its ratings are not of {first}. "
            f"Put what they rate among the attributes, or call the column `{first}` if they are of that."
        )
    return named.pop() if named else first
