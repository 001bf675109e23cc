"""The learner's penalty on each term, which the training rows choose where there are many terms."""

from dataclasses import replace

import numpy as np

from lrml_weka.data.dataset import Dataset, row_count
from lrml_weka.orders.types import Bools, Floats
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.likelihood import Likelihood
from lrml_weka.rankers.logit.rows import kinds_of

#: On standardised features. It keeps all estimates finite, and moves few by much.
USUAL = 1.0
_CANDIDATES = 4.0 ** np.arange(6, -2, -1)
_FOLDS = 5
#: With more units for each term the ridge hardly matters, and with fewer in all they cannot choose it.
_MOST_UNITS_A_TERM, _FEWEST_UNITS = 100, 10
#: So many held-out units tell the candidates apart, so large data need fewer folds.
_ENOUGH_HELD_OUT = 2000
#: A few features of the labels, such as a price, are not shrunk along with many of the row's.
_FEW_LABEL_TERMS = 12
_STAND_IN_SHARE = 0.01


def ridges_of(design: Design, ridge: float) -> Floats:
    """Return the penalty on each term, under one ridge for all."""
    ridges = np.full(design.size, ridge, np.float64)
    ridges[design.stand_ins] *= _STAND_IN_SHARE
    return ridges


def chosen_ridges(likelihood: Likelihood) -> tuple[float, Floats]:
    """Return the ridge under which held-out rows are likeliest, and the penalty on each term.

    The labels' constants keep the usual ridge, so useless features leave the overall order as it is.
    """
    design, data = likelihood.design, likelihood.data
    usual, is_searched = ridges_of(design, USUAL), _searched_terms(design)
    units = row_count(data) if data.units is None else len(np.unique(data.units))
    if not _FEWEST_UNITS <= units < _MOST_UNITS_A_TERM * is_searched.sum():
        return USUAL, usual
    shares = _fold_shares(data).T[: int(np.ceil(_FOLDS * _ENOUGH_HELD_OUT / units))]
    folds = [[replace(likelihood, weights=likelihood.weights * part) for part in (1 - out, out)] for out in shares]
    fits, best = np.zeros((len(folds), design.size)), (-np.inf, USUAL)
    # From the strongest ridge down, each fit starts from the last, until held-out rows grow less likely.
    for ridge in _CANDIDATES[16 * row_count(data) >= _CANDIDATES]:
        ridges, value = np.where(is_searched, ridge, usual), 0.0
        for at, (training, held_out) in enumerate(folds):
            fits[at] = training.maximum(ridges, fits[at], is_rough=True)[0]
            value += held_out.value_and_gradient(fits[at])[0]
        if value < best[0] - 1:
            break
        best = max(best, (value, float(ridge)))
    return best[1], np.where(is_searched, best[1], usual)


def _searched_terms(design: Design) -> Bools:
    is_searched = np.arange(design.size) >= design.row_start
    if design.side - design.constants - len(design.label_features) > _FEW_LABEL_TERMS:
        is_searched[design.constants : design.side] = True
        is_searched[design.stand_ins] = False
    return is_searched


def _fold_shares(data: Dataset) -> Floats:
    """Return the share of each row that each fold holds out, in shape (rows, folds).

    A unit stays whole. Other rows are dealt by what they hold, so a counted row is split as its copies would be.
    """
    random = np.random.default_rng(0)
    if data.units is not None:
        units = np.unique(data.units, return_inverse=True)[1]
        return np.asarray(np.eye(_FOLDS)[random.permutation(units.max() + 1)[units] % _FOLDS])
    kinds = kinds_of(data)
    copies = np.bincount(kinds, data.counts).astype(np.int64)
    return np.asarray((random.multinomial(copies, [1 / _FOLDS] * _FOLDS) / copies[:, None])[kinds])
