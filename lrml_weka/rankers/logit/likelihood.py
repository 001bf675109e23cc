"""The likelihood of rankings under the logit model, and its maximum.

It is the conditional logit for one chosen label, Plackett–Luce for an order, and Bradley–Terry for a pair.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import optimize, sparse

from lrml_weka.data.dataset import Dataset, row_weights
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.logit.choices import Batch, batches_of, products, scaled
from lrml_weka.rankers.logit.design import Design

#: With more terms than this, a penalised fit takes gradient steps, since Newton's would cost too much.
#: The limit is higher without the row's features, which make the second derivatives dense.
_MOST_NEWTON_TERMS, _MOST_SPARSE_NEWTON_TERMS = 120, 600
MAX_STEPS = 100


@dataclass(frozen=True, eq=False)
class Likelihood:
    design: Design
    data: Dataset
    batches: list[Batch]
    #: How much each row counts. With other weights, the same batches serve for a part of the rows.
    weights: Floats

    @classmethod
    def of(cls, design: Design, data: Dataset, halves_ties: bool = False) -> "Likelihood":
        """Return the likelihood. In a log, `halves_ties` counts a tie as half a win for each side, as counts do."""
        shares = np.ones(len(data))
        if data.truth.is_log and data.truth.tied.any() and (halves_ties or data.schema.reading.values == "counts"):
            data, shares = _with_ties_both_ways(data)
        weights = row_weights(data)
        return cls(design, data, list(batches_of(design, data)), shares if weights is None else shares * weights)

    @cached_property
    def negligible(self) -> float:
        """Information below this is rounding, or next to none."""
        choices = sum(float(self.weights[one.rows].sum()) for batch in self.batches for one in batch.choices)
        return max(1e-6, 1e-11 * choices)

    @property
    def has_independent_choices(self) -> bool:
        """Whether the model's own errors hold: there are no groups, no weights and no partial orders."""
        is_plain = self.data.units is None and self.data.weights is None
        return is_plain and all(batch.has_only_orders for batch in self.batches)

    def value_and_gradient(self, coefficients: Floats) -> tuple[float, Floats]:
        value, gradient = 0.0, np.zeros(len(coefficients))
        for batch in self.batches:
            part, slopes = batch.value_and_slopes(coefficients, self.weights)
            value, gradient = value + part, gradient + slopes @ batch.terms
        return value, gradient

    def information(self, coefficients: Floats, leading: int | None = None) -> Floats:
        """Return minus the second derivatives, for all terms or for so many `leading` ones."""
        total: Any = 0
        for batch in self.batches:
            odds, terms = batch.odds(coefficients), batch.terms if leading is None else batch.terms[:, :leading]
            total += sum(one.information(odds, self.weights[one.rows], terms) for one in batch.choices)
        return np.asarray(total)

    def row_gradients(self, coefficients: Floats) -> Any:
        """Return each row's part of the gradient, as a sparse matrix of rows × terms."""
        total = sparse.csr_array((len(self.data), len(coefficients)))
        for batch in self.batches:
            slopes, count = batch.value_and_slopes(coefficients, self.weights)[1], len(batch.rows)
            by_row = sparse.csr_array((slopes, (batch.rows, np.arange(count))), (len(self.data), count))
            total += by_row @ sparse.csr_array(batch.terms)
        return total

    def takes_newton_steps(self, ridge: Any) -> bool:
        most = _MOST_NEWTON_TERMS if self.design.row_columns else _MOST_SPARSE_NEWTON_TERMS
        return not np.any(ridge) or self.design.size <= most

    def maximum(
        self, ridge: Any, start: Floats, free: Any = slice(None), is_rough: bool = False
    ) -> tuple[Floats, bool]:
        """Return the best coefficients, and whether the search converged.

        The penalty is `ridge` / 2 times their squares, with one ridge or one for each. Only the `free` terms move
        from the start. A rough search is enough to compare two ridges.
        """
        ridges, best = np.broadcast_to(ridge, len(start))[free], start.copy()

        def loss(moved: Floats) -> tuple[float, Floats]:
            best[free] = moved
            value, gradient = self.value_and_gradient(best)
            return float(ridges * moved @ moved) / 2 - value, ridges * moved - gradient[free]

        def curvature(moved: Floats) -> Floats:
            best[free] = moved
            return np.asarray(self.information(best)[free][:, free] + np.diag(ridges))

        if self.takes_newton_steps(ridge) and not is_rough:
            best[free], converged = _newton_steps(loss, curvature, start[free], self.negligible)
        else:
            sizes = sum(scaled(batch.terms**2, self.weights[batch.rows]).sum(axis=0) for batch in self.batches)
            units = 1 / np.sqrt(np.asarray(sizes)[free] / 4 + ridges)
            best[free], converged = _gradient_steps(loss, start[free], units, 1e-2 if is_rough else 1e-6)
        return best, converged


def _with_ties_both_ways(log: Dataset) -> tuple[Dataset, Floats]:
    """Return a log in which each tie is two rows, one for each winner, and the share of its row that each counts."""
    pairs = log.truth.pairs
    rows, tied = np.r_[pairs.row, pairs.row[pairs.tied]], pairs.tied
    ahead, behind = np.r_[pairs.ahead, pairs.behind[tied]], np.r_[pairs.behind, pairs.ahead[tied]]
    won, doubled = ListedPairs(pairs.labels, np.arange(len(rows) + 1), ahead, behind, rows < 0), log.take(rows)
    return replace(doubled, truth=replace(doubled.truth, preferences=won)), 1 / (1 + log.truth.tied[rows])


Loss = Callable[[Floats], tuple[float, Floats]]


def _newton_steps(
    loss: Loss, curvature: Callable[[Floats], Floats], best: Floats, negligible: float
) -> tuple[Floats, bool]:
    least, gradient = loss(best)
    for _ in range(MAX_STEPS):
        step = inverse_and_flat(curvature(best), negligible / 100)[0] @ gradient
        if step @ gradient < negligible / 1000:
            return best - step, True
        for size in 0.5 ** np.arange(40):
            if (tried := loss(best - size * step))[0] <= least + 1e-13 * abs(least):
                best, (least, gradient) = best - size * step, tried
                break
    return best, False


def _gradient_steps(loss: Loss, start: Floats, units: Floats, tolerance: float) -> tuple[Floats, bool]:
    """The search runs in `units` of about one standard error, in which the loss is nearly round."""

    def in_units(point: Floats) -> tuple[float, Floats]:
        value, gradient = loss(point * units)
        return value, gradient * units

    # The default would stop where the loss changes little beside its size, which a large loss does far too soon.
    options = {"maxiter": 100 * MAX_STEPS, "ftol": 0, "gtol": tolerance}
    found = optimize.minimize(in_units, start / units, jac=True, method="L-BFGS-B", options=options)
    return found.x * units, found.status != 1


def unit_products(data: Dataset, by_row: Any) -> Floats:
    """Return the middle of a sandwich: the sum over independent units of the outer product of their rows' sum."""
    if (units := data.units) is None:
        # A counted row is so many units, each with its share of the sum.
        return products(by_row, np.ones(len(data)) if data.counts is None else 1 / data.counts.clip(min=1))
    members = sparse.csr_array((np.ones(len(units)), (units, np.arange(len(units)))))
    return products(members @ by_row, np.ones(members.shape[0]))


def inverse_and_flat(information: Floats, negligible: float) -> tuple[Floats, Floats]:
    """Return the inverse in the directions that the data say something of, and the other directions as columns."""
    sizes, axes = np.linalg.eigh(information)
    known = sizes > negligible
    return axes[:, known] / sizes[known] @ axes[:, known].T, axes[:, ~known]
