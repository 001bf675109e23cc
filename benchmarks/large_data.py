"""Whole commands on large data, each under a cap on memory, and on a tenth of the rows.

    python benchmarks/large_data.py [log] [predict] [texts]

Targets: on 1,000,000 comparisons among 100 labels, `inspect` within 1 GB, and `fit` with the blend within 4 GB and ten
minutes, with a tau above 0.9. `predict` on 200,000 rows of 30 labels within 1 GB. `fit` on 100,000 texts of 200 words
within 2 GB, with the best label found for 90% of new texts. A tenth of the rows costs about a tenth.
"""

import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
from commands import capped

from lrml_weka import kendall_tau_score, load_model, top1_score
from lrml_weka.orders.types import Floats

FEATURES, NEW_ROWS = ["x1", "x2", "x3", "x4"], 1000
PAIRS = "--pairs", "model_a,model_b,winner"


def positions_of(utilities: Floats) -> pd.DataFrame:
    names = [f"m{at}" for at in range(utilities.shape[1])]
    return pd.DataFrame((-utilities).argsort(axis=1).argsort(axis=1) + 1, columns=names)


def report(work: str, rows: int, *cells: object) -> None:
    print(f"| {work} | {rows:,} |", *(f"{cell} |" for cell in cells), flush=True)


def log(folder: Path) -> None:
    """Each label's utility is linear in the features, with logistic noise."""
    random, path, model = np.random.default_rng(1), folder / "log.csv", folder / "log.lrml"
    slopes = random.normal(size=(100, len(FEATURES)))
    for rows in (100_000, 1_000_000):
        x, first = random.normal(size=(rows, len(FEATURES))), random.integers(100, size=rows)
        second = (first + random.integers(1, 100, size=rows)) % 100
        wins = (x * (slopes[first] - slopes[second])).sum(axis=1) > random.logistic(size=rows)
        table = pd.DataFrame(x, columns=FEATURES).assign(
            model_a=[f"m{at}" for at in first],
            model_b=[f"m{at}" for at in second],
            winner=np.where(wins, "model_a", "model_b"),
        )
        table.to_csv(path, index=False)
        report("inspect a log", rows, capped(1000, "inspect", path, *PAIRS), "")
        cost = capped(4000, "fit", path, *PAIRS, "--learner", "blend", "--model", model)
        new = pd.DataFrame(random.normal(size=(NEW_ROWS, len(FEATURES))), columns=FEATURES)
        tau = kendall_tau_score(positions_of(new.to_numpy() @ slopes.T), load_model(model).predict_relations(new))
        report("fit the blend to it", rows, cost, f"tau {tau:.3f}")


def predict(folder: Path) -> None:
    random, path, model = np.random.default_rng(1), folder / "rows.csv", folder / "rows.lrml"
    table = pd.DataFrame(random.normal(size=(200_000, len(FEATURES))), columns=FEATURES)
    known = table[:300].join(positions_of(table[:300].to_numpy() @ random.normal(size=(len(FEATURES), 30))))
    known.to_csv(path, index=False)
    capped(1000, "fit", "--learner", "br", path, "--labels", "m*", "--values", "positions", "--model", model)
    for rows in (20_000, 200_000):
        table[:rows].to_csv(path, index=False)
        for out in (folder / "orders.csv", folder / "orders.json"):
            cost = capped(1000, "predict", model, path, "--out", out)
            report(f"predict to {out.suffix}", rows, cost, f"{out.stat().st_size / 1e6:,.0f} MB written")
            out.unlink()


def texts(folder: Path) -> None:
    """Words follow Zipf's law. Two words of each text belong to its best label, which has twenty such."""
    random, path, model = np.random.default_rng(1), folder / "texts.csv", folder / "texts.lrml"
    words = np.array([f"w{at}" for at in range(50_000)] + [f"k{at}" for at in range(5 * 20)], object)

    def sample(rows: int) -> pd.DataFrame:
        drawn, best = random.zipf(1.2, (rows, 200)) % 50_000, random.integers(5, size=rows)
        drawn[:, 99:101] = 50_000 + 20 * best[:, None] + random.integers(20, size=(rows, 2))
        positions = positions_of(random.random((rows, 5)) + np.eye(5)[best])
        return positions.assign(text=[" ".join(words[at]) for at in drawn])

    for rows in (10_000, 100_000):
        sample(rows).to_csv(path, index=False)
        flags = "--labels", "m*", "--values", "positions", "--text", "text", "--learner", "blend"
        cost, new = capped(2000, "fit", path, *flags, "--model", model), sample(NEW_ROWS)
        found = top1_score(new.drop(columns="text"), load_model(model).predict_relations(new[["text"]]))
        report("fit the blend to texts", rows, cost, f"best label for {found:.1%}")


if __name__ == "__main__":
    PARTS: dict[str, Callable[[Path], None]] = {"log": log, "predict": predict, "texts": texts}
    print("| Work | Rows | Clock | CPU | Peak | Result |", "|---" * 6 + "|", sep="\n")
    with tempfile.TemporaryDirectory() as scratch:
        for name in sys.argv[1:] or PARTS:
            PARTS[name](Path(scratch))
