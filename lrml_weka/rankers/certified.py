"""Any ranker, abstaining just enough that its error can be promised."""

import math
import warnings
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from json import dumps, loads
from numbers import Integral, Real
from typing import Any

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import transposed
from lrml_weka.orders.types import Bools, Floats, Ints
from lrml_weka.rankers import checks, decoding, fitting, fold_work, identities, naming, parameters, storing
from lrml_weka.rankers.base import FoldResult, Parts, Ranker
from lrml_weka.rankers.foreign import as_ranker
from lrml_weka.rankers.hooks import call
from lrml_weka.rankers.promise import THRESHOLDS, Counts, Trial
from lrml_weka.rankers.wrapper import Wrapper

_FEWEST_UNITS = 3
#: Planning needs only a rough idea, and decodes its rows at every threshold.
_PLANNING_UNITS, _PLANNING_CELLS = 1000, 2_000_000


@dataclass(frozen=True)
class Promise:
    holds: bool
    sentence: str
    decoder: str
    protocol: str
    #: The held-out rows, or groups, that it rests on.
    held_out: int
    threshold: float | None = None
    share_stated: float = 0.0


class _AsInTheRanker:
    """A way of reading that is the wrapped ranker's, until it is set on the wrapper."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, wrapper: Any, owner: type) -> Any:
        return getattr(as_ranker(wrapper.ranker), self.name) if wrapper is not None else self


class CertifiedRanker(Wrapper):
    """Chooses the threshold on held-out rows so that the error of the stated pairs can be promised.

    With probability `confidence` over the training sample, at most `max_error` of the pairs that
    `predict_relations` states on new rows from the same source are wrong, counting those that the truth orders.
    It is no promise about one row. Where nothing can be promised, `fit` raises `InputError` and says what could be.

    Parameters
    ----------
    ranker : ranker
        Any ranker, with any decoder and no threshold. It is not trained on the held-out rows.
    max_error : float
        Above 0 and below 1.
    confidence : float, default=0.9
    held_out : int or float, default=None
        The number or share of rows to hold out; of groups, if `fit` gets `groups`. By default a third, but no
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

    decoder: Any = _AsInTheRanker()
    threshold: Any = _AsInTheRanker()
    protocol: Any = _AsInTheRanker()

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

    def _wrapped(self) -> Ranker:
        found: Ranker = parameters.read_with(
            as_ranker(self.ranker), **{name: getattr(self, name) for name in parameters.DECODING}
        )
        return found

    def check_settings(self, labels: int) -> None:
        for name in ("max_error", "confidence"):
            if not _is_share(value := getattr(self, name)):
                raise InputError(f"{name} must be a share above 0 and below 1, such as 0.05 for 5%, not {value!r}")
        if not (self.held_out is None or _is_share(self.held_out)):
            checks.whole_number("held_out, unless it is a share,", self.held_out)
        checks.whole_number("seed", self.seed, low=0)
        super().check_settings(labels)

    def learn(self, data: Dataset) -> None:
        ranker, promise = self._certify(self._wrapped(), data)
        if not promise.holds:
            raise InputError(promise.sentence)
        self.ranker_, self.promise_ = ranker, promise

    def predict_bits(self, x: Floats) -> PairBits:
        if not self._is_read_as_certified():
            warnings.warn(self._void_sentence(), LrmlWarning, stacklevel=4)
        return fitting.predict_checked(self.ranker_, x)

    def decode(self, predicted: PairBits) -> Preferences:
        if self.threshold is not None:
            found: Preferences = call(self._wrapped(), "decode", predicted)
            return found
        said = call(parameters.read_with(self._wrapped(), threshold=self.promise_.threshold), "decode", predicted)
        return said if self.promise_.holds else Preferences.of(np.zeros_like(said.relations))

    def details(self) -> dict[str, Any]:
        void = {} if self._is_read_as_certified() else {"holds": False, "sentence": self._void_sentence()}
        return {**call(self.ranker_, "details"), "promise": {**asdict(self.promise_), **void}}

    def _is_read_as_certified(self) -> bool:
        made = self.promise_
        return (self.decoder, self.protocol) == (made.decoder, made.protocol) and self.threshold in (
            None,
            made.threshold,
        )

    def _void_sentence(self) -> str:
        threshold = "no threshold" if self.promise_.threshold is None else f"threshold {self.promise_.threshold:g}"
        return (
            f"The promise of at most {_percent(self.max_error)} wrong pairs no longer holds: "
            f"it was made for the decoder {self.promise_.decoder} with {threshold}."
        )

    def _certify(self, wrapped: Ranker, data: Dataset) -> tuple[Ranker, Promise]:
        unit_of = np.arange(len(data)) if data.groups is None else np.unique(data.groups, return_inverse=True)[1]
        sizes = np.bincount(unit_of, data.relations.sum(axis=(1, 2)))
        # Only units whose truth orders a pair can show an error.
        units = np.random.default_rng(self.seed).permutation(np.flatnonzero(sizes))
        kind = "rows" if data.groups is None else "groups"
        held, others = np.split(units, [self._held_out_count(len(units), kind)])
        cells_each = len(data) / len(sizes) * len(data.labels) ** 2
        planning = others[: max(1, min(len(others) // 3, _PLANNING_UNITS, int(_PLANNING_CELLS / cells_each)))]
        thresholds = THRESHOLDS if len(decoding.curve_thresholds(wrapped)) > 1 else THRESHOLDS[:1]

        def tried_on(tested: Ints, withheld: Bools) -> tuple[Ranker, Counts]:
            ranker = fitting.fit_dataset(parameters.unfitted(wrapped), data.take(np.flatnonzero(~withheld)))
            return ranker, _counts(ranker, data, unit_of, tested, thresholds)

        is_held = np.isin(unit_of, held)
        planned = tried_on(planning, is_held | np.isin(unit_of, planning))[1]
        ranker, counts = tried_on(held, is_held)
        trial = Trial(planned, counts, int(sizes.max()), self.confidence)
        basis = wrapped.decoder, wrapped.protocol, len(held)
        if (at := trial.certified(self.max_error)) is None:
            sentence = self._refusal(trial, len(held), len(units), kind, can_abstain=len(thresholds) > 1)
            return ranker, Promise(False, sentence, *basis)
        share = float(counts.stated[at].sum() / sizes[held].sum())
        sentence = (
            f"With {_percent(self.confidence)} confidence, at most {_percent(self.max_error)} of the pairs that this "
            f"model states on new {kind} from the same source are wrong, and it will state about {share:.0%} of all."
        )
        return ranker, Promise(True, sentence, *basis, thresholds[at], share)

    def _held_out_count(self, units: int, kind: str) -> int:
        if units < _FEWEST_UNITS:
            raise InputError(f"Nothing can be promised from {units} {kind} with an order; it takes dozens at least.")
        if isinstance(self.held_out, Integral):
            if int(self.held_out) > units - 2:
                raise InputError(f"held_out={self.held_out} leaves too few of the {units:,} {kind} to learn from")
            return int(self.held_out)
        usual = min(units / 3, max(2000, 100 / self.max_error))
        return min(max(1, int(usual if self.held_out is None else self.held_out * units)), units - 2)

    def _refusal(self, trial: Trial, held: int, units: int, kind: str, can_abstain: bool) -> str:
        words = [
            f"An error of at most {_percent(self.max_error)} cannot be promised with {_percent(self.confidence)} "
            f"confidence from {held:,} held-out {kind}."
        ]
        if least := trial.least_error(above=self.max_error):
            words.append(f"The least that could be is {_percent(least)} (--max-error {least:g}).")
        if needed := trial.units_needed(self.max_error):
            in_all = float(f"{max(needed, 1.5 * held) * min(units / held, 3):.2g}")
            words.append(f"It would take about {math.ceil(in_all):,} {kind} in all, with a third of them held out.")
        else:
            words.append(f"More {kind} may not help: even this ranker's surest pairs were wrong more often.")
        if not can_abstain:
            words.append(f"The decoder {self.decoder} cannot abstain; acyclic can.")
        return " ".join(words)


def _counts(ranker: Ranker, data: Dataset, unit_of: Ints, units: Ints, thresholds: Sequence[float | None]) -> Counts:
    rows = np.flatnonzero(np.isin(unit_of, units))
    predicted, truth = fitting.predict_checked(ranker, data.x[rows]), data.relations[rows]
    right, wrong = np.zeros((2, len(thresholds), len(units)), np.int64)
    for at, threshold in enumerate(thresholds):
        said = call(parameters.read_with(ranker, threshold=threshold), "decode", predicted).relations
        for counts, pairs in ((right, truth), (wrong, transposed(truth))):
            counts[at] = np.bincount(unit_of[rows], (said & pairs).sum(axis=(1, 2)))[units]
    return Counts(right + wrong, wrong)


def _is_share(value: object) -> bool:
    return isinstance(value, Real) and 0 < float(value) < 1


def _percent(share: float) -> str:
    return f"{100 * share:.6g}%"


@fitting.check.register
def _check(guard: CertifiedRanker, data: Dataset) -> None:
    fitting.check.of(Wrapper)(guard, data)
    if guard.threshold is not None:
        raise InputError("max_error chooses the threshold itself: give one or the other")


@naming.describe.register
def _describe(guard: CertifiedRanker, hidden: Sequence[str] = naming.HIDDEN) -> str:
    head = naming.describe(guard._wrapped(), hidden)
    said = ("seed",) if f" seed={guard.seed}" in head else ()
    return naming.worded(guard, parameters.settings(guard), (*hidden, *parameters.DECODING, "ranker", *said), head)


@fold_work.answer_fold.register
def _answer_fold(guard: CertifiedRanker, train: Dataset, x: Floats, threads: int) -> FoldResult:
    """A fold in which nothing can be promised states nothing, and says why."""
    ranker, promise = guard._certify(parameters.with_threads(guard._wrapped(), threads), train)
    return FoldResult(
        fold_work.predicted_by(ranker, x),
        identities.versions(guard),
        {**call(ranker, "details"), "promise": asdict(promise)},
    )


@fold_work.reader_of.register
def _reader_of(guard: CertifiedRanker, details: dict[str, Any]) -> Any:
    return parameters.read_with(guard, promise_=Promise(**details["promise"]))


@decoding.curve_thresholds.register
def _curve_thresholds(guard: CertifiedRanker) -> Sequence[float | None]:
    return [at for at in decoding.curve_thresholds(guard._wrapped()) if at is not None] or [None]


@storing.saved_settings.register
def _saved_settings(guard: CertifiedRanker) -> dict[str, Any]:
    return {**storing.saved_settings.default(guard), "ranker": guard._wrapped()}


@storing.export_parts.register
def _export_parts(guard: CertifiedRanker) -> Parts:
    return {"ranker": guard.ranker_, "promise": dumps(asdict(guard.promise_))}


@storing.restore_parts.register
def _restore_parts(guard: CertifiedRanker, parts: Parts) -> None:
    guard.ranker_, guard.promise_ = parts["ranker"], Promise(**loads(parts["promise"]))
    if guard.promise_.holds is not True or guard.promise_.threshold not in THRESHOLDS:
        raise ValueError("the promise is not one that was made")
