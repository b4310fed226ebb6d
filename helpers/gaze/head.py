"""The head: it turns at 36 degrees a second, holds, and returns to the walking direction."""

import math
from dataclasses import dataclass, field
from random import Random

import pandas as pd

from helpers.gaze.quaternions import from_angles
from helpers.gaze.scene import DT, Stage, signed
from helpers.mind import Decision

RATE = 36.0
NECK_YAW, NECK_PITCH = 80.0, 40.0
LAST_SECOND = 5  # ticks at the end of a walk, in which no glance begins


def hold_ticks(rng: Random) -> int:
    """N(1.5, 0.25²) seconds, drawn again outside 1 to 2."""
    while not 1 <= (seconds := rng.gauss(1.5, 0.25)) <= 2:
        pass
    return round(seconds / DT)


@dataclass(frozen=True)
class Action:
    """From `tick`, look at `target`; with none, look `offset` degrees (right, up) from the walking direction.

    An agent's action also has its `decision`, the eye's `name` for the target, and the drivers' `shares`.
    """

    tick: int
    hold: int
    target: str = ""
    offset: tuple[float, float] = (0.0, 0.0)
    name: str = ""
    reason: str = ""
    shares: dict[str, float] = field(default_factory=dict)
    decision: Decision | None = field(default=None, compare=False, repr=False)

    @property
    def driver(self) -> str:
        """The one with the largest share."""
        return max(sorted(self.shares), key=self.shares.__getitem__, default="")

    @property
    def points(self) -> dict[str, int]:
        """The shares as ten whole points, by largest remainder."""
        exact = {name: round(10 * share, 9) for name, share in self.shares.items()}
        left = 10 - sum(map(math.floor, exact.values()))
        extra = sorted(exact, key=lambda name: (-round(exact[name] % 1, 9), name))[:left]
        return {name: math.floor(value) + (name in extra) for name, value in exact.items()}

    def __str__(self) -> str:
        return (
            f"look at {self.name or self.target}" if self.target else "glance" if any(self.offset) else "search ahead"
        )


class Head:
    """`phase` is ahead, turn, hold or return."""

    def __init__(self, stage: Stage) -> None:
        self.stage, self.yaw, self.pitch = stage, stage.headings[0], 0.0
        self.phase, self.held = "ahead", 0
        self.action: Action | None = None
        self.actions: list[Action] = []
        self.rows: list[tuple[float, float, float, float, str]] = []

    @property
    def tick(self) -> int:
        """The latest that it has been moved to."""
        return len(self.rows) - 1

    def move_until_free(self) -> bool:
        """Advance until the head faces ahead again. False once it is too late for another glance."""
        while self.tick + 1 < self.stage.ticks - LAST_SECOND:
            self.move(self.tick + 1)
            if self.phase == "ahead":
                return True
        return False

    def doing(self, tick: int) -> Action | None:
        """The action that it was turning or holding for at a tick."""
        begun = [action for action in self.actions if action.tick <= tick]
        return begun[-1] if begun and (begun[-1].tick == tick or self.rows[tick][4] in ("turn", "hold")) else None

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
