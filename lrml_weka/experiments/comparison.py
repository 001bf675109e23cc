"""Several rankers on several data sets, over the same folds."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.experiments import significance
from lrml_weka.experiments.evaluation import Validation, give_advice, summary
from lrml_weka.experiments.results import Comparison, Evaluation, environment
from lrml_weka.experiments.runner import Runner
from lrml_weka.orders.tables import MEASURES
from lrml_weka.rankers import checks
from lrml_weka.rankers.base import Ranker


def compare(
    rankers: Mapping[str, Ranker],
    datasets: Sequence[Dataset],
    validation: Validation,
    missing: Sequence[float | None],
    measure: str,
    runner: Runner,
) -> Comparison:
    """Each share of missing labels is ranked and tested on its own, since the shares are not independent."""
    checks.one_of("measure", measure, MEASURES)
    if not (rankers and datasets and missing):
        raise InputError("a comparison needs at least one ranker, one data set and one share of missing labels")
    datasets, missing = _distinct(datasets), list(dict.fromkeys(missing))
    plans = [
        (name, replace(validation, missing=share).runs(data, rankers[name]))
        for share, data, name in product(missing, datasets, rankers)
    ]
    give_advice([runs[0] for _, runs in plans])
    measured = {m.run: m for m in runner.measure([run for _, runs in plans for run in runs], curves=True)}
    results = [summary([measured[run] for run in runs], name) for name, runs in plans]
    return Comparison(
        labels={data.name: data.labels for data in datasets},
        rankers=list(rankers),
        measure=measure,
        results=results,
        standings={
            share: _standing(list(rankers), [r for r in results if r.missing == share], measure, validation.folds)
            for share in missing
        },
        environment=environment(measured.values()),
    )


def _standing(names: list[str], results: Sequence[Evaluation], measure: str, folds: int) -> significance.Standing:
    value = MEASURES[measure].or_worst
    means = np.array([value(result.scores[measure]) for result in results]).reshape(-1, len(names))
    by_fold = np.array([[value(fold.scores[measure]) for fold in result.folds] for result in results]).T
    return significance.standing(names, means, by_fold, folds, MEASURES[measure].sign)


def _distinct(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Data given twice counts once, and files of one name are numbered."""
    seen: Counter[str] = Counter()
    distinct = []
    for data in {(data.name, data.checksum): data for data in datasets}.values():
        seen[data.name] += 1
        distinct.append(data if seen[data.name] == 1 else replace(data, name=f"{data.name} ({seen[data.name]})"))
    return distinct
