"""Any ranker, abstaining just enough that its error can be promised."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import transposed
from lrml_weka.rankers.answering import decoded
from lrml_weka.rankers.base import Ranker
from lrml_weka.rankers.guarantees.base import Guarded
from lrml_weka.rankers.guarantees.held_out import Sample, Units, ranks_all
from lrml_weka.rankers.guarantees.promise import THRESHOLDS, Shares, Trial, fewest_units
from lrml_weka.rankers.guarantees.statements import Promise, percent
from lrml_weka.rankers.settings import curve_thresholds, short_name, with_decoding
from lrml_weka.rankers.training import trained_copy

#: Planning needs only a rough idea, and decodes its rows at every threshold.
_PLANNING_UNITS, _PLANNING_CELLS = 1000, 2_000_000


class CertifiedRanker(Guarded):
    """Chooses the threshold on held-out rows so that the error of the stated pairs can be promised.

    With probability `confidence` over the training sample, at most `max_error` of the pairs that
    `predict_relations` states on new rows from the same source are wrong, counting those that the truth orders.
    Each row counts alike, or each group or ID where there are any. It is no promise about one row. Where nothing
    can be promised, `fit` raises `InputError` and says what could be.

    Parameters
    ----------
    ranker : ranker
        Any ranker, with any decoder and no threshold. It is not trained on the held-out rows.
    max_error : float
        Above 0 and below 1.
    confidence : float, default=0.9
    held_out : int or float, default=None
        The number or share of rows to hold out; of groups or IDs, where there are any. By default a third, but no
        more than 2,000 or 100 / `max_error`, whichever is larger.
    seed : int, default=1
        Seeds the choice of those rows.

    Attributes
    ----------
    promise_ : object
        With the `sentence`, the `threshold`, the expected `share_stated` and the number `held_out`.
    ranker_ : ranker

    References
    ----------
    A. Angelopoulos et al., Learn then Test, 2021.
    I. Waudby-Smith and A. Ramdas, Estimating Means of Bounded Random Variables by Betting, 2024.

    Examples
    --------
    >>> from lrml_weka import MultiLabelRanker, load_dataset
    >>> CertifiedRanker(MultiLabelRanker(), max_error=0.1).fit(*load_dataset("wine")).promise_.held_out
    59
    """

    _kind, _asked_by = Promise, "max_error (--max-error)"
    promise_: Promise

    def __init__(
        self, ranker: Any, max_error: float, confidence: float = 0.9, *, held_out: float | None = None, seed: int = 1
    ) -> None:
        self.ranker = ranker
        self.max_error = max_error
        self.confidence = confidence
        self.held_out = held_out
        self.seed = seed

    def _trainings(self) -> float:
        return 1.3

    def check_settings(self, labels: int) -> None:
        self._check_shares(max_error="0.05 for 5%", confidence="0.9 for 90%")
        super().check_settings(labels)

    def decode(self, predicted: PairBits) -> Preferences:
        if self.threshold is not None:
            return decoded(self._wrapped(), predicted)
        said = decoded(with_decoding(self._wrapped(), threshold=self.promise_.threshold), predicted)
        return said if self.promise_.holds else Preferences.of(np.zeros_like(said.relations))

    def _judge(self, wrapped: Ranker, units: Units) -> tuple[Ranker, Promise]:
        count = self._held_out_count(units, min(len(units) / 3, max(2000, 100 / self.max_error)))
        basis = wrapped.decoder, wrapped.protocol, count
        if not count:
            sentence = (
                f"Nothing can be promised from {len(units)} {units.noun}s with an order; an error of "
                f"{percent(self.max_error)} takes {3 * fewest_units(self.max_error, self.confidence):,} at least."
            )
            return trained_copy(wrapped, units.data), Promise(False, sentence, *basis)
        held, others = np.split(units.drawn, [count])
        most = min(len(others) // 3, _PLANNING_UNITS, _PLANNING_CELLS // len(units.data.labels) ** 2)
        planning = others[: max(1, most)]
        thresholds = THRESHOLDS if len(curve_thresholds(wrapped)) > 1 else THRESHOLDS[:1]
        planned = _shares(
            trained_copy(wrapped, units.without(np.concatenate([held, planning]))),
            units.sample(planning, _PLANNING_CELLS),
            thresholds,
        )
        ranker = trained_copy(wrapped, units.without(held))
        trial = Trial(planned, _shares(ranker, units.sample(held), thresholds), self.confidence)
        if (at := trial.certified(self.max_error)) is None:
            return ranker, Promise(False, self._refusal(trial, units, count, len(thresholds) > 1), *basis)
        share = float(trial.held_out.stated[at].mean())
        return ranker, Promise(True, self._sentence(units, share), *basis, thresholds[at], share)

    def _sentence(self, units: Units, share: float) -> str:
        start = f"With {percent(self.confidence)} confidence, at most {percent(self.max_error)} of the pairs that this "
        start += f"model states on new {units.noun}s from the same source"
        if ranks_all(units.data.truth)[units.data.truth.ordered > 0].all():
            return f"{start} are wrong, and it will state about {share:.0%} of all. {units.weighing}"
        return (
            f"{start} are wrong, counting only the pairs that such a row records, and it "
            f"will state about {share:.0%} of those. Its other pairs may be wrong more often{_never_met(units.data)}. "
            f"{units.weighing}"
        )

    def _refusal(self, trial: Trial, units: Units, held: int, can_abstain: bool) -> str:
        name, kind = short_name(self._wrapped()), f"{units.noun}s"
        words = [
            f"For {name}, an error of at most {percent(self.max_error)} cannot be promised with "
            f"{percent(self.confidence)} confidence from {held:,} held-out {kind}."
        ]
        if least := trial.least_error(above=self.max_error):
            words.append(f"With this ranker, the least that could be is {percent(least)} (--max-error {least:g}).")
        if needed := trial.units_needed(self.max_error):
            in_all = float(f"{max(needed, 1.5 * held) * min(len(units) / held, 3):.2g}")
            words.append(f"It would take about {math.ceil(in_all):,} {kind} in all, with a third of them held out.")
        else:
            words.append(f"More {kind} may not help: even its surest pairs were wrong more often.")
        if not can_abstain:
            words.append(f"The decoder {self.decoder} cannot abstain; acyclic can.")
        if held >= fewest_units(self.max_error, self.confidence):
            other = "more telling features" if name.split()[0] == "blend" else "BlendRanker (--learner blend)"
            words.append(f"That is this ranker's limit, and need not be the data's: try {other}.")
        return " ".join(words)

    def _void_sentence(self) -> str:
        threshold = "no threshold" if self.promise_.threshold is None else f"threshold {self.promise_.threshold:g}"
        return (
            f"The promise of at most {percent(self.max_error)} wrong pairs no longer holds: "
            f"it was made for the decoder {self.promise_.decoder} with {threshold}."
        )

    def _could_have_made(self, statement: Promise) -> bool:
        return statement.threshold in THRESHOLDS


def _never_met(data: Dataset) -> str:
    wins, ties = data.truth.totals()
    if not len(unmet := np.argwhere(np.triu(wins + wins.T + ties == 0, k=1))):
        return ""
    first, second = (data.labels[at] for at in unmet[0])
    others = (
        f", or of {len(unmet) - 1:,} more pairs that no row compares" if len(unmet) > 1 else ", which no row compares"
    )
    return f", and nothing is promised of {first} against {second}{others}"


def _shares(ranker: Ranker, sample: Sample, thresholds: Sequence[float | None]) -> Shares:
    batches = []
    for predicted, truth in sample.predicted(ranker):
        counts = np.zeros((2, len(thresholds), len(truth)))
        for at, threshold in enumerate(thresholds):
            said = decoded(with_decoding(ranker, threshold=threshold), predicted).relations
            counts[:, at] = [(one & truth.dense.relations).sum(axis=(1, 2)) for one in (said, transposed(said))]
        batches.append(counts / truth.ordered)
    right, wrong = np.apply_along_axis(sample.by_unit, 2, np.concatenate(batches, axis=2))
    return Shares(right + wrong, wrong)
