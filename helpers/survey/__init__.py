"""Surveys and experiments, put to agents and checked against real people. Notebook 10 uses all of it."""

from helpers.survey.asking import ANSWERED, FOLLOWING, ask, evenly, prompt_card, prompt_of
from helpers.survey.baseline import regression
from helpers.survey.correction import corrected, hide_answers
from helpers.survey.matching import as_file, choose_questions, questions_in
from helpers.survey.measures import agreement, bounds, correlations, distances, effects, lift, means, scores, spreads
from helpers.survey.people import CONDITIONS, People
from helpers.survey.plots import plot_distributions, plot_effects, plot_groups
from helpers.survey.questions import Question, distinct, experiments, in_parts, read_questions
from helpers.survey.reading import read_people
from helpers.survey.transcripts import interviewed, read_interviews, remembering
from helpers.survey.weights import as_unweighted, draw_cast, mean
