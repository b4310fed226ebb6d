"""What of a file about people may be kept: the one rule.

Whatever would let someone reach or trace a person is left out as the file is read. No prompt, page, recording or worker
can then hold it. A column of such values goes whole. Within a text, a label such as `[phone number]` takes its place.
"""

import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path

from helpers.files import inputs
from helpers.files.text import read_text, tell

_PHONES = (
    r"\+\d(?:[ ().-]{0,2}\d){7,14}",  # +44 20 7946 0958
    r"(?:1[ .-])?(?:\(\d{3}\) ?|\d{3}[ .-])\d{3}[ .-]\d{4}",  # (202) 555-0101
    r"(?!\d\d[./-]\d\d[./-](?:19|20)\d\d\b)(?<!\d )00?[1-9](?:[ ./-]?\d){7,11}",  # 020 7946 0958, and not a date
    r"\(0\d{1,4}\)(?:[ .-]?\d){6,9}",  # (020) 7946 0958
    r"(?!\d\d[01]-[1-9]\d\d[09])[2-9]\d\d-\d{4}",  # 555-0101, and not a range such as 500-1000
    r"(?<![/=#-])[1-9]\d{9,11}(?<!000)",  # 2025550101, and not a round amount or a part of a link
)
_STREETS = "Street|St|Road|Rd|Avenue|Ave|Lane|Ln|Drive|Boulevard|Blvd|Court|Close|Crescent|Terrace|Way|Place|Square"
_BEFORE, _AFTER = r"(?<![\w$€£])(?<!\d[.,])", r"(?![.,]?\d)(?!\w)"  # so that no part of a longer number matches
KINDS = {
    "e-mail address": r"(?<![\w.+'%-])[\w.+'%-]{1,64}(?:@|＠| ?[(\[]at[)\]] ?)(?:[\w-]{1,63}\.){1,8}[^\W\d_]{2,24}\b",
    "key": r"\b(?:sk-|hf_|gh[pousr]_|github_pat_|gsk_|xox[abp]-|AIza|AKIA)(?=[A-Za-z_-]{0,99}[\dA-Z])[\w-]{16,}",
    "account number": rf"{_BEFORE}(?:[A-Z]{{2}}\d\d(?: ?[A-Z\d]{{4}}){{3,7}}(?: ?\d{{1,3}})?"
    rf"|[3-6]\d{{3}}(?:[ -]?\d{{4}}){{3}}|\d{{3}}-\d\d-\d{{4}}){_AFTER}",
    "IP address": rf"{_BEFORE}(?:(?=[\d.]{{9}})(?:(?:25[0-5]|2[0-4]\d|1\d\d|[1-9]?\d)(?:\.(?=\d)|\b)){{4}}(?<=\d)"
    rf"|(?=[\da-f:]{{4,30}}::|(?:\w{{1,4}}:){{7}})[\da-f]{{4}}(?:::?[\da-f]{{1,4}}){{1,7}}){_AFTER}",
    "phone number": rf"{_BEFORE}(?:{'|'.join(_PHONES)}){_AFTER}",
    "address": rf"{_BEFORE}(?<![Ii]n )(?<![Ss]ince )\d{{1,5}}[A-Za-z]?,? "
    rf"(?:[A-Z][\w'.-]{{0,30}} ){{1,3}}(?:{_STREETS})\b",
}
_PATTERNS = {kind: re.compile(pattern) for kind, pattern in KINDS.items()}
_CALLED = re.compile(  # after these words, a number is a phone's in any grouping
    r"(?i)(\b(?:call|ring|text|phone|tel|mobile|whatsapp)(?: me| us| number)?(?: at| on| is)?[ .:]{1,3})"
    r"\d(?:[ .-]?\d){6,}"
)
_SUSPECT = re.compile(r"\d|@|＠|at[)\]]|[\w-]{20}")  # a text with none of these holds no identifier

# How a column's title ends, and what one of its values must hold: "phone" may also be a question about phones.
TITLES = {
    r"address(?: line)?|adresse?|dirección|user ?name|password|api key|(?:access|api) token"
    r"|(?:recipient|contact|emergency) (?:first |last )?name": r"\w",
    r"e ?mail|login|twitter|instagram|facebook|linkedin|handle": r"@|\w[./_]\w+[a-z]| at .* dot ",
    r"(?:tele|cell)?phone|tel|t[eé]l[eé](?:fon|fono|foon|phone)|mobile|cell|fax|whatsapp|contact"
    r"|ssn|social security|passport|iban|account|card|licen[cs]e|insurance|nhs|mrn": r"(?:\d[ ()./-]{0,2}){6}",
    r"street|house number|dob|date of birth|birth ?date|birthday|born": r"\d\D+\d|\d{6}|\d \w|\w \d",
    r"ip|lat|latitude|lon|lng|longitude|gps|coordinates": r"\d[.,:]\d{3}|\d\.\d+\.\d",
}
NUMBERED = (  # titles of a column that numbers people, unless its values repeat
    r"(?<!party )(?<!group )\b(?:p?id|uuid|external ?reference)"
    r"|(?:student|patient|employee|customer|member) n(?:o|umber)"
)
MOMENT = r"\d{1,4}[-/.]\d\d?[-/.]\d{1,4}[ T,]+\d\d?:\d\d.{0,24}"  # as when someone filled in a form
DATE = r"\d{4}[-/.]\d\d?[-/.]\d\d?(\b.*)?|\d\d?[-/.]\d\d?[-/.]\d{4}(\b.*)?|\d\d?/\d\d?/\d\d"
NOT_GIVEN = {"", "na", "n/a", "nan", "null", "none", "-", "unknown"}


def redact(texts: Iterable[str]) -> list[str]:
    """The texts, with a label in place of each identifier, and of any key that the environment holds.

    redact(["Call 555-0199."])  # ["Call [phone number]."]
    """
    keys = [key for name, key in os.environ.items() if re.search("KEY|TOKEN|SECRET|PASSWORD", name) and len(key) >= 16]

    def redacted(text: str) -> str:
        for key in keys:
            text = text.replace(key, "[key]")
        if len(text) < 6 or not _SUSPECT.search(text):
            return text
        for kind, pattern in _PATTERNS.items():
            text = pattern.sub(f"[{kind}]", text)
        return _CALLED.sub(r"\1[phone number]", text)

    texts = list(texts)
    done = {text: redacted(text) for text in set(texts)}
    return [done[text] for text in texts]


def is_identifier(title: str, values: Sequence[str]) -> bool:
    """Whether a whole column is left out: by its title, or because most of its values are nothing but identifiers."""
    given = [value for value in values if value.lower() not in NOT_GIVEN]
    words = " ".join(
        re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=IP)(?=A)|\(.*\)", " ", title[-200:]))
    ).lower()
    for ending, sign in TITLES.items():
        named = re.search(rf"\b(?:{ending})(?: ?(?:number|no|nr|\d))?$", words)
        if named and any(re.search(sign, value[:200]) for value in given):
            return True
    if re.search(rf"(?:{NUMBERED})$", words) and given and len(set(given)) > 0.9 * len(given):
        return any(re.search(r"\d", value) for value in given)
    sample = given[:200]
    bare = [value for value in redact(sample) if value.strip("[]") in KINDS or re.fullmatch(MOMENT, value)]
    return len(bare) > len(sample) / 2


def traces_a_respondent(title: str, wording: str, values: Sequence[str]) -> bool:
    """The same for a survey's column, where dates and a question for one's name count too."""
    sample = [value for value in values if value.lower() not in NOT_GIVEN][:200]
    dates = sum(bool(re.fullmatch(DATE, value)) for value in sample) > len(sample) / 2
    named = re.search(r"(?i)(your|first|last|full)[\W_]+name\W*$", title) or re.search(
        r"(?i)^name\W*$|(your|first|last|full)[\W_]+name\W*$", wording
    )
    return bool(dates or named or any(is_identifier(text.rstrip("?: "), values) for text in (title, wording)))


def numbered(values: Sequence[str], every: bool = False) -> list[str]:
    """Labels that must stay apart, such as raters', with "person 1" and so on for the identifiers, or for every one."""
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values), 1)}
    pairs = zip(values, redact(values), strict=True)
    return [f"person {numbers[value]}" if value and (every or value != after) else value for value, after in pairs]


def report(path: Path, columns: Sequence[str], texts: int) -> None:
    """Say what was left out of a file, and none of its values."""
    parts = [f"the column{'s' * (len(columns) > 1)} {', '.join(redact(columns))}"] if columns else []
    parts += [f"addresses, phone numbers or the like in {texts:,} text{'s' * (texts > 1)}"] if texts else []
    if parts:
        inputs.reading(path, "identifiers")
        tell(path, f"left out what could identify someone: {'; '.join(parts)}.")


def read_redacted(path: str | Path) -> str:
    """A text about people, such as an interview, less its identifiers."""
    lines = read_text(path, "people").split("\n")
    kept = redact(lines)
    report(Path(path), [], sum(line != left for line, left in zip(lines, kept, strict=True)))
    return "\n".join(kept)
