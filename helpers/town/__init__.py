"""Days in a town: planning, reacting and talking (Park et al. 2023)."""

from helpers.town import interviews, measures, plans
from helpers.town.layout import Layout, read_town
from helpers.town.peopling import people_with
from helpers.town.plots import plot_days, plot_diffusion, plot_map
from helpers.town.records import Meeting
from helpers.town.resident import Resident
from helpers.town.sandbox import SMALLVILLE, Sandbox
from helpers.town.watching import watch_town
