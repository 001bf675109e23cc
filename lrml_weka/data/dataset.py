"""Label ranking data in memory, whatever format it came from."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from lrml_weka.orders.degradations import keep_top
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.types import Floats, Ints, Relations

#: Each ID column's name, and its text in every row. No ranker reads them.
Ids: TypeAlias = dict[str, NDArray[np.object_]]


@dataclass(frozen=True)
class Feature:
    name: str
    #: A nominal feature's value names in their declared order; None for a numeric feature.
    values: tuple[str, ...] | None = None


@dataclass(frozen=True, eq=False)
class Dataset:
    name: str
    features: tuple[Feature, ...]
    #: Shape (rows, features). A nominal value is its index in `Feature.values`; NaN is missing.
    x: Floats
    labels: tuple[str, ...]
    relations: Relations
    #: Which pairs tie, in the shape of `relations`; None where none does.
    ties: Relations | None = None
    #: For each row, the number of the group whose rows are not independent of it.
    groups: Ints | None = None
    ids: Ids | None = None
    #: Whether a Python caller gave the features as a data frame, which their own estimator then gets too.
    from_frame: bool = False

    def __len__(self) -> int:
        return len(self.x)

    @property
    def preferences(self) -> Preferences:
        return Preferences.of(self.relations, self.ties)

    def with_preferences(self, rows: Preferences) -> "Dataset":
        return replace(self, relations=rows.relations, ties=rows.ties if rows.ties.any() else None)

    def take(self, rows: Ints) -> "Dataset":
        ties = None if self.ties is None else self.ties[rows]
        groups = None if self.groups is None else self.groups[rows]
        ids = self.ids and {name: cells[rows] for name, cells in self.ids.items()}
        return replace(self, x=self.x[rows], relations=self.relations[rows], ties=ties, groups=groups, ids=ids)

    def top(self, k: int | None) -> "Dataset":
        """Forget the order among all but each row's first k labels."""
        return self if k is None else self.with_preferences(keep_top(self.preferences, k))

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of all that can change a predicted bit. Of the names, only nominal values can."""
        header = [self.x.shape, len(self.labels), [feature.values for feature in self.features]]
        digest = hashlib.sha256(json.dumps(header).encode())
        digest.update(np.where(np.isnan(self.x), np.nan, self.x).astype("<f8").tobytes())
        digest.update(np.packbits(self.relations).tobytes())
        if self.ties is not None and self.ties.any():
            digest.update(np.packbits(self.ties).tobytes())
        if self.groups is not None:
            digest.update(self.groups.astype("<i8").tobytes())
        return digest.hexdigest()
