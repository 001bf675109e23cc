"""The order of some rows, and each label's figures."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from lrml_weka.description.inference import ratio, shares
from lrml_weka.description.means import Means
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import Estimate, LabelSummary, RankedBy
from lrml_weka.description.worths import Worths
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.baselines.consensus import best_order
from lrml_weka.rankers.logit.design import Design


@dataclass(frozen=True, eq=False)
class Overall:
    placings: Placings
    #: The labels' features and the first side, where the order must allow for any.
    design: Design | None = None

    @cached_property
    def worths(self) -> Worths | None:
        worths = Worths.fit(self.placings)
        return worths.allowing_for(self.design) if worths and self.design else worths

    @cached_property
    def means(self) -> Means | None:
        return Means.fit(self.placings, self.design)

    @property
    def deciding_worths(self) -> Worths | None:
        """The worths, if the order follows them. Only they allow for features, and for whom a label met."""
        return None if self.means or (self.placings.extent == "complete" and not self.design) else self.worths

    @property
    def ranked_by(self) -> RankedBy:
        return "value" if self.means else "worth" if self.deciding_worths else "majority"

    def figures(self, ranked_by: RankedBy) -> Floats:
        """Return each label's figure of one kind, or NaN where there is none."""
        if ranked_by == "majority":
            return self.positions[:, 0]
        if ranked_by == "value" and self.means:
            return self.means.intervals()[:, 0]
        return self.worths.shares()[:, 0] if self.worths else np.full(self.placings.labels, np.nan)

    @cached_property
    def positions(self) -> Floats:
        """Each label's mean position and its interval, in shape (labels, 3)."""
        placings = self.placings
        beaten = shares(placings.by_unit(placings.beaten), placings.by_unit(1), placings.unit_copies)
        return np.asarray(placings.position(beaten))

    @cached_property
    def order(self) -> Ints:
        """The labels that are ranked at all, best first."""
        ranked = np.flatnonzero(self.placings.ranked)
        if self.means:
            return ranked[np.argsort(-self.means.merits[ranked], kind="stable")]
        merit = self.deciding_worths.logarithms if self.deciding_worths else -self.positions[:, 0]
        order = ranked[np.argsort(-merit[ranked].round(7), kind="stable")]
        if self.placings.extent != "complete" or self.design:
            return order
        wins = self.placings.totals[0][np.ix_(order, order)] / self.placings.rows
        return order[np.argsort(best_order((wins - wins.T).round(12)))]

    @cached_property
    def gain(self) -> Floats:
        """How well each placing went, in positions. Only differences between one label's placings mean anything."""
        placings = self.placings
        if placings.extent == "complete":
            return -placings.beaten * (placings.last - 1)
        # Each pair is set against the same pair in other rows, so it does not matter which labels a row was shown.
        ahead, tied = placings.totals
        usual = ratio(ahead + tied / 2, ahead + ahead.T + tied)
        ahead, tied = placings.data.truth.totals(placings.row_count)
        meetings = ahead + ahead.T + tied
        of_the_others = ratio(meetings, meetings - 1)

        def credit(pairs: ListedPairs) -> tuple[Floats, Floats]:
            cells = pairs.ahead, pairs.behind
            beyond = (1 - pairs.tied / 2 - usual[cells]) * of_the_others[cells]
            return beyond, -beyond

        return placings.summed(credit) / placings.rivals * (placings.last - 1)

    def summaries(self, rank_intervals: Ints) -> tuple[LabelSummary, ...]:
        """Return the labels in their order, and then the labels that are never ranked."""
        placings, names = self.placings, self.placings.data.labels
        rows, firsts, values = (
            placings.by_label(placings.row_count[placings.row]),
            self._first_shares(),
            self._mean_values(),
        )
        worths = self.worths.shares() if self.worths else None
        decided = placings.by_label(placings.balance != 0)
        means = self.means.intervals() if self.means else None
        ranked = (
            LabelSummary(
                names[at],
                int(rows[at]),
                Estimate.of(self.positions[at]),
                Estimate.of(firsts[at]) if placings.extent != "comparisons" or decided[at] else None,
                None if worths is None else Estimate.of(worths[at]),
                values[at],
                (int(rank_intervals[at, 0]), int(rank_intervals[at, 1])),
                None if means is None else Estimate.of(means[at]),
            )
            for at in self.order
        )
        return *ranked, *(LabelSummary(names[at], 0) for at in np.flatnonzero(~placings.ranked))

    def _first_shares(self) -> Floats:
        placings = self.placings
        if placings.extent == "comparisons":
            return shares(
                placings.by_unit(placings.balance > 0), placings.by_unit(placings.balance != 0), placings.unit_copies
            )
        firsts = placings.by_unit(placings.first())
        if placings.extent == "complete":
            return shares(firsts, placings.by_unit(1), placings.unit_copies)
        # Out of all rows, so that the shares add up to 1; label by label, so that no units × labels are held.
        everyone, firsts = (
            sparse.csr_array(np.bincount(placings.row_unit, placings.row_weight)[:, None]),
            firsts.tocsc(),
        )
        return np.vstack([shares(firsts[:, [at]], everyone, placings.unit_copies) for at in range(placings.labels)])

    def _mean_values(self) -> list[float | None]:
        if (values := self.placings.data.truth.values) is None:
            return [None] * self.placings.labels
        return [float(mean) if np.isfinite(mean) else None for mean in values.label_means(self.placings.row_weight)]
