"""How often `describe` states a wrong conclusion, and what counts cost it.

    python benchmarks/conclusions.py [SAMPLES]

Targets: a wrong favourite, a false effect, a false segment and a false side each in at most 8% of the samples; the
intervals of ranks all right in at least 92%; 100 million counted votes in at most twice the time of their rows.
"""

import sys
import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd
from describe import DESIGNS, LABELS, sample
from joblib import Parallel, delayed

from lrml_weka import Dataset, describe, read_dataset

#: Best first. The weaker league has the wider spread, so that its best team looks the best of all.
TEAMS = {"b1": 1.6, "b2": 1.3, "a1": 1.1, "b3": 0.9, "a2": 0.2, "a3": -0.5}


def log_of(random: np.random.Generator, first: list[str], second: list[str], merits: dict[str, float]) -> Dataset:
    leads = np.array([merits[a] - merits[b] for a, b in zip(first, second, strict=True)])
    winners = np.where(random.logistic(size=len(leads)) < leads, first, second)
    games = pd.DataFrame({"a": first, "b": second, "winner": winners, "noise": random.random(len(leads)).round(2)})
    return read_dataset(games, pairs="a,b,winner")


def leagues(links: int, seed: int) -> Dataset:
    random = np.random.default_rng(seed)
    games = [[f"{league}{at + 1}" for at in random.permutation(3)[:2]] for league in "ab" * 1500]
    games += [[f"{league}{random.integers(1, 4)}" for league in random.permutation(["a", "b"])] for _ in range(links)]
    return log_of(random, [a for a, _ in games], [b for _, b in games], TEAMS)


def equals(seed: int) -> Dataset:
    """Eight equal teams, of which any favourite is a wrong one."""
    random = np.random.default_rng(seed)
    first, second = np.array([random.permutation(list("abcdefgh"))[:2] for _ in range(600)]).T.tolist()
    return log_of(random, first, second, dict.fromkeys("abcdefgh", 0.0))


def versions(seed: int) -> Dataset:
    """The version decides only which labels are shown. People love p or hate it."""
    random, rows = np.random.default_rng(seed), 2000
    liking = np.array([2, 1, 0, -1, -2, 0]) + random.normal(size=(rows, 6)) * [1, 1, 1, 1, 1, 6]
    is_long = random.random(rows) < 0.5
    liking[is_long, 3:5] = liking[~is_long, :2] = np.nan
    positions = pd.DataFrame(-liking, columns=list("abcdep")).rank(axis=1)
    return Dataset(pd.DataFrame({"version": np.where(is_long, "long", "short")}), positions, unlisted="absent")


def survey(name: str, seed: int) -> Dataset:
    data = sample(DESIGNS[name], seed)
    return replace(data, truth=data.truth.with_unlisted("absent"))


def true_order(name: str) -> tuple[str, ...]:
    """The weights go with the answers, so that design's order is counted in one huge sample."""
    if not DESIGNS[name].weighted:
        return LABELS
    data = sample(replace(DESIGNS[name], rows=200_000), seed=2**31)
    wins = data.truth.totals(data.weights)[0]
    return tuple(LABELS[at] for at in (wins < wins.T).sum(axis=1).argsort())


#: Each design's data, and its labels from best to worst; None if they are equal, and empty if there is no true order.
STUDIES: dict[str, tuple[Callable[[int], Dataset], tuple[str, ...] | None]] = {
    **{f"leagues with {links} links": (partial(leagues, links), tuple(TEAMS)) for links in (3, 5, 20)},
    "eight equal teams": (equals, None),
    "versions of a questionnaire": (versions, ()),
    **{name: (partial(survey, name), true_order(name)) for name in DESIGNS},
}


def mistakes(name: str, seed: int) -> list[bool]:
    make, order = STUDIES[name]
    found = describe(make(seed))
    intervals = {one.label: one.rank_interval or (0, 0) for one in found.labels}
    if order is None:
        is_wrong, misses = found.favourite is not None, any(ends != (1, len(intervals)) for ends in intervals.values())
    else:
        is_wrong = bool(order) and found.favourite not in (None, order[0])
        misses = any(
            not intervals[label][0] <= rank <= intervals[label][1] for rank, label in enumerate(order, start=1)
        )
    return [
        is_wrong,
        misses,
        bool(found.effects),
        bool(found.segments),
        bool(found.logit and found.logit.side_advantage),
    ]


def counted_against_plain() -> float:
    random = np.random.default_rng(0)
    positions = (np.arange(10) / 5 + random.gumbel(size=(10_000, 10))).argsort(axis=1).argsort(axis=1) + 1
    seconds = []
    for counts in (None, random.multinomial(10**8, np.full(10_000, 1e-4))) * 3:
        data, start = Dataset(np.zeros((10_000, 1)), positions, counts=counts), time.process_time()
        describe(data)
        seconds.append(time.process_time() - start)
    return min(seconds[1::2]) / min(seconds[::2])


def main(samples: str = "200") -> None:
    print("| Design | Wrong favourite | A rank outside its interval | False effect | False segment | False side |")
    print("|---" * 6 + "|")
    for name in STUDIES:
        shares = np.mean(Parallel(-1)(delayed(mistakes)(name, seed) for seed in range(int(samples))), axis=0)
        print(f"| {name} | {' | '.join(f'{share:.1%}' for share in shares)} |", flush=True)
    print(f"100 million votes take {counted_against_plain():.2f} times as long as their 10,000 rows.")


if __name__ == "__main__":
    main(*sys.argv[1:])
