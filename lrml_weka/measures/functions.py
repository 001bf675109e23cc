"""The measures as plain functions of a truth and a prediction."""

from typing import Any

from lrml_weka import checks
from lrml_weka.data import frames
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.truth import Truth
from lrml_weka.measures.judging import known_of, measured
from lrml_weka.orders.answers import Answers
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.tables import PROTOCOLS


def _score(
    measure: str, y_true: Any, y_pred: Any, sample_weight: Any, values: str | None = None, protocol: str = "corrected"
) -> float:
    if labels := frames.column_names(y_pred):
        if isinstance(y_true, Dataset):
            y_pred = frames.in_label_order(y_pred, y_true.labels, y_true.schema.named_labels)
        else:
            y_true = frames.in_label_order(y_true, labels)
    if values is not None:
        truth = frames.to_values(y_true, values)
    else:
        truth = y_true.truth if isinstance(y_true, Dataset) else Truth(frames.to_preferences(y_true))
    predicted = y_pred if isinstance(y_pred, Preferences) else frames.to_preferences(y_pred, predicted=True)
    return measured(measure, known_of(truth, y_true, sample_weight, protocol), predicted, Answers)


def correctness_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None, protocol: str = "corrected") -> float:
    """The mean over rows of (concordant - discordant) / stated pairs.

    Parameters
    ----------
    y_true : array or data frame, or Dataset
        Positions of shape (rows, m), or relations of shape (rows, m, m). Named columns are matched by name.
    y_pred : array or data frame
        The same. Positions may be any numbers: lower is better, equal ones tie, and NaN abstains.
    sample_weight : array of shape (rows,), default=None
    protocol : {"corrected", "thesis"}, default="corrected"
        A row that states no pair is left out, or under "thesis" scores 0.

    Returns
    -------
    float
        NaN where nothing is left to average.
    """
    checks.one_of("protocol", protocol, PROTOCOLS)
    return _score("correctness", y_true, y_pred, sample_weight, protocol=protocol)


def completeness_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The mean over rows of the share of the truth's ordered pairs that the prediction orders.

    Parameters
    ----------
    y_true : array or data frame, or Dataset
        Positions of shape (rows, m), or relations of shape (rows, m, m). Named columns are matched by name.
    y_pred : array or data frame
        The same. Positions may be any numbers: lower is better, equal ones tie, and NaN abstains.
    sample_weight : array of shape (rows,), default=None

    Returns
    -------
    float
        NaN where nothing is left to average.
    """
    return _score("completeness", y_true, y_pred, sample_weight)


def kendall_tau_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The mean over rows of (concordant - discordant) / the truth's ordered pairs.

    Parameters
    ----------
    y_true : array or data frame, or Dataset
        Positions of shape (rows, m), or relations of shape (rows, m, m). Named columns are matched by name.
    y_pred : array or data frame
        The same. Positions may be any numbers: lower is better, equal ones tie, and NaN abstains.
    sample_weight : array of shape (rows,), default=None

    Returns
    -------
    float
        NaN where nothing is left to average.

    Examples
    --------
    >>> round(kendall_tau_score([[1, 2, 3]], [[1, 3, 2]]), 3)
    0.333
    """
    return _score("kendall_tau", y_true, y_pred, sample_weight)


def tau_x_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """Emond and Mason's tau-x: a known pair scores 1 if equal, 0 for a tie against an order, and -1 if reversed.

    An abstention scores 0. Relations cannot state a tie, so pass positions where there are ties.

    Parameters
    ----------
    y_true : array or data frame, or Dataset
        Positions of shape (rows, m), or relations of shape (rows, m, m). Named columns are matched by name.
    y_pred : array or data frame
        The same. Positions may be any numbers: lower is better, equal ones tie, and NaN abstains.
    sample_weight : array of shape (rows,), default=None

    Returns
    -------
    float
        NaN where nothing is left to average.
    """
    return _score("tau_x", y_true, y_pred, sample_weight)


def error_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """Wrong stated pairs over all stated pairs that the truth orders, pooled over rows. Lower is better.

    Parameters
    ----------
    y_true : array or data frame, or Dataset
        Positions of shape (rows, m), or relations of shape (rows, m, m). Named columns are matched by name.
    y_pred : array or data frame
        The same. Positions may be any numbers: lower is better, equal ones tie, and NaN abstains.
    sample_weight : array of shape (rows,), default=None

    Returns
    -------
    float
        NaN where nothing is left to average.
    """
    return _score("error", y_true, y_pred, sample_weight)


def top1_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """The share of rows whose predicted best label is a true best one. Joint leaders share the credit.

    Parameters
    ----------
    y_true : array or data frame, or Dataset
        Positions of shape (rows, m), or relations of shape (rows, m, m). Named columns are matched by name.
    y_pred : array or data frame
        The same. Positions may be any numbers: lower is better, equal ones tie, and NaN abstains.
    sample_weight : array of shape (rows,), default=None

    Returns
    -------
    float
        NaN where nothing is left to average.
    """
    return _score("top1", y_true, y_pred, sample_weight)


def ndcg_score(y_true: Any, y_pred: Any, *, sample_weight: Any = None) -> float:
    """Normalised discounted cumulative gain, in which a label gains the number of labels that it truly beats.

    Parameters
    ----------
    y_true : array or data frame, or Dataset
        Positions of shape (rows, m), or relations of shape (rows, m, m). Named columns are matched by name.
    y_pred : array or data frame
        The same. Positions may be any numbers: lower is better, equal ones tie, and NaN abstains.
    sample_weight : array of shape (rows,), default=None

    Returns
    -------
    float
        NaN where nothing is left to average.
    """
    return _score("ndcg", y_true, y_pred, sample_weight)


def regret_score(y_true: Any, y_pred: Any, *, values: str = "costs", sample_weight: Any = None) -> float:
    """The mean of how much worse the first label's value is than its row's best. Lower is better.

    Among joint leaders, the first in column order is chosen. A label without a value counts as its row's worst.

    Parameters
    ----------
    y_true : array or data frame of shape (rows, m), or Dataset
        Each label's cost or score. NaN is none.
    y_pred : array or data frame
        Positions of shape (rows, m), in which lower is better, or relations of shape (rows, m, m).
    values : {"costs", "scores"}, default="costs"
        Whether the smallest or the largest is best. A `Dataset` says so itself.
    sample_weight : array of shape (rows,), default=None

    Returns
    -------
    float
        In the units of the values. NaN where no row has two values.

    Examples
    --------
    >>> regret_score([[5, 60], [9, 7]], [[1, 2], [1, 2]])
    1.0
    """
    return _score("regret", y_true, y_pred, sample_weight, values)
