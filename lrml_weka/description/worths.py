"""Bradley–Terry worths: a is ahead of b with the chance worth(a) / (worth(a) + worth(b))."""

from dataclasses import dataclass
from functools import cached_property

import choix
import numpy as np
from scipy import special
from scipy.sparse.csgraph import connected_components

from lrml_weka.description.inference import effective_units, ratio, t_quantile
from lrml_weka.description.placings import Placings
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.types import Floats, Ints

MAX_ITERATIONS = 1000


@dataclass(frozen=True, eq=False)
class Worths:
    placings: Placings
    #: Minus infinity for a label that is never ranked.
    logarithms: Floats
    #: [a, b]: the weight of a's wins over b, with half of their ties.
    wins: Floats
    #: Wins made up for each pair, where the data alone would send some worth to 0 or infinity.
    added: Floats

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
        return effective_units(self.placings.by_unit(self.placings.rivals))

    @cached_property
    def covariance(self) -> Floats:
        """Of the logarithms. A row's pairs are not independent, so this is the sandwich over units."""
        inverse = np.linalg.pinv(self._information(self.wins + self.added), rcond=1e-12, hermitian=True)
        scores = self.placings.by_unit(self.surprise) * np.sqrt(ratio(self.units, self.units - 1))
        return np.asarray(inverse @ ((scores.T @ scores).toarray() + self._information(self.added)) @ inverse)

    def _information(self, wins: Floats) -> Floats:
        pairs = (wins + wins.T) * self.chances * self.chances.T
        return np.asarray(np.diag(pairs.sum(axis=1)) - pairs)

    def shares(self) -> Floats:
        """Worths that add up to 1, with their intervals, in shape (labels, 3)."""
        others = np.where(np.eye(len(self.wins), dtype=bool), -np.inf, self.logarithms)
        log_odds = self.logarithms - special.logsumexp(others, axis=1)
        slopes = np.eye(len(others)) - special.softmax(others, axis=1)
        half = t_quantile(self.units) * np.sqrt(((slopes @ self.covariance) * slopes).sum(axis=1).clip(min=0))
        return np.asarray(special.expit(np.column_stack([log_odds, log_odds - half, log_odds + half])))

    def p_values(self, ahead: Ints, behind: Ints) -> Floats:
        """That two labels have the same worth."""
        spread = self.covariance
        variance = spread[ahead, ahead] + spread[behind, behind] - 2 * spread[ahead, behind]
        t = ratio(self.logarithms[ahead] - self.logarithms[behind], np.sqrt(variance.clip(min=0)))
        freedom = np.minimum(self.units[ahead], self.units[behind]) - 1
        return np.where(freedom > 1e-9, 2 * special.stdtr(np.maximum(freedom, 1), -np.abs(t)), 1.0)
