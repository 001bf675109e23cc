"""A few sets of rows whose orders differ.

The rows are divided only where a test that is corrected for the whole search finds an effect, so data without an
effect has no segments. Parts are then joined again unless both their orders and their mean positions differ.
"""

from dataclasses import dataclass
from functools import cached_property
from itertools import combinations

import numpy as np

from lrml_weka.description.conditions import Condition, narrowed
from lrml_weka.description.contrasts import Contraster
from lrml_weka.description.effects import LEAST_SHIFT, Screening
from lrml_weka.description.inference import RISK
from lrml_weka.description.overall import Overall
from lrml_weka.description.placings import Placings
from lrml_weka.description.results import Segment
from lrml_weka.orders.types import Bools

MOST_SEGMENTS, SMALLEST_SHARE = 4, 0.05
_CLEAR_Z = 3


@dataclass(frozen=True, eq=False)
class _Part:
    whole: Screening
    rows: Bools
    #: A row belongs if it meets all the conditions of any rule.
    rules: tuple[tuple[Condition, ...], ...]

    @cached_property
    def screening(self) -> Screening:
        if self.rows.all():
            return self.whole
        placings = Placings.of(self.whole.data.take(self.rows), self.whole.overall.placings.last)
        return Screening(Overall(placings, self.whole.overall.design))

    @property
    def overall(self) -> Overall:
        return self.screening.overall

    @cached_property
    def share(self) -> float:
        return float(self.whole.overall.placings.row_weight[self.rows].sum() / self.whole.overall.placings.rows)

    @cached_property
    def division(self) -> tuple[float, Condition] | None:
        """The condition that accounts for most of the labels' positions, and how much that is."""
        offers = []
        x, whole = self.screening.data.x, self.whole.overall.placings
        weights = whole.row_weight[self.rows] / whole.rows
        for mover in self.screening.movers:
            # The parts share the risk of one false division between them.
            moved = mover.p_values <= RISK * self.overall.placings.rows / whole.rows
            gains = self.share * (mover.contrasts.strength[moved] ** 2).sum(axis=0)
            # The effect may lie in a set too small for a segment, so the one that is chosen must show it itself.
            shows = (np.abs(mover.contrasts.z) > _CLEAR_Z) & (np.abs(mover.contrasts.size) >= LEAST_SHIFT)
            for at in np.flatnonzero(shows[moved].any(axis=0)):
                condition = mover.conditions[at]
                inside = weights[condition.holds(x[:, condition.column])].sum()
                if round(min(inside, self.share - inside), 9) >= SMALLEST_SHARE:
                    offers.append((round(float(gains[at]), 9), condition))
        return max(offers, key=lambda offer: offer[0], default=None)

    def divided(self, condition: Condition) -> list["_Part"]:
        cells = self.whole.data.x[:, condition.column]
        sides = condition, condition.opposite(cells[self.rows])
        return [_Part(self.whole, self.rows & side.holds(cells), (narrowed(self.rules[0], side),)) for side in sides]

    def joined(self, other: "_Part") -> "_Part":
        return _Part(self.whole, self.rows | other.rows, self.rules + other.rules)

    def differs_from(self, other: "_Part") -> bool:
        mine, theirs = self.overall.order, other.overall.order
        if np.array_equal(mine[np.isin(mine, theirs)], theirs[np.isin(theirs, mine)]):
            return False
        both = self.joined(other)
        p_values = Contraster(both.overall)([self.rows[both.rows]]).p_values
        return bool(p_values.min() * len(p_values) <= RISK / MOST_SEGMENTS)

    def segment(self) -> Segment:
        in_order = sorted(self.rules, key=lambda rule: [(one.column, one.low, str(one)) for one in rule])
        rules = [" and ".join(map(str, rule)) for rule in in_order]
        order, names = self.overall.order, self.whole.data.labels
        positions = {names[at]: float(self.overall.positions[at, 0]) for at in order}
        figures = self.overall.figures(self.whole.overall.ranked_by)
        named = {names[at]: float(figures[at]) for at in order if np.isfinite(figures[at])}
        return Segment("; or ".join(rules), self.overall.placings.rows, self.share, tuple(positions), positions, named)


def segments_of(whole: Screening) -> tuple[Segment, ...]:
    """Return the segments, the largest first. There are none, or at least two, which hold every row once."""
    parts = [_Part(whole, np.ones(len(whole.data), bool), ((),))]
    while len(parts) < MOST_SEGMENTS and (offers := [(*part.division, part) for part in parts if part.division]):
        _, condition, part = max(offers, key=lambda offer: offer[0])
        parts.remove(part)
        parts += part.divided(condition)
    while alike := next(((a, b) for a, b in combinations(parts, 2) if not a.differs_from(b)), None):
        parts = [alike[0].joined(alike[1]), *(part for part in parts if part not in alike)]
    parts.sort(key=lambda part: -round(part.share, 9))
    return tuple(part.segment() for part in parts) if len(parts) > 1 else ()
