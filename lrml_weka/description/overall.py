"""The order of some rows, which of its steps they support, and each label's figures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from lrml_weka.description.inference import RISK, ratio, shares, two_sided
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import Estimate, LabelSummary, Step
from lrml_weka.description.worths import Worths
from lrml_weka.experiments.significance import holm
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.types import Bools, Floats, Ints
from lrml_weka.rankers.baselines.consensus import best_order


@dataclass(frozen=True, eq=False)
class Overall:
    placings: Placings

    @cached_property
    def worths(self) -> Worths | None:
        return Worths.fit(self.placings)

    @property
    def adjustment(self) -> Worths | None:
        """Where labels meet different rivals, only the worths allow for how strong those were."""
        return None if self.placings.extent == "complete" else self.worths

    @cached_property
    def positions(self) -> Floats:
        """Each label's mean position and its interval, in shape (labels, 3)."""
        placings = self.placings
        return np.asarray(placings.position(shares(placings.by_unit(placings.beaten), placings.by_unit(1))))

    @cached_property
    def order(self) -> Ints:
        """The labels that are ranked at all, best first."""
        ranked = np.flatnonzero(self.placings.ranked)
        merit = self.adjustment.logarithms if self.adjustment else -self.positions[:, 0]
        order = ranked[np.argsort(-merit[ranked].round(7), kind="stable")]
        if self.placings.extent != "complete":
            return order
        wins = self.placings.totals[0][np.ix_(order, order)] / len(self.placings.data)
        return order[np.argsort(best_order((wins - wins.T).round(12)))]

    @cached_property
    def gain(self) -> Floats:
        """How well each placing went, in positions. Only differences between one label's placings mean anything."""
        placings = self.placings
        won = self.adjustment.surprise / placings.rivals if self.adjustment else -placings.beaten
        return won * (placings.last - 1)

    def steps(self) -> tuple[Step, ...]:
        ahead, behind, names = self.order[:-1], self.order[1:], self.placings.data.labels
        if self.adjustment:
            chances, p_values = self.adjustment.chances[ahead, behind], self.adjustment.p_values(ahead, behind)
        else:
            chances, p_values = self._head_to_head(ahead, behind)
        return tuple(
            Step(names[a], names[b], float(chance), float(p_value), bool(p_value <= RISK and chance > 0.5))
            for a, b, chance, p_value in zip(ahead, behind, chances, holm(p_values), strict=True)
        )

    def _head_to_head(self, ahead: Ints, behind: Ints) -> tuple[Floats, Floats]:
        """The share that agrees with each step, among the rows that order its labels, and a sign test over units."""
        placings, follower = self.placings, np.full(self.placings.labels, -1)
        follower[ahead] = behind

        def agrees(pairs: ListedPairs) -> Bools:
            return np.asarray((follower[pairs.ahead] == pairs.behind) & ~pairs.tied)

        won = placings.by_unit(placings.summed(lambda pairs: (agrees(pairs), 0)))
        lost = placings.by_unit(
            placings.summed(lambda pairs: (0, (follower[pairs.behind] == pairs.ahead) & ~pairs.tied))
        )
        lead = (won - lost).sum(axis=0)
        z = ratio(lead, np.sqrt(((won - lost) ** 2).sum(axis=0)))
        return (1 + ratio(lead, (won + lost).sum(axis=0)))[ahead] / 2, two_sided(z)[ahead]

    def summaries(self) -> tuple[LabelSummary, ...]:
        """In the order, and then the labels that are never ranked."""
        placings, names = self.placings, self.placings.data.labels
        rows, firsts, values = placings.by_label(None), self._first_shares(), self._mean_values()
        worths = self.worths.shares() if self.worths else None
        ranked = (
            LabelSummary(
                names[at],
                int(rows[at]),
                Estimate.of(self.positions[at]),
                Estimate.of(firsts[at]),
                None if worths is None else Estimate.of(worths[at]),
                values[at],
            )
            for at in self.order
        )
        return *ranked, *(LabelSummary(names[at], 0) for at in np.flatnonzero(~placings.ranked))

    def _first_shares(self) -> Floats:
        placings = self.placings
        firsts = placings.by_unit(placings.first())
        if placings.extent != "incomplete":
            return shares(firsts, placings.by_unit(1))
        # Out of all rows, so that the shares add up to 1; label by label, so that no units × labels are held.
        everyone, firsts = (
            sparse.csr_array(np.bincount(placings.row_unit, placings.row_weight)[:, None]),
            firsts.tocsc(),
        )
        return np.vstack([shares(firsts[:, [at]], everyone) for at in range(placings.labels)])

    def _mean_values(self) -> list[float | None]:
        if (values := self.placings.data.truth.values) is None:
            return [None] * self.placings.labels
        known, weights = ~np.isnan(values.numbers), self.placings.row_weight
        with np.errstate(all="ignore"):
            means = weights @ np.where(known, values.numbers, 0) / (weights @ known)
        return [float(mean) if np.isfinite(mean) else None for mean in means]
