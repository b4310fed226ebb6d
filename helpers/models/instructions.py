"""What the back ends add to a question, to say how it is to be answered. The journal's keys cover these words."""

from collections.abc import Sequence
from functools import cache

from helpers.chance import digest
from helpers.models.calls import YES_NO
from helpers.models.template import Template

SCALE = Template("local: scale", "Answer with one number from {low} to {high}.")
YES_OR_NO = Template("local: yes or no", "Answer yes or no.")
LISTED = Template("local: options", "Answer with one of these: {options}.")
# The reply to a list of options or a scale begins with this. Without it, a chat model wants to begin with a sentence.
LABEL = Template("local: label", "Answer:")
IN_JSON = Template("local: JSON", "Reply in JSON.")

ONLY_SCALE = Template("hosted: scale", "Answer with only one number from {low} to {high}.")
ONLY_YES_OR_NO = Template("hosted: yes or no", "Answer with only yes or no.")
ONLY_LETTER = Template("hosted: options", "{listing}\nAnswer with only the letter.")
ONLY_JSON = Template(
    "hosted: options in JSON",
    'Reply only with JSON of the form {{"answer": ...}}, the answer being one of {options}.',
)
ONLY_WORD = Template("hosted: options in words", "Answer with only {options}.")
FITS_SCHEMA = Template("hosted: schema", "Reply only with JSON that fits this schema: {schema}")
SENTENCES = Template("hosted: sentences", "Write at most {most} sentence(s).")
ONE_LINE = Template("hosted: one line", "Write one short line only.")
CONTINUE = Template(
    "hosted: page", "This record breaks off:\n\n{page}\n\nGive only what comes next in it, in the record's own voice."
)

USED = {
    ("local", "choose"): (YES_OR_NO, LISTED),
    ("local", "rate"): (SCALE,),
    ("local", "write"): (IN_JSON,),
    ("hosted", "choose"): (ONLY_YES_OR_NO, ONLY_LETTER, ONLY_JSON, ONLY_WORD),
    ("hosted", "rate"): (ONLY_SCALE, ONLY_JSON, ONLY_WORD),
    ("hosted", "write"): (FITS_SCHEMA, SENTENCES, ONE_LINE),
}
# The wordings of the first release, whose keys left them out. They still do, so that older journals hit.
UNMARKED = {"e03ad050", "7b5425c6", "1edb4021", "75a4811b", "c98c9334", "cf8efdfe"}


def label(verb: str, options: Sequence[str]) -> str:
    """What a local model's reply to a question begins with."""
    return LABEL() if verb in ("choose", "rate") and list(options) != YES_NO else ""


def mark(hosted: bool, verb: str, page: bool = False, options: Sequence[str] = ()) -> dict[str, str]:
    """The part of a call's settings that changes when its instructions are reworded."""
    texts = [template.text for template in USED["hosted" if hosted else "local", verb]]
    if page and not hosted:
        return {}
    if page:
        texts.append(CONTINUE.text)
    elif not hosted and label(verb, options):
        texts.append(LABEL.text)
    wording = _checksum(*texts)
    return {} if wording in UNMARKED else {"instructions": wording}


@cache
def _checksum(*texts: str) -> str:
    return digest(list(texts))[:8]
