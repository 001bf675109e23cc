"""What is run: one ranker, cross-validated on one data set."""

import hashlib
import re
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import cache, cached_property
from math import floor
from pathlib import Path
from typing import Any

import numpy as np
from sklearn import get_config

from lrml_weka.archive import plain_json
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.limits import check_size
from lrml_weka.data.schema import Rows
from lrml_weka.errors import InputError
from lrml_weka.experiments.folds import check_folds, fold_rows
from lrml_weka.experiments.splits import Splits
from lrml_weka.measures.judged import Training
from lrml_weka.measures.judging import Known
from lrml_weka.orders.degradations import DEGRADATIONS
from lrml_weka.orders.types import Ints
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.folds import workload
from lrml_weka.rankers.provenance import process_key, store_identity
from lrml_weka.rankers.settings import short_name
from lrml_weka.rankers.shared import fold_result
from lrml_weka.rankers.shared.workload import Workload
from lrml_weka.rankers.training import check_can_learn

PACKAGE = Path(__file__).parents[1]
#: The sources that can change a stored bit.
_SHAPING_CODE = (
    *(f"{package}/**/*.py" for package in ("orders", "jvm", "classifier", "rankers", "data")),
    "measures/coverage.py",
    "experiments/folds.py",
    "experiments/runs.py",
)


def top_count(top: str | int | None, labels: int) -> int | None:
    """K or P% as a number of labels; a share is rounded half up, to at least 1."""
    if top is None:
        return None
    if re.fullmatch(r"0*[1-9]\d*", text := str(top).strip()):
        return min(int(text), labels)
    share = re.fullmatch(r"(\d+(?:\.\d+)?) ?%", text)
    if not share or not 0 < Fraction(share[1]) <= 100:
        raise InputError(f"top (--top) takes a number of labels such as 2, or a share such as 25%, not {top!r}")
    return max(1, floor(Fraction(share[1]) * labels / 100 + Fraction(1, 2)))


@cache
def code_checksum(package: Path = PACKAGE) -> str:
    """Read as text, so that a checkout's line ends do not count."""
    paths = (path for pattern in _SHAPING_CODE for path in sorted(package.glob(pattern), key=Path.as_posix))
    return hashlib.sha256("".join(path.read_text(encoding="utf-8") for path in paths).encode()).hexdigest()


@dataclass(frozen=True, eq=False)
class Run:
    data: Dataset
    #: Unfitted. Its decoder and threshold say how the run is read, and are no part of the key.
    ranker: Ranker
    #: Amounts by the names in `DEGRADATIONS`. None and 0 degrade nothing.
    degraded: Mapping[str, Any] = field(default_factory=dict)
    folds: int = 10
    seed: int = 1
    #: Whether the test rows are followed by a copy for each feature, with that feature shuffled.
    with_shuffled_features: bool = False
    #: The user's own folds, as many as `folds`.
    splits: Splits | None = None
    #: scikit-learn keeps these for each thread, so they travel with the run.
    scikit_settings: Mapping[str, Any] = field(default_factory=get_config)

    def check(self) -> None:
        if self.splits is None:
            check_folds(self.data.name, len(self.data), self.folds, self.seed, self.data.units)
        check_can_learn(self.ranker, self.data)
        if self.with_shuffled_features:
            try:
                check_size(len(self.rows(0)[1]) * (len(self.data.features) + 1), len(self.data.labels))
            except InputError as error:
                raise InputError(
                    f"importance (--importance) predicts a fold's rows once for each feature: {error}"
                ) from None

    @cached_property
    def split_key(self) -> tuple[Hashable, ...]:
        """Equal for runs with the same training and test rows."""
        rows = self.folds, self.seed, self.splits and self.splits.key, self.with_shuffled_features
        return self.data.fingerprint, tuple(self._degradations()), *rows

    @cached_property
    def identity(self) -> dict[str, Any] | None:
        """None for a ranker whose folds must not be stored."""
        return store_identity(self.ranker, len(self.data.labels))

    @cached_property
    def key(self) -> str:
        """Equal for runs that predict the same bits."""
        ranker = self.identity or process_key(self.ranker)
        described = [self.split_key, ranker, repr(self.scikit_settings), code_checksum()]
        return hashlib.sha256(plain_json(described).encode()).hexdigest()

    @cached_property
    def why_not_stored(self) -> str | None:
        if self.identity is None:
            return (
                "its code or its settings cannot be told apart from others for certain. "
                "A class of your own needs a `version`, and settings that are plain values"
            )
        most = max(len(self.rows(fold)[1]) for fold in range(self.folds))
        copies = 1 + len(self.data.features) * self.with_shuffled_features
        return (
            None if fold_result.can_be_held(most * copies, len(self.data.labels)) else "its predictions are too large"
        )

    @property
    def name(self) -> str:
        ranker = short_name(self.ranker, ("engine", "protocol", "n_jobs", "decoder", "threshold"))
        degradations = (DEGRADATIONS[name].wording.format(amount) for name, amount in self._degradations())
        return ", ".join([self.data.name, ranker, *degradations])

    @property
    def models(self) -> int:
        return self.workload.models * self.folds

    @cached_property
    def workload(self) -> Workload:
        """What one fold takes."""
        return workload(self.ranker, self.degrade(self.data, 0))

    def rows(self, fold: int) -> tuple[Ints, Ints]:
        if self.splits:
            return self.splits.rows[fold]
        return fold_rows(len(self.data), self.folds, self.seed, fold, self.data.units)

    @property
    def tested(self) -> Dataset:
        """The data that the test rows are taken from."""
        return self.data if self.splits is None or self.splits.test is None else self.splits.test

    def known(self, fold: int) -> Known:
        """What a fold's answers are judged against. The best single label is taken from all that training rows hold."""
        test, rows, training = self.test(fold), self.rows(fold)[0], None
        if (values := self.data.truth.values) and test.truth.values:
            training = Training.of(values.take(rows), None if self.data.weights is None else self.data.weights[rows])
        return Known(test.truth, test.weights, test.units, self.ranker.protocol, training)

    def train(self, fold: int) -> Dataset:
        return self.degrade(self.data.take(self.rows(fold)[0]), fold)

    def test(self, fold: int) -> Dataset:
        return self.degrade(self.tested.take(self.rows(fold)[1]), fold, is_test=True)

    def rows_to_predict(self, fold: int) -> Rows:
        x = self.tested.x[self.rows(fold)[1]]
        if not self.with_shuffled_features:
            return x
        copies, random = np.tile(x, (x.shape[1] + 1, 1, 1)), np.random.default_rng(self._seed_of(fold))
        for feature in range(x.shape[1]):
            copies[feature + 1, :, feature] = random.permutation(x[:, feature])
        return copies.reshape(-1, x.shape[1])

    def _degradations(self) -> list[tuple[str, Any]]:
        return [(name, self.degraded[name]) for name in DEGRADATIONS if self.degraded.get(name)]

    def degrade(self, data: Dataset, fold: int, is_test: bool = False) -> Dataset:
        for name, amount in self._degradations():
            if DEGRADATIONS[name].in_test_rows or not is_test:
                truth = data.truth.degraded(name, amount, self._seed_of(fold))
                # A choice is judged by all the values.
                data = replace(data, truth=replace(truth, values=data.truth.values) if is_test else truth)
        return data

    def _seed_of(self, fold: int) -> tuple[int, int]:
        return int(self.seed) % 2**64, fold
