"""The member that ignores the features, for data in which they say little."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from lrml_weka.rankers.blend.inputs import Inputs
from lrml_weka.rankers.blend.member import Lesson, Member
from lrml_weka.rankers.blend.questions import Singles, log_odds, mean_answers


@dataclass(frozen=True, eq=False)
class Consensus(Member):
    name = "consensus"
    takes_sparse = True

    means: Singles

    @classmethod
    def fit(cls, lesson: Lesson) -> Self:
        return cls(mean_answers(lesson.answers))

    def logits(self, inputs: Inputs) -> Singles:
        return np.tile(log_odds(self.means, 0.9999), (1, len(inputs), 1))
