"""Several rankers on several data sets, over the same folds."""

import shlex
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.experiments import significance
from lrml_weka.experiments.evaluation import Json, Validation, evaluate
from lrml_weka.experiments.runner import Runner
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.catalogue import build, describe, parse_options

FORMAT_VERSION = 1


def line_up(
    learners: Sequence[str],
    sweeps: Mapping[str, Sequence[Any]],
    singles: Sequence[str],
    fixed: Mapping[str, Any],
) -> list[Ranker]:
    """Every learner with every combination of the sweeps, then the rankers written out singly.

    A sweep that a learner has no use for, such as trees for Logistic, adds nothing to it.
    """
    swept = {name: values for name, values in sweeps.items() if values}
    rankers = [
        build(learner, {**fixed, **dict(zip(swept, values, strict=True))})
        for learner in learners
        for values in product(*swept.values())
    ]
    for single in singles:
        try:
            learner, *options = shlex.split(single)
        except ValueError as error:
            raise InputError(f"a ranker is written like 'br trees=100 decoder=total', not {single!r}") from error
        rankers.append(build(learner, {**fixed, **parse_options(options)}))
    return list({describe(ranker): ranker for ranker in rankers}.values())


def compare(
    datasets: Sequence[Dataset],
    rankers: Sequence[Ranker],
    validation: Validation,
    measure: str,
    runner: Runner,
) -> Json:
    datasets = _distinct(datasets)
    results, environment = evaluate(list(product(datasets, rankers)), validation, runner, curves=True)
    names = [describe(ranker) for ranker in rankers]
    # An undefined score, from abstaining on everything, counts as 0.
    means = np.array([result[measure] or 0.0 for result in results]).reshape(len(datasets), len(rankers))
    if len(datasets) > 1:
        test, pairwise = (
            "Wilcoxon signed-rank test over data sets",
            significance.pairwise_tests(names, means, None),
        )
    else:
        by_fold = np.array([[fold[measure] or 0.0 for fold in result["folds"]] for result in results]).T
        test = "corrected resampled t-test over folds"
        pairwise = significance.pairwise_tests(names, by_fold, validation.folds)
    return {
        "format_version": FORMAT_VERSION,
        "datasets": [data.name for data in datasets],
        "labels": {data.name: list(data.labels) for data in datasets},
        "rankers": names,
        "measure": measure,
        "results": results,
        "average_ranks": dict(zip(names, significance.average_ranks(means).tolist(), strict=True)),
        "friedman": significance.friedman(means),
        "critical_difference": significance.critical_difference(*means.shape),
        "pairwise_test": test,
        "pairwise": pairwise,
        "environment": environment,
    }


def _distinct(datasets: Sequence[Dataset]) -> list[Dataset]:
    """Data given twice counts once, and files of one name are numbered."""
    seen: Counter[str] = Counter()
    distinct = []
    for data in {(data.name, data.checksum): data for data in datasets}.values():
        seen[data.name] += 1
        distinct.append(data if seen[data.name] == 1 else replace(data, name=f"{data.name} ({seen[data.name]})"))
    return distinct
