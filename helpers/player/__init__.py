"""The player: one page on which a run is watched, and each decision opened. It is fed by plain records."""

from helpers.player.records import (
    Actor,
    Decision,
    Event,
    Fact,
    Line,
    Photo,
    Place,
    Plan,
    Question,
    Recalled,
    Replay,
    Span,
    Talk,
    Telling,
)
from helpers.player.showing import page, watch
