"""The measures as plain functions of a truth and a prediction.

Both are positions of shape (rows, m), or relations of shape (rows, m, m). Named columns are matched by name.
Predicted positions may be any numbers: lower is better, equal ones tie, and NaN abstains. Undefined is NaN.
"""

from typing import Any

import numpy as np

from lrml_weka.data import frames
from lrml_weka.errors import InputError
from lrml_weka.measures.formulas import Judged
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.tables import MEASURES


def measured(measure: str, predicted: Preferences, truth: Preferences, protocol: str = "corrected") -> float:
    if truth.relations.shape != predicted.relations.shape:
        raise InputError(f"y has {truth.relations.shape[:2]} rows and labels, not {predicted.relations.shape[:2]}")
    value = MEASURES[measure].function(Judged(truth, predicted, protocol))
    return np.nan if value is None else float(value)


def _score(measure: str, y_true: Any, y_pred: Any) -> float:
    if labels := frames.column_names(y_pred):
        y_true = frames.in_label_order(y_true, labels)
    predicted = y_pred if isinstance(y_pred, Preferences) else frames.to_preferences(y_pred, predicted=True)
    return measured(measure, predicted, frames.to_preferences(y_true))


def correctness_score(y_true: Any, y_pred: Any) -> float:
    """The mean over rows of (concordant - discordant) / stated pairs. Rows that state none are left out."""
    return _score("correctness", y_true, y_pred)


def completeness_score(y_true: Any, y_pred: Any) -> float:
    """The mean over rows of the share of the truth's ordered pairs that the prediction orders."""
    return _score("completeness", y_true, y_pred)


def kendall_tau_score(y_true: Any, y_pred: Any) -> float:
    """The mean over rows of (concordant - discordant) / the truth's ordered pairs.

    Examples
    --------
    >>> round(kendall_tau_score([[1, 2, 3]], [[1, 3, 2]]), 3)
    0.333
    """
    return _score("kendall_tau", y_true, y_pred)


def tau_x_score(y_true: Any, y_pred: Any) -> float:
    """Emond and Mason's tau-x: a known pair scores 1 if equal, 0 for a tie against an order, and -1 if reversed.

    An abstention scores 0. Relations cannot state a tie, so pass positions where there are ties.
    """
    return _score("tau_x", y_true, y_pred)


def error_score(y_true: Any, y_pred: Any) -> float:
    """Wrong stated pairs over all stated pairs that the truth orders, pooled over rows. Lower is better."""
    return _score("error", y_true, y_pred)


def top1_score(y_true: Any, y_pred: Any) -> float:
    """The share of rows whose predicted best label is a true best one. Joint leaders share the credit."""
    return _score("top1", y_true, y_pred)


def ndcg_score(y_true: Any, y_pred: Any) -> float:
    """Normalised discounted cumulative gain, in which a label gains the number of labels that it truly beats."""
    return _score("ndcg", y_true, y_pred)
