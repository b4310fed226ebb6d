"""Twin-2K-500 (Toubia et al. 2025): 2,058 Americans, with their attributes, test scores and answers."""

from collections.abc import Sequence

import pandas as pd

from helpers.files.downloads import fetch
from helpers.files.tables import full_name
from helpers.survey.exports import Column, Sheet, as_code

NAME = "twin2k"
ATTRIBUTES = {
    "geographic_region": "us_region",
    "education_level": "education",
    "race": "race",
    "marital_status": "marital_status",
    "religion": "religion",
    "religious_attendance": "religious_attendance",
    "employment_status": "employment",
    "income": "income",
    "political_affiliation": "party",
    "political_views": "political_views",
}
DEMOGRAPHICS = ("age", "gender", *ATTRIBUTES.values())
# The scores that a plain name can stand for. The figure on a scale that it does not know would tell a model nothing.
SCORES = {
    "extraversion": "extraversion",
    "agreeableness": "agreeableness",
    "openness": "openness",
    "neuroticism": "neuroticism",
    "needforcognition": "liking_for_hard_thinking",
    "agency": "wish_for_power_and_success",
    "communion": "wish_to_care_for_others",
    "minimalism": "minimalism",
    "BES": "empathy",
    "GREEN": "care_for_the_environment",
    "crystallized": "vocabulary",
    "socialdesirability": "wish_to_look_good",
    "anxiety": "anxiety",
    "depression": "low_mood",
    "HI": "self_reliance",
    "HC": "liking_for_cooperation",
    "VI": "competitiveness",
    "VC": "duty_to_family",
    "finliteracy": "financial_literacy",
    "numeracy": "numeracy",
    "discount": "impatience",
    "riskaversion": "aversion_to_risk",
    "trustgame_sender": "trust_in_strangers",
    "dictator_sender": "generosity",
    "needforclosure": "need_for_certainty",
    "maximization": "perfectionism_in_choosing",
}
LEVELS = ["very low", "low", "average", "high", "very high"]  # the fifths of all respondents


def sheet(answers: Sequence[str]) -> Sheet:
    """Everyone, with those of the columns `answers` that the data have. Scores count as other answers."""
    file = fetch("twin2k/people.csv")
    people = pd.read_csv(file, index_col="pid")
    given = pd.read_csv(fetch("twin2k/answers.csv"), index_col="TWIN_ID")
    facts = people[["age", "gender", *ATTRIBUTES]].rename(columns=ATTRIBUTES)
    facts["us_region"] = facts["us_region"].str.replace(r" \(.*", "", regex=True)
    levels = {
        name: pd.cut(people[f"score_{s}"].rank(pct=True), [0, 0.2, 0.4, 0.6, 0.8, 1], labels=LEVELS)
        for s, name in SCORES.items()
    }
    wanted = [title for title in given if full_name(title) in map(full_name, answers)]
    table = facts.assign(gender=facts["gender"].str.lower(), **levels).join(given[wanted]).reset_index()
    columns = [Column(title, [as_code(value) for value in table[title].tolist()]) for title in table]
    return Sheet(file, columns, list(range(2, len(table) + 2)), export=True)
