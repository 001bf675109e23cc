"""What the blend asks of a member."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from lrml_weka.orders.types import Singles
from lrml_weka.rankers.blend.questions import log_odds, mean_answers
from lrml_weka.rankers.shared.scaling import Inputs


@dataclass(frozen=True, eq=False)
class TrainingSet:
    inputs: Inputs
    #: `Targets`, or the same as a sparse matrix where hardly any is known.
    answers: Any
    labels: int
    seed: tuple[int, ...]
    threads: int
    #: Whether fewer trees or steps will do: the model only serves to weigh the member, or it has little say.
    small: bool

    @property
    def is_sparse(self) -> bool:
        return bool(sparse.issparse(self.answers))

    def random(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)


@dataclass(frozen=True, eq=False)
class Member(ABC):
    """A fitted learner: a dataclass of plain arrays."""

    name: ClassVar[str]
    #: One training gives a prediction at each of several degrees of smoothing, and each gets its own weight.
    outputs: ClassVar[int] = 1
    takes_sparse: ClassVar[bool] = False

    @classmethod
    def suits(cls, train: TrainingSet) -> bool:
        """Return whether the member is worth its time on data of this size."""
        return True

    @classmethod
    @abstractmethod
    def fit(cls, train: TrainingSet) -> Self: ...

    @classmethod
    def fit_each(cls, trains: Sequence[TrainingSet]) -> list[Self]:
        """Return what `fit` gives for each of several parts of one training set."""
        return [cls.fit(train) for train in trains]

    @abstractmethod
    def logits(self, inputs: Inputs) -> Singles:
        """Return the log odds of a yes, up to a factor, in shape (predictions, rows, questions)."""

    def parts(self) -> Mapping[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_parts(cls, parts: Mapping[str, Any]) -> Self:
        return cls(**parts)


@dataclass(frozen=True, eq=False)
class Consensus(Member):
    name = "consensus"
    takes_sparse = True

    means: Singles

    @classmethod
    def fit(cls, train: TrainingSet) -> Self:
        return cls(mean_answers(train.answers))

    def logits(self, inputs: Inputs) -> Singles:
        return np.tile(log_odds(self.means, 0.9999), (1, len(inputs), 1))
