"""The thesis's own learner: Weka's random forest for each pair, on the fast engine."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from lrml_weka.data.examples import Examples
from lrml_weka.data.schema import Feature, Numeric
from lrml_weka.jvm import bridge
from lrml_weka.orders.types import Floats, Singles
from lrml_weka.rankers.blend.member import Member, TrainingSet
from lrml_weka.rankers.blend.questions import Targets, log_odds, pair_count
from lrml_weka.rankers.shared.scaling import Inputs

WEKA = "thesis"
#: Trees times known answers, which both time and memory follow. Wide tables count for more.
_WORK = 20_000_000
_FEWEST_TREES, _MOST_TREES = 10, 90
_MAX_QUESTIONS = 1000


@dataclass(frozen=True, eq=False)
class PairForests(Member):
    name = "forest for each pair"

    #: One for the orders, and one for the ties if there are any.
    models: tuple[bridge.JavaModel, ...]
    labels: int

    @classmethod
    def suits(cls, train: TrainingSet) -> bool:
        return train.answers.shape[1] <= _MAX_QUESTIONS and _trees(train) >= _FEWEST_TREES

    @classmethod
    def fit(cls, train: TrainingSet) -> Self:
        trees = max(_FEWEST_TREES, _trees(train) // (3 if train.small else 1))
        base = f"weka.classifiers.trees.RandomForest -I {trees}"
        recipe = bridge.Recipe(WEKA, True, "rpc", base, "forest", trees, 0.0, (), False)
        # Weka's own seed is fixed, but it draws rows by position.
        rows = train.random().permutation(len(train.answers))
        x = _view(train.inputs)[rows]
        kinds = np.hsplit(train.answers[rows], train.answers.shape[1] // pair_count(train.labels))
        models = [bridge.fit(recipe, _as_examples(x, answers), train.threads) for answers in kinds]
        return cls(tuple(models), train.labels)

    def logits(self, inputs: Inputs) -> Singles:
        x, columns = _view(inputs), 2 * pair_count(self.labels)
        votes = np.hstack([model.predict(_features(x), x, columns).confidences for model in self.models])
        return log_odds(votes[:, ::2] - votes[:, 1::2], 0.98)[None]

    def parts(self) -> Mapping[str, Any]:
        parts: dict[str, Any] = {"labels": np.array([self.labels])}
        for at, model in enumerate(self.models):
            stored = model.parts()
            parts |= {f"kind{at}": stored.kind, f"ints{at}": stored.ints, f"doubles{at}": stored.doubles}
        return parts

    @classmethod
    def from_parts(cls, parts: Mapping[str, Any]) -> Self:
        kinds = range(2 if "kind1" in parts else 1)
        stored = [bridge.ModelParts(parts[f"kind{at}"], parts[f"ints{at}"], parts[f"doubles{at}"], b"") for at in kinds]
        return cls(tuple(bridge.JavaModel(WEKA, parts=one).restored() for one in stored), int(parts["labels"][0]))


def _trees(train: TrainingSet) -> int:
    columns = train.inputs.ranked.shape[1] + train.inputs.flags.shape[1]
    work = np.count_nonzero(train.answers) * max(1, columns / 32)
    return min(_MOST_TREES, int(_WORK / work))


def _view(inputs: Inputs) -> Floats:
    """Return numbers without gaps, as the engine needs them. Ranks keep values apart that an outlier would crush."""
    return np.hstack([inputs.ranked, inputs.flags], dtype=np.float64)


def _features(x: Floats) -> tuple[Feature, ...]:
    return tuple(Numeric(str(at)) for at in range(x.shape[1]))


def _as_examples(x: Floats, answers: Targets) -> Examples:
    """Return a label for each yes and one for each no, so that a pair's forest learns from the rows with either."""
    bits = np.stack([answers > 0, answers < 0], axis=2).reshape(len(x), -1)
    return Examples(_features(x), x, bits.view(np.int8))
