"""Scorers for scikit-learn's model selection."""

from collections.abc import Callable
from functools import partial
from typing import Any

from lrml_weka.data import frames
from lrml_weka.measures import functions as metrics
from lrml_weka.orders.tables import MEASURES
from lrml_weka.rankers import checks
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.foreign import final_step, predicted_preferences


def scorer(measure: str) -> Callable[[Any, Any, Any], float]:
    """A measure for `scoring=`, over any ranker, pipeline or search.

    scikit-learn's own scorers see only `predict`, whose positions cannot show every abstention.

    Parameters
    ----------
    measure : {"correctness", "completeness", "product", "kendall_tau", "tau_x", "error", "top1", "ndcg"}
        Searches maximise, so "error" is negated. An undefined value is NaN.
    """
    checks.one_of("measure", measure, MEASURES)
    return partial(_score, measure)


def _score(measure: str, estimator: Any, X: Any, y: Any) -> float:
    estimator, X = final_step(estimator, X)
    predicted = predicted_preferences(estimator, X, frames.column_names(y))
    if isinstance(estimator, Ranker):
        return MEASURES[measure].sign * metrics.measured(measure, predicted, estimator.truth_of(y), estimator.protocol)
    return MEASURES[measure].sign * metrics.measured(measure, predicted, frames.to_preferences(y))
