"""The logit model: whether its intervals cover, how well it chooses, and what it costs.

    python benchmarks/logit.py coverage [SAMPLES]
    python benchmarks/logit.py choices FOLDER    five published tables, on their own folds
    python benchmarks/logit.py speed FOLDER      beside xlogit, which must be installed
    python benchmarks/logit.py log               describe on a million comparisons

Targets: 95% intervals that cover in 92 to 98%; first choices within 0.01 of the reference; no more CPU time than
xlogit, in 2 GB; ten times the rows in at most twelve times the time; the log within 4 GB.
"""

import importlib
import resource
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from commands import capped
from joblib import Parallel, delayed

from lrml_weka import Dataset, LogitRanker, describe, evaluate, read_dataset

#: The share of right first choices of a plain logit with the row's features for each label.
REFERENCE = {"fishing": 0.456, "canada": 0.773, "yogurt": 0.517, "electricity": 0.470, "cars": 0.646}
CONSTANTS, SLOPES = np.array([0, 0.5, -0.3, 0.2, -0.6]), np.array([-0.8, 0.4])
KINDS = ("varying offers", "top three", "counts", "ten answers a person")


def published(folder: str | Path, name: str, **keywords: Any) -> Dataset:
    table = pd.read_csv(Path(folder, f"{name}.csv.gz"))
    long, group = "label,chosen" if "label" in table else "chosen", "person" if "person" in table else None
    return read_dataset(
        table, id="case", long=long, values="scores", per_label="its_*", group=group, folds="fold", **keywords
    )


def simulated(kind: str, seed: int) -> Dataset:
    random, cases, count = np.random.default_rng(seed), 40 if kind == "counts" else 600, None
    x = random.normal(size=(cases, 5, 2))
    noise = random.gumbel(size=(cases, 5))
    if kind == "ten answers a person":
        # Half of a person's tasks repeat one, with the same answer. Each task alone still follows the model.
        repeated = np.where(random.random(cases) < 0.5, np.arange(cases) // 10 * 10, np.arange(cases))
        x, noise = x[repeated], noise[repeated]
    utilities = CONSTANTS + x @ SLOPES
    places = (-(utilities + noise)).argsort(axis=1).argsort(axis=1)
    is_offered = np.ones((cases, 5), bool)
    if kind == "varying offers":
        is_offered = random.random((cases, 5)).argsort(axis=1) < random.integers(2, 6, (cases, 1))
        places = (places > np.where(is_offered, places, 5).min(axis=1, keepdims=True)).astype(int)
    elif kind == "counts":
        count = random.multinomial(50, np.exp(utilities) / np.exp(utilities).sum(axis=1, keepdims=True)).ravel()
        x, places, is_offered = x.repeat(5, axis=0), np.tile(1 - np.eye(5), (cases, 1)), is_offered.repeat(5, axis=0)
    case, label = np.nonzero(is_offered)
    table = pd.DataFrame({"case": case, "label": label, "p": x[case, label, 0], "q": x[case, label, 1]})
    keywords: dict[str, Any] = {"id": "case", "long": "label,outcome", "per_label": "p,q"}
    if kind == "top three":
        outcome = np.where(places < 3, places + 1, np.nan)[case, label]
        return read_dataset(table.assign(outcome=outcome), values="positions", unlisted="last", **keywords)
    table["outcome"] = (places == 0)[case, label].astype(int)
    if count is not None:
        return read_dataset(table.assign(n=count[case]), values="scores", count="n", **keywords)
    if kind == "ten answers a person":
        return read_dataset(table.assign(person=case // 10), values="scores", group="person", **keywords)
    return read_dataset(table, values="scores", **keywords)


def covered(kind: str, seed: int) -> float:
    logit = describe(simulated(kind, seed)).to_json()["logit"]
    pairs = zip([*logit["labels"][1:], *logit["features"]], [*CONSTANTS[1:], *SLOPES], strict=True)
    return float(np.mean([abs(one["estimate"] - truth) <= 1.96 * one["error"] for one, truth in pairs]))


def coverage(samples: str = "300") -> None:
    for kind in KINDS:
        print(f"{kind}: {np.mean(Parallel(-1)(delayed(covered)(kind, seed) for seed in range(int(samples)))):.1%}")


def first_choices(folder: str | Path, name: str) -> float:
    return evaluate("logit", published(folder, name), curve=False, cache=False, progress=False).scores["top1"] or 0


def choices(folder: str) -> None:
    for name, reference in REFERENCE.items():
        print(f"{name}: {first_choices(folder, name):.3f} beside {reference:.3f}")


def speed(folder: str) -> None:
    data = published(folder, "canada", ignore="dist,income,urban")
    for size in (40_000, 400_000):
        repeated, start = data.take(np.arange(size) % len(data)), time.process_time()
        repeated = Dataset(repeated.schema, repeated.x, repeated.truth)
        found = LogitRanker(ridge=0).fit(repeated).details()
        seconds, peak = time.process_time() - start, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(
            f"logit, {size:,} choices: {seconds:.2f} CPU s, {peak:.2f} GB, log-likelihood {found['log_likelihood']:.1f}"
        )
    columns, labels = data.schema.label_columns(), np.tile(data.labels, size)
    x = np.nan_to_num(np.column_stack([repeated.x[:, own].ravel() for own in columns.values()]))
    x = np.column_stack([x, labels[:, None] == np.array(data.labels[1:])])
    names, offered = [*columns, *data.labels[1:]], repeated.truth.listed_labels.ravel().astype(int)
    theirs, start = importlib.import_module("xlogit").MultinomialLogit(), time.process_time()
    chosen = repeated.relations.any(axis=2).ravel().astype(int)
    theirs.fit(x, chosen, names, alts=labels, ids=np.arange(size).repeat(len(data.labels)), avail=offered, verbose=0)
    print(
        f"xlogit, {size:,} choices: {time.process_time() - start:.2f} CPU s, log-likelihood {theirs.loglikelihood:.1f}"
    )


def log() -> None:
    random, rows = np.random.default_rng(0), 1_000_000
    first = random.integers(100, size=rows)
    second = (first + random.integers(1, 100, rows)) % 100
    winner = np.where(random.logistic(size=rows) < (first - second) / 30 + 0.2, first, second)
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame({"a": first, "b": second, "winner": winner}).to_csv(path := Path(folder, "log.csv"), index=False)
        print(f"Seconds | CPU seconds | memory: {capped(4000, 'describe', path, '--pairs', 'a,b,winner')}")


if __name__ == "__main__":
    PARTS: dict[str, Any] = {"coverage": coverage, "choices": choices, "speed": speed, "log": log}
    if len(sys.argv) < 2 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    PARTS[sys.argv[1]](*sys.argv[2:])
