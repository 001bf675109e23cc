"""The ways to divide rows by one feature, each in words."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np

from lrml_weka.data.schema import Feature
from lrml_weka.orders.types import Bools, Floats

#: Fewer rows could show nothing, and each further test makes all the others stricter.
FEWEST_ROWS = 10
#: Of a category with more values, only the most frequent are tried.
MOST_VALUES = 100


@dataclass(frozen=True)
class Condition:
    """The feature is one of `among` or, if that is None, lies above `low` and is at most `high`."""

    feature: Feature
    column: int
    among: frozenset[float] | None = None
    low: float = -np.inf
    high: float = np.inf
    or_missing: bool = False
    #: Whether the numbers are days since 1970.
    is_date: bool = False

    def holds(self, cells: Floats) -> Bools:
        inside = (cells > self.low) & (cells <= self.high) if self.among is None else np.isin(cells, list(self.among))
        return np.asarray(inside | np.isnan(cells) if self.or_missing else inside)

    def opposite(self, cells: Floats) -> "Condition":
        """Return what the other rows meet. This condition must be one that `conditions_on` gave for these cells."""
        known = cells[~np.isnan(cells)]
        or_missing = len(known) < len(cells) and not self.or_missing
        if self.among is None:
            return replace(self, low=-np.inf, high=self.low, or_missing=or_missing)
        if not self.among and not self.feature.values:
            return Condition(self.feature, self.column)
        return replace(self, among=frozenset(np.unique(known).tolist()) - self.among, or_missing=or_missing)

    def within(self, wider: "Condition") -> "Condition":
        """Return both conditions as one. This one must have been found among the rows of the wider."""
        return replace(self, low=max(self.low, wider.low), high=min(self.high, wider.high))

    def __str__(self) -> str:
        choices = [*self._choices(), "missing"] if self.or_missing else self._choices()
        listed = f"{', '.join(choices[:-1])} or {choices[-1]}" if len(choices) > 1 else choices[0]
        return f"{self.feature.name} is {listed}"

    def _choices(self) -> list[str]:
        names, text = self.feature.values, _date_text if self.is_date else _text
        if self.among is None:
            bounds = [
                f"{word} {text(at)}"
                for word, at in (("after" if self.is_date else "over", self.low), ("up to", self.high))
                if np.isfinite(at)
            ]
            return [" and ".join(bounds) or "known"]
        if names and len(self.among) > max(3, len(names) / 2):
            if others := [name for code, name in enumerate(names) if code not in self.among]:
                words = f"anything but {', '.join(others)}"
                return [f"{words}," if self.or_missing else words]
            return ["known"]
        return [names[int(value)] if names else text(value) for value in sorted(self.among)]


def conditions_on(whole: Condition, cells: Floats, row_counts: Floats, parts: int) -> list[Condition]:
    """Return each value of a category, cuts of a number into about equal parts, and whether it is missing.

    `whole` names the feature, and holds for all of its known cells.
    """
    is_known, rows = ~np.isnan(cells), row_counts.sum()
    values, value_of = np.unique(cells[is_known], return_inverse=True)
    counts = np.bincount(value_of, row_counts[is_known]).astype(np.float64)
    if whole.feature.values or len(values) <= 2:
        # With just two values, each is the other's opposite.
        start = int(len(values) == 2 and is_known.all())
        frequent = start + np.sort(np.argsort(-counts[start:], kind="stable")[:MOST_VALUES])
        sizes = zip(values[frequent].tolist(), counts[frequent].tolist(), strict=True)
        found = [(replace(whole, among=frozenset([value])), size) for value, size in sizes if len(values) > 1]
    else:
        # Two cuts with no value between them are one.
        above = {counts[values > cut].sum(): cut for cut in _cuts(values, counts, parts)}
        found = [(replace(whole, low=cut), size) for size, cut in above.items()]
    found.append((replace(whole, among=frozenset(), or_missing=True), rows - counts.sum()))
    return [condition for condition, size in found if FEWEST_ROWS <= size <= rows - FEWEST_ROWS]


def narrowed(rule: Sequence[Condition], further: Condition) -> tuple[Condition, ...]:
    """Return the rule with a further condition, in a form that names each feature once."""
    if all(condition.column != further.column for condition in rule):
        return *rule, further
    return tuple(further.within(condition) if condition.column == further.column else condition for condition in rule)


def _cuts(values: Floats, counts: Floats, parts: int) -> list[float]:
    """Return round numbers to cut at: one after each of a few distinct values, or else one near each quantile."""
    if len(values) <= parts + 1:
        spans = np.repeat(values[:-1, None], 3, axis=1)
    else:
        quantiles = (np.arange(1, parts)[:, None] + [-0.15, 0, 0.15]) / parts
        places = np.searchsorted(counts.cumsum(), np.floor(quantiles * counts.sum()), "right")
        spans = np.minimum(values[places], values[-2])
    cuts = []
    for low, middle, high in spans:
        beyond = values[np.searchsorted(values, high, "right")]
        roundings = (float(f"{near:.{digits}g}") for digits in range(1, 18) for near in (middle, high / 2 + beyond / 2))
        cuts.append(next(cut for cut in chain([0.0], roundings) if low <= cut < beyond))
    return cuts


def _text(number: float) -> str:
    return repr(number + 0.0).removesuffix(".0")


def _date_text(days: float) -> str:
    return str(np.datetime64(round(days * 86_400), "s")).removesuffix("T00:00:00").replace("T", " ")
