"""How often "the model's own" is said when the model is a control, and when it has a clear effect.

Each of up to 100 agents rates ten things from 1 to 10, and the finding is the mean of their draws, on either side.
A trial takes the model's run and each control's 24 at random from 100 runs of that control.
"""

import numpy as np

from helpers.chance import dice
from helpers.models import Journal
from helpers.models.controls import CONTROLS, Control
from helpers.report import mean_interval
from helpers.report.findings import Finding

AGENTS, THINGS, RUNS, TRIALS = (1, 3, 10, 30, 100), 10, 100, 1000


def run(name: str, seed: int) -> list[float]:
    """Each agent's mean draw."""
    asks = [
        f"Person {agent}, how good is thing number {100 + thing}?"
        for agent in range(100, 200)
        for thing in range(THINGS)
    ]
    rng = dice(name, seed)
    draws = [rating.draw(rng) for rating in Control(name, Journal("fresh"), seed).rate(asks)]
    return list(np.reshape(draws, (-1, THINGS)).mean(1))


def main() -> None:
    rng = np.random.default_rng(0)
    runs = {name: np.array([run(name, seed) for seed in range(RUNS)]) for name in CONTROLS}
    runs["rates 8 to 10"] = rng.integers(8, 11, (RUNS, max(AGENTS), THINGS)).mean(2)
    print(f"{'agents':>14}", *(f"{count:6}" for count in AGENTS))
    for model in runs:
        shares = []
        for count in AGENTS:
            means, own = {name: runs[name][:, :count].mean(1) for name in CONTROLS}, 0
            for _ in range(TRIALS):
                ours, *theirs = rng.choice(RUNS, 25, replace=False)
                controls = {name: figures[theirs].tolist() for name, figures in means.items()}
                own += Finding("", mean_interval(runs[model][ours, :count]), controls=controls).p <= 0.05
            shares.append(own / TRIALS)
        print(f"{model:>14}", *(f"{share:6.1%}" for share in shares))


if __name__ == "__main__":
    main()
