"""All measures of one set of predictions, and their means over folds."""

import math
from collections.abc import ItemsView, Iterable, Iterator, KeysView, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from lrml_weka.measures.judged import Judged, Tally
from lrml_weka.measures.table import BINNED, MEASURES, possible
from lrml_weka.orders.types import Floats

Tallies = dict[str, Tally]


@dataclass(frozen=True)
class Scores:
    """Indexed by a measure's name. None is undefined: nothing was left to average."""

    values: Mapping[str, float | None]
    #: Rows whose truth orders some pair, but on which no such pair was stated.
    abstained_rows: int

    def __getitem__(self, measure: str) -> float | None:
        return self.values[measure]

    def __iter__(self) -> Iterator[str]:
        return iter(self.values)

    def __len__(self) -> int:
        return len(self.values)

    def keys(self) -> KeysView[str]:
        return self.values.keys()

    def items(self) -> ItemsView[str, float | None]:
        return self.values.items()

    def get(self, measure: str, default: float | None = None) -> float | None:
        return self.values.get(measure, default)

    def as_dict(self) -> dict[str, float | None]:
        return {**self.values, "abstained_rows": self.abstained_rows}


def tallies(rows: Judged) -> Tallies:
    """Return a tally of every mean over rows that these rows allow."""
    return {name: MEASURES[name](rows) for name in possible(rows.at_hand) if not MEASURES[name].is_derived}


def binned_tallies(rows: Judged) -> Tallies:
    return {name: MEASURES[name](rows) for name in BINNED}


def joined(batches: Sequence[Tallies]) -> Tallies:
    names = (name for name in batches[0] if all(name in batch for batch in batches))
    return {name: batches[0][name].joined([batch[name] for batch in batches]) for name in names}


def scores_of(counted: Tallies, weights: Floats | None = None) -> Scores:
    abstained = np.logical_and(counted["completeness"].out_of, counted["completeness"].points == 0)
    means = {name: tally.mean(weights) for name, tally in counted.items()}
    means |= {name: math.sqrt(mean) for name, mean in means.items() if MEASURES[name].is_root and mean}
    return Scores(_with_derived(means), int(abstained.sum()))


def average(folds: Iterable[Scores]) -> Scores:
    """Return the means over the folds that define them. A derived one is that of the means, as in the thesis."""
    folds = list(folds)
    names = dict.fromkeys(name for fold in folds for name in fold if not MEASURES[name].is_derived)
    means = {name: mean(defined(folds, name)) for name in names}
    return Scores(_with_derived(means), sum(fold.abstained_rows for fold in folds))


def defined(folds: Iterable[Scores], measure: str) -> list[float]:
    return [value for fold in folds if (value := fold.values.get(measure)) is not None]


def mean(values: Sequence[float]) -> float | None:
    return Tally(np.array(values), np.ones(len(values))).mean()


def _with_derived(means: Mapping[str, float | None]) -> dict[str, float | None]:
    found = {}
    for name, measure in MEASURES.items():
        if name in means:
            found[name] = means[name]
        elif all(need in found for need in measure.needs):
            found[name] = measure(*(found[need] for need in measure.needs))
    return found
