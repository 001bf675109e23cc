"""Whether tested rows break a guarantee by more than chance."""

import math
from collections.abc import Sequence

import numpy as np
from scipy import stats

from lrml_weka.experiments.results import Fold
from lrml_weka.measures.coverage import unit_shares
from lrml_weka.measures.judged import Tally
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.guarantees.statements import Promise, RowGuarantee, statement_among

#: The chance of calling a sound guarantee broken: for a promise, and for each part of a guarantee for single rows.
_PROMISE_RISK, _COVERAGE_RISK = 0.05, 0.025
COVERAGES = ("coverage", "order_coverage", "value_coverage")


def guarantee_holds(folds: Sequence[Fold], max_error: float | None) -> bool | None:
    """Return None if no guarantee was made, or no tested row can check it."""
    # Further repeats test the same rows again, which is no new evidence.
    made = [fold for fold in folds if not fold.repeat and (one := statement_among(fold.details)) and one.holds]
    if not any(one.data.truth.ordered[one.rows].any() for fold in made for one in fold.tested):
        return None
    if guarantees := [one for fold in made if (one := RowGuarantee.among(fold.details))]:
        held_out = sum(one.held_out for one in guarantees)
        names = [name for name in COVERAGES if all(name in fold.scores for fold in made)]
        return not any(_falls_short(_by_unit(made, name)[0], guarantees[0].coverage, held_out) for name in names)
    if max_error is None or not Promise.among(made[0].details):
        return None
    wrong, stated = _by_unit(made, "error", per_pair=True)
    excess = wrong - max_error * stated
    if len(excess) < 2 or excess.mean() <= 0:
        return True
    return bool(excess.mean() <= stats.t.isf(_PROMISE_RISK, len(excess) - 1) * stats.sem(excess))


def _falls_short(covered: Floats, coverage: float, held_out: int) -> bool:
    """A sound model's own coverage varies with the units that it held out, by a beta distribution."""
    inside = min(math.ceil(coverage * (held_out + 1) - 1e-9), held_out)
    return bool(stats.betabinom.cdf(round(covered.sum()), len(covered), inside, held_out + 1 - inside) < _COVERAGE_RISK)


def _by_unit(folds: Sequence[Fold], measure: str, per_pair: bool = False) -> tuple[Floats, Floats]:
    """Return each unit's mean points and what they are out of, over its rows that order a pair."""
    batches = [one for fold in folds for one in fold.tested]
    data, rows = batches[0].data, np.concatenate([one.rows for one in batches])
    tally, ordered = Tally.joined([one.tallies[measure] for one in batches]), data.truth.ordered[rows]
    units = rows if data.units is None else data.units[rows]
    parts = (
        [part / ordered.clip(1) for part in (tally.points, tally.out_of)] if per_pair else [tally.by_row(), ordered > 0]
    )
    shares, is_counted = unit_shares(ordered, units), np.bincount(units, ordered) > 0
    points, out_of = (np.bincount(units, np.nan_to_num(part) * shares)[is_counted].astype(np.float64) for part in parts)
    return points, out_of
