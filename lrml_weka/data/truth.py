"""What is known of each row's labels: their pairs, and the costs or scores behind those."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from lrml_weka.data.by_row import read_only, taken
from lrml_weka.data.limits import check_size
from lrml_weka.orders.degradations import DEGRADATIONS, Seed
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import ranked_labels
from lrml_weka.orders.types import Bools, Floats, Ints, Relations

_CELLS_AT_ONCE = 5_000_000


def row_batches(rows: int, labels: int) -> Iterator[Ints]:
    step = 8 * max(1, _CELLS_AT_ONCE // (8 * labels**2))
    return (np.arange(start, min(start + step, rows)) for start in range(0, rows, step))


@dataclass(frozen=True, eq=False)
class Values:
    """Each label's cost or score, in the data's own units."""

    #: Shape (rows, m). NaN where a label has none.
    numbers: Floats
    #: Whether the largest is best.
    are_scores: bool = False
    #: What each label comes to for one who has paid for the row's features, where those have a price.
    charged: Floats | None = None
    #: What it means that a label has no value, as in `Truth`.
    unlisted: str | None = None
    #: Whether the numbers are durations, in milliseconds.
    are_durations: bool = False

    def take(self, rows: Ints) -> "Values":
        return taken(self, rows)

    @property
    def sign(self) -> int:
        """Turns values into costs, and back."""
        return -1 if self.are_scores else 1

    @property
    def offers_choice(self) -> Bools:
        return np.asarray((~np.isnan(self.numbers)).sum(axis=1) > 1)

    def costs(self, charged: bool = False) -> Floats:
        """Return costs; the smallest is best. A label without a value has its row's worst, so it never pays."""
        costs = self.sign * (self.charged if charged and self.charged is not None else self.numbers)
        return np.where(np.isnan(costs), np.fmax.reduce(costs, axis=1, keepdims=True), costs)

    @property
    def skips_gaps(self) -> bool:
        """Whether a choice passes over the labels that have no value."""
        return self.unlisted in ("absent", "unknown")

    @property
    def known(self) -> Floats:
        """The numbers, with the row's worst for a label that came last by being left out."""
        return self.sign * self.costs() if self.unlisted == "last" else self.numbers

    @property
    def are_ticks(self) -> bool:
        """Whether the scores only say yes or no."""
        return bool(self.are_scores and np.isin(self.numbers[~np.isnan(self.numbers)], (0, 1)).all())

    @property
    def mark_one_choice(self) -> bool:
        """Whether the scores only mark each row's one chosen label. In some rows none may be chosen."""
        return self.are_ticks and bool((self.numbers == 1).sum(axis=1).max(initial=0) == 1)

    def label_means(self, weights: Floats | None = None) -> Floats:
        """Return each label's mean over the rows in which its value is known, or NaN."""
        known, weights = self.known, np.ones(len(self.numbers)) if weights is None else weights
        with np.errstate(all="ignore"):
            return np.asarray(weights @ np.nan_to_num(known) / (weights @ ~np.isnan(known)))

    def best_first(self, weights: Floats | None = None) -> Ints:
        """Return the labels by their mean value. The first is the best single label."""
        if self.skips_gaps:
            return np.argsort(self.sign * self.label_means(weights), kind="stable")
        rows = self.offers_choice
        totals = (self.costs()[rows] * (1 if weights is None else weights[rows, None])).sum(axis=0)
        return np.argsort(totals, kind="stable")

    def in_turn(self, choices: Ints) -> Ints:
        """Return each row's labels in the order in which they are judged."""
        if not self.skips_gaps:
            return choices
        is_gap = np.take_along_axis(np.isnan(self.numbers), choices, axis=1)
        return np.take_along_axis(choices, is_gap.argsort(axis=1, kind="stable"), axis=1)


@dataclass(frozen=True, eq=False)
class Truth:
    """Only `dense` costs rows × m × m; all else costs what the known pairs do."""

    preferences: Preferences | ListedPairs
    values: Values | None = None
    #: What it means that a row does not list a label: "last", "absent" or "unknown". None where nobody has said.
    #: Under "last", `preferences` already has such a label below every listed one.
    unlisted: str | None = None
    #: Shape (rows, m): the labels that each row lists. None where those are the labels in its known pairs.
    mentioned: Bools | None = None
    #: In a log whose columns are sides, such as home and away: each row's label on the first side.
    first_side: Ints | None = None
    #: Shape (rows, m): the labels whose unknown pairs among themselves a row states as incomparable, as
    #: `a > b | a > c` does b and c. None where no row has such a pair.
    in_partial_order: Bools | None = None

    @property
    def incomparable(self) -> Relations | None:
        """Shape (rows, m, m), symmetric: the pairs that a partial order leaves open on purpose."""
        if (members := self.in_partial_order) is None:
            return None
        among = members[:, :, None] & members[:, None, :] & ~np.eye(self.labels, dtype=bool)
        return np.asarray(among & ~self.dense.known)

    def as_partial_orders(self) -> "Truth":
        """Return the truth in which each row states the unknown pairs among its listed labels as incomparable."""
        members = self.listed_labels
        sizes, known = members.sum(axis=1), self.dense.known.sum(axis=(1, 2))
        return replace(self, in_partial_order=members) if (known < sizes * (sizes - 1)).any() else self

    @property
    def listed_labels(self) -> Bools:
        """Shape (rows, m): the labels that each row lists."""
        if self.mentioned is not None:
            return self.mentioned
        if isinstance(held := self.preferences, Preferences):
            return ranked_labels(held.relations) | held.ties.any(axis=1)
        listed = np.zeros((len(self), self.labels), bool)
        listed[held.row, held.ahead] = listed[held.row, held.behind] = True
        return listed

    @property
    def lone_labels(self) -> Bools:
        """Shape (rows, m): the label of each row that lists only one, and so has no pair to show it."""
        labels = self.listed_labels
        return np.asarray(labels & ((labels.sum(axis=1) == 1) & (self.ordered == 0))[:, None])

    @property
    def leaves_out(self) -> Bools:
        """Which rows list some labels and not others that are in use. A comparison of two does not count."""
        if self.is_log:
            return np.zeros(len(self), bool)
        listed = self.listed_labels
        return np.asarray(listed.any(axis=1) & (listed != listed.any(axis=0)).any(axis=1))

    @property
    def offered(self) -> Bools | None:
        """Shape (rows, m): the labels that are on offer, which are all in a row that lists none. None if all are."""
        if self.unlisted != "absent" or (listed := self.listed_labels).all():
            return None
        return np.asarray(listed | ~listed.any(axis=1, keepdims=True))

    def with_unlisted(self, unlisted: str | None) -> "Truth":
        """Return the truth in which a label that a row does not list has this meaning."""
        if unlisted is None:
            return self
        truth = replace(self, unlisted=unlisted, values=self.values and replace(self.values, unlisted=unlisted))
        if unlisted == "unknown":
            return truth
        listed = self.listed_labels
        if unlisted == "absent":
            return replace(truth, mentioned=listed)
        below = listed[:, :, None] & ~listed[:, None, :]
        return replace(truth, preferences=replace(self.dense, relations=self.dense.relations | below), mentioned=listed)

    def __len__(self) -> int:
        held = self.preferences
        return len(held) if isinstance(held, ListedPairs) else len(held.relations)

    def take(self, rows: Ints) -> "Truth":
        return taken(self, rows)

    @property
    def labels(self) -> int:
        held = self.preferences
        return held.labels if isinstance(held, ListedPairs) else int(held.relations.shape[1])

    @property
    def is_log(self) -> bool:
        """Whether the rows are held by their known pairs alone, as a log of comparisons is."""
        return isinstance(self.preferences, ListedPairs)

    @cached_property
    def dense(self) -> Preferences:
        if isinstance(self.preferences, Preferences):
            return self.preferences
        check_size(len(self), self.labels)
        return read_only(self.preferences.dense())

    @cached_property
    def pairs(self) -> ListedPairs:
        """The known pairs, one by one."""
        held = self.preferences
        return held if isinstance(held, ListedPairs) else read_only(ListedPairs.of(held))

    def batches(self) -> Iterator[tuple[Ints, Preferences]]:
        """Yield batches of rows with their dense preferences. All but the last have a multiple of 8 rows."""
        for rows in row_batches(len(self), self.labels):
            yield rows, (self if len(rows) == len(self) else self.take(rows)).dense

    @cached_property
    def ordered(self) -> Ints:
        """How many pairs each row orders."""
        if isinstance(held := self.preferences, ListedPairs):
            return read_only(np.bincount(held.row[~held.tied], minlength=len(self)))
        return read_only(np.asarray(held.relations.sum(axis=(1, 2))))

    @cached_property
    def tied(self) -> Ints:
        """How many pairs each row ties."""
        if isinstance(held := self.preferences, ListedPairs):
            return read_only(np.bincount(held.row[held.tied], minlength=len(self)))
        return read_only(np.asarray(held.ties.sum(axis=(1, 2)) // 2))

    def totals(self, weights: Floats | None = None) -> tuple[Floats, Floats]:
        """Return two (m, m) matrices: the weight of the rows that put a ahead of b, and of those that tie them."""
        weights, labels = np.ones(len(self)) if weights is None else weights, self.labels
        if isinstance(held := self.preferences, Preferences):
            return np.einsum("r,rab->ab", weights, held.relations), np.einsum("r,rab->ab", weights, held.ties)
        cells, each = held.ahead * labels + held.behind, weights[held.row]
        wins, ties = (
            np.bincount(cells, each * kind, labels**2).reshape(labels, labels).astype(np.float64)
            for kind in (~held.tied, held.tied)
        )
        return wins, ties + ties.T

    def degraded(self, name: str, amount: Any, seed: Seed = ()) -> "Truth":
        """Return the truth after one of `DEGRADATIONS`. A label that is left out loses its telltale value too."""
        preferences, kept = DEGRADATIONS[name].apply(self.dense, amount, seed)
        values = self.values and replace(self.values, numbers=np.where(kept, self.values.numbers, np.nan), charged=None)
        members = None if self.in_partial_order is None else self.in_partial_order & kept
        return replace(self, preferences=preferences, values=values, in_partial_order=members)
