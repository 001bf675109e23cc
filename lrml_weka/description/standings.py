"""Which labels the data tell apart, and so the clear steps, each label's interval of ranks, and the favourite."""

from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from scipy.sparse.csgraph import shortest_path

from lrml_weka.description.inference import RISK, ratio, two_sided
from lrml_weka.description.overall import Overall
from lrml_weka.description.results import Step
from lrml_weka.experiments.significance import holm
from lrml_weka.orders.types import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Verdicts:
    """For each two labels: how often the first wins, a p-value that is corrected for all pairs, and if it leads."""

    shares: Floats
    p_values: Floats
    leads: Bools

    @classmethod
    def of(cls, shares: Floats, p_values: Floats, tested: Bools) -> "Verdicts":
        upper, corrected = np.triu(tested, k=1), np.ones(shares.shape)
        corrected[upper] = holm(p_values[upper])
        return cls(shares, np.minimum(corrected, corrected.T), shares > 0.5)

    @property
    def beats(self) -> Bools:
        return (self.p_values <= RISK) & self.leads


@dataclass(frozen=True, eq=False)
class Standings:
    overall: Overall
    #: By the rows that order the two, and by whatever the order follows.
    head_to_head: Verdicts
    deciding: Verdicts
    #: [a, b]: a is clearly ahead of b. The chance that any of these is false is at most `RISK`.
    beats: Bools

    @classmethod
    def of(cls, overall: Overall) -> "Standings":
        placings, worths = overall.placings, overall.deciding_worths
        wins, both_ranked = placings.totals[0], np.outer(placings.ranked, placings.ranked)
        shares, signs = (
            (1 + ratio(wins - wins.T, wins + wins.T)) / 2,
            ratio(wins - wins.T, placings.squared_leads() ** 0.5),
        )
        # A count of wins would mostly tell who was at home, or cheaper, and it says nothing of how large a loss is.
        do_wins_count = not (overall.design or overall.means)
        deciding = direct = Verdicts.of(shares, two_sided(signs), (wins + wins.T > 0) & do_wins_count)
        if means := overall.means:
            leads = np.greater.outer(means.merits, means.merits)
            deciding = replace(Verdicts.of(shares, means.p_values(), both_ranked), leads=leads)
        elif worths:
            deciding = Verdicts.of(worths.chances, worths.p_values(), both_ranked)
        return cls(overall, direct, deciding, deciding.beats & ~direct.beats.T)

    def also_under(self, other: "Standings") -> "Standings":
        """Return what holds under both of two readings of the same rows."""
        return replace(self, beats=self.beats & other.beats)

    @property
    def leader(self) -> int:
        return int(self.overall.order[0])

    @property
    def rivals(self) -> list[int]:
        """The labels that the leader is not clearly ahead of, best first."""
        return [int(at) for at in self.overall.order[1:] if not self.beats[self.leader, at]]

    @property
    def favourite(self) -> int | None:
        return None if self.rivals else self.leader

    def rank_intervals(self) -> Ints:
        """Return each label's best and worst possible rank, in shape (labels, 2)."""
        order, places = self.overall.order, np.zeros(len(self.beats), np.int64)
        places[order] = np.arange(1, len(order) + 1)
        best, worst = 1 + self.beats.sum(axis=0), len(order) - self.beats.sum(axis=1)
        return np.column_stack([np.minimum(best, places), np.maximum(worst, places)])

    def steps(self) -> tuple[Step, ...]:
        return tuple(self._step(a, b, self.deciding, self.beats) for a, b in pairwise(self.overall.order))

    def circle(self) -> tuple[Step, ...]:
        """Return the shortest circle of clear majorities through the best label that is in one, or nothing."""
        beats = self.head_to_head.beats
        lengths, before = shortest_path(beats, unweighted=True, return_predecessors=True)
        for start in self.overall.order:
            if np.isfinite((closing := np.where(beats[:, start], lengths[start], np.inf)).min()):
                path = [int(closing.argmin()), start]
                while path[0] != start:
                    path.insert(0, before[start, path[0]])
                return tuple(self._step(a, b, self.head_to_head, beats) for a, b in pairwise(path))
        return ()

    def _step(self, a: int, b: int, verdicts: Verdicts, beats: Bools) -> Step:
        names = self.overall.placings.data.labels
        return Step(names[a], names[b], float(verdicts.shares[a, b]), float(verdicts.p_values[a, b]), bool(beats[a, b]))
