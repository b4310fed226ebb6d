"""Surveys and experiments, put to agents and checked against real people. Notebook 10 uses all of it."""

from helpers.survey.asking import ask
from helpers.survey.baseline import regression
from helpers.survey.correction import corrected, hide_answers
from helpers.survey.measures import agreement, bounds, correlations, distances, effects, scores, spreads
from helpers.survey.people import CONDITIONS, People, read_people
from helpers.survey.plots import plot_distributions, plot_effects, plot_groups
from helpers.survey.questions import Question, experiments, read_questions
