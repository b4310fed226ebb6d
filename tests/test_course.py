import pandas as pd
import pytest

from helpers.course import CHECKS, is_fit, run_check
from tests.scripted import scripted


@pytest.mark.parametrize(
    "rule", [lambda call: None, lambda call: dict.fromkeys(call.settings.get("options", []), 1) or "Yes."]
)
def test_a_model_that_ignores_its_prompt_is_unfit(rule):
    results = pd.DataFrame([run_check(check, scripted(rule)) for check in CHECKS])
    assert not is_fit(results) and not results.loc[results["essential"], "passed"].any()
