"""What is run: one ranker, cross-validated on one data set."""

import hashlib
import re
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from math import floor
from typing import Any

from lrml_weka.archive import plain_json
from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError
from lrml_weka.experiments.folds import check_folds, fold_rows
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Relations
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.catalogue import describe


def top_count(top: str | None, labels: int) -> int | None:
    """K or P% as a number of labels; a share is rounded half up, to at least 1."""
    if top is None:
        return None
    if re.fullmatch(r"0*[1-9]\d*", top.strip()):
        return min(int(top), labels)
    share = re.fullmatch(r"(\d+(?:\.\d+)?) ?%", top.strip())
    if not share or not 0 < Fraction(share[1]) <= 100:
        raise InputError(f"--top takes a number of labels such as 2, or a share such as 25%, not {top!r}")
    return max(1, floor(Fraction(share[1]) * labels / 100 + Fraction(1, 2)))


@dataclass(frozen=True, eq=False)
class Run:
    data: Dataset
    #: Unfitted. Its decoder and threshold say how the run is read, and are no part of the key.
    ranker: Ranker
    top: int | None = None
    folds: int = 10
    seed: int = 1

    def check(self) -> None:
        check_folds(self.data.name, len(self.data), self.folds, self.seed)
        self.ranker._check(self.data)

    @property
    def split_key(self) -> tuple[str, int | None, int, int]:
        """Equal for runs with the same training and test rows."""
        return self.data.checksum, self.top, self.folds, self.seed

    @cached_property
    def key(self) -> str:
        """Equal for runs that predict the same bits."""
        identity = [self.split_key, self.ranker._identity(len(self.data.labels))]
        return hashlib.sha256(plain_json(identity).encode()).hexdigest()

    @property
    def name(self) -> str:
        return f"{self.data.name}, {describe(self.ranker, reading=False)}" + (f", top {self.top}" if self.top else "")

    @property
    def models(self) -> int:
        return self.ranker._model_count(len(self.data.labels)) * self.folds

    def split(self, fold: int) -> tuple[Dataset, Dataset]:
        train, test = fold_rows(len(self.data), self.folds, self.seed, fold)
        return self.data.take(train).top(self.top), self.data.take(test).top(self.top)

    def truth(self, fold: int) -> Relations:
        _, test = fold_rows(len(self.data), self.folds, self.seed, fold)
        return self.data.take(test).top(self.top).relations


@dataclass(frozen=True, eq=False)
class FoldResult:
    """Raw predictions for a fold's test rows, and the record of what made them."""

    predicted: PairBits
    environment: dict[str, Any]
