"""The figures of docs/accuracy.md: Mulan's 10 folds with seed 1, on one thread.

    python benchmarks/accuracy.py PART [DATA ...]

A part is complete, missing, ties, files, abstention, repeats, scaling or calibration, which has its paper's five folds.
`files` takes the paths of data files.
Figures are added to docs/results/accuracy.json, and those that it holds are not measured again. Times mean
something only with an empty fold store. Each data set has a process of its own, whose peak memory is given.
"""

import json
import multiprocessing
import resource
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.model_selection import KFold

from lrml_weka import BlendRanker, ConsensusRanker, MultiLabelRanker, evaluate, load_dataset
from lrml_weka.data.catalogue import benchmarks
from lrml_weka.experiments.results import Evaluation

RESULTS = Path(__file__).resolve().parents[1] / "docs" / "results" / "accuracy.json"
SETS = sorted(benchmarks.CATALOGUE, key=lambda name: benchmarks.CATALOGUE[name].rows)
SMALL = [name for name in SETS if benchmarks.CATALOGUE[name].rows < 5000]
TIED = sorted(benchmarks.TIES, key=lambda name: benchmarks.TIES[name].rows)
Figures = dict[str, Any]


def run(ranker: Any, data: str, **options: Any) -> Evaluation:
    return evaluate(ranker, data, **{"curve": False, "jobs": 1, "progress": False, **options})


def timed(data: str, decoder: str = "total", missing: float | None = None) -> Figures:
    start = time.process_time()
    result = run(BlendRanker(decoder=decoder), data, missing=missing)
    weights = [fold.details["weights"] for fold in result.folds]
    means = {name: np.mean([fold[name] for fold in weights]) for name in weights[0]}
    return {
        "score": result.scores[result.main_measure],
        "standard_error": (result.deviation(result.main_measure) or 0) / np.sqrt(len(result.folds)),
        "cpu_seconds": round(time.process_time() - start),
        "peak_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "leading_member": max(means, key=means.__getitem__),
    }


def with_deletions(data: str) -> Figures:
    return {str(share): timed(data, missing=share)["score"] for share in (0.3, 0.6)}


def against_baselines(data: str) -> Figures:
    rankers = {
        "blend": BlendRanker(decoder="total"),
        "br_100_trees": MultiLabelRanker("br", trees=100, decoder="total"),
        "consensus": ConsensusRanker(),
    }
    return {name: run(ranker, data).scores["kendall_tau"] for name, ranker in rankers.items()}


def abstention(data: str) -> Figures:
    """The blend's correctness is read from its curve, on the straight line between two thresholds."""
    br, blend = run(MultiLabelRanker("br"), data).scores, run(BlendRanker(), data, curve=True)
    points = sorted((at["completeness"], at["correctness"]) for at in (blend.curve or {}).values() if at["correctness"])
    completeness, correctness = np.array(points, float).T
    return {
        "completeness": br["completeness"],
        "br_10_trees": br["correctness"],
        "blend": float(np.interp(br["completeness"] or 0, completeness, correctness)),
    }


def calibration(data: str) -> Figures:
    rankers = {"blend": BlendRanker(), "br": MultiLabelRanker("br"), "br_100_trees": MultiLabelRanker("br", trees=100)}
    folds = KFold(5, shuffle=True, random_state=42)
    return {name: run(ranker, data, folds=folds).scores["calibration_error"] for name, ranker in rankers.items()}


def repeats(data: str) -> Figures:
    folds = run(BlendRanker(decoder="total"), data, repeats=5).folds
    means = np.array([fold.scores["kendall_tau"] for fold in folds], float).reshape(5, -1).mean(axis=1)
    return {"score": means.mean(), "deviation_of_repeats": means.std(ddof=1)}


def scaling(data: str) -> Figures:
    """CPU seconds to fit a hundredth, a tenth and all of the rows."""
    x, y = (np.asarray(part) for part in load_dataset(data))
    order = np.random.default_rng(1).permutation(len(x))
    BlendRanker().fit(x[order[:300]], y[order[:300]])  # Starts the JVM, and warms it.
    seconds = {}
    for rows in (len(x) // 100, len(x) // 10, len(x)):
        start = time.process_time()
        BlendRanker().fit(x[order[:rows]], y[order[:rows]])
        seconds[str(rows)] = round(time.process_time() - start, 1)
    return seconds


PARTS: dict[str, tuple[Callable[[str], Figures], list[str]]] = {
    "complete": (timed, SETS),
    "missing": (with_deletions, SMALL),
    "ties": (partial(timed, decoder="ties"), TIED),
    "files": (against_baselines, []),
    "abstention": (abstention, SETS),
    "repeats": (repeats, SMALL),
    "scaling": (scaling, ["elevators", "fried"]),
    "calibration": (calibration, ["iris", "wine", "vowel", "authorship", "vehicle", "segment"]),
}


def stored() -> dict[str, dict[str, Figures]]:
    return json.loads(RESULTS.read_text()) if RESULTS.exists() else {}


def main(part: str, *chosen: str) -> None:
    measure, default = PARTS[part]
    for data in chosen or default:
        name = Path(data).stem
        if name not in stored().get(part, {}):
            with multiprocessing.get_context("spawn").Pool(1) as pool:
                found = pool.apply(measure, (data,))
            figures = {key: round(at, 5) if isinstance(at, float) else at for key, at in found.items()}
            results = stored()
            results.setdefault(part, {})[name] = figures
            RESULTS.write_text(json.dumps(results, indent=1, sort_keys=True) + "\n")
        print(name, stored()[part][name], flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    main(*sys.argv[1:])
