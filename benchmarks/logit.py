"""The logit model: whether its intervals cover, how well it chooses, and what it costs.

    python benchmarks/logit.py coverage [SAMPLES]
    python benchmarks/logit.py tastes [SAMPLES]  whether a row's feature is found to change an option's
    python benchmarks/logit.py ridge DATA...     how sure and how right it is of pairs, with a ridge of 1 and its own
    python benchmarks/logit.py choices FOLDER    five published tables, on their own folds
    python benchmarks/logit.py speed FOLDER      beside xlogit, which must be installed
    python benchmarks/logit.py log               describe on a million comparisons

Targets: 95% intervals that cover in 92 to 98%; false effects in at most 10%; first choices within 0.01 of the
reference; no more CPU time than xlogit, in 2 GB;
ten times the rows in at most twelve times the time; the log within 4 GB.
"""

import importlib
import resource
import sys
import tempfile
import time
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from commands import capped
from sklearn.model_selection import KFold

from lrml_weka import Dataset, LogitRanker, describe, evaluate, read_dataset

#: The share of right first choices of a plain logit with the row's features for each label.
REFERENCE = {"fishing": 0.456, "canada": 0.773, "yogurt": 0.517, "electricity": 0.470, "cars": 0.646}
CONSTANTS, SLOPES = np.array([0, 0.5, -0.3, 0.2, -0.6]), np.array([-0.8, 0.4])
KINDS = ("varying offers", "top three", "counts", "ten answers a person", "ties")
#: Surveys of options without names, whose price and q have the same slopes.
SURVEYS = ("none as zeros", "none as blanks", "missing prices", "an offered column")
NONE_CONSTANT = -4.0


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
    if kind == "ties":
        return read_dataset(table.assign(outcome=((places + 1) // 2 + 1)[case, label]), values="positions", **keywords)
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


def survey(kind: str, seed: int, taste: float = 0) -> Dataset:
    """Return 600 tasks of four options. People over 50 like q more by `taste`, and their town changes nothing."""
    random, shape = np.random.default_rng(seed), (600, 4)
    price, q, is_offered = random.uniform(3, 7, shape).round(1), random.normal(size=shape), np.ones(shape, bool)
    age, town = (np.repeat(random.integers(*ends, 100), 6)[:, None] for ends in ((20, 80), (0, 4)))
    utilities = SLOPES[0] * price + (SLOPES[1] + taste * (age > 50)) * q
    if kind.startswith("none"):
        utilities[:, 3] = NONE_CONSTANT
        price[:, 3] = q[:, 3] = 0 if kind == "none as zeros" else np.nan
    elif kind == "missing prices":
        price[random.random(shape) < 0.04 * (price - 2)] = np.nan  # Dear options more often hide their price.
    elif kind == "an offered column":
        is_offered[:, 2:] = random.random((600, 2)) < 0.5
    liking = np.where(is_offered, utilities + random.gumbel(size=shape), -np.inf)
    cells = {"task": np.arange(600)[:, None], "price": price, "q": q, "chosen": liking == liking.max(axis=1)[:, None]}
    keywords: dict[str, Any] = {}
    if kind == "an offered column":
        cells["offered"], keywords["offered"] = is_offered, "offered"
    elif kind == "people":
        cells |= {"person": cells["task"] // 6, "age": age, "town": np.array(list("abcd"), object)[town]}
        keywords["group"] = "person"
    table = pd.DataFrame({name: np.broadcast_to(one * 1, shape).ravel() for name, one in cells.items()})
    return read_dataset(table, id="task", long="chosen", values="scores", per_label="price,q", **keywords)


def covered_in_survey(kind: str, seed: int) -> list[bool]:
    """Return whether the intervals of price, q, the willingness to pay for q, and any "none" hold the truth."""
    found = describe(survey(kind, seed), price="price").to_json()
    terms = zip(found["logit"]["features"], [*SLOPES, NONE_CONSTANT], strict=False)
    price, q, *none = (abs(one["estimate"] - truth) <= 1.96 * one["error"] for one, truth in terms)
    low, high = found["willingness_to_pay"][0]["interval"]
    return [price, q, low <= -SLOPES[1] / SLOPES[0] <= high, *none]


def coverage(samples: str = "300") -> None:
    seeds = range(int(samples))
    for kind in KINDS:
        print(f"{kind}: {np.mean([covered(kind, seed) for seed in seeds]):.1%}", flush=True)
    for kind in SURVEYS:
        shares = np.mean([covered_in_survey(kind, seed) for seed in seeds], axis=0)
        named = zip(("price", "q", "willingness to pay", "none"), shares, strict=False)
        print(f"{kind}:", ", ".join(f"{name} {share:.1%}" for name, share in named), flush=True)


def tastes(samples: str = "200") -> None:
    for taste in (0, 0.6):
        effects = [describe(survey("people", seed, taste)).effects for seed in range(int(samples))]
        planted = np.mean([[(one.feature, one.label) for one in found[:1]] == [("age", "q")] for found in effects])
        print(f"A taste of {taste}: some effect in {np.mean(list(map(bool, effects))):.1%}, age on q in {planted:.1%}")


def ridge(*sources: str) -> None:
    for data in map(read_dataset, sources):
        is_decided = data.relations | data.relations.transpose(0, 2, 1)
        for ranker in (LogitRanker(ridge=1), LogitRanker()):
            sure, start = np.empty(is_decided.shape), time.process_time()
            for training, test in KFold(5, shuffle=True, random_state=0).split(data.x):
                sure[test] = ranker.fit(data.take(training)).predict_pair_confidences(data.take(test))
            said, seconds = is_decided & (sure > 0.5), time.process_time() - start
            shares = f"{sure[said].mean():.1%} sure and {data.relations[said].mean():.1%} right"
            print(f"{data.name}, {len(data.features)} features, ridge {ranker.ridge}: {shares}; {seconds:.1f} CPU s")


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
    PARTS: dict[str, Any] = {part.__name__: part for part in (coverage, tastes, ridge, choices, speed, log)}
    warnings.simplefilter("ignore")
    if len(sys.argv) < 2 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    PARTS[sys.argv[1]](*sys.argv[2:])
