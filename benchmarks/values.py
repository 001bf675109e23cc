"""How sound the regret learner's expected values are.

    python benchmarks/values.py sparse FOLDER       three tables with cells deleted, beside a forest over the cells
    python benchmarks/values.py intervals FOLDER    the intervals' coverage and width on those tables
    python benchmarks/values.py experiments FOLDER  what the manual's next experiments gain there, beside random ones
    python benchmarks/values.py risky               tables with a label that wins narrowly and sometimes loses hugely

Targets: at most 1.05 times the forest's error, and no worse a first choice; a coverage of at least 0.88 for 0.9, of the
first choice too; experiments that beat chance; on risky tables, three quarters of the gap that the true means close.
"""

import itertools
import sys
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from choosing import TABLES, with_error
from joblib import Parallel, delayed
from sklearn.ensemble import RandomForestRegressor

from lrml_weka import ConformalRanker, Dataset, RegretRanker, read_dataset
from lrml_weka.orders.types import Floats

SHARES = (0.15, 0.5, 0.9)


def table(folder: str, name: str) -> tuple[Any, Floats]:
    with warnings.catch_warnings(action="ignore"):
        data = read_dataset(Path(folder, f"{name}.csv"), labels="value:*", values=TABLES[name])
    assert data.truth.values
    return data.X, data.truth.values.numbers


def thinned(values: Floats, share: float, seed: int) -> Floats:
    return np.where(np.random.default_rng(seed).random(values.shape) < share, values, np.nan)


def forest_over_cells(X: Any, kept: Floats) -> Floats:
    rows, labels = np.divmod(np.arange(kept.size), kept.shape[1])
    cells = np.hstack([pd.get_dummies(X).to_numpy(float)[rows], np.eye(kept.shape[1])[labels]])
    known = ~np.isnan(kept.ravel())
    forest = RandomForestRegressor(random_state=0).fit(cells[known], kept.ravel()[known])
    return np.reshape(forest.predict(cells), kept.shape)


def beside_the_forest(X: Any, values: Floats, kind: str, share: float, seed: int) -> list[float]:
    """Return both errors on the deleted cells, and both first choices' mean values."""
    kept, sign = thinned(values, share, seed), -1 if kind == "scores" else 1
    with warnings.catch_warnings(action="ignore"):
        ranker = RegretRanker().fit(Dataset(X, kept, values=kind, unlisted="unknown"))
    ours, theirs = ranker.predict_values(X), forest_over_cells(X, kept)
    deleted = np.isnan(kept) & ~np.isnan(values + ours)
    errors = [float(np.sqrt(np.mean((one - values)[deleted] ** 2))) for one in (ours, theirs)]
    firsts = (
        np.where(np.isnan(values + one), np.inf, one).argmin(axis=1) for one in (ranker.predict(X), sign * theirs)
    )
    return [*errors, *(float(np.nanmean(values[np.arange(len(values)), first])) for first in firsts)]


def sparse(folder: str, samples: str = "8") -> None:
    print(
        "| Table | Cells kept | Error | The forest's | Ratio | First choice | Less the forest's |\n" + "|---" * 7 + "|"
    )
    for (name, kind), share in itertools.product(TABLES.items(), SHARES):
        jobs = (delayed(beside_the_forest)(*table(folder, name), kind, share, seed) for seed in range(int(samples)))
        ours, theirs, chosen, other = np.array(Parallel(-1)(jobs)).T
        errors = f"{ours.mean():.3g} | {theirs.mean():.3g} | {ours.mean() / theirs.mean():.2f}"
        print(
            f"| {name} | {share:.0%} | {errors} | {chosen.mean():.3g} | {with_error([*chosen - other])} |", flush=True
        )


def covered(X: Any, values: Floats, kind: str, share: float, copies: int, seed: int) -> list[float]:
    """Return, on a third of the rows, the coverage of the first choice, the second and all labels, and two widths.

    The widths are the intervals' mean, and that around the labels' means which covers as many cells.
    """
    is_new = np.random.default_rng(seed).permutation(len(values)) % 3 == 0
    old, true = np.repeat(np.flatnonzero(~is_new), copies), values[is_new]
    kept = thinned(values[old], share, seed)
    data = replace(Dataset(X.iloc[old], kept, values=kind, unlisted="unknown"), groups=old)
    with warnings.catch_warnings(action="ignore"):
        ranker = ConformalRanker(RegretRanker(), 0.9, seed=seed).fit(data)
        misses = np.abs(true - np.nanmean(kept, axis=0))
    ends, best = ranker.predict_value_intervals(X[is_new]), ranker.predict_best(X[is_new], k=2)
    assert np.nanmin(kept) <= np.nanmin(ends) <= np.nanmax(ends) <= np.nanmax(kept)
    known, holds = ~np.isnan(true + ends[..., 0]), (ends[..., 0] <= true) & (true <= ends[..., 1])
    chosen = [holds[known & (names[:, None] == np.array(data.labels))].mean() for names in best.T]
    inside = float(holds[known].mean())
    return [*chosen, inside, float(np.diff(ends)[known].mean()), 2 * float(np.nanquantile(misses, inside))]


def intervals(folder: str) -> None:
    print("| Table | Cells kept | First choice | Second | All labels | Width | Around the mean |\n" + "|---" * 7 + "|")
    for (name, kind), share in itertools.product(TABLES.items(), (0.25, 0.5, 1)):
        X, values = table(folder, name)
        # A small table's coverage varies most, and its samples cost least.
        jobs = (delayed(covered)(X, values, kind, share, 1, seed) for seed in range(6400 // len(values)))
        found = np.array(Parallel(-1)(jobs))
        second, inside, width, plain = found[:, 1:].mean(axis=0)
        shares = f"{with_error([*found[:, 0]])} | {second:.3f} | {inside:.3f}"
        print(f"| {name} | {share:.0%} | {shares} | {width:.3g} | {plain:.3g} |", flush=True)


def gains_of_experiments(X: Any, values: Floats, kind: str, seed: int) -> list[float]:
    """Return how much a row's best value gains on average, with the manual's next experiments and with random ones."""
    kept, sign = thinned(values, 0.25, seed), 1 if kind == "scores" else -1
    with warnings.catch_warnings(action="ignore"):
        expected = RegretRanker().fit(Dataset(X, kept, values=kind, unlisted="unknown")).predict_values(X)
    best = np.fmax.reduce(sign * kept, axis=1, keepdims=True)
    can_measure, budget = np.isnan(kept) & ~np.isnan(values + expected + best), len(values) // 4
    gains = np.where(can_measure, sign * values - best, 0).clip(min=0)

    hopes = np.where(can_measure, sign * expected - best, -np.inf)
    rows = np.argsort(-hopes.max(axis=1))[:budget]
    by_recipe = gains[rows, hopes[rows].argmax(axis=1)].sum()
    random = np.random.default_rng([seed, 1])
    # The same rows with any label show what the model adds to the choice of rows whose best is poor.
    by_any_label = (gains[rows].sum(axis=1) / can_measure[rows].sum(axis=1)).sum()
    drawn = [random.choice(np.flatnonzero(can_measure), budget, replace=False) for _ in range(100)]
    cells = np.arange(gains.size).reshape(gains.shape)
    by_chance = np.mean([(gains * np.isin(cells, one)).max(axis=1).sum() for one in drawn])
    return [float(total / np.isfinite(best).sum()) for total in (by_recipe, by_any_label, by_chance)]


def experiments(folder: str, samples: str = "10") -> None:
    print("| Table | The recipe | Its rows, any label | Random cells | The recipe less random |\n" + "|---" * 5 + "|")
    for name, kind in TABLES.items():
        jobs = (delayed(gains_of_experiments)(*table(folder, name), kind, seed) for seed in range(int(samples)))
        found = np.array(Parallel(-1)(jobs))
        means = " | ".join(f"{mean:.3g}" for mean in found.mean(axis=0))
        print(f"| {name} | {means} | {with_error([*found[:, 0] - found[:, 2]])} |", flush=True)


def risky_table(seed: int, rows: int) -> tuple[Floats, Floats, Floats]:
    """Return features, costs and their true means. The seed picks the features, the risk's shape, rate and size."""
    family, random = np.random.default_rng(seed), np.random.default_rng([seed, rows])
    x = random.random((rows, family.choice([2, 4, 8])))
    shapes = x[:, 0] > 0.5, x[:, 0] ** 3, np.clip(2 * x[:, 0] - 1, 0, 1), np.abs(x[:, 0] - 0.5) < 0.2
    risk, loss = family.choice([0.05, 0.1, 0.2]) * shapes[seed % 4], family.choice([100, 300, 1000])
    usual = np.column_stack([np.full(rows, 10.0), np.full(rows, family.uniform(11, 14)), 6 + 20 * x[:, 1]])
    costs, means = usual + random.normal(0, 0.5, usual.shape), usual.copy()
    costs[:, 0] += loss * (random.random(rows) < risk)
    means[:, 0] += loss * risk
    return x, costs, means


def closed_on_risky(seed: int) -> list[float]:
    """Return the gap that regret, a plain forest and the true means close on new rows."""
    (x, costs, _), (new, realised, means) = risky_table(seed, 1200), risky_table(seed, 5000)
    forest = RandomForestRegressor(min_samples_leaf=20, random_state=0).fit(x, costs)
    single, oracle = means[:, costs.mean(axis=0).argmin()].mean(), realised.min(axis=1).mean()
    orders = RegretRanker().fit(x, costs).predict(new), forest.predict(new), means
    return [(single - means[np.arange(len(new)), one.argmin(axis=1)].mean()) / (single - oracle) for one in orders]


def risky(tables: str = "200") -> None:
    ours, forest, best = np.mean(Parallel(-1)(delayed(closed_on_risky)(seed) for seed in range(int(tables))), axis=0)
    print(f"Gap closed: regret {ours:.3f}, a forest with leaves of 20 rows {forest:.3f}, the true means {best:.3f}")
    print(f"regret closes {ours / best:.2f} of what the true means do")


if __name__ == "__main__":
    PARTS: dict[str, Any] = {"sparse": sparse, "intervals": intervals, "experiments": experiments, "risky": risky}
    if len(sys.argv) < 2 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    PARTS[sys.argv[1]](*sys.argv[2:])
