"""Several rankers on several data sets, over the same folds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.experiments import chance, significance
from lrml_weka.experiments.evaluation import give_advice, summary
from lrml_weka.experiments.results import Comparison, Evaluation, environment
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.runs import Run
from lrml_weka.experiments.validation import Validation
from lrml_weka.measures.table import CONFIDENCES, MEASURES, PAIRS, SHORTLISTS, possible, rankable
from lrml_weka.rankers.auto import learner_for, resolved
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.settings import all_settings


def compare(
    rankers: Mapping[str, Ranker],
    datasets: Sequence[Dataset],
    validation: Validation,
    missing: Sequence[float | None],
    measure: str,
    runner: Runner,
) -> Comparison:
    """Return the comparison. Each share of missing labels is tested on its own, since they are not independent."""
    checks.one_of("measure", measure, rankable())
    if not (rankers and datasets and missing):
        raise InputError("a comparison needs at least one ranker, one data set and one share of missing labels")
    datasets, missing = _distinct(datasets), list(dict.fromkeys(missing))
    plans = [
        (name, replace(validation, missing=share).runs(data, resolved(rankers[name], data)))
        for share, data, name in product(missing, datasets, rankers)
    ]
    for _, runs in plans:
        _refuse_unmeasurable(measure, runs[0])
    give_advice([runs[0] for _, runs in plans])
    measured = {
        m.run: m for m in runner.measure([run for _, runs in plans for run in runs], curves=True, keep_rows=True)
    }
    results = [summary([measured[run] for run in runs], name, runner) for name, runs in plans]
    return Comparison(
        labels={data.name: data.labels for data in datasets},
        rankers=list(rankers),
        measure=measure,
        results=results,
        standings={
            share: _standing(list(rankers), [r for r in results if r.missing == share], measure) for share in missing
        },
        environment=environment(measured.values()),
        taken={
            name: {data.name: learner_for(data) for data in datasets}
            for name, ranker in rankers.items()
            if resolved(ranker, datasets[0]) is not ranker
        },
    )


def _standing(names: list[str], results: Sequence[Evaluation], measure: str) -> significance.Standing:
    """Return the ranks and tests of results that come data set by data set, each with all the rankers."""
    value, direction = MEASURES[measure].or_worst, MEASURES[measure].direction
    by_set = [results[start : start + len(names)] for start in range(0, len(results), len(names))]
    means = np.array([[value(result.scores[measure]) for result in same] for same in by_set])
    # One fold's gap can be next to nothing. Regret tells the same rankers apart, without dividing by it.
    tested = "regret" if measure == "gap_closed" else measure
    by_fold = np.array([[value(fold.scores[tested]) for fold in result.folds] for result in by_set[0]]).T
    folds = 1 + max(fold.fold for fold in results[0].folds)
    if tested != measure and (gap := _gap(results[0])):
        by_fold = 1 - by_fold / gap
    leader, *rivals = significance.best_first(means, direction)
    leads = {
        names[rival]: significance.Lead.mean_of([_lead(same[leader], same[rival], tested) for same in by_set])
        for rival in rivals
    }
    return significance.standing(names, means, by_fold, folds, direction, leads)


def _lead(leader: Evaluation, rival: Evaluation, measure: str) -> significance.Lead:
    """Return a lead that is positive if the leader is better."""
    # Regret is taken as a share of the gap, since its units differ between data sets.
    scale = (_gap(leader) or 1.0) if measure == "regret" else 1.0
    own, other = (chance.estimates(result.folds, measure) for result in (leader, rival))
    return chance.lead(own, other, MEASURES[measure].direction * scale)


def _gap(result: Evaluation) -> float:
    return abs((result.scores["best_single_value"] or 0) - (result.scores["oracle_value"] or 0))


def _refuse_unmeasurable(measure: str, run: Run) -> None:
    if measure not in possible((PAIRS, SHORTLISTS, CONFIDENCES)) and not (
        run.tested.truth.values and run.data.truth.values
    ):
        raise InputError(f"{measure} needs costs or scores (--values), and {run.data.name} has only rankings")
    if SHORTLISTS in MEASURES[measure].needs and "coverage" not in all_settings(run.ranker):
        raise InputError(f"{measure} needs a guarantee for single rows (--coverage), which {run.name} does not give")


def _distinct(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Return the data sets without repeats, and with files of one name numbered."""
    seen: Counter[str] = Counter()
    distinct = []
    for data in {(data.name, data.fingerprint): data for data in datasets}.values():
        seen[data.name] += 1
        distinct.append(data if seen[data.name] == 1 else replace(data, name=f"{data.name} ({seen[data.name]})"))
    return distinct
