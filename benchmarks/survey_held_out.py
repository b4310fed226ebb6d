"""Notebook 10's full profile on 100 respondents who are not in its default run. Every call is live.

Each scale is shown from one end only, which halves the calls.
"""

import tempfile

from helpers import from_notebook, start, survey

SAMPLE = 100

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as out:
        study, questions = start("survey_held_out", out=out), survey.read_questions("twin2k")[:10]
        everyone, poll = survey.read_people("twin2k", questions), [q for q in questions if not q.known]
        seen = everyone.sample(SAMPLE).weights.index
        agents = from_notebook("10").agents_of(study, everyone.sample(2 * SAMPLE, seed=1), "full profile")
        answers = survey.ask([agent for agent in agents if agent.name not in seen][:SAMPLE], poll, both_ways=False)
        agreement = survey.agreement(survey.scores(answers, poll), survey.scores(everyone.answers, poll))
        print(f"{answers['agent'].nunique()} other respondents, full profile: {agreement}")
