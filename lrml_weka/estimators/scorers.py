"""Scorers for scikit-learn's model selection."""

from collections.abc import Callable
from functools import partial
from typing import Any

from sklearn.pipeline import Pipeline

from lrml_weka.orders.measures import MEASURES
from lrml_weka.rankers import checks


def scorer(measure: str) -> Callable[[Any, Any, Any], float]:
    """For `scoring=`: correctness, completeness, product or kendall_tau. An undefined value is NaN.

    scikit-learn's own scorers see only `predict`, whose positions cannot show every abstention.
    """
    checks.one_of("measure", measure, MEASURES)
    return partial(_score, measure)


def _score(measure: str, estimator: Any, X: Any, y: Any) -> float:
    if hasattr(estimator, "best_estimator_"):
        return _score(measure, estimator.best_estimator_, X, y)
    if isinstance(estimator, Pipeline):
        return _score(measure, estimator[-1], estimator[:-1].transform(X) if len(estimator) > 1 else X, y)
    return float(estimator._measure(measure, X, y))
