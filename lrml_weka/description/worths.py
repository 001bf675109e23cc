"""Bradley–Terry worths: a is ahead of b with the chance worth(a) / (worth(a) + worth(b))."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import choix
import numpy as np
from scipy import special
from scipy.sparse.csgraph import connected_components

from lrml_weka.data.dataset import Dataset
from lrml_weka.description.inference import effective_units, ratio, t_quantile, two_sided_t
from lrml_weka.description.placings import Placings
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.estimates import Fit
from lrml_weka.rankers.logit.likelihood import Likelihood

MAX_ITERATIONS = 1000
#: It keeps worths finite about as firmly as half a win and half a loss do.
_RIDGE = 0.25


@dataclass(frozen=True, eq=False)
class Worths:
    placings: Placings
    #: Minus infinity for a label that is never ranked.
    logarithms: Floats
    #: [a, b]: the weight of a's wins over b, with half of their ties.
    wins: Floats
    #: Wins made up for each pair, where the data alone would send some worth to 0 or infinity.
    added: Floats
    #: The covariances of the logarithms, where these allow for the advantage of the first side.
    sided_covariances: tuple[Floats, ...] = ()

    @classmethod
    def fit(cls, placings: Placings) -> "Worths | None":
        """None if the iteration does not converge."""
        ahead, tied = placings.totals
        wins, ranked = ahead + tied / 2, np.ix_(placings.ranked, placings.ranked)
        count, added = len(wins[ranked]), np.zeros_like(wins)
        if connected_components(wins[ranked] > 0, connection="strong")[0] > 1:
            added[ranked] = (1 - np.eye(count)) / (2 * (count - 1))
        logarithms = np.full(placings.labels, -np.inf)
        try:
            with np.errstate(all="ignore"):
                logarithms[placings.ranked] = choix.ilsr_pairwise_dense((wins + added)[ranked], max_iter=MAX_ITERATIONS)
        except (RuntimeError, ValueError):
            return None
        return cls(placings, logarithms, wins, added)

    def allowing_for_sides(self) -> "Worths":
        data, own = _with_ties_as_halves(self.placings), slice(self.placings.labels)
        fit = Fit.of(Likelihood(Design.of(data, with_side=True), data), _RIDGE * bool(self.added.any()))
        logarithms = np.where(self.placings.ranked, fit.coefficients[own], -np.inf)
        covariances = fit.covariance[own, own], fit.model_covariance[own, own]
        return replace(self, logarithms=logarithms, sided_covariances=covariances)

    @cached_property
    def chances(self) -> Floats:
        finite = np.where(self.placings.ranked, self.logarithms, 0)
        return np.asarray(special.expit(finite[:, None] - finite))

    @cached_property
    def surprise(self) -> Floats:
        """For each placing, its wins beyond those expected against the labels that it met."""

        def credit(pairs: ListedPairs) -> tuple[Floats, Floats]:
            beyond = 1 - pairs.tied / 2 - self.chances[pairs.ahead, pairs.behind]
            return beyond, -beyond

        return self.placings.summed(credit)

    @cached_property
    def units(self) -> Floats:
        return effective_units(self.placings.by_unit(self.placings.rivals), self.placings.unit_copies)

    @cached_property
    def covariances(self) -> tuple[Floats, ...]:
        """Of the logarithms. Each figure takes the one that gives it the larger error.

        A row's pairs are not independent, which the sandwich over units allows for. But it is far too small where
        a few comparisons that happen to agree are all that links some labels, so there the model's counts too.
        """
        if self.sided_covariances:
            return self.sided_covariances
        inverse: Any = np.linalg.pinv(self._information(self.wins + self.added), rcond=1e-12, hermitian=True)
        scores = self.placings.by_unit(self.surprise) * np.sqrt(ratio(self.units, self.units - 1))
        products = (scores.T @ (scores / self.placings.unit_copies[:, None])).toarray()
        sandwich = inverse @ (products + self._information(self.added)) @ inverse
        return (sandwich,) if self.placings.extent == "complete" else (sandwich, inverse)

    def _information(self, wins: Floats) -> Floats:
        pairs = (wins + wins.T) * self.chances * self.chances.T
        return np.asarray(np.diag(pairs.sum(axis=1)) - pairs)

    def shares(self) -> Floats:
        """Worths that add up to 1, with their intervals, in shape (labels, 3)."""
        others = np.where(np.eye(len(self.wins), dtype=bool), -np.inf, self.logarithms)
        log_odds = self.logarithms - special.logsumexp(others, axis=1)
        slopes = np.eye(len(others)) - special.softmax(others, axis=1)
        variances = np.max([((slopes @ one) * slopes).sum(axis=1) for one in self.covariances], axis=0)
        half = t_quantile(self.units) * np.sqrt(variances.clip(min=0))
        return np.asarray(special.expit(np.column_stack([log_odds, log_odds - half, log_odds + half])))

    def p_values(self) -> Floats:
        """Return, for each two labels, the p-value of their having the same worth."""
        variances = np.max([np.add.outer(one.diagonal(), one.diagonal()) - 2 * one for one in self.covariances], axis=0)
        finite = np.where(self.placings.ranked, self.logarithms, 0)
        t = ratio(np.subtract.outer(finite, finite), np.sqrt(variances.clip(min=0)))
        parts = connected_components(self.wins > 0, connection="weak")[1]
        return np.where(np.equal.outer(parts, parts), two_sided_t(t, np.minimum.outer(self.units, self.units)), 1.0)


def _with_ties_as_halves(placings: Placings) -> Dataset:
    """Return a log in which each tie is two rows of half the weight, one for each winner."""
    data, pairs = placings.data, placings.data.truth.pairs
    rows, tied = np.r_[np.arange(len(data)), np.flatnonzero(pairs.tied)], pairs.tied
    ahead, behind = np.r_[pairs.ahead, pairs.behind[tied]], np.r_[pairs.behind, pairs.ahead[tied]]
    doubled, won = data.take(rows), ListedPairs(pairs.labels, np.arange(len(rows) + 1), ahead, behind, rows < 0)
    weights = (placings.row_weight / placings.row_count / (1 + tied))[rows]
    return replace(doubled, truth=replace(doubled.truth, preferences=won), weights=weights)
