"""What the back ends add to a question, to say how it is to be answered. The journal's keys cover these words."""

from helpers.chance import digest
from helpers.models.template import Template

SCALE = Template("local: scale", "Answer with one number from {low} to {high}.")
YES_OR_NO = Template("local: yes or no", "Answer yes or no.")
LISTED = Template("local: options", "Answer with one of these: {options}.")
IN_JSON = Template("local: JSON", "Reply in JSON.")

ONLY_SCALE = Template("hosted: scale", "Answer with only one number from {low} to {high}.")
ONLY_YES_OR_NO = Template("hosted: yes or no", "Answer with only yes or no.")
ONLY_LETTER = Template("hosted: options", "{listing}\nAnswer with only the letter.")
ONLY_JSON = Template(
    "hosted: options in JSON",
    'Reply only with JSON of the form {{"answer": ...}}, the answer being one of {options}.',
)
ONLY_WORD = Template("hosted: options in words", "Answer with only {options}.")
COMPLETES = Template("hosted: opened choice", 'Your answer completes the words "{start} ...".')
FITS_SCHEMA = Template("hosted: schema", "Reply only with JSON that fits this schema: {schema}")
SENTENCES = Template("hosted: sentences", "Write at most {most} sentence(s).")
ONE_LINE = Template("hosted: one line", "Write one short line only.")
BEGINS = Template("hosted: opened text", 'Begin with the words "{start}".')

USED = {
    ("local", "choose"): (YES_OR_NO, LISTED),
    ("local", "rate"): (SCALE,),
    ("local", "write"): (IN_JSON,),
    ("hosted", "choose"): (ONLY_YES_OR_NO, ONLY_LETTER, ONLY_JSON, ONLY_WORD, COMPLETES),
    ("hosted", "rate"): (ONLY_SCALE, ONLY_JSON, ONLY_WORD, COMPLETES),
    ("hosted", "write"): (FITS_SCHEMA, SENTENCES, ONE_LINE, BEGINS),
}
# The wordings of the first release, whose keys left them out. They still do, so that older journals hit.
UNMARKED = {"e03ad050", "7b5425c6", "1edb4021", "3c36ba74", "ec4f952d", "6471142a"}


def mark(hosted: bool, verb: str) -> dict[str, str]:
    """The part of a call's settings that changes when its instructions are reworded."""
    wording = digest([template.text for template in USED["hosted" if hosted else "local", verb]])[:8]
    return {} if wording in UNMARKED else {"instructions": wording}
