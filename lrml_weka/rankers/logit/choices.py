"""Rankings as choices, and what each choice adds to the log-likelihood and its derivatives.

Each label that a row puts above others is one choice, of itself from among itself and those. Labels that are above
the same others, in no order among themselves, are one tied choice. An option is one label in one row.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse, special

from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.logit.design import Design

_PAIRS_AT_ONCE, _ROWS_AT_ONCE = 4_000_000, 50_000
_MOST_DENSE_TERMS = 24


@dataclass(frozen=True, eq=False)
class SingleChoices:
    #: For each choice: its row in the data, and the option that won.
    rows: Ints
    winners: Ints
    #: Sparse, choices × options: what each choice was made from.
    sets: Any

    def value_and_slopes(self, odds: Floats, weights: Floats) -> tuple[float, Floats]:
        """Return the log-likelihood, and its slope in each option's utility. `odds` are e to the utilities."""
        sums = self.sets @ odds
        slopes = np.bincount(self.winners, weights, len(odds)) - odds * (weights / sums @ self.sets)
        return float(weights @ np.log(odds[self.winners] / sums)), slopes

    def information(self, odds: Floats, weights: Floats, terms: Any) -> Floats:
        """Return minus the second derivatives in the coefficients."""
        return _mean_and_spread(self.sets, odds, weights, terms)[1]

    def pairs(self) -> tuple[Ints, Ints]:
        """Return each winner beside each option that it was chosen from."""
        return np.repeat(self.winners, np.diff(self.sets.indptr)), self.sets.indices


@dataclass(frozen=True, eq=False)
class TiedChoices:
    """Choices of so many winners at once. The chance of one is the sum over all orders of its winners.

    That sum is the integral over t > 0 of e^-t times the product of 1 - e^(-t a), where a is a winner's odds over the
    summed odds of the losers. The integral costs as much for each winner, where the sum has k! parts for k winners.
    The methods are those of `SingleChoices`.
    """

    rows: Ints
    #: Shape (choices, k).
    winners: Ints
    #: Sparse, choices × options.
    losers: Any

    def value_and_slopes(self, odds: Floats, weights: Floats) -> tuple[float, Floats]:
        values, mass, _, rises = self._integrand(odds)
        each = np.einsum("cn,ckn,c->ck", mass, rises, weights)
        lost = odds * (each.sum(axis=1) / (self.losers @ odds) @ self.losers)
        return float(weights @ values), np.bincount(self.winners.ravel(), each.ravel(), len(odds)) - lost

    def information(self, odds: Floats, weights: Floats, terms: Any) -> Floats:
        (_, mass, rates, rises), (count, size) = self._integrand(odds), self.winners.shape
        slopes = np.einsum("cn,ckn->ck", mass, rises)
        # The second derivatives in the logarithms of a.
        bends = (rises * mass[:, None]) @ rises.transpose(0, 2, 1) - slopes[:, :, None] * slopes[:, None]
        bends[:, range(size), range(size)] += np.einsum("cn,ckn->ck", mass, rises * (1 - rates - rises))
        blocks = sparse.bsr_array((bends * weights[:, None, None], np.arange(count), np.arange(count + 1)))
        means, spread = _mean_and_spread(self.losers, odds, weights * slopes.sum(axis=1), terms)
        leads = terms[self.winners.ravel()] - means[np.arange(count).repeat(size)]
        return spread - dense(leads.T @ (blocks.tocsr() @ leads))

    def pairs(self) -> tuple[Ints, Ints]:
        winners = np.repeat(self.winners, np.diff(self.losers.indptr), axis=0)
        return winners.ravel(), self.losers.indices.repeat(self.winners.shape[1])

    def _integrand(self, odds: Floats) -> tuple[Floats, Floats, Floats, Floats]:
        """Return each choice's log chance and each node's share of it. Then t a, and its factor's slope in logs."""
        times, log_weights = _nodes(self.winners.shape[1])
        rates = (odds[self.winners] / (self.losers @ odds)[:, None])[:, :, None] * times
        factors = -np.expm1(-rates)
        logs = np.log(factors).sum(axis=1) + log_weights
        values = special.logsumexp(logs, axis=1)
        return values, np.exp(logs - values[:, None]), rates, rates * (1 - factors) / factors


@cache
def _nodes(winners: int) -> tuple[Floats, Floats]:
    """Return the times t and the log weights of the trapezoid rule in v, where log t = v - e^-v.

    The integrand narrows with more winners. These steps keep the error below one part in a million.
    """
    v = np.arange(-3, np.log(2 * winners + 30), min(0.3, 0.9 / np.sqrt(winners + 1)))
    log_times = v - np.exp(-v)
    return np.exp(log_times), special.log_softmax(log_times - np.exp(log_times) + np.log1p(np.exp(-v)))


@dataclass(frozen=True, eq=False)
class Batch:
    """The options and choices of some rows."""

    #: Options × terms, dense or sparse.
    terms: Any
    #: Each option's row in the data.
    rows: Ints
    #: Where each row's options start, and each option's row among those.
    starts: Ints
    owners: Ints
    choices: list[SingleChoices | TiedChoices]
    #: Whether every row is an order, perhaps with ties. In a partial order, a row's choices are not independent.
    has_only_orders: bool

    def odds(self, coefficients: Floats) -> Floats:
        """Return e to the power of each option's utility, over that of its row's best."""
        utilities = self.terms @ coefficients
        return np.asarray(np.exp((utilities - np.maximum.reduceat(utilities, self.starts)[self.owners]).clip(min=-600)))

    def value_and_slopes(self, coefficients: Floats, row_weights: Floats) -> tuple[float, Floats]:
        """Return the log-likelihood, and its slope in each option's utility."""
        odds = self.odds(coefficients)
        values, slopes = zip(*(one.value_and_slopes(odds, row_weights[one.rows]) for one in self.choices), strict=True)
        return sum(values), sum(slopes[1:], slopes[0])


def batches_of(design: Design, data: Dataset) -> Iterator[Batch]:
    labels = len(data.labels)
    step = min(_PAIRS_AT_ONCE // (labels if data.truth.is_log else labels**2), _ROWS_AT_ONCE)
    for start in range(0, len(data), step):
        rows = np.arange(start, min(start + step, len(data)))
        truth = data.truth.take(rows)
        if truth.pairs.tied.all():
            continue
        (row, label), choices, has_only_orders = _choices(truth.pairs, rows)
        terms = design.matrix(data.x[rows], row, label, truth.first_side)
        is_first = np.diff(row, prepend=-1) > 0
        held = terms.toarray() if design.size <= _MOST_DENSE_TERMS else terms
        yield Batch(held, rows[row], np.flatnonzero(is_first), is_first.cumsum() - 1, choices, has_only_orders)


def _choices(pairs: ListedPairs, rows: Ints) -> tuple[tuple[Ints, Ints], list[SingleChoices | TiedChoices], bool]:
    """Return each option's row and label, the choices, and whether the rows are orders."""
    ahead, behind = ((pairs.row * pairs.labels + side)[~pairs.tied] for side in (pairs.ahead, pairs.behind))
    in_play = np.zeros(len(rows) * pairs.labels, bool)
    in_play[ahead] = in_play[behind] = True
    option, (row, label) = in_play.cumsum(dtype=np.int32) - 1, np.divmod(np.flatnonzero(in_play), pairs.labels)
    # A row lists its pairs by the label that is ahead, so each run of those is one winner.
    firsts = np.flatnonzero(np.diff(ahead, prepend=-1))
    winners, bounds = option[ahead[firsts]], np.r_[firsts, len(ahead)].astype(np.int32)
    losers = sparse.csr_array((np.ones(len(behind)), option[behind], bounds), (len(winners), len(row)))
    # Sums of random whole numbers tell sets of losers apart.
    marks = losers @ np.random.default_rng(0).integers(2**45, size=pairs.labels)[label]
    beaten = np.diff(bounds)
    order = np.lexsort((marks, -beaten, row[winners]))
    starts = np.flatnonzero(np.diff(row[winners][order], prepend=-1) | (np.diff(marks[order], prepend=-1) != 0))
    sizes, leaders = np.diff(starts, append=len(order)), order[starts]
    choosers = rows[row[winners[leaders]]]
    is_nested = (np.diff(choosers) > 0) | ((sizes + beaten[leaders])[1:] <= beaten[leaders][:-1])
    choices: list[SingleChoices | TiedChoices] = []
    for size in np.unique(sizes):
        own = sizes == size
        chosen, rest = winners[order[starts[own, None] + np.arange(size)]], losers[leaders[own]]
        if size > 1:
            choices.append(TiedChoices(choosers[own], chosen, rest))
        else:
            alone = sparse.csr_array((np.ones(len(chosen)), chosen[:, 0], np.arange(len(chosen) + 1)), rest.shape)
            choices.append(SingleChoices(choosers[own], chosen[:, 0], rest + alone))
    return (row, label), choices, bool(is_nested.all())


def _mean_and_spread(sets: Any, odds: Floats, weights: Floats, terms: Any) -> tuple[Any, Floats]:
    """Return each set's mean terms, with its options weighed by their odds, and the weighted sum of covariances."""
    shares = odds[sets.indices] / (sets @ odds).repeat(np.diff(sets.indptr))
    chances = sparse.csr_array((shares, sets.indices, sets.indptr), sets.shape)
    means = chances @ terms
    return means, products(terms, weights @ chances) - products(means, weights)


def dense(matrix: Any) -> Floats:
    return np.asarray(matrix.toarray() if sparse.issparse(matrix) else matrix)


def scaled(matrix: Any, by_row: Floats) -> Any:
    return sparse.diags_array(by_row) @ matrix if sparse.issparse(matrix) else matrix * by_row[:, None]


def products(matrix: Any, weights: Floats) -> Floats:
    """Return the weighted sum of the outer products of the rows."""
    if not sparse.issparse(matrix) or matrix.nnz >= 0.1 * np.prod(matrix.shape):
        matrix = dense(matrix)
    return dense(matrix.T @ scaled(matrix, weights))
