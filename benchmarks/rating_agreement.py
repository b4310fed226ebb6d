"""How each way of rating pictures follows people, before and after calibration. Calls are journalled.

python -m benchmarks.rating_agreement FOLDER_OF_PHOTOS ratings.csv safety
"""

import argparse
import tempfile

import pandas as pd

from helpers import start, streets
from helpers.models.loading import EYE
from helpers.streets.ratings.raters import ENCODER

WAYS = {"pixels": "by_eye", "encoder": "by_encoder", "blend": "expected"}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos")
    parser.add_argument("ratings")
    parser.add_argument("attributes", nargs="+")
    parser.add_argument("--encoder-only", action="store_true", help="leave out the eye, which takes seconds a photo")
    args = parser.parse_args()
    scales, pictures = streets.make_scales(args.attributes), streets.load_sites(args.photos).pictures()
    people, _ = streets.read_human_ratings(args.ratings, scales, list(pictures))
    with tempfile.TemporaryDirectory() as scratch:
        study = start("rating_agreement", out=scratch, eye=EYE)
        encoder = study.sensor(ENCODER, "encode")
        if args.encoder_only:
            ratings = streets.rate_by_encoder([study.agent()], pictures, scales, encoder)
        else:
            ratings = streets.rate_blended([study.agent()], pictures, scales, encoder)
        vectors = pd.DataFrame(encoder.encode(list(pictures.values())), list(pictures))
    for attribute, votes in people.groupby("attribute", sort=False):
        theirs = votes.groupby("scene")["rating"].mean()
        ours = ratings[ratings["attribute"] == attribute].set_index("scene").loc[theirs.index]
        print(f"\n{attribute}: {len(theirs)} photos; people: {streets.peoples_agreement(votes)}")
        for way, column in ({"encoder": "expected"} if args.encoder_only else WAYS).items():
            features = streets.evidence(ours[column], vectors)
            plain, fitted = (
                streets.rank_agreement(x, theirs) for x in (ours[column], streets.calibrate(features, theirs))
            )
            print(f"{way}: {plain}; calibrated and held out: {fitted}")
        print(streets.learning_curve(features, theirs).round(2).to_string(index=False))


if __name__ == "__main__":
    main()
