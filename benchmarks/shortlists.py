"""Shortlists and orders from the blend at 90%, on six public sets.

    python benchmarks/shortlists.py [FOLDER]

The blend predicts every row in three folds. Half of those rows then set the cuts, and the other half are scored, in
each of 20 draws. FOLDER keeps the predictions for another run.
Targets: a coverage of at least 0.87, shortlists at most 15% longer than the mark, and a completeness within 0.05 of it.
"""

import sys
from pathlib import Path

import numpy as np
from sklearn.model_selection import KFold

from lrml_weka import BlendRanker, read_dataset
from lrml_weka.data.dataset import Dataset, with_features
from lrml_weka.data.schema import Numeric
from lrml_weka.measures.coverage import fixed_list_length
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.guarantees.conformal import ConformalRanker
from lrml_weka.rankers.scorers import scorer

#: The shortlist's length and the order's completeness to be met.
MARKS = {
    "vowel": (1.02, 0.85),
    "vehicle": (1.00, 0.97),
    "housing": (1.05, 0.64),
    "wisconsin": (5.88, 0.16),
    "stock": (1.01, 0.91),
    "cpu-small": (2.64, 0.28),
}
MEASURES, DRAWS = ("coverage", "order_coverage", "shortlist_length", "completeness"), 20


class Replay(Ranker):
    """Its features are another ranker's bits, and then their confidences."""

    def learn(self, data: Dataset) -> None:
        pass

    def predict_bits(self, x: Floats) -> PairBits:
        bits, confidences = np.hsplit(x, 2)
        return PairBits(bits == 1, confidences)


def out_of_fold(data: Dataset, folder: Path | None) -> Floats:
    if folder and (kept := folder / f"{data.name}.npy").exists():
        return np.asarray(np.load(kept))
    found = np.zeros((len(data), 2 * len(data.labels) * (len(data.labels) - 1)))
    for train, test in KFold(3, shuffle=True, random_state=1).split(data.x):
        predicted = BlendRanker().fit(data.take(train)).predict_bits(data.x[test])
        found[test] = np.hstack([predicted.bits, predicted.confidences])
    if folder:
        kept.parent.mkdir(parents=True, exist_ok=True)
        np.save(kept, found)
    return found


def measure(data: Dataset, predicted: Floats) -> list[float]:
    """The means of `MEASURES`, and of the fixed list's length."""
    features = [Numeric(f"x{at}") for at in range(predicted.shape[1])]
    data, found = with_features(data, features, predicted), []
    for seed in range(DRAWS):
        known, new = map(data.take, np.array_split(np.random.default_rng(seed).permutation(len(data)), 2))
        ranker = ConformalRanker(Replay(), held_out=len(known) - 2).fit(known, groups=range(len(known)))
        scores = [abs(scorer(name)(ranker, new)) for name in MEASURES]
        found.append([*scores, fixed_list_length(new, scores[0])])
    return list(np.mean(found, axis=0))


def main(folder: Path | None = None) -> None:
    print(
        "| Set | Coverage | Of orders | Shortlist | Completeness | Fixed list | Targets |", "|---" * 7 + "|", sep="\n"
    )
    for name, (length, completeness) in MARKS.items():
        data = read_dataset(name)
        means = measure(data, out_of_fold(data, folder))
        met = min(means[:2]) >= 0.87 and means[2] <= 1.15 * length and means[3] >= completeness - 0.05
        print(f"| {name} |", *(f"{mean:.3f} |" for mean in means), "met |" if met else "missed |", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
