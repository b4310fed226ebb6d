"""Statistics, the figure theme and rich displays. They take tables and know nothing of models."""

from helpers.report.display import card, cards, say, show, slider

__all__ = ["card", "cards", "say", "show", "slider"]
