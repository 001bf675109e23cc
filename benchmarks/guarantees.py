"""Whether both guarantees hold on four kinds of simulated data, judged as their sentences say.

    python benchmarks/guarantees.py [SAMPLES]

Targets, of 200 samples: a promise made with 90% confidence is broken in at most 20. Mean coverage, over half
as many, is at least C - 0.01, and that of the order at most C + 0.03 on independent complete rows.
"""

import sys
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product

import numpy as np
from scipy.special import expit

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Numeric, Schema
from lrml_weka.data.truth import Truth
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.answering import answers_from
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.guarantees.certified import CertifiedRanker
from lrml_weka.rankers.guarantees.conformal import ConformalRanker
from lrml_weka.rankers.settings import with_decoding

LABELS, MAX_ERROR = 5, 0.1
SCHEMA = Schema(tuple(Numeric(f"x{at}") for at in range(LABELS)), tuple("abcde"))
KINDS = ("independent rows", "repeated cases", "uneven groups", "uneven rows")
RANKINGS = ("complete", "ties", "incomplete")
COVERAGES, DECODERS = (0.8, 0.9, 0.95), ("pairwise", "transitive", "acyclic")


class Memoriser(Ranker):
    """Is sure and right on a row that it has seen. Else it takes the features for merits, with cycles at times."""

    def learn(self, data: Dataset) -> None:
        order = np.argsort(data.x[:, 0])
        self.seen_, self.relations_ = data.x[order, 0], data.relations[order]

    def predict_bits(self, x: Floats) -> PairBits:
        gaps = x[:, :, None] - x[:, None, :]
        chances = expit(2 * gaps + 0.6 * np.sin(40 * gaps))
        nearest = np.searchsorted(self.seen_, x[:, 0]).clip(max=len(self.seen_) - 1)
        known = self.seen_[nearest] == x[:, 0]
        chances[known] = self.relations_[nearest[known]]
        return PairBits.from_probabilities(chances)


def sample(kind: str, units: int, seed: int, rankings: str = "complete") -> Dataset:
    """One unit in 25 is ranked in reverse. Where units are uneven, those are the large ones."""
    random = np.random.default_rng([seed, KINDS.index(kind)])
    odd = random.random(units) < 0.04
    sizes = np.where(odd & (random.random(units) < 0.25), 100, 2) if kind == "uneven groups" else np.ones(units, int)
    unit = np.repeat(np.arange(units), sizes)
    x = random.normal(size=(len(unit), LABELS))
    merits = (x + 0.6 * random.normal(size=x.shape)) * np.where(odd[unit, None], -1, 1)
    positions = -(merits.round() if rankings == "ties" else merits)
    if rankings == "incomplete":
        positions[random.random(x.shape) < 0.3] = np.nan
    if kind == "uneven rows":
        only_one_pair = ~odd & (random.random(units) < 0.9)
        positions[only_one_pair[:, None] & (random.random(x.shape).argsort(axis=1) >= 2)] = np.nan
    truth = Truth(Preferences.from_positions(positions))
    if kind == "repeated cases":
        return Dataset(SCHEMA, x, truth, ids={"case": unit.astype(str).astype(object)}).take(np.repeat(unit, 8))
    return Dataset(SCHEMA, x, truth, groups=unit if kind == "uneven groups" else None)


def mean_by_units(data: Dataset, by_row: Floats) -> float:
    """Worked out apart from the package's measures."""
    counted = data.relations.any(axis=(1, 2))
    unit = (np.arange(len(data)) if data.units is None else data.units)[counted]
    sums, rows = np.bincount(unit, by_row[counted]), np.bincount(unit)
    return float(np.mean(sums[rows > 0] / rows[rows > 0]))


def new_units(kind: str, units: int, seed: int, rankings: str = "complete") -> Dataset:
    """Copies of a case would all get the same answer."""
    return sample("independent rows" if kind == "repeated cases" else kind, units, 10**6 + seed, rankings)


def promises(kind: str, samples: int) -> tuple[int, int]:
    """How many are made, and how many of those are broken."""
    new, made, broken = new_units(kind, 20_000, 0), 0, 0
    plain = Memoriser().fit(sample(kind, 20, 0))
    predicted, ordered = plain.predict_bits(new.x), new.truth.ordered.clip(1)

    @cache
    def error(threshold: float | None) -> float:
        said = with_decoding(plain, threshold=threshold).decode(predicted).relations
        right, wrong = ((one & new.relations).sum(axis=(1, 2)) / ordered for one in (said, said.swapaxes(1, 2)))
        return mean_by_units(new, wrong) / mean_by_units(new, right + wrong)

    for seed in range(samples):
        try:
            ranker = CertifiedRanker(Memoriser(), MAX_ERROR, held_out=300).fit(sample(kind, 450, seed))
        except InputError:
            continue
        made, broken = made + 1, broken + (error(ranker.promise_.threshold) > MAX_ERROR)
    return made, broken


def held(ranker: ConformalRanker, new: Dataset) -> Iterator[float]:
    """How often the shortlist, the order and the intervals hold."""
    answers, truth = answers_from(ranker, ranker.predict_bits(new.x)), new.relations
    above, below = truth.sum(axis=1), truth.sum(axis=2)
    assert answers.shortlists is not None
    best = (above == 0) & new.preferences.known.any(axis=2)
    yield mean_by_units(new, (answers.shortlists.members & best).any(axis=1))
    yield mean_by_units(new, (answers.said.relations & truth.swapaxes(1, 2)).sum(axis=(1, 2)) == 0)
    inside = (answers.intervals[..., 0] <= LABELS - below) & (1 + above <= answers.intervals[..., 1])
    yield mean_by_units(new, inside.all(axis=1))


def coverages(kind: str, rankings: str, samples: int, settings: Sequence[tuple[float, str]]) -> Floats:
    """For each coverage and decoder: the means of `held`."""
    found = []
    for seed in range(samples):
        known, new = sample(kind, 150, seed, rankings), new_units(kind, 150, seed, rankings)
        rankers = (ConformalRanker(Memoriser(decoder=name), level, held_out=0.7) for level, name in settings)
        found.append([list(held(ranker.fit(known), new)) for ranker in rankers])
    return np.asarray(np.mean(found, axis=0))


def main(samples: int = 200) -> None:
    print("| Data | Promises | Broken |\n|---|---|---|")
    for kind in KINDS:
        print("| {} | {} | {} |".format(kind, *promises(kind, samples)), flush=True)
    print("\n| Data | Rankings | C | Decoder | Shortlist | Order | Intervals |\n|---|---|---|---|---|---|---|")
    settings = list(product(COVERAGES, DECODERS))
    for kind, rankings in product(KINDS, RANKINGS):
        for (level, name), means in zip(settings, coverages(kind, rankings, samples // 2, settings), strict=True):
            print(f"| {kind} | {rankings} | {level} | {name} |", *(f"{mean:.3f} |" for mean in means), flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
