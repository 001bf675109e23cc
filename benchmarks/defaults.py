"""What `evaluate` gives with no model flags.

    python benchmarks/defaults.py table SHARED [NAME ...]   published and tutorial files, beside one fixed order
    python benchmarks/defaults.py effect [SAMPLES]          how often a modest planted effect is found

Targets: no result that is clearly worse than the fixed order; an effect that `logit` finds in 20 of 20 samples is found
in at least 18.
"""

import sys
import time
from pathlib import Path
from typing import Any

import numpy as np

from lrml_weka import Dataset, evaluate, read_dataset
from lrml_weka.experiments.results import Evaluation
from lrml_weka.experiments.significance import ALPHA

EXAMPLES = Path(__file__).parents[1] / "examples"
LONG = {"id": "case", "values": "scores", "per_label": "its_*", "folds": "fold"}
#: How each file is laid out.
Layouts = dict[str, dict[str, Any]]
PUBLISHED: Layouts = {
    "baseball.csv": {"pairs": "home.team,away.team,home.wins,away.wins", "values": "counts"},
    "canada.csv.gz": {**LONG, "long": "label,chosen"},
    "cars.csv.gz": {**LONG, "long": "chosen", "group": "person"},
    "citations.csv": {"pairs": "cited,citing", "count": "Freq"},
    "electricity.csv.gz": {**LONG, "long": "chosen", "group": "person"},
    "fishing.csv.gz": {**LONG, "long": "label,chosen"},
    "game.csv": {"id": "chid", "long": "platform,ch", "per_label": "own"},
    "minneapolis.csv.gz": {"labels": "rank*", "values": "choices", "na": "undervote,overvote", "unlisted": "last"},
    "netflix.soc": {},
    "salad.csv": {"labels": "A,B,C,D"},
    "yogurt.csv.gz": {**LONG, "long": "label,chosen", "group": "person"},
}
VALUES: Layouts = {
    "arylation-ligands.csv": {"labels": "value:*", "values": "scores"},
    "isa-classifiers.csv": {"labels": "value:*", "values": "costs"},
    "uk-2017-census.csv": {"labels": "value:*", "values": "scores", "unlisted": "absent"},
}
CONJOINT = {"id": "task", "group": "person", "long": "chosen", "per_label": "price,range,drive,colour"}
TUTORIALS: Layouts = {
    "conjoint.csv": {**CONJOINT, "values": "scores"},
    "solvers.csv": {"labels": "greedy,exact,anneal,tabu,cuts,genetic", "values": "costs", "id": "problem"},
    "survey.csv": {"id": "respondent", "weight": "weight"},
}


def table(shared: str, *wanted: str) -> None:
    folders = (Path(shared, "published"), PUBLISHED), (Path(shared, "values"), VALUES), (EXAMPLES, TUTORIALS)
    files = {str(folder / name): layout for folder, names in folders for name, layout in names.items()}
    files["iris"] = {}
    print("| Data | Learner | Measure | Default | Fixed order | Verdict | Seconds |\n|---|---|---|---|---|---|---|")
    for file, layout in files.items():
        if not wanted or Path(file).name in wanted:
            started = time.perf_counter()
            found = evaluate("auto", read_dataset(file, **layout), curve=False, cache=False, progress=False)
            cells = found.dataset, found.ranker, *beside_the_fixed_order(found), verdict(found)
            print(f"| {' | '.join(cells)} | {time.perf_counter() - started:.0f} |", flush=True)


def beside_the_fixed_order(found: Evaluation) -> tuple[str, ...]:
    if found.is_judged_by_value:
        return "mean value", *(f"{found.scores[name]:.4g}" for name in ("chosen_value", "best_single_value"))
    return "tau", *(f"{scores['kendall_tau']:.4f}" for scores in (found.scores, found.consensus) if scores)


def verdict(found: Evaluation) -> str:
    if found.consensus_p is None or found.consensus_p >= ALPHA:
        return "level"
    return "better" if found.beats_consensus else "worse"


def planted(seed: int, rows: int = 300, shift: float = 1.0) -> Dataset:
    """Return noisy rankings of four labels. One of five features draws two of the labels apart.

    In steps of 0.1, the default shift is the smallest that `logit` finds in 20 of 20 samples.
    """
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 5))
    utilities = np.array([0.6, 0.4, 0.2, 0]) + shift * np.outer(x[:, 0], [1, 0, 0, -1]) + random.gumbel(size=(rows, 4))
    return Dataset(x, 1 + (-utilities).argsort(axis=1).argsort(axis=1))


def effect(samples: str = "20", *learners: str) -> None:
    for learner in learners or ("logit", "br", "auto"):
        results = (evaluate(learner, planted(seed), curve=False, progress=False) for seed in range(int(samples)))
        found = sum(verdict(one) == "better" for one in results)
        print(f"{learner}: found in {found} of {samples} samples", flush=True)


if __name__ == "__main__":
    PARTS: dict[str, Any] = {"table": table, "effect": effect}
    if len(sys.argv) < 2 or sys.argv[1] not in PARTS:
        sys.exit(__doc__)
    PARTS[sys.argv[1]](*sys.argv[2:])
