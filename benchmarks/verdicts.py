"""Whether the verdicts of `evaluate` and `compare` are true, in seeded simulations on one thread.

    python benchmarks/verdicts.py [PART [SAMPLES]]

The parts and their targets:
  dates   The reported tau is within 0.1, on average, of that on the rows that follow the file.
  leader  Consensus is behind the leader on 2, 3 and 6 benchmark sets.
  seeds   Two seeds of one ranker are told apart in at most 10% of the runs.
  noise   Features of noise are said to help in at most 10% of the samples.
  model   A saved model's interval holds in about 95% of the samples, and new rows are seldom taken for training rows.
"""

import sys
import tempfile
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.signal import lfilter

from lrml_weka import Dataset, LogitRanker, MulanKFold, MultiLabelRanker, compare, evaluate, save_model, scorer
from lrml_weka.orders.types import Floats

QUIET: dict[str, Any] = {"jobs": 1, "cache": False, "progress": False}
FOREST = "br trees=10 decoder=total"
SETS = ("iris", "wine", "glass", "housing", "stock", "authorship")
DAYS, FOLLOWING, LABELS = 600, 120, 4


def positions(liking: Floats) -> Any:
    return pd.DataFrame(-liking).rank(axis=1).to_numpy()


def fading(steps: Floats, days: float) -> Floats:
    """Return tastes of variance 1 that are mostly forgotten after so many days."""
    kept = np.exp(-1 / days)
    return np.asarray(lfilter([np.sqrt(1 - kept**2)], [1, -kept], steps, axis=0, zi=kept * steps[-1:])[0])


DRIFTS: dict[str, Callable[[Floats], Floats]] = {
    "tastes that last 20 days": lambda steps: fading(steps, 20),
    "tastes that last 100 days": lambda steps: fading(steps, 100),
    "a random walk": lambda steps: steps.cumsum(axis=0) / 10,
    "new tastes every 50 days": lambda steps: steps[np.arange(len(steps)) // 50],
    "no drift": lambda steps: 0 * steps,
}


def dated_rows(drift: str, seed: int, persons: int = 0) -> tuple[Dataset, Dataset]:
    """Return a file and the rows that follow it, which are of new persons if there are persons."""
    random, rows = np.random.default_rng(seed), DAYS + FOLLOWING
    X = pd.DataFrame({"day": pd.date_range("2023-01-01", periods=rows), "x": random.normal(size=rows)})
    liking = DRIFTS[drift](random.normal(size=(rows, LABELS))) + 0.4 * random.normal(size=(rows, LABELS))
    liking[:, 0] += X["x"] * (drift == "no drift")
    who = None
    if persons:
        who = random.integers(persons, size=rows) + persons * (np.arange(rows) >= DAYS)
        X["age"] = random.normal(size=2 * persons)[who]
        liking += random.normal(size=(2 * persons, LABELS))[who]
    data = Dataset(X, positions(liking), groups=who)
    return data.take(slice(DAYS)), data.take(slice(DAYS, None))


def taus(drift: str, seed: int, persons: int = 0) -> list[Any]:
    """Return the reported tau, that of shuffled folds, and that on the rows that follow."""
    data, following = dated_rows(drift, seed, persons)
    ways: list[dict[str, Any]] = [{}, {"folds": MulanKFold(3)}, {"test": following}]
    return [evaluate(FOREST, data, curve=False, **way, **QUIET).scores["kendall_tau"] for way in ways]


def dates(samples: int = 30) -> None:
    print("| Rows | Reported | Shuffled folds | Rows that follow | Reported minus following |\n" + "|---" * 5 + "|")
    for drift, persons in [*((name, 0) for name in DRIFTS), ("tastes that last 100 days", 40)]:
        found = np.array([taus(drift, seed, persons) for seed in range(samples)])
        excess, means = found[:, 0] - found[:, 2], " | ".join(f"{mean:.2f}" for mean in found.mean(axis=0))
        name = f"{drift}, and {persons} persons" if persons else drift
        print(f"| {name} | {means} | {excess.mean():+.2f} ± {excess.std(ddof=1) / samples**0.5:.2f} |", flush=True)


def leader(samples: int = 0) -> None:
    for count in (2, 3, 6):
        print(compare(["br", "logit", "consensus"], list(SETS[:count]), folds=5, **QUIET).conclusion, flush=True)
    print(evaluate("br", "wine", folds=3, missing=0.6, **QUIET).conclusion)


def seeds_are_told_apart(sets: list[str], folds: int, seed: int) -> bool:
    rankers = [MultiLabelRanker("br", trees=3, decoder="total", seed=2 * seed + at) for at in (1, 2)]
    return bool(compare(rankers, sets, folds=folds, seed=seed, **QUIET).behind_leader)


def seeds(samples: int = 50) -> None:
    for sets, folds in ((["wine"], 2), (["wine"], 10), (["stock"], 3), (list(SETS[:3]), 3), (list(SETS), 2)):
        share = np.mean([seeds_are_told_apart(sets, folds, seed) for seed in range(samples)])
        print(f"{', '.join(sets)} in {folds} folds: told apart in {share:.0%} of {samples} runs", flush=True)


def plain_rows(rows: int, seed: int, effect: float = 1.0, noise: float = 1.0, persons: int = 0) -> Dataset:
    random = np.random.default_rng(seed)
    who = np.arange(rows) % (persons or rows)
    x, taste = (random.normal(size=(persons or rows, LABELS))[who] for _ in range(2))
    liking = effect * x + noise * (taste + 0.3 * random.normal(size=x.shape))
    return Dataset(x, positions(liking), groups=who if persons else None)


def noise_helps(rows: int, folds: int, persons: int, seed: int) -> bool:
    """All labels are equally liked, so that the fixed order is no better than guessing either."""
    data = plain_rows(rows, seed, effect=0, persons=persons)
    return "The features help" in str(evaluate("logit", data, folds=folds, curve=False, **QUIET).conclusion)


def noise(samples: int = 200) -> None:
    for rows, folds, persons in ((40, 3, 0), (300, 2, 0), (300, 10, 0), (300, 5, 20)):
        share = np.mean([noise_helps(rows, folds, persons, seed) for seed in range(samples)])
        print(f"{rows} rows of {persons or rows} persons in {folds} folds: help in {share:.1%}", flush=True)


def model(samples: int = 200) -> None:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "model.lrml"
        for rows, spread, persons in ((30, 1.0, 0), (30, 0.05, 0), (300, 1.0, 0), (300, 1.0, 20)):
            save_model(ranker := LogitRanker().fit(plain_rows(500, 2**31, noise=spread)), path)
            true = scorer("kendall_tau")(ranker, plain_rows(100_000, 2**32, noise=spread))
            new = (plain_rows(rows, seed, noise=spread, persons=persons) for seed in range(samples))
            results = [evaluate(path, data, curve=False) for data in new]
            held = np.mean([one.interval and one.interval[0] <= true <= one.interval[1] for one in results])
            alarms = np.mean([bool(one.cautions) for one in results])
            where = f"{rows} rows of {persons or rows} persons, tau {true:.2f}"
            print(f"{where}: the interval holds in {held:.1%}; taken for training rows in {alarms:.1%}", flush=True)


PARTS: dict[str, Callable[..., None]] = {part.__name__: part for part in (dates, leader, seeds, noise, model)}

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    for part in sys.argv[1:2] or PARTS:
        PARTS[part](*map(int, sys.argv[2:]))
