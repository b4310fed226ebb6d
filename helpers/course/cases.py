"""What each exercise is checked on, and what the usual wrong answers mean."""

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple


class Case(NamedTuple):
    function: str
    arguments: Callable[[], tuple[Any, ...]]  # made anew for each call, since a student's code may change them
    expected: Any
    mistakes: Sequence[tuple[Any, str]] = ()
    view: Callable[[Any], Any] = lambda result: result  # what of the result is compared


def memories() -> list[dict[str, Any]]:
    return [
        {"text": "stairs", "accessed": 0, "importance": 5, "vector": [3.0, 0.0]},
        {"text": "keys", "accessed": 1, "importance": 9, "vector": [0.0, 2.0]},
        {"text": "rain", "accessed": 2, "importance": 1, "vector": [3.0, 4.0]},
    ]


def weighted(
    weights: Sequence[float],
    recency: Sequence[float] = (0, 0.0099 / 0.0199, 1),
    importance: Sequence[float] = (0.5, 1, 0),
) -> list[float]:
    return [
        sum(w * f for w, f in zip(weights, row, strict=True))
        for row in zip(recency, importance, (1, 0, 0.6), strict=True)
    ]


def biased(first: str, _second: str) -> float:
    return 0.9 if first == "a" else 0.5


INVERTED = "Recency is inverted: the oldest memory scores highest. Count the steps back from the newest access."
UNSCALED = "A factor is not scaled. Bring each to 0..1 with (x - min) / (max - min) before adding."
SWAPPED = "The weights are swapped: relevance gets 3, and recency and importance 0.5 each."
RAW, RIGHT = (0.9801, 0.99, 1), (0.5, 0.5, 3)
NEW = {"text": "fog", "accessed": 7, "importance": 3, "vector": [1, 1]}

CASES: dict[str, list[Case]] = {
    "01.1": [
        Case(
            "recency",
            lambda: (memories(),),
            RAW,
            [
                (RAW[::-1], INVERTED),
                ([1, 1 / 0.99, 1 / 0.9801], "Count from the newest access, not the oldest."),
                ([1 / 0.9801, 1 / 0.99, 1], INVERTED),
            ],
        ),
        Case("importance", lambda: (memories(),), [5, 9, 1], [([0.5, 1, 0], "Do not scale yet: `scores` will.")]),
    ],
    "01.2": [
        Case(
            "relevance",
            lambda: (memories(), [2.0, 0.0]),
            [1, 0, 0.6],
            [
                ([6, 0, 6], "That is the dot product. Divide by the lengths of both vectors."),
                ([2, 0, 1.2], "Divide by the length of the query's vector too."),
                ([0, 1, 0.4], "That is a distance. A closer memory must score higher."),
            ],
        ),
    ],
    "01.3": [
        Case(
            "scores",
            lambda: (memories(), [2.0, 0.0]),
            weighted(RIGHT),
            [
                (weighted(RIGHT, RAW, (5, 9, 1)), UNSCALED),
                (weighted(RIGHT, RAW), UNSCALED),
                (weighted(RIGHT, importance=(5, 9, 1)), UNSCALED),
                (weighted((0.5, 3, 0.5)), SWAPPED),
                (weighted((3, 0.5, 0.5)), SWAPPED),
                (weighted((1, 1, 1)), "The weights are missing."),
                (weighted(RIGHT, (1, 0.0099 / 0.0199, 0)), INVERTED),
                (weighted(RIGHT, (1, 0.01 / 0.0199, 0)), INVERTED),
            ],
        ),
        Case("scores", lambda: (memories()[:2], [3.0, 4.0]), [0, 4], [([1.8, 3.4], UNSCALED)]),
        Case(
            "scores",
            lambda: (memories()[:1], [2.0, 0.0]),
            [2],
            [
                ([0], "A factor that is the same for all must become 0.5."),
                (ZeroDivisionError, "A factor that is the same for all has no spread. Make it 0.5."),
            ],
        ),
        Case(
            "retrieve",
            lambda: (memories(), [2.0, 0.0], 2),
            ["stairs", "rain"],
            [(["keys", "rain"], "These are the worst. Sort from high to low.")],
            lambda found: [m["text"] for m in found],
        ),
    ],
    "01.4": [
        Case(
            "remember",
            lambda: (memories(), "fog", 7, len, lambda _: [1, 1]),
            [*memories(), NEW],
            [([NEW], "Keep the earlier memories."), (None, "Return the list; `append` returns None.")],
        ),
        Case(
            "chat",
            lambda: (memories(), "why?", lambda _: [0, 1], str.upper),
            ["KEYS", "WHY?"],
            [
                (["WHY?"], "The retrieved memory is not in the prompt."),
                (["KEYS"], "The question is not in the prompt."),
                (["STAIRS", "KEYS", "RAIN", "WHY?"], "All memories are in the prompt. Retrieve only the best."),
                ([], "Return what `write` gives for your prompt."),
            ],
            lambda reply: [word for word in ("STAIRS", "KEYS", "RAIN", "WHY?") if word in reply],
        ),
    ],
    "02.1": [
        Case(
            "direction",
            lambda: (90, 180),
            "right",
            [
                ("left", "Left and right are swapped: subtract the heading from the bearing."),
                ("back", "The heading is ignored."),
            ],
        ),
        Case(
            "direction",
            lambda: (10, 350),
            "forward",
            [("left", "Forward reaches 45 degrees to either side, and angles wrap at 360.")],
        ),
        Case("direction", lambda: (300, 200), "left"),
        Case("direction", lambda: (0, 170), "back"),
    ],
    "02.2": [
        Case(
            "sharpen",
            lambda: ([0.5, 0.75], 2),
            [0.1, 0.9],
            [
                ([1, 9], "Divide by the sum."),
                ([4 / 13, 9 / 13], "Raise the odds, not the chances."),
                ([0.25, 0.75], "The sharpness is not used."),
            ],
        )
    ],
    "03.1": [
        Case(
            "adult_age",
            lambda: (iter([12, 15, 31]).__next__,),
            31,
            [(18, "Draw again; clipping piles people up at 18."), (15, "Keep drawing until an adult comes.")],
        ),
        Case("adult_age", lambda: (iter([18, 40]).__next__,), 18, [(40, "18 is an adult.")]),
    ],
    "03.2": [
        Case(
            "distinct_pairs",
            lambda: (["a b c", "a b d"],),
            0.75,
            [
                (0.8, "A pair must not span two texts."),
                (1, "Pool the pairs of all the texts."),
                (2 / 3, "Count pairs, not words."),
            ],
        )
    ],
    "04.1": [
        Case(
            "overlap",
            lambda: ("ABCD", "CBAE"),
            0.5,
            [
                (0, "B-C and C-B are the same street."),
                (0.6, "Compare streets, not nodes."),
                (2 / 3, "Divide by the streets used by either."),
            ],
        )
    ],
    "04.2": [
        Case(
            "p_value",
            lambda: (5, [1, 2, 5, 7]),
            0.6,
            [
                (0.5, "Count the real arrangement too, above and below the line."),
                (0.4, "A tie counts as at least as large."),
                (0.8, "Count the larger values, not the smaller."),
            ],
        )
    ],
    "05.1": [
        Case(
            "expected",
            lambda: ({2: 0.1, 6: 0.3},),
            5,
            [
                (2, "Divide by the sum of the chances."),
                (6, "That is the likeliest point, not the mean."),
                (4, "Weigh each point by its chance."),
            ],
        )
    ],
    "05.2": [
        Case(
            "scene_share",
            lambda: ([[1, 5], [3, 7]],),
            0.8,
            [(0.2, "That is the raters' share. Average down the columns."), (1.2, "Divide by n, not by n - 1.")],
        )
    ],
    "06.1": [
        Case(
            "precision_recall",
            lambda: ({1, 2}, {2, 3, 4, 5}),
            [0.5, 0.25],
            [([0.25, 0.5], "Precision and recall are swapped.")],
        )
    ],
    "06.2": [
        Case(
            "depth",
            lambda: (9, {4: None, 7: 4, 9: 7}),
            3,
            [(2, "Follow the parents all the way, and count a reply to the post as 1.")],
        )
    ],
    "07.1": [
        Case(
            "tile",
            lambda: (60, 40),
            [(60, 15), (75, 15), (90, 10)],
            [
                ([(60, 15), (75, 15)], "The last ten minutes are lost."),
                ([(60, 15), (75, 15), (90, 15)], "The last step runs past the end."),
            ],
        ),
        Case("tile", lambda: (0, 15), [(0, 15)], [([(0, 15), (15, 0)], "Leave out a step of no length.")]),
    ],
    "07.2": [
        Case(
            "who_knows",
            lambda: ("A", [("B", "C"), ("A", "B"), ("B", "D")]),
            ["A", "B", "D"],
            [
                (["A", "B", "C", "D"], "B spoke to C before hearing the news."),
                (["A", "B"], "News travels at second hand too."),
            ],
        )
    ],
    "08.1": [
        Case(
            "angle",
            lambda: ([0, 0, 0, 1], [0, -0.5, 0, -math.sqrt(0.75)]),
            math.pi / 3,
            [
                (5 * math.pi / 3, "Take the absolute value of the dot product."),
                (math.pi / 6, "A quaternion holds half the angle: double it."),
                (60, "Give radians."),
            ],
        )
    ],
    "08.2": [
        Case(
            "turn",
            lambda: (10, 300, 0.5),
            352,
            [
                (28, "Turn the shorter way round."),
                (-8, "Wrap the result to 0..360."),
                (300, "The head cannot jump: limit the turn."),
            ],
        ),
        Case("turn", lambda: (10, 12, 0.5), 12, [(28, "Stop at the target.")]),
    ],
    "09.1": [
        Case(
            "position_bias",
            lambda: (biased, "a", "b"),
            0.7,
            [(0.9, "Ask in both orders, or a real preference looks like bias.")],
        ),
        Case(
            "position_bias",
            lambda: (lambda first, _: 0.9 if first == "a" else 0.1, "a", "b"),
            0.5,
            [(0.9, "Average the chance of the first place, not of a.")],
        ),
    ],
    "09.2": [
        Case(
            "fair_chance",
            lambda: (lambda first, _: 0.9 if first == "a" else 0.7, "a", "b"),
            0.6,
            [(0.8, "In the second order, the chance of a is 1 minus the answer.")],
        )
    ],
}
