"""Statistics, the figure theme and rich displays. They take tables and know nothing of models."""

from helpers.report.chat import chat_box
from helpers.report.comparisons import association, difference, holm
from helpers.report.display import card, cards, say, show, slider
from helpers.report.stats import (
    Interval,
    agreement,
    groups_differ,
    intervals,
    mean_interval,
    proportion,
    spearman,
    split_half,
    variance_shares,
)
from helpers.report.theme import BLUE, GREEN, GREY, ORANGE, RED, brief, plot_intervals
from helpers.report.wording import distinct_share, overlap, similarities
