"""The player: one page on which a run is watched, and each decision opened. It is fed by plain records."""

from helpers.mind import Decision
from helpers.player.records import (
    Actor,
    Event,
    Exit,
    Fact,
    Line,
    Photo,
    Place,
    Plan,
    Question,
    Replay,
    Series,
    Span,
    Talk,
    Telling,
)
from helpers.player.showing import page, watch
