import warnings

import matplotlib.pyplot as plt

from helpers import start


def test_letters_that_no_font_has_give_one_notice_and_no_warning(capsys):
    study = start("mine", model="blind")
    with warnings.catch_warnings(action="error"), plt.rc_context({"font.family": "DejaVu Sans"}):
        for name in ("first", "second"):
            study.figure(name, plt.figure(figsize=(1, 1)).text(0, 0, "王伟 प्रिया"))
    said = capsys.readouterr().out
    assert said.count("Install") == 1 and "Noto Sans CJK and Noto Sans Devanagari" in said
