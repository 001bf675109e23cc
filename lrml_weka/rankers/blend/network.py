"""Small neural networks with an output for each question. scikit-learn's cannot skip unknown answers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from lrml_weka.orders.types import Ints, Singles
from lrml_weka.rankers.blend.member import Member, TrainingSet
from lrml_weka.rankers.blend.questions import duels_of, log_odds, mean_answers, pair_count
from lrml_weka.rankers.shared.scaling import Inputs


class Head(ABC):
    #: How many examples there are to draw batches from.
    examples: int
    #: What each output starts at.
    biases: Singles

    def __init__(self, train: TrainingSet, pace: float, first_own: int) -> None:
        """The questions from `first_own` on have an output of their own."""
        self.labels, self.first_own = train.labels, first_own
        low, high = np.triu_indices(self.labels, k=1)
        self.gaps = np.zeros((self.labels, train.answers.shape[1]), np.float32)
        self.gaps[low, np.arange(len(low))], self.gaps[high, np.arange(len(low))] = pace, -pace
        self.biases = np.zeros(self.labels + train.answers.shape[1] - first_own, np.float32)

    def forward(self, outputs: Singles) -> Singles:
        logits = outputs[:, : self.labels] @ self.gaps
        logits[:, self.first_own :] += outputs[:, self.labels :]
        return logits

    @abstractmethod
    def rows(self, batch: Ints) -> Ints:
        """The row of each example."""

    @abstractmethod
    def error(self, outputs: Singles, batch: Ints) -> Singles:
        """The slope, in each output, of twice the log loss on these examples."""


class AnswerHead(Head):
    """An example is a row, with all its known answers."""

    def __init__(self, train: TrainingSet, pace: float, own_terms: bool) -> None:
        super().__init__(train, pace, 0 if own_terms else pair_count(train.labels))
        self.answers, self.examples = train.answers, len(train.answers)
        self.biases[self.labels :] = log_odds(mean_answers(self.answers[:, self.first_own :]))

    def rows(self, batch: Ints) -> Ints:
        return batch

    def error(self, outputs: Singles, batch: Ints) -> Singles:
        answers = self.answers[batch].astype(np.float32)
        error = np.tanh(self.forward(outputs) / 2) * np.abs(answers) - answers
        return np.hstack([error @ self.gaps.T, error[:, self.first_own :]])


class DuelHead(Head):
    """An example is one ordered pair. There are only utilities, and so no prediction on ties."""

    def __init__(self, train: TrainingSet) -> None:
        super().__init__(train, 1.0, train.answers.shape[1])
        self.row, self.winners, self.losers = duels_of(train.answers, train.labels)
        self.examples = len(self.row)

    def rows(self, batch: Ints) -> Ints:
        return self.row[batch]

    def error(self, outputs: Singles, batch: Ints) -> Singles:
        winners, losers = ((np.arange(len(batch)), ends[batch]) for ends in (self.winners, self.losers))
        error = np.zeros_like(outputs)
        error[winners] = np.tanh((outputs[winners] - outputs[losers]) / 2) - 1
        error[losers] = -error[winners]
        return error


_WIDTH, _BATCH, _RATE = 96, 128, 0.01
_EPOCHS, _FEWEST_STEPS = 70, 300
#: One duel tells far less than a ranking.
_DUEL_BATCH, _DUEL_EPOCHS = 512, 8
#: Steps times weights.
_WORK = 400_000_000
_FEW_ROWS, _FEWEST_DUELS = 3000, 200


@dataclass(frozen=True, eq=False)
class Network(Member):
    """Two hidden layers. A pair's log odds are the gap between two utilities, plus a term of the pair's own."""

    decay: ClassVar[float] = 0.1
    most_steps: ClassVar[int] = 4000
    #: How fast the utilities move. Each gathers the errors of many pairs, and at 1 drowns their own terms.
    pace: ClassVar[float]
    own_terms: ClassVar[bool] = True

    # Each layer's last row is its bias.
    first: Singles
    second: Singles
    last: Singles

    @staticmethod
    @abstractmethod
    def view(inputs: Inputs) -> Singles: ...

    @staticmethod
    def activate(sums: Any) -> tuple[Any, Any]:
        """The units' values and slopes."""
        return np.maximum(sums, 0), sums > 0

    @classmethod
    def fit(cls, train: TrainingSet) -> Self:
        x, random = cls.view(train.inputs), train.random()
        head = DuelHead(train) if train.is_sparse else AnswerHead(train, cls.pace, cls.own_terms)
        shapes = (x.shape[1] + 1, _WIDTH), (_WIDTH + 1, _WIDTH), (_WIDTH + 1, len(head.biases))
        weights, gradient, momentum, variance = np.zeros((4, sum(a * b for a, b in shapes)), np.float32)
        layers, slopes = _split(weights, shapes), _split(gradient, shapes)
        for layer in layers[:2]:
            layer[:] = random.standard_normal(layer.shape) / np.sqrt(3 * len(layer))
        layers[2][-1] = head.biases

        if train.is_sparse:
            size, steps = _DUEL_BATCH, min(_DUEL_EPOCHS * head.examples // _DUEL_BATCH, _WORK // len(weights))
        else:
            size, steps = _BATCH, min(_EPOCHS * len(x) // _BATCH, cls.most_steps, _WORK // len(weights))
        steps = max(_FEWEST_STEPS, steps // (2 if train.small else 1))
        drawn = np.concatenate([random.permutation(head.examples) for _ in range(steps * size // head.examples + 1)])
        for step, batch in enumerate(drawn[: steps * size].reshape(steps, size)):
            cls._differentiate(layers, head, x[head.rows(batch)], batch, slopes)
            # Adam with decoupled weight decay, at a rate that warms up and then falls to nothing.
            rate = _RATE * min(10 * (step + 1) / steps, 1) * (1 - step / steps)
            gradient += 1e-12  # Keeps the averages away from subnormal numbers, which are slow.
            momentum += 0.1 * (gradient - momentum)
            variance += max(0.01, 1 / (step + 1)) * (gradient * gradient - variance)
            weights *= 1 - rate * cls.decay
            weights -= rate * momentum / (np.sqrt(variance) + 1e-5)
        return cls(layers[0].copy(), layers[1].copy(), head.forward(layers[2]))

    def logits(self, inputs: Inputs) -> Singles:
        # In double precision, a row's result does not depend on the rows beside it.
        hidden = self.view(inputs).astype(np.float64)
        for layer in (self.first, self.second):
            hidden = self.activate(_apply(layer, hidden))[0]
        return np.asarray(_apply(self.last, hidden)[None], np.float32)

    @classmethod
    def _differentiate(cls, layers: list[Singles], head: Head, x: Singles, batch: Ints, slopes: list[Singles]) -> None:
        """Write into `slopes` the gradient of twice the log loss on the known answers."""
        below = [(x, x)]
        for layer in layers[:2]:
            below.append(cls.activate(_apply(layer, below[-1][0])))
        error = head.error(_apply(layers[2], below[2][0]), batch)
        for at in (2, 1, 0):
            np.matmul(below[at][0].T, error, out=slopes[at][:-1])
            error.sum(axis=0, out=slopes[at][-1])
            if at:
                error = error @ layers[at][:-1].T
                error *= below[at][1]


class SmoothNetwork(Network):
    """For curved borders: it sees the features' squares, and its units are s · sigmoid(2s)."""

    name = "smooth network"
    decay = 0.05
    pace = 0.3

    @staticmethod
    def view(inputs: Inputs) -> Singles:
        tamed = _tame(inputs.scaled)
        return np.hstack([tamed, (tamed**2 - 1) / 2, inputs.flags])

    @staticmethod
    def activate(sums: Any) -> tuple[Any, Any]:
        gate = np.tanh(sums)
        gate += 1
        gate /= 2
        values = sums * gate
        return values, gate + 2 * values * (1 - gate)


class SharpNetwork(Network):
    """For fine detail, which takes many rows."""

    name = "sharp network"
    most_steps = 8000
    pace = 0.0

    @staticmethod
    def view(inputs: Inputs) -> Singles:
        return np.hstack([_tame(inputs.scaled), 3.5 * (inputs.ranked - 0.5), inputs.flags])

    @classmethod
    def suits(cls, train: TrainingSet) -> bool:
        return len(train.answers) > _FEW_ROWS


class UtilityNetwork(Network):
    """For few rows or few known pairs: all of a label's pairs share what is learnt."""

    name = "network of utilities"
    pace = 1.0
    own_terms = False
    takes_sparse = True

    @staticmethod
    def view(inputs: Inputs) -> Singles:
        return np.hstack([_tame(inputs.scaled), inputs.flags])

    @classmethod
    def suits(cls, train: TrainingSet) -> bool:
        if train.is_sparse:
            return bool(train.answers[:, : pair_count(train.labels)].nnz > _FEWEST_DUELS)
        return len(train.answers) <= _FEW_ROWS


def _tame(scaled: Singles) -> Singles:
    return np.asarray(3 * np.arcsinh(scaled / 3))


def _split(flat: Singles, shapes: tuple[tuple[int, int], ...]) -> list[Singles]:
    parts = np.split(flat, np.cumsum([a * b for a, b in shapes])[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, shapes, strict=True)]


def _apply(layer: Singles, inputs: Any) -> Any:
    sums = inputs @ layer[:-1]
    sums += layer[-1]
    return sums
