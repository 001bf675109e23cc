"""Guarantees where labels are not on offer or never meet, and the check of a saved model on new rows.

    python benchmarks/models_in_use.py [SAMPLES]

Targets: with varying offers, a mean coverage of at least 0.89 for 0.9; on a log against one baseline, a broken promise
in at most 10% of the samples; a sound guarantee called broken in at most 8%, and a coverage of 80% caught in 90%.
"""

import sys
import tempfile
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
from joblib import Parallel, delayed

from lrml_weka import (
    CertifiedRanker,
    ConformalRanker,
    Dataset,
    InputError,
    LogitRanker,
    error_score,
    evaluate,
    read_dataset,
    save_model,
    scorer,
)

SLOPES = np.random.default_rng(0).normal(size=(3, 5))


def rankings(rows: int, seed: int, offered: float = 1.0, noise: float = 1.0) -> Dataset:
    random = np.random.default_rng([rows, seed])
    x = random.normal(size=(rows, 3))
    liking = 3 * x @ SLOPES + noise * random.gumbel(size=(rows, 5))
    liking[random.random(liking.shape) > offered] = np.nan
    return Dataset(x, pd.DataFrame(-liking).rank(axis=1), unlisted="absent")


def with_offers(seed: int) -> list[float]:
    """Return the three coverages, and how many absent labels were named."""
    ranker, new = ConformalRanker(LogitRanker(), 0.9).fit(rankings(400, seed, 0.6)), rankings(2000, seed, 0.6)
    named = ranker.predict_shortlist(new) | (ranker.predict_intervals(new) > 0).any(axis=2) | (ranker.predict(new) > 0)
    coverages = [scorer(name)(ranker, new) for name in ("coverage", "order_coverage", "interval_coverage")]
    return [*coverages, float((named & ~np.asarray(new.truth.offered)).sum())]


def baseline_log(rows: int, seed: int) -> Dataset:
    data = rankings(rows, seed)
    other = np.random.default_rng(seed).integers(1, 5, rows)
    winner = np.where(data.relations[np.arange(rows), 0, other], 0, other)
    return read_dataset(data.X.assign(base=0, other=other, winner=winner), pairs="base,other,winner")


def on_the_baseline_log(seed: int) -> list[bool]:
    """Return whether a promise was made, and whether it is broken on the pairs that it speaks of."""
    try:
        ranker, new = CertifiedRanker(LogitRanker(), 0.05).fit(baseline_log(1500, seed)), baseline_log(20_000, seed)
    except InputError:
        return [False, False]
    return [True, error_score(new, ranker.predict_preferences(new)) > 0.05]


def verdicts(rows: int, seed: int) -> list[float]:
    """Return whether a sound guarantee and a sound promise are called broken, and one with a coverage of 80%."""
    train, new = rankings(rows, seed), rankings(400, seed + 10**6)
    guarded = ConformalRanker(LogitRanker(), 0.9).fit(train)
    # Rows on which the order holds are mixed with others, so that 80% hold on average.
    pool = rankings(4000, seed, noise=2)
    holds = ~(guarded.predict_relations(pool) & pool.relations.swapaxes(1, 2)).any(axis=(1, 2))
    chances = np.where(holds, 0.8 / holds.sum(), 0.2 / (~holds).sum())
    drifted = pool.take(np.random.default_rng(seed).choice(len(pool), 400, p=chances))
    found = []
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        for ranker, data in ((guarded, new), (CertifiedRanker(LogitRanker(), 0.1).fit(train), new), (guarded, drifted)):
            save_model(ranker, path := Path(folder, "model.lrml"))
            found.append(float(evaluate(path, data, curve=False).guarantee_holds is False))
    return [*found, float(bool(notes))]


def main(samples: str = "200") -> None:
    seeds = range(int(samples))
    lists, orders, intervals, named = np.mean(Parallel(-1)(map(delayed(with_offers), seeds)), axis=0)
    print(f"Offers: shortlists {lists:.3f}, orders {orders:.3f}, intervals {intervals:.3f}; absent named: {named:g}")
    made, broken = np.sum(Parallel(-1)(map(delayed(on_the_baseline_log), seeds)), axis=0)
    print(f"Baseline log: {made} promises in {len(seeds)} samples, {broken} broken")
    for rows in (400, 1000, 4000):
        sound, promised, caught, noisy = np.mean(Parallel(-1)(delayed(verdicts)(rows, seed) for seed in seeds), axis=0)
        print(
            f"{rows:,} training rows: a sound guarantee is called broken in {sound:.1%}, and a promise in "
            f"{promised:.1%}; 80% is caught in {caught:.1%}; a note on strange rows in {noisy:.1%}"
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
