"""Whether `describe` claims too much, finds what is there, and gives honest intervals; and its time on sushi.

    python benchmarks/describe.py [SAMPLES [SUSHI_FILE]]

Targets, of 100 samples: a claim on noise in at most 10, the planted effect first in at least 90, and intervals that
cover in 92 to 98. Sushi takes at most 20 s, with a tau above 0.95 to choix's worths, and pandas's shares.
"""

import resource
import subprocess
import sys
import time
from dataclasses import dataclass, replace
from functools import cache
from itertools import combinations

import choix
import numpy as np
from scipy import stats

from lrml_weka.api.describing import describe
from lrml_weka.data.dataset import Dataset, only_features
from lrml_weka.data.loading import read_dataset
from lrml_weka.data.schema import Nominal, Numeric, Schema
from lrml_weka.data.truth import Truth
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats

LABELS, APPEAL = ("a", "b", "c", "d", "e"), np.array([1.0, 0.5, 0.3, 0.0, -0.5])
FEATURES = (
    *(Numeric(name) for name in ("normal", "skewed", "count", "patchy", "flag", "uniform")),
    *(Nominal(f"one of {count}", tuple("pqrstuvwxyz"[:count])) for count in (2, 3, 5, 11)),
)


@dataclass(frozen=True)
class Design:
    rows: int = 800
    #: How many labels a row sees, and how many of those it orders.
    seen: int = len(LABELS)
    top: int = len(LABELS)
    ties: bool = False
    #: A group's rows share their features and half of their taste.
    groups: int | None = None
    weighted: bool = False


DESIGNS = {
    "complete": Design(),
    "60 rows": Design(rows=60),
    "ties": Design(ties=True),
    "one choice": Design(top=1),
    "three of five": Design(seen=3),
    "weights": Design(weighted=True),
    "80 uneven groups": Design(groups=80),
    "comparisons in 160 groups": Design(seen=2, groups=160),
}


def sample(design: Design, seed: int, planted: str | None = None) -> Dataset:
    """A planted feature adds 1.5 standard deviations to the liking for d, in a third of the rows."""
    random, rows = np.random.default_rng(seed), design.rows
    units = design.groups or rows
    sizes = random.gamma(2, size=units)
    unit = random.choice(units, rows, p=sizes / sizes.sum()) if design.groups else np.arange(rows)
    x = _features(random, units)[unit]
    liking = APPEAL + (random.normal(size=(units, 5))[unit] + random.normal(size=(rows, 5))) / np.sqrt(2)
    if planted:
        column = x[:, [feature.name for feature in FEATURES].index(planted)]
        liking[:, 3] += 1.5 * (column > 2 / 3 if planted == "uniform" else column == 1)
    liking = liking.round() if design.ties else liking
    liking[random.random((rows, 5)).argsort(axis=1) >= design.seen] = np.nan
    positions = np.where(np.isnan(liking), np.nan, 1 + (liking[:, None, :] > liking[:, :, None]).sum(axis=2))
    truth = Truth(Preferences.from_positions(np.where(positions > design.top, np.inf, positions)))
    # The weights go with the answers, or ignoring them would do no harm.
    weights = random.lognormal(0, 0.5, rows) * np.where(positions[:, 1] == 1, 2, 1) if design.weighted else None
    return Dataset(Schema(FEATURES, LABELS), x, truth, weights, unit if design.groups else None)


def _features(random: np.random.Generator, count: int) -> Floats:
    patchy = np.where(random.random(count) < 0.2, np.nan, random.normal(size=count))
    numbers = random.normal(size=count), random.lognormal(0, 2, count), random.poisson(2, count), patchy
    codes = (random.integers(values, size=count) for values in (2, 3, 5, 11))
    return np.column_stack([*numbers, random.random(count) < 0.05, random.random(count), *codes])


@cache
def population(design: Design, rows: int = 400_000) -> Floats:
    """The true mean positions, first shares and worths, counted directly in one huge sample."""
    data = sample(replace(design, rows=rows, groups=None), seed=2**31)
    ahead, known = data.relations, data.preferences.known
    weights, seen = np.ones(rows) if data.weights is None else data.weights, known.any(axis=2)
    place = (design.seen + 1 + ahead.sum(axis=1) - ahead.sum(axis=2)) / 2
    mean_place = weights @ (place * seen) / (weights @ seen)
    first = seen & ~ahead.any(axis=1)
    firsts = (
        weights @ (first / first.sum(axis=1, keepdims=True)) / (weights @ seen if design.seen == 2 else weights.sum())
    )
    wins, ties = data.truth.totals(weights)
    worths = np.exp(choix.ilsr_pairwise_dense(wins + ties / 2))
    return np.array([1 + (mean_place - 1) * 4 / (design.seen - 1), firsts, worths / worths.sum()])


def claims_on_noise(design: Design, samples: int) -> float:
    found = (describe(sample(design, seed)) for seed in range(samples))
    return sum(bool(one.effects or one.segments) for one in found) / samples


def planted_first(design: Design, feature: str, samples: int) -> float:
    firsts = (describe(sample(design, seed, feature)).effects[:1] for seed in range(samples))
    return (
        sum((one.feature, one.label) == (feature, "d") and one.size > 0 for first in firsts for one in first) / samples
    )


def coverage(design: Design, samples: int) -> Floats:
    """Of the mean positions, the first shares and the worths."""
    truth, covered = population(design), np.zeros(3)
    for seed in range(samples):
        for one in describe(only_features(sample(design, seed), [])).labels:
            for kind, estimate in enumerate((one.mean_position, one.first_share, one.worth)):
                if estimate and estimate.interval:
                    covered[kind] += (
                        estimate.interval[0] <= truth[kind, LABELS.index(one.label)] <= estimate.interval[1]
                    )
    return covered / samples / len(LABELS)


def agreement(data: Dataset) -> tuple[float, float, float]:
    """Kendall's tau to choix's Bradley–Terry and Plackett–Luce worths, and the largest gap to pandas's first shares."""
    found = {one["label"]: one for one in describe(only_features(data, [])).to_json()["labels"]}
    ours, orders = [found[label]["worth"] for label in data.labels], data.y.to_numpy().argsort(axis=1).tolist()
    same_model = choix.ilsr_pairwise(len(ours), [pair for order in orders for pair in combinations(order, 2)], tol=1e-4)
    other_model = choix.ilsr_rankings(len(ours), orders, tol=1e-4)
    shares = data.y.idxmin(axis=1).value_counts(normalize=True)
    gap = max(abs(found[label]["first_share"] - shares.get(label, 0)) for label in data.labels)
    return stats.kendalltau(ours, same_model).statistic, stats.kendalltau(ours, other_model).statistic, gap


def main(samples: str = "100", sushi: str | None = None) -> None:
    count = int(samples)
    print("| Design | Claims on noise | Planted first: category | number | Cover: position | first | worth |")
    print("|---" * 7 + "|")
    for name, design in DESIGNS.items():
        found = (planted_first(design, feature, count) for feature in ("one of 3", "uniform"))
        shares = claims_on_noise(design, count), *found, *coverage(design, 4 * count)
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
    if sushi:
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "lrml_weka", "describe", sushi], check=True, capture_output=True)
        wall, used = time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN)
        same_model, other_model, gap = agreement(read_dataset(sushi))
        print(f"Sushi: {wall:.1f} s, and {used.ru_utime + used.ru_stime:.1f} s of CPU; shares within {gap:.0e}")
        print(f"Tau to choix: {same_model:.3f} for Bradley–Terry, {other_model:.3f} for Plackett–Luce, another model")


if __name__ == "__main__":
    main(*sys.argv[1:])
