import pytest

from helpers.models.calls import finished_text, sentence_ends


@pytest.mark.parametrize(
    "sentences",
    [
        ["林梅开了一家面包店。", "她有3.5个员工！", "你知道吗？"],
        ["他说：“明天见。”", "我有一个计划B。", "好!", "走吧。"],
        ["今日は晴れです。", "「行こう！」", "はい。"],
        ["मीरा एक डॉक्टर है।", " वह दिल्ली में रहती है।", " क्या आप आएँगे?"],
        ["یہ گھر ہے۔", " کیا آپ آئیں گے؟", " جی ہاں۔"],
        ["Dr. Ng paid 3.50 at 5 p.m. today.", ' "Why?"', " See example.org!"],
        ["I met Prof. Li at 5.", " We ate fish.", " So did they."],
        ['"I sell fish.', ' It pays."', " He left."],
        ["Three questions:\n\n1. Why fish?", "\n2. Who is Bo?", " 3. What next?"],
    ],
)
def test_sentences_are_found_in_any_script(sentences):
    text = "".join(sentences)
    assert [text[:end] for end in sentence_ends(text)] == ["".join(sentences[: n + 1]) for n in range(len(sentences))]
    assert finished_text(text, 1, ended=True) == sentences[0]
    assert finished_text(text[:-2], None, ended=False) == "".join(sentences[:-1])
