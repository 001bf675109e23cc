"""The likelihood of rankings under the logit model, and its maximum.

Each label that a row puts above others is one choice, of itself from among itself and those. That is the conditional
logit for one chosen label, Plackett–Luce for an order, and Bradley–Terry for a pair.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from scipy import optimize, sparse

from lrml_weka.data.dataset import Dataset, row_weights
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.logit.design import Design

_PAIRS_AT_ONCE = 1_000_000
#: With more terms than this, a penalised fit takes gradient steps, since Newton's would cost too much.
_MOST_NEWTON_TERMS = 120
_MOST_DENSE_TERMS = 24
MAX_STEPS = 100


@dataclass(frozen=True, eq=False)
class Choices:
    """The choices in a batch of rows. An option is one label in one row."""

    #: Options × terms, dense or sparse.
    terms: Any
    #: Where each row's options start, and each option's row among those.
    starts: Ints
    owners: Ints
    #: Sparse, choices × options: what each choice was made from.
    sets: Any
    #: For each choice: the option that won, its row in the data, and its weight.
    winners: Ints
    rows: Ints
    weights: Floats

    def odds(self, coefficients: Floats) -> tuple[Floats, Floats]:
        """Return e to the power of each option's utility, and its sum over each choice's options."""
        utilities = self.terms @ coefficients
        odds = np.exp((utilities - np.maximum.reduceat(utilities, self.starts)[self.owners]).clip(min=-600))
        return odds, self.sets @ odds

    def expected_terms(self, odds: Floats, sums: Floats, terms: Any) -> Any:
        """Return, for each choice, the terms that its winner is expected to have."""
        return _scaled(self.sets @ _scaled(terms, odds), 1 / sums)


@dataclass(frozen=True, eq=False)
class Likelihood:
    design: Design
    data: Dataset

    @cached_property
    def batches(self) -> list[Choices]:
        return list(_batches(self.design, self.data))

    @cached_property
    def negligible(self) -> float:
        """Information below this is rounding, or next to none."""
        return max(1e-6, 1e-11 * sum(float(batch.weights.sum()) for batch in self.batches))

    def value_and_gradient(self, coefficients: Floats) -> tuple[float, Floats]:
        value, gradient = 0.0, np.zeros(len(coefficients))
        for batch in self.batches:
            odds, sums = batch.odds(coefficients)
            value += float(batch.weights @ np.log(odds[batch.winners] / sums))
            surprise = np.bincount(batch.winners, batch.weights, len(odds)) - odds * (batch.weights / sums @ batch.sets)
            gradient += surprise @ batch.terms
        return value, gradient

    def information(self, coefficients: Floats, leading: int | None = None) -> Floats:
        """Return minus the second derivatives, for all terms or for so many `leading` ones."""
        total: Any = 0
        for batch in self.batches:
            (odds, sums), terms = batch.odds(coefficients), batch.terms if leading is None else batch.terms[:, :leading]
            total += _products(terms, odds * (batch.weights / sums @ batch.sets))
            total -= _products(batch.expected_terms(odds, sums, terms), batch.weights)
        return np.asarray(total)

    def score_products(self, coefficients: Floats) -> Floats:
        """Return the middle of the sandwich: the sum over independent units of their gradient's outer product."""
        units, counts = self.data.units, self.data.counts
        # A counted row is so many units, each with its share of the gradient.
        copies = counts.clip(min=1) if units is None and counts is not None else np.ones(len(self.data))
        unit, total = np.arange(len(self.data)) if units is None else units, 0
        for batch in self.batches:
            scores = batch.terms[batch.winners] - batch.expected_terms(*batch.odds(coefficients), batch.terms)
            cells = batch.weights / np.sqrt(copies[batch.rows]), (unit[batch.rows], np.arange(len(batch.rows)))
            total += sparse.csr_array(cells, (unit.max() + 1, len(batch.rows))) @ sparse.csr_array(scores)
        return _products(total, np.ones(unit.max() + 1))

    @property
    def has_independent_choices(self) -> bool:
        """Whether the model's own errors hold: no groups, no weights, and each row picks its labels one by one."""
        if self.data.units is not None or self.data.weights is not None:
            return False
        keys = (batch.rows * (len(self.data.labels) + 1) + np.diff(batch.sets.indptr) for batch in self.batches)
        return all(np.diff(np.sort(key)).all() for key in keys)

    def takes_newton_steps(self, ridge: float) -> bool:
        return not ridge or self.design.size <= _MOST_NEWTON_TERMS

    def maximum(self, ridge: float) -> tuple[Floats, bool]:
        """Return the best coefficients under a penalty of `ridge` / 2 times their squares, and whether it converged."""

        def loss(coefficients: Floats) -> tuple[float, Floats]:
            value, gradient = self.value_and_gradient(coefficients)
            return ridge / 2 * float(coefficients @ coefficients) - value, ridge * coefficients - gradient

        best = np.zeros(self.design.size)
        if not self.takes_newton_steps(ridge):
            found = optimize.minimize(loss, best, jac=True, method="L-BFGS-B", options={"maxiter": 20 * MAX_STEPS})
            return found.x, found.status != 1
        least, gradient = loss(best)
        for _ in range(MAX_STEPS):
            curvature = self.information(best) + ridge * np.eye(len(best))
            step = inverse_and_flat(curvature, self.negligible / 100)[0] @ gradient
            if step @ gradient < self.negligible / 1000:
                return best - step, True
            for size in 0.5 ** np.arange(40):
                if (tried := loss(best - size * step))[0] <= least * (1 + 1e-13):
                    best, (least, gradient) = best - size * step, tried
                    break
        return best, False


def inverse_and_flat(information: Floats, negligible: float) -> tuple[Floats, Floats]:
    """Return the inverse in the directions that the data say something of, and the other directions as columns."""
    sizes, axes = np.linalg.eigh(information)
    known = sizes > negligible
    return axes[:, known] / sizes[known] @ axes[:, known].T, axes[:, ~known]


def _batches(design: Design, data: Dataset) -> Iterator[Choices]:
    labels, weights = len(data.labels), row_weights(data)
    step = max(1, _PAIRS_AT_ONCE * 4 // (labels if data.truth.is_log else labels**2))
    for start in range(0, len(data), step):
        rows = np.arange(start, min(start + step, len(data)))
        truth = data.truth.take(rows)
        pairs = truth.pairs
        ahead, behind = ((pairs.row * labels + side)[~pairs.tied] for side in (pairs.ahead, pairs.behind))
        if not len(ahead):
            continue
        in_play = np.zeros(len(rows) * labels, bool)
        in_play[ahead] = in_play[behind] = True
        option, (row, label) = in_play.cumsum(dtype=np.int32) - 1, np.divmod(np.flatnonzero(in_play), labels)
        # A row lists its pairs by the label that is ahead, so each run of those is one choice.
        firsts = np.flatnonzero(np.diff(ahead, prepend=-1))
        winners, bounds = option[ahead[firsts]], np.r_[firsts, len(ahead)] + np.arange(len(firsts) + 1)
        members = np.insert(option[behind], firsts, winners)
        sets = sparse.csr_array((np.ones(len(members)), members, bounds.astype(np.int32)), (len(firsts), len(row)))
        is_first = np.diff(row, prepend=-1) > 0
        starts, owners = np.flatnonzero(is_first), is_first.cumsum() - 1
        terms = design.matrix(data.x[rows], row, label, truth.first_side)
        chooser = rows[row[winners]]
        each = np.ones(len(winners)) if weights is None else weights[chooser]
        dense = terms.toarray() if design.size <= _MOST_DENSE_TERMS else terms
        yield Choices(dense, starts, owners, sets, winners, chooser, each)


def _scaled(matrix: Any, by_row: Floats) -> Any:
    return sparse.diags_array(by_row) @ matrix if sparse.issparse(matrix) else matrix * by_row[:, None]


def _products(matrix: Any, weights: Floats) -> Floats:
    """Return the weighted sum of the outer products of the rows."""
    if sparse.issparse(matrix) and matrix.nnz < 0.1 * np.prod(matrix.shape):
        return np.asarray((matrix.T @ _scaled(matrix, weights)).toarray())
    dense = matrix.toarray() if sparse.issparse(matrix) else matrix
    return np.asarray(dense.T @ _scaled(dense, weights))
