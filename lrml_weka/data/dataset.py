"""Label ranking data in memory, whatever format it came from."""

import hashlib
import json
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lrml_weka.orders.relations import keep_top
from lrml_weka.orders.types import Floats, Ints, Relations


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

    def __len__(self) -> int:
        return len(self.x)

    def take(self, rows: Ints) -> "Dataset":
        return replace(self, x=self.x[rows], relations=self.relations[rows])

    def top(self, k: int | None) -> "Dataset":
        """Forget the order among all but each row's first k labels."""
        return self if k is None else replace(self, relations=keep_top(self.relations, k))

    @cached_property
    def checksum(self) -> str:
        """SHA-256 of all that can change a predicted bit. Of the names, only nominal values can."""
        header = [self.x.shape, len(self.labels), [feature.values for feature in self.features]]
        digest = hashlib.sha256(json.dumps(header).encode())
        digest.update(np.where(np.isnan(self.x), np.nan, self.x).astype("<f8").tobytes())
        digest.update(np.packbits(self.relations).tobytes())
        return digest.hexdigest()
