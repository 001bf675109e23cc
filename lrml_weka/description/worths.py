"""Bradley–Terry worths: a is ahead of b with the chance worth(a) / (worth(a) + worth(b))."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from typing import Any

import choix
import numpy as np
from scipy import special
from scipy.sparse.csgraph import connected_components

from lrml_weka.description.inference import difference_errors, ratio, t_quantile, two_sided_t
from lrml_weka.description.placings import Placings
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.types import Floats
from lrml_weka.rankers.logit.design import Design
from lrml_weka.rankers.logit.estimates import Fit
from lrml_weka.rankers.logit.likelihood import Likelihood
from lrml_weka.rankers.logit.rows import with_relative_weights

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
    #: The covariances of the logarithms, where these are the logit model's constants.
    logit_covariances: tuple[Floats, ...] = ()

    @classmethod
    def fit(cls, placings: Placings) -> "Worths | None":
        """Return the worths, or None if the iteration does not converge."""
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

    def allowing_for(self, design: Design) -> "Worths":
        """Return the worths of labels that are equal in the design's features and side: the logit model's constants."""
        data, own = with_relative_weights(self.placings.data), slice(self.placings.labels)
        likelihood = Likelihood.of(design, data.take(design.complete_rows(data)), halves_ties=True)
        if not likelihood.batches:
            return self
        fit = Fit.of(likelihood, _RIDGE if self.added.any() else 0)
        if any(one.estimate is None for one in compress(fit.labels(), self.placings.ranked)):
            fit = Fit.of(likelihood, _RIDGE)
        if not fit.covariance.size:
            return self
        logarithms = np.where(self.placings.ranked, fit.coefficients[own], -np.inf)
        model = fit.model_covariance[own, own] * self._dispersion
        covariances = (model,) if likelihood.has_independent_choices else (fit.covariance[own, own], model)
        return replace(self, logarithms=logarithms, logit_covariances=covariances)

    @cached_property
    def _dispersion(self) -> float:
        """The variance of a comparison's outcome over the model's. A tie varies less than a win or a loss."""
        data = self.placings.data
        if not data.truth.is_log:
            return 1.0
        return float(1 - self.placings.row_weight @ data.truth.tied / (self.placings.rows + 1))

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

    @property
    def units(self) -> Floats:
        return self.placings.label_units

    @cached_property
    def covariances(self) -> tuple[Floats, ...]:
        """Of the logarithms. Each figure takes the one that gives it the larger error.

        A row's pairs are not independent, which the sandwich over units allows for. But it is far too small where
        a few comparisons that happen to agree are all that links some labels, so there the model's counts too.
        """
        if self.logit_covariances:
            return self.logit_covariances
        inverse: Any = np.linalg.pinv(self._information(self.wins + self.added), rcond=1e-12, hermitian=True)
        scores = self.placings.by_unit(self.surprise) * np.sqrt(ratio(self.units, self.units - 1))
        products = (scores.T @ (scores / self.placings.unit_copies[:, None])).toarray()
        sandwich = inverse @ (products + self._information(self.added)) @ inverse
        return (sandwich,) if self.placings.extent == "complete" else (sandwich, inverse * self._dispersion)

    def _information(self, wins: Floats) -> Floats:
        pairs = (wins + wins.T) * self.chances * self.chances.T
        return np.asarray(np.diag(pairs.sum(axis=1)) - pairs)

    def shares(self) -> Floats:
        """Return worths that add up to 1, with their intervals, in shape (labels, 3)."""
        others = np.where(np.eye(len(self.wins), dtype=bool), -np.inf, self.logarithms)
        log_odds = self.logarithms - special.logsumexp(others, axis=1)
        slopes = np.eye(len(others)) - special.softmax(others, axis=1)
        variances = np.max([((slopes @ one) * slopes).sum(axis=1) for one in self.covariances], axis=0)
        half = t_quantile(self.units) * np.sqrt(variances.clip(min=0))
        return np.asarray(special.expit(np.column_stack([log_odds, log_odds - half, log_odds + half])))

    def p_values(self) -> Floats:
        """Return, for each two labels, the p-value of their having the same worth."""
        finite = np.where(self.placings.ranked, self.logarithms, 0)
        t = ratio(np.subtract.outer(finite, finite), difference_errors(self.covariances))
        return np.where(self.placings.are_linked, two_sided_t(t, np.minimum.outer(self.units, self.units)), 1.0)
