"""How ratings of pictures follow people's, and which judges to blend. Calls are journalled.

python -m benchmarks.rating_agreement PHOTOS ratings.csv safety -- MORE_PHOTOS more.csv disorder walkability
"""

import argparse
import itertools
import sys
import tempfile
from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import logit

from helpers import Page, from_notebook, start, streets
from helpers.models.loading import EYE
from helpers.streets.seeing import ENCODER
from helpers.study import Study

FOLDS = 10
# Another way to weigh the features, as a rival to notebook 05's.
MARKED = (
    "A survey of how streets look to passers-by. Each street is marked {low} or {high}.\n\nA street with {feature}:"
)
Judges = dict[str, pd.Series]  # each one's log-odds for each photo


def judges(study: Study, pictures: Mapping[str, Any], scale: streets.Scale, name: str) -> Judges:
    rating, encoder = from_notebook("05"), study.sensor(name, "encode")
    table = rating.rate_blended([study.agent()], pictures, [scale], encoder).set_index("scene")
    found = {judge: logit((table[f"by_{judge}"] - 1) / 9) for judge in ("eye", "encoder", "features")}
    low, high = scale.ends
    pages = [Page(MARKED.format(low=low, high=high, feature=feature)) for feature in streets.FEATURES]
    weights = np.array([choice[high] for choice in study.model.choose(pages, [low, high])])
    direction = (weights - weights.mean()) @ encoder.encode([streets.FEATURE(feature=f) for f in streets.FEATURES])
    along = encoder.encode(list(pictures.values())) @ direction * 30 / np.linalg.norm(direction)
    return found | {"rival features": pd.Series(along, list(pictures))}


def blends(found: Judges) -> Judges:
    """The mean of every choice among the judges."""
    choices = [names for size in range(1, len(found) + 1) for names in itertools.combinations(found, size)]
    return {" + ".join(names): pd.concat([found[name] for name in names], axis=1).mean(axis=1) for names in choices}


def nested(candidates: Mapping[str, pd.DataFrame], people: Mapping[str, pd.Series], seed: int = 0) -> dict[str, Any]:
    """Each attribute's agreement, where every photo is rated by the candidate that did best on the other folds.

    Best is by the mean over all attributes. Attributes of the same photos have the same folds.
    """
    folds = {a: np.random.default_rng(seed).permutation(len(means)) % FOLDS for a, means in people.items()}
    predicted, chosen = {a: pd.Series(np.nan, means.index) for a, means in people.items()}, []
    for fold in range(FOLDS):
        seen = {a: people[a].index[folds[a] != fold] for a in people}
        fits = [candidates[a].loc[seen[a]].corrwith(people[a][seen[a]], method="spearman") for a in people]
        chosen.append(best := pd.concat(fits, axis=1).mean(axis=1).idxmax())
        for a in people:
            own = candidates[a][best]
            predicted[a][folds[a] == fold] = ((own - own[seen[a]].mean()) / own[seen[a]].std())[folds[a] == fold]
    figures = {a: f"{streets.rank_agreement(predicted[a], people[a])}" for a in people}
    return figures | {"chosen": pd.Series(chosen).value_counts().to_dict()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos")
    parser.add_argument("ratings")
    parser.add_argument("attributes", nargs="+")
    parser.add_argument("--encoders", nargs="+", default=[ENCODER], help="before the first --; the first is calibrated")
    sets = [parser.parse_args(list(words)) for gap, words in itertools.groupby(sys.argv[1:], "--".__eq__) if not gap]
    candidates, people, encoders = {}, {}, sets[0].encoders
    with tempfile.TemporaryDirectory() as scratch:
        study = start("rating_agreement", out=scratch, eye=EYE)
        for args in sets:
            scales, pictures = streets.make_scales(args.attributes), streets.load_sites(args.photos).pictures()
            votes = streets.read_human_ratings(args.ratings, scales, list(pictures))[0]
            vectors = pd.DataFrame(study.sensor(encoders[0], "encode").encode(list(pictures.values())), list(pictures))
            for scale in scales:
                own = votes[votes["attribute"] == scale.name]
                people[scale.name] = theirs = own.groupby("scene")["rating"].mean()
                each = {name: pd.DataFrame(blends(judges(study, pictures, scale, name))) for name in encoders}
                candidates[scale.name] = pd.concat(each, axis=1).loc[theirs.index]
                ours = candidates[scale.name][encoders[0]]
                print(f"\n{scale.name}: {len(theirs)} photos; people: {streets.peoples_agreement(own)}")
                for name in ("eye", "encoder", "features", "eye + encoder + features"):
                    print(f"{name}: {streets.rank_agreement(ours[name], theirs)}")
                evidence = streets.evidence(ours["eye + encoder + features"], vectors)
                print(f"calibrated: {streets.rank_agreement(streets.calibrate(evidence, theirs), theirs)}")
                print(streets.learning_curve(evidence, theirs).round(2).to_string(index=False))
    print(f"\nchosen on the other folds: {nested(candidates, people)}")


if __name__ == "__main__":
    main()
