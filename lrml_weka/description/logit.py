"""The logit model of a description: the labels' constants, their own features, and the first side."""

from dataclasses import replace

import numpy as np

from lrml_weka.description.inference import two_sided_t
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import Logit, Term
from lrml_weka.experiments.significance import holm
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.estimates import Coefficient, Fit
from lrml_weka.rankers.logit.likelihood import Likelihood

#: A log has sides if this share of the pairs that meet, or this many, meet both ways round.
_BOTH_WAYS_SHARE, _BOTH_WAYS_PAIRS = 0.5, 20


def logit_of(placings: Placings) -> Logit | None:
    """Return None where every row is a tie."""
    data = placings.data
    if not data.truth.ordered.any():
        return None
    if data.weights is not None:
        data = replace(data, weights=placings.row_weight / placings.row_count)
    likelihood = Likelihood(Design.of(data, with_side=_has_sides(placings)), data)
    fit = Fit.of(likelihood, ridge=0)
    cells = {name: data.x[:, columns] for name, columns in data.schema.label_columns().items()}
    features = tuple(
        one if one.against else replace(one, step=_step(one.spread, cells[one.name]))
        for one in _terms(fit.features(), placings.effective_units)
    )
    return Logit(
        log_likelihood=fit.log_likelihood,
        converged=fit.converged,
        errors_by="model" if likelihood.has_independent_choices else "row" if data.units is None else "group",
        labels=_terms(fit.labels(), placings.effective_units),
        features=features,
        covariance=tuple(map(tuple, fit.feature_covariance().tolist())),
        has_sides=fit.design.with_side,
        problems=tuple(fit.problems()),
    )


def _terms(coefficients: list[Coefficient], units: float) -> tuple[Term, ...]:
    t = np.array([one.estimate / one.error if one.estimate and one.error else 0 for one in coefficients])
    return tuple(
        Term(**vars(one), p_value=float(p_value) if one.error else None)
        for one, p_value in zip(coefficients, holm(two_sided_t(t, units)), strict=True)
    )


def _step(spread: float, cells: Floats) -> float:
    is_plain = spread < 20 and (spread >= 0.2 or not (np.nan_to_num(cells) % 1).any())
    return 1.0 if is_plain else 10.0 ** int(np.floor(np.log10(spread)))


def _has_sides(placings: Placings) -> bool:
    """Otherwise a side's advantage could not be told from a circle of wins."""
    if (first := placings.data.truth.first_side) is None:
        return False
    pairs = placings.data.truth.pairs
    first_won = (pairs.ahead == first)[~pairs.tied]
    if first_won.all() or not first_won.any():
        return False  # The columns are winner and loser.
    met = np.zeros((placings.labels,) * 2, bool)
    met[first, pairs.ahead + pairs.behind - first] = True
    return bool((met & met.T).sum() / 2 >= min(_BOTH_WAYS_SHARE * (met | met.T).sum() / 2, _BOTH_WAYS_PAIRS))
