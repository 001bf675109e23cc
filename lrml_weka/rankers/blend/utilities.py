"""Bradley–Terry models: each label has a utility, and a pair's log odds are the difference."""

from abc import abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from lrml_weka.orders.types import Floats, Ints
from lrml_weka.rankers.blend.duels import DenseDuels, SparseDuels
from lrml_weka.rankers.blend.inputs import Inputs
from lrml_weka.rankers.blend.member import Lesson, Member
from lrml_weka.rankers.blend.questions import Singles, pair_count


@dataclass(frozen=True, eq=False)
class Utilities(Member):
    #: From strong to weak: each fit starts from the last.
    ridges: ClassVar[tuple[float, ...]]
    takes_sparse = True

    #: Shape (ridges, terms, labels).
    coefficients: Floats
    #: 1, or 2 if ties are asked about.
    kinds: Ints

    @staticmethod
    @abstractmethod
    def terms(inputs: Inputs) -> Any: ...

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        duels = (SparseDuels if lesson.is_sparse else DenseDuels)(cls.terms, lesson)
        path = [np.zeros(duels.coefficient_shape)]
        for ridge in cls.ridges:
            path.append(duels.solve(path[-1], ridge))
        return cls(np.stack(path[1:]), np.array([lesson.answers.shape[1] // pair_count(lesson.labels)]))

    def logits(self, inputs: Inputs) -> Singles:
        terms = self.terms(inputs)
        utilities = np.stack([terms @ coefficients for coefficients in self.coefficients]).astype(np.float32)
        low, high = np.triu_indices(utilities.shape[2], k=1)
        gaps = utilities[:, :, low] - utilities[:, :, high]
        # The closer two utilities are, the likelier is a tie.
        return np.concatenate([gaps, -np.abs(gaps)][: self.kinds[0]], axis=2)


class LinearUtilities(Utilities):
    name = "linear utilities"
    ridges = (300.0, 10.0, 0.3, 0.003)
    opinions = len(ridges)

    @staticmethod
    def terms(inputs: Inputs) -> Any:
        dense = _with_constant(inputs.scaled, inputs.flags)
        return sparse.hstack([sparse.csr_array(dense), inputs.rare], format="csr") if inputs.rare.shape[1] else dense


class QuadraticUtilities(Utilities):
    name = "quadratic utilities"
    ridges = (3.0, 0.1, 0.003)
    opinions = len(ridges)

    @staticmethod
    def terms(inputs: Inputs) -> Any:
        return _with_constant(inputs.scaled, (inputs.scaled**2 - 1) / 2, inputs.flags)


def _with_constant(*blocks: Singles | Floats) -> Floats:
    """A large constant, so that the ridge hardly shrinks a label's mean utility."""
    return np.hstack([np.full((len(blocks[0]), 1), 5.0), *blocks])
