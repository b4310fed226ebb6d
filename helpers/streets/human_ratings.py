"""People's ratings of photos, read from a table."""

import difflib
from collections.abc import Mapping, Sequence
from pathlib import Path

import pandas as pd

from helpers.errors import InputError
from helpers.files.tables import Table, full_name, header_name, read_table
from helpers.files.text import tell
from helpers.streets.photos import matcher
from helpers.streets.scales import Scale, scale_of

COLUMNS = {
    "photo": [
        *("scene", "image", "file", "filename", "file name", "picture", "node"),
        *("photo id", "image id", "location id"),
    ],
    "rater": ["participant", "respondent", "subject", "user", "rater id", "participant id"],
    "rating": ["score", "value", "mean", "mean rating", "mean score", "trueskill score"],
}
# Columns that say what a row's rating is of, in order of preference.
TOPICS = ("attribute", "question", "study_question", "dimension", "quality", "criterion", "study", "study_id")
LEVELS = {"mean", "average", "avg", "median", "score", "rating"}  # words that may stand beside an attribute's name
SPREADS = {"sd", "std", "stdev", "deviation", "se", "sem", "error", "var", "variance", "ci", "n", "count", "votes"}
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
    rows = read_table(path, COLUMNS, ["photo"])
    wide = _attribute_columns(rows, spellings)
    long = not wide and _has_a_rating_column(rows)
    topic, topics = _topics(rows, spellings, scales[0].name) if long else ("", {})
    rows.report(used=["photo", "rater", *(["rating", *filter(None, [topic])] if long else wide)])

    match, records, strangers = matcher(scenes), [], []
    for row in rows:
        if not (scene := match(row)):
            strangers.append(row["photo"] or f"(row {row.line})")
            continue
        given = {"rating": topics.get(row[topic] if topic else "", "")} if long else wide
        for column, attribute in given.items():
            if attribute and not row.blank(column):
                records.append((scene, row["rater"], attribute, row.number(column)))
    table = pd.DataFrame(records, columns=["scene", "rater", "attribute", "rating"])
    offered = sorted({row[topic] for row in rows}) if topic else rows.header.titles
    unrated = [scale.name for scale in scales if scale.name not in set(table["attribute"])]
    if table.empty:
        raise InputError(
            f"{Path(path).name} rates none of these scenes on {', '.join(unrated)}. Name a column of ratings or means "
            f"after the attribute (it has {', '.join(offered)}), "
            f"and photos like {scenes[0]!r} (it has {rows[0]['photo']!r})."
        )
    for name in unrated:
        near = difflib.get_close_matches(name, offered, 1, 0.75)
        tell(Path(path), f"no ratings of {name}." + (f" If {near[0]!r} means that, rename it." if near else ""))
    return table, list(dict.fromkeys(strangers))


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
        plain = full_name(PLACE_PULSE.get(label, label))
        return spellings.get(plain) or spellings.get(COMPARATIVES.get(plain, plain.removeprefix("more_")), "")

    path, others = rows.header.path, [name for name in rows.header.names if name and name not in COLUMNS]
    telling = [name for name in others if any(meaning(label) for label in {row[name] for row in rows})]
    column = next(iter(telling + [name for name in TOPICS if name in others]), "")
    labels = {row[column] for row in rows} if column else {""}
    lone_study = column.startswith("study") and len(labels) == 1 and not labels & set(PLACE_PULSE)
    if not column or (lone_study and not telling):
        tell(path, f"took every rating to be of {first}.")
        return column, dict.fromkeys(labels, first)
    topics = {label: meaning(label) for label in labels}
    for study in ("study", "study_id"):  # two studies of one thing have two scales
        for attribute in set(topics.values()) - {""} if study in others else ():
            if len({row[study] for row in rows if topics[row[column]] == attribute}) > 1:
                raise InputError(f"{path.name} has several studies of {attribute}. Keep the rows of one.")
    if left := sorted(label for label, attribute in topics.items() if not attribute):
        tell(path, f"left the rows whose {column} is {', '.join(map(repr, left[:10]))}.")
    return column, topics
