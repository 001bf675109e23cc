"""What the blend asks of a member."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, fields
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from lrml_weka.rankers.blend.inputs import Inputs
from lrml_weka.rankers.blend.questions import Singles


@dataclass(frozen=True, eq=False)
class Lesson:
    inputs: Inputs
    #: `Answers`, or the same as a sparse matrix where hardly any is known.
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
    #: One training gives an opinion at each of several degrees of smoothing, and each gets its own weight.
    opinions: ClassVar[int] = 1
    takes_sparse: ClassVar[bool] = False

    @classmethod
    def suits(cls, lesson: Lesson) -> bool:
        """Whether it is worth its time on data of this size."""
        return True

    @classmethod
    @abstractmethod
    def fit(cls, lesson: Lesson) -> Self: ...

    @abstractmethod
    def logits(self, inputs: Inputs) -> Singles:
        """Shape (opinions, rows, questions): the log odds of a yes, up to a factor."""

    def parts(self) -> Mapping[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @classmethod
    def from_parts(cls, parts: Mapping[str, Any]) -> Self:
        return cls(**parts)
