"""The fixed map from a network's outputs, which are utilities and then own terms, to log odds."""

from abc import ABC, abstractmethod

import numpy as np

from lrml_weka.orders.types import Ints
from lrml_weka.rankers.blend.member import Lesson
from lrml_weka.rankers.blend.questions import Singles, duels_of, log_odds, mean_answers, pair_count


class Head(ABC):
    #: How many examples there are to draw batches from.
    examples: int
    #: What each output starts at.
    biases: Singles

    def __init__(self, lesson: Lesson, pace: float, first_own: int) -> None:
        """The questions from `first_own` on have an output of their own."""
        self.labels, self.first_own = lesson.labels, first_own
        low, high = np.triu_indices(self.labels, k=1)
        self.gaps = np.zeros((self.labels, lesson.answers.shape[1]), np.float32)
        self.gaps[low, np.arange(len(low))], self.gaps[high, np.arange(len(low))] = pace, -pace
        self.biases = np.zeros(self.labels + lesson.answers.shape[1] - first_own, np.float32)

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

    def __init__(self, lesson: Lesson, pace: float, own_terms: bool) -> None:
        super().__init__(lesson, pace, 0 if own_terms else pair_count(lesson.labels))
        self.answers, self.examples = lesson.answers, len(lesson.answers)
        self.biases[self.labels :] = log_odds(mean_answers(self.answers[:, self.first_own :]))

    def rows(self, batch: Ints) -> Ints:
        return batch

    def error(self, outputs: Singles, batch: Ints) -> Singles:
        answers = self.answers[batch].astype(np.float32)
        error = np.tanh(self.forward(outputs) / 2) * np.abs(answers) - answers
        return np.hstack([error @ self.gaps.T, error[:, self.first_own :]])


class DuelHead(Head):
    """An example is one ordered pair. There are only utilities, and so no opinion on ties."""

    def __init__(self, lesson: Lesson) -> None:
        super().__init__(lesson, 1.0, lesson.answers.shape[1])
        self.row, self.winners, self.losers = duels_of(lesson.answers, lesson.labels)
        self.examples = len(self.row)

    def rows(self, batch: Ints) -> Ints:
        return self.row[batch]

    def error(self, outputs: Singles, batch: Ints) -> Singles:
        winners, losers = ((np.arange(len(batch)), ends[batch]) for ends in (self.winners, self.losers))
        error = np.zeros_like(outputs)
        error[winners] = np.tanh((outputs[winners] - outputs[losers]) / 2) - 1
        error[losers] = -error[winners]
        return error
