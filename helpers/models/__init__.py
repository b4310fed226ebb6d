"""One interface to every model, and one journal of every call."""

from helpers.models.calls import Picture, Prompt
from helpers.models.instructions import LABEL, LISTED
from helpers.models.journal import Journal
from helpers.models.loading import load_embeddings, load_model, load_sensor
from helpers.models.model import Choice, Model, Rating
from helpers.models.page import Page
from helpers.models.source import Sensor
from helpers.models.template import Template
