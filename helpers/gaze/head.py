"""The head: it turns at 36 degrees a second, holds, and returns to the walking direction."""

import math
from dataclasses import dataclass, field
from random import Random

import pandas as pd

from helpers.gaze.quaternions import from_angles
from helpers.gaze.scene import DT, Stage, signed

RATE = 36.0
NECK_YAW, NECK_PITCH = 80.0, 40.0


def hold_ticks(rng: Random) -> int:
    """N(1.5, 0.25²) seconds, drawn again outside 1 to 2."""
    while not 1 <= (seconds := rng.gauss(1.5, 0.25)) <= 2:
        pass
    return round(seconds / DT)


@dataclass(frozen=True)
class Action:
    """From `tick`, look at `target`; with none, look `offset` degrees (right, up) from the walking direction."""

    tick: int
    hold: int
    target: str = ""
    offset: tuple[float, float] = (0.0, 0.0)
    driver: str = ""
    reason: str = ""
    points: dict[str, int] = field(default_factory=dict)

    def __str__(self) -> str:
        return f"look at {self.target}" if self.target else "glance" if any(self.offset) else "search ahead"

    def details(self) -> dict[str, str]:
        """Any further columns for its row in decisions.csv."""
        return {}


class Head:
    """`phase` is ahead, turn, hold or return."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.yaw, self.pitch = stage, stage.headings[0], 0.0
        self.phase, self.held = "ahead", 0
        self.action: Action | None = None
        self.actions: list[Action] = []
        self.rows: list[tuple[float, float, float, float, str]] = []

    @property
    def perceiving(self) -> bool:
        """Not while the head turns, nor in the first half of a hold."""
        return self.phase == "ahead" or (
            self.phase == "hold" and self.action is not None and 2 * self.held >= self.action.hold
        )

    def begin(self, action: Action) -> None:
        self.action, self.phase, self.held = action, "turn", 0
        self.actions.append(action)

    def goal(self, tick: int) -> tuple[float, float]:
        """Where the head wants to point, as far as the neck allows."""
        body = self.stage.headings[tick]
        if self.action is None or self.phase not in ("turn", "hold"):
            return body, 0.0
        right, up = self.action.offset
        if self.action.target and (aim := self.stage.towards(self.action.target, tick)):
            right, up = signed(aim[0] - body), aim[1]
        return body + min(max(right, -NECK_YAW), NECK_YAW), min(max(up, -NECK_PITCH), NECK_PITCH)

    def move(self, tick: int) -> None:
        """Advance to this tick, and record it. A hold follows its target, at no more than the turning rate."""
        if self.phase == "hold" and self.action and self.held == self.action.hold:
            self.phase = "return"
        (yaw, pitch), body = self.goal(tick), self.stage.headings[tick]
        reach = RATE * DT
        strained = min(max(self.yaw, body - NECK_YAW), body + NECK_YAW)  # a turning body takes the head along
        reach, self.yaw = reach - abs(strained - self.yaw), strained
        gap = math.hypot(yaw - self.yaw, pitch - self.pitch)
        share = min(1.0, reach / gap) if gap else 1.0
        self.yaw, self.pitch = self.yaw + share * (yaw - self.yaw), self.pitch + share * (pitch - self.pitch)
        self.rows.append((round(tick * DT, 1), round(self.yaw, 3), round(self.pitch, 3), body, self.phase))
        if self.phase == "hold":
            self.held += 1
        elif share == 1 and self.phase != "ahead":
            self.phase = "hold" if self.phase == "turn" else "ahead"

    def trace(self) -> pd.DataFrame:
        table = pd.DataFrame(self.rows, columns=["t", "yaw", "pitch", "body_yaw", "phase"])
        quaternions = pd.DataFrame(
            from_angles(table["yaw"].to_numpy(), table["pitch"].to_numpy()).round(6) + 0.0,
            columns=["qx", "qy", "qz", "qw"],
        )
        return pd.concat([table[["t"]], quaternions, table.iloc[:, 1:]], axis=1)
