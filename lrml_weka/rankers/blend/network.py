"""Small neural networks with an output for each question. scikit-learn's cannot skip unknown answers."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np
from scipy import sparse

from lrml_weka.orders.types import Ints, Singles
from lrml_weka.rankers.blend.member import Member, TrainingSet
from lrml_weka.rankers.blend.questions import duels_of, log_odds, mean_answers, pair_count
from lrml_weka.rankers.shared.scaling import Inputs


class Head(ABC):
    """Turns the outputs of several networks into errors. Their training sets lie end to end."""

    #: How many examples each training set has to draw batches from.
    examples: list[int]
    #: What each network's outputs start at.
    biases: Singles

    def __init__(self, trains: Sequence[TrainingSet], pace: float, first_own: int) -> None:
        """The questions from `first_own` on have an output of their own."""
        self.labels, self.first_own, questions = trains[0].labels, first_own, trains[0].answers.shape[1]
        low, high = np.triu_indices(self.labels, k=1)
        self.gaps = np.zeros((self.labels, questions), np.float32)
        self.gaps[low, np.arange(len(low))], self.gaps[high, np.arange(len(low))] = pace, -pace
        self.biases = np.zeros((len(trains), self.labels + questions - first_own), np.float32)

    def forward(self, outputs: Singles) -> Singles:
        logits = outputs[..., : self.labels] @ self.gaps
        logits[..., self.first_own :] += outputs[..., self.labels :]
        return logits

    @abstractmethod
    def rows(self, batch: Ints) -> Ints:
        """Return the row of each example."""

    @abstractmethod
    def error(self, outputs: Singles, batch: Ints) -> Singles:
        """Return the slope, in each output, of twice the log loss on these examples."""


class AnswerHead(Head):
    """An example is a row, with all its known answers."""

    def __init__(self, trains: Sequence[TrainingSet], pace: float, own_terms: bool) -> None:
        super().__init__(trains, pace, 0 if own_terms else pair_count(trains[0].labels))
        self.answers = np.vstack([train.answers for train in trains])
        self.examples = [len(train.answers) for train in trains]
        self.biases[:, self.labels :] = [log_odds(mean_answers(train.answers[:, self.first_own :])) for train in trains]

    def rows(self, batch: Ints) -> Ints:
        return batch

    def error(self, outputs: Singles, batch: Ints) -> Singles:
        answers = self.answers.take(batch, axis=0).astype(np.float32)
        error = np.tanh(self.forward(outputs) / 2) * np.abs(answers) - answers
        return np.concatenate([error @ self.gaps.T, error[..., self.first_own :]], axis=-1)


class DuelHead(Head):
    """An example is one ordered pair. There are only utilities, and so no prediction on ties."""

    def __init__(self, trains: Sequence[TrainingSet]) -> None:
        super().__init__(trains, 1.0, trains[0].answers.shape[1])
        answers = [train.answers for train in trains]
        self.row, self.winners, self.losers = duels_of(sparse.vstack(answers, "csr"), self.labels)
        self.examples = [own[:, : pair_count(self.labels)].nnz for own in answers]

    def rows(self, batch: Ints) -> Ints:
        return self.row[batch]

    def error(self, outputs: Singles, batch: Ints) -> Singles:
        winners, losers = ((*np.indices(batch.shape), ends[batch]) for ends in (self.winners, self.losers))
        error = np.zeros_like(outputs)
        error[winners] = np.tanh((outputs[winners] - outputs[losers]) / 2) - 1
        error[losers] = -error[winners]
        return error


_WIDTH, _BATCH, _RATE = 96, 128, 0.01
_EPOCHS, _FEWEST_STEPS = 70, 100
#: One duel tells far less than a ranking.
_DUEL_BATCH, _DUEL_EPOCHS = 512, 8
#: Steps times weights.
_WORK = 400_000_000
_FEW_ROWS, _FEWEST_DUELS = 3000, 200


class _Adam:
    """Adam with decoupled weight decay, at a rate that warms up and then falls to nothing."""

    def __init__(self, shape: tuple[int, int], steps: int, decay: float) -> None:
        self.weights, self.gradient, self.momentum, self.variance = np.zeros((4, *shape), np.float32)
        self.steps, self.decay = steps, decay

    def take(self, step: int) -> None:
        """Move the weights against the gradient, which this uses up."""
        rate = _RATE * min(10 * (step + 1) / self.steps, 1) * (1 - step / self.steps)
        gradient = self.gradient
        gradient += 1e-12  # Keeps the averages away from subnormal numbers, which are slow.
        _approach(self.variance, gradient * gradient, max(0.01, 1 / (step + 1)))
        _approach(self.momentum, gradient, 0.1)
        spread = np.sqrt(self.variance, out=gradient)
        spread += 1e-5
        self.weights *= 1 - rate * self.decay
        self.weights -= np.divide(rate * self.momentum, spread, out=spread)


def _approach(average: Singles, latest: Singles, share: float) -> None:
    """Move a running average. It overwrites `latest`, since fewer arrays stay in the processor's cache."""
    latest -= average
    latest *= share
    average += latest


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
        """Return the units' values and slopes. It overwrites the sums."""
        return np.maximum(sums, 0, out=sums), sums > 0

    @classmethod
    def fit(cls, train: TrainingSet) -> Self:
        return cls.fit_each([train])[0]

    @classmethod
    def fit_each(cls, trains: Sequence[TrainingSet]) -> list[Self]:
        """Train the networks as one stack, so that each call to NumPy is long enough for other threads to run."""
        x = np.vstack([cls.view(train.inputs) for train in trains])
        head = DuelHead(trains) if trains[0].is_sparse else AnswerHead(trains, cls.pace, cls.own_terms)
        shapes = (x.shape[1] + 1, _WIDTH), (_WIDTH + 1, _WIDTH), (_WIDTH + 1, head.biases.shape[1])
        count = sum(a * b for a, b in shapes)
        schedules = {cls._schedule(train, own, count) for train, own in zip(trains, head.examples, strict=True)}
        if len(schedules) > 1:
            return [cls.fit(train) for train in trains]
        ((steps, size),) = schedules

        optimiser, randoms = _Adam((len(trains), count), steps, cls.decay), [train.random() for train in trains]
        layers, slopes = _split(optimiser.weights, shapes), _split(optimiser.gradient, shapes)
        for layer, shape in zip(layers[:2], shapes, strict=False):
            layer[:] = [random.standard_normal(shape) / np.sqrt(3 * shape[0]) for random in randoms]
        layers[2][:, -1] = head.biases
        for step, batch in enumerate(_batches(head.examples, steps, size, randoms)):
            cls._differentiate(layers, head, x.take(head.rows(batch), axis=0), batch, slopes)
            optimiser.take(step)
        return [
            cls(first.copy(), second.copy(), head.forward(last)) for first, second, last in zip(*layers, strict=True)
        ]

    @classmethod
    def _schedule(cls, train: TrainingSet, examples: int, weights: int) -> tuple[int, int]:
        """Return the number of steps, and the examples in each."""
        if train.is_sparse:
            size, steps = _DUEL_BATCH, min(_DUEL_EPOCHS * examples // _DUEL_BATCH, _WORK // weights)
        else:
            size, steps = _BATCH, min(_EPOCHS * examples // _BATCH, cls.most_steps, _WORK // weights)
        return max(_FEWEST_STEPS, steps // (2 if train.small else 1)), size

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
            np.matmul(below[at][0].mT, error, out=slopes[at][:, :-1])
            error.sum(axis=1, out=slopes[at][:, -1])
            if at:
                error = error @ layers[at][:, :-1].mT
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
        gate *= 0.5
        sums *= gate
        slopes = 1 - gate
        slopes *= 2 * sums
        slopes += gate
        return sums, slopes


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


def _batches(examples: list[int], steps: int, size: int, randoms: list[np.random.Generator]) -> Ints:
    """Return examples in shape (steps, networks, size). Each network goes through its own, shuffled anew each time."""
    drawn = [
        first + np.concatenate([random.permutation(own) for _ in range(steps * size // own + 1)])[: steps * size]
        for first, own, random in zip(np.cumsum([0, *examples[:-1]]), examples, randoms, strict=True)
    ]
    return np.reshape(drawn, (-1, steps, size)).swapaxes(0, 1)


def _split(flat: Singles, shapes: tuple[tuple[int, int], ...]) -> list[Singles]:
    parts = np.split(flat, np.cumsum([a * b for a, b in shapes])[:-1], axis=1)
    return [part.reshape(-1, *shape) for part, shape in zip(parts, shapes, strict=True)]


def _apply(layer: Singles, inputs: Any) -> Any:
    sums = inputs @ layer[..., :-1, :]
    sums += layer[..., -1:, :]
    return sums
