"""The thesis's learners on incomplete rankings and on ties: Mulan's 10 folds with seed 1.

    python benchmarks/incomplete.py

Writes docs/results/incomplete.json. Finished folds are stored, so the same command resumes.
"""

import json
import warnings
from pathlib import Path
from typing import Any

from lrml_weka import LrmlWarning, compare
from lrml_weka.data.catalogue import benchmarks

RESULTS = Path(__file__).resolve().parents[1] / "docs" / "results" / "incomplete.json"
SMALL = [name for name, entry in benchmarks.CATALOGUE.items() if entry.rows < 3000]
FORESTS = [
    "br trees=50 unranked=abstain",
    *(f"{learner} trees=50" for learner in ("br", "cc", "clr")),
    "br trees=50 decoder=total",
    "rpc base=forest trees=50",
]
EXPERIMENTS: dict[str, dict[str, Any]] = {
    "30% missing": {"rankers": FORESTS, "data": SMALL, "missing": 0.3},
    "60% missing": {"rankers": FORESTS, "data": SMALL, "missing": 0.6},
    "top label": {"rankers": [*FORESTS[:2], FORESTS[-1]], "data": SMALL, "top": 1},
    "top 25%": {"rankers": [*FORESTS[:2], FORESTS[-1]], "data": SMALL, "top": "25%"},
    "ties": {"rankers": ["br trees=100 decoder=ties"], "data": "all-ties"},
}


def measure(experiment: dict[str, Any]) -> dict[str, Any]:
    figures: dict[str, Any] = {}
    for result in compare(**experiment, progress=False).results:
        shown = (result.main_measure, "correctness", "completeness")
        figures.setdefault(result.ranker, {})[result.dataset] = {m: round(result.scores[m] or 0, 5) for m in shown}
    return figures


if __name__ == "__main__":
    warnings.simplefilter("ignore", LrmlWarning)
    results = {name: measure(experiment) for name, experiment in EXPERIMENTS.items()}
    RESULTS.write_text(json.dumps(results, indent=1) + "\n")
