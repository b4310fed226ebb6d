"""Which letters a file's bytes stand for."""

import io
import re
from itertools import filterfalse, islice

import chardet

from helpers.errors import InputError

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
WINDOWS = (*(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5")
WESTERN = "Windows-1252"
# chardet alone takes three in ten short Western files for others: Hélène for Hélčne. So the Western reading stands,
# unless it spells as no Western language does: £ucja, Èâàí, Dvoøák, Ayþe, RenŽ.
FOREIGN = re.compile(
    r"[a-z]{2}[£¥¯¹³¼½¾±¶‰¿‘ŽŸ]|[£¥¯¹³¼½¾±¶‰ŸªÐ][a-z]|[†‡ˆýÝ\ufffd]|\w•|[^\x00-\x7f’“”«»…–—\xa0]{3}"
    r"|[a-z]þ|õ(?!e)|œ[^uid]|[ìòù]\w|ø[áí]|[ñç][b-df-hj-np-tv-z]|[kz][èû]"
)


def encoding_of(raw: bytes) -> str:
    """Unicode, or one of Windows' code pages. Bytes that two of them would read about as well are refused."""
    # The spaces keep a last accented letter from being taken for UTF-8 that was cut short.
    first = chardet.detect(raw + b"  ", include_encodings=(*UNICODE, WESTERN), max_bytes=len(raw) + 2)["encoding"]
    if first is None:
        raise InputError("is not a text file. Save it as CSV, xlsx, JSON or YAML.")
    if first != WESTERN:
        return first
    lines = io.BytesIO(raw)
    sample = b"".join([lines.readline(), *islice(filterfalse(bytes.isascii, lines), 2000)])
    _refuse_a_mixture(raw, sample)
    readings: dict[str, tuple[float, str]] = {}
    for guess in chardet.detect_all(sample + b"  ", True, include_encodings=WINDOWS):
        name = guess["encoding"] or WESTERN
        readings.setdefault(sample.decode(name, "replace"), (guess["confidence"], name))
    (best, name), (second, other), *_ = *sorted(readings.values(), reverse=True), (0.0, WESTERN)
    western = sample.decode(WESTERN, "replace")
    words = [word for word in western.split() if not word.isascii()]
    plausible = sum(bool(FOREIGN.search(word)) for word in words) <= len(words) / 10
    if plausible and 6 * readings.get(western, (0.0, ""))[0] >= best:
        return WESTERN
    if best < 2 * second or name == WESTERN:
        raise InputError(f"is not Unicode, and could be {name}, {other} or another encoding. Save it as UTF-8.")
    return name


def _refuse_a_mixture(raw: bytes, sample: bytes) -> None:
    """UTF-8 with a few bytes of something else, which no one encoding reads rightly."""
    text = sample.decode(errors="replace")
    if len(re.findall(r"[^\x00-\x7f\ufffd]", text)) >= text.count("\ufffd"):
        try:
            raw.decode()
        except UnicodeDecodeError as error:
            line = raw.count(b"\n", 0, error.start) + 1
            raise InputError(
                f"is UTF-8, but for a character in line {line}. Type it again, and save as UTF-8."
            ) from None
