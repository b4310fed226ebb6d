"""Which letters a file's bytes stand for. chardet ranks the readings, and a close call is refused."""

import chardet

from helpers.errors import InputError

UNICODE = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be")
CODE_PAGES = (*(f"cp{page}" for page in (874, 932, 949, *range(1250, 1258))), "gb18030", "big5", "mac_roman")
WESTERN = "Windows-1252"
# chardet knows one language at a time, so it underrates the Western reading of names from several. That reading stands
# within NEAR of the best. Another must be CLEAR of its rivals, and FAR from the Western one.
NEAR, CLEAR, FAR = 1.6, 2, 4


def encoding_of(raw: bytes) -> str:
    """Unicode, or one of the code pages."""
    # The spaces keep a last accented letter from being taken for UTF-8 that was cut short.
    guesses = chardet.detect_all(raw + b"  ", True, max_bytes=len(raw) + 2, include_encodings=UNICODE + CODE_PAGES)
    best, chance = guesses[0]["encoding"], guesses[0]["confidence"]
    if best is None:
        raise InputError("is not a text file. Save it as CSV, xlsx, JSON or YAML.")
    if best.lower().startswith(("utf", "ascii")):
        return best
    as_utf8 = raw.decode(errors="replace")
    if len(as_utf8) - len(as_utf8.encode("ascii", "ignore")) >= 2 * as_utf8.count("\ufffd"):
        line = as_utf8.partition("\ufffd")[0].count("\n") + 1
        raise InputError(f"is UTF-8, but for a character in line {line}. Type it again, and save as UTF-8.")
    readings = {raw.decode(g["encoding"] or best, "replace"): g["confidence"] for g in reversed(guesses)}
    western = readings.get(raw.decode(WESTERN, "replace"), 0.0)
    if chance <= NEAR * western and best != "MacRoman":
        return WESTERN
    if chance < max(FAR * western, CLEAR * sorted([0.0, *readings.values()])[-2]):
        raise InputError(f"is not Unicode, and could be {best} or another encoding. Save it as UTF-8.")
    return best
