"""The fast engine beside `--engine mulan --jobs 1`, on the same folds in one warmed-up JVM.

The fast engine is timed before and after Mulan, so that a machine's drift favours neither.
Targets on one core, as geometric means: forests 23 times as fast, Logistic 7, and forests with missing values 5.
With --cpu the times are CPU seconds, which other work on the machine disturbs less.
"""

import argparse
import time
from collections.abc import Callable
from dataclasses import replace
from statistics import fmean, geometric_mean

import numpy as np

from lrml_weka import MultiLabelRanker
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.reading.datasets import load
from lrml_weka.experiments.jobs import Job, LocalExecutor
from lrml_weka.experiments.runs import Run
from lrml_weka.orders.types import Floats

Clock = Callable[[], float]

CASES = [
    *((name, learner) for name in ("segment", "cpu-small") for learner in ("br", "cc", "clr")),
    *((name, learner) for name in ("vowel", "calhousing") for learner in ("br", "cc")),
]
GAP_CASES = [("segment", "br"), ("cpu-small", "cc"), ("calhousing", "br"), ("vowel", "clr")]
#: Each part's base, the share of feature cells that are missing, and its cases.
PARTS = {
    "forest": ("forest", 0.0, CASES),
    "logistic": ("logistic", 0.0, CASES),
    "few-gaps": ("forest", 0.0001, GAP_CASES),
    "many-gaps": ("forest", 0.05, GAP_CASES),
}
#: A single short run would time little but the machine's load at that moment.
LEAST_SECONDS = 1.5


def with_gaps(data: Dataset, share: float) -> Dataset:
    x = data.x.copy()
    x.flat[np.random.default_rng(1).choice(x.size, int(np.ceil(share * x.size)), replace=False)] = np.nan
    return replace(data, x=x)


def time_folds(run: Run, folds: int, jobs: int, clock: Clock = time.perf_counter) -> tuple[float, list[Floats]]:
    started, answers = clock(), {}
    for job, outcome, _ in LocalExecutor(jobs).map([Job((run,), fold) for fold in range(folds)]):
        if not isinstance(outcome, list):
            raise outcome
        predicted = outcome[0].predicted.take(slice(None))
        answers[job.fold] = np.hstack([predicted.bits, predicted.confidences])
    return clock() - started, [answers[fold] for fold in range(folds)]


def time_repeatedly(run: Run, folds: int, jobs: int, clock: Clock) -> tuple[float, list[Floats]]:
    seconds: list[float] = []
    while sum(seconds) < LEAST_SECONDS:
        taken, answers = time_folds(run, folds, jobs, clock)
        seconds.append(taken)
    return fmean(seconds), answers


def measure(part: str, folds: int, jobs: int, clock: Clock) -> None:
    base, gaps, cases = PARTS[part]

    def run(name: str, learner: str, engine: str) -> Run:
        return Run(with_gaps(load(name), gaps), MultiLabelRanker(learner, base=base, engine=engine))

    for learner in ("br", "cc", "clr"):
        time_folds(run("stock", learner, "mulan"), 1, 1)
        for name in ("segment", "stock", "housing"):  # Narrow and wide tables take different loops.
            time_folds(run(name, learner, "fast"), 2, 1)
    print(f"\n| {part}, {folds} folds | Mulan | Fast, --jobs {jobs} | Gain |\n|---|---|---|---|")
    gains = []
    for name, learner in cases:
        before, answers = time_repeatedly(run(name, learner, "fast"), folds, jobs, clock)
        stock, expected = time_repeatedly(run(name, learner, "mulan"), folds, 1, clock)
        after, _ = time_repeatedly(run(name, learner, "fast"), folds, jobs, clock)
        fast = (before + after) / 2
        if not all(np.array_equal(a, b) for a, b in zip(answers, expected, strict=True)):
            raise SystemExit(f"{name}, {learner}: the engines disagree")
        gains.append(stock / fast)
        print(f"| {name}, {learner} | {stock:.1f} s | {fast:.2f} s | {gains[-1]:.1f}× |", flush=True)
    print(f"| Geometric mean | | | **{geometric_mean(gains):.1f}×** |", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folds", type=int, default=2, help="how many of the ten folds to run")
    parser.add_argument("--jobs", type=int, default=1, help="cores for the fast engine")
    parser.add_argument("--base", choices=PARTS, action="append")
    parser.add_argument("--cpu", action="store_true", help="time the process, not the wall")
    arguments = parser.parse_args()
    for chosen in arguments.base or PARTS:
        measure(chosen, arguments.folds, arguments.jobs, time.process_time if arguments.cpu else time.perf_counter)
