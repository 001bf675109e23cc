"""What the chosen label is worth, in the data's own units. A row with fewer than two values offers no choice."""

from typing import Any

import numpy as np

from lrml_weka.data.truth import Values
from lrml_weka.measures.judged import Judged, Tally, Training
from lrml_weka.orders.types import Floats

#: Its square is still finite.
_HUGE = 1e150


def chosen_value(rows: Judged) -> Tally:
    return _in_own_units(rows, _costs_in_turn(rows)[:, 0])


def best_single_value(rows: Judged) -> Tally:
    values = _values(rows)
    firsts = values.in_turn(np.broadcast_to(_training(rows).best_first, values.numbers.shape))[:, :1]
    return _in_own_units(rows, np.take_along_axis(values.costs(), firsts, axis=1)[:, 0])


def oracle_value(rows: Judged) -> Tally:
    return _in_own_units(rows, _values(rows).costs().min(axis=1))


def regret(rows: Judged) -> Tally:
    return regrets_of_best(rows)[0]


def regrets_of_best(rows: Judged) -> list[Tally]:
    """For K from 1: the regret of one who tries the first K labels, and keeps the best of them."""
    values = _values(rows)
    lost = np.minimum.accumulate(_costs_in_turn(rows), axis=1) - values.costs().min(axis=1, keepdims=True)
    counted = values.offers_choice
    return [Tally.of(column, counted) for column in lost.T]


def gap_closed(chosen: float | None, best_single: float | None, oracle: float | None) -> float | None:
    if chosen is None or best_single is None or oracle is None or best_single == oracle:
        return None
    return (best_single - chosen) / (best_single - oracle) + 0.0


def value_error(rows: Judged) -> Tally:
    return _squared_errors(rows, rows.answers.values)


def label_mean_error(rows: Judged) -> Tally:
    return _squared_errors(rows, _training(rows).means)


def _squared_errors(rows: Judged, expected: Any) -> Tally:
    """Every measured cell counts alike."""
    errors = (_values(rows).known - expected).clip(-_HUGE, _HUGE)
    return Tally(np.nansum(errors**2, axis=1), (~np.isnan(errors)).sum(axis=1))


def _training(rows: Judged) -> Training:
    assert rows.training is not None, "the table says that these measures need the training rows"
    return rows.training


def _costs_in_turn(rows: Judged) -> Floats:
    return np.take_along_axis(_values(rows).costs(charged=True), rows.choices, axis=1)


def _in_own_units(rows: Judged, costs: Floats) -> Tally:
    return Tally.of(_values(rows).sign * costs, _values(rows).offers_choice)


def _values(rows: Judged) -> Values:
    assert rows.values is not None, "the table says that these measures need values"
    return rows.values
