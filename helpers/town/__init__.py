"""A town for agents to live in (Park et al. 2023): its file, clock, log, measures and pictures."""

from helpers.town import interviews, measures
from helpers.town.layout import Layout, read_town, spoken
from helpers.town.peopling import people_with
from helpers.town.plots import plot_days, plot_diffusion
from helpers.town.resident import Entry, Resident, moment
from helpers.town.town import Meeting, Town
from helpers.town.watching import watch_town
