"""The fast engine beside `--engine mulan --jobs 1`, on the same folds in one warmed-up JVM.

Targets, as geometric means: forests 15 times as fast on one core and 25 on two; logistic 2 on two.
"""

import argparse
import time
from statistics import geometric_mean

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from lrml_weka import MultiLabelRanker
from lrml_weka.data.reading import load
from lrml_weka.experiments.executors import LocalExecutor
from lrml_weka.experiments.runs import Run
from lrml_weka.experiments.units import Unit
from lrml_weka.orders.encoding import encode
from lrml_weka.orders.types import Floats

CASES = [
    *((name, learner) for name in ("segment", "cpu-small") for learner in ("br", "cc", "clr")),
    *((name, learner) for name in ("vowel", "calhousing") for learner in ("br", "cc")),
]


def time_folds(run: Run, folds: int, jobs: int) -> tuple[float, list[Floats]]:
    started, answers = time.perf_counter(), {}
    for unit, outcome, _ in LocalExecutor(jobs).map([Unit((run,), fold) for fold in range(folds)]):
        if not isinstance(outcome, list):
            raise outcome
        answers[unit.fold] = np.hstack([outcome[0].predicted.bits, outcome[0].predicted.confidences])
    return time.perf_counter() - started, [answers[fold] for fold in range(folds)]


def time_scikit_learn(run: Run, folds: int) -> float:
    """BR's problems, with forests of like settings on one core. Its predictions are other ones."""
    started = time.perf_counter()
    for fold in range(folds):
        train, test = run.train(fold), run.test(fold)
        tried = (len(train.features) + 1).bit_length()
        for bits in encode(train.relations).T:
            RandomForestClassifier(10, criterion="entropy", max_features=tried).fit(train.x, bits).predict_proba(test.x)
    return time.perf_counter() - started


def measure(base: str, folds: int) -> None:
    def run(name: str, learner: str, engine: str) -> Run:
        return Run(load(name), MultiLabelRanker(learner, base=base, engine=engine))

    for learner in ("br", "cc", "clr"):
        time_folds(run("stock", learner, "mulan"), 1, 1)
        time_folds(run("segment", learner, "fast"), 2, 1)
    print(f"\n| {base}, {folds} folds | Mulan | Fast, 1 core | Fast, 2 cores | scikit-learn |\n|---|---|---|---|---|")
    gains = []
    for name, learner in CASES:
        stock, expected = time_folds(run(name, learner, "mulan"), folds, 1)
        fast = [time_folds(run(name, learner, "fast"), folds, jobs) for jobs in (1, 2)]
        if not all(np.array_equal(a, b) for _, answers in fast for a, b in zip(answers, expected, strict=True)):
            raise SystemExit(f"{name}, {learner}: the engines disagree")
        gains.append([stock / seconds for seconds, _ in fast])
        cells = [f"{seconds:.2f} s, {stock / seconds:.1f}×" for seconds, _ in fast]
        for_scale = (base, learner) == ("forest", "br")
        cells.append(f"{time_scikit_learn(run(name, learner, 'fast'), folds):.2f} s" if for_scale else "")
        print(f"| {name}, {learner} | {stock:.1f} s | {' | '.join(cells)} |", flush=True)
    one, two = (geometric_mean(column) for column in zip(*gains, strict=True))
    print(f"| Geometric mean | | **{one:.1f}×** | **{two:.1f}×** | |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int, default=2, help="how many of the ten folds to run")
    parser.add_argument("--base", choices=["forest", "logistic"], action="append")
    arguments = parser.parse_args()
    for chosen in arguments.base or ["forest", "logistic"]:
        measure(chosen, arguments.folds)
