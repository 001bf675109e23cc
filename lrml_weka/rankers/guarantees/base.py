"""What both guarantees share: their settings and refusals, when they are void, and how model files keep them."""

import warnings
from abc import abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, replace
from json import dumps, loads
from numbers import Integral, Real
from typing import Any, ClassVar

import numpy as np

from lrml_weka import checks
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.matching.new_rows import NewRows
from lrml_weka.data.repeats import repeats_warning
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.encoding import PairBits
from lrml_weka.orders.types import Floats
from lrml_weka.rankers import registry
from lrml_weka.rankers.answering import checked_bits
from lrml_weka.rankers.base import Parts, Ranker
from lrml_weka.rankers.foreign import as_ranker
from lrml_weka.rankers.guarantees.held_out import Units
from lrml_weka.rankers.guarantees.statements import Statement
from lrml_weka.rankers.settings import all_settings, decoding_of, short_name, with_decoding
from lrml_weka.rankers.shared import naming
from lrml_weka.rankers.training import details_of
from lrml_weka.rankers.wrapper import Wrapper

_LEFT_TO_LEARN_FROM = 2


class _AsInTheRanker:
    """A decoding setting that is the wrapped ranker's, until it is set on the wrapper."""

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, wrapper: Any, owner: type) -> Any:
        return getattr(as_ranker(wrapper.ranker), self.name) if wrapper is not None else self


class Guarded(Wrapper):
    """A ranker that never learns from the units that judge it. Once fitted, `<key>_` holds its statement."""

    _kind: ClassVar[type[Statement]]
    #: The setting that asks for it, as a message names it.
    _asked_by: ClassVar[str]

    decoder: Any = _AsInTheRanker()
    threshold: Any = _AsInTheRanker()
    protocol: Any = _AsInTheRanker()
    held_out: float | None
    seed: int
    ranker_: Ranker

    @abstractmethod
    def _judge(self, wrapped: Ranker, units: Units) -> tuple[Ranker, Statement]:
        """Return a fitted copy, and what can be said of it or why nothing can."""

    @abstractmethod
    def _void_sentence(self) -> str:
        """Return the warning for someone who decodes it otherwise than it was judged."""

    @abstractmethod
    def _could_have_made(self, statement: Any) -> bool:
        """Return whether a model file's statement is one that `_judge` gives."""

    def check_settings(self, labels: int) -> None:
        if not (self.held_out is None or _is_share(self.held_out)):
            checks.whole_number("held_out, unless it is a share,", self.held_out)
        checks.whole_number("seed", self.seed, low=0)
        super().check_settings(labels)

    def learn(self, data: Dataset) -> None:
        ranker, statement = self._judge(self._wrapped(), Units.of(data, self.seed))
        if not statement.holds:
            raise InputError(statement.sentence)
        self.__dict__.update(ranker_=ranker, **self._keeping(statement))

    def predict_bits(self, x: Floats) -> PairBits:
        if not self._is_decoded_as_judged():
            warnings.warn(self._void_sentence(), LrmlWarning, stacklevel=4)
        return checked_bits(self.ranker_, x)

    def details(self) -> dict[str, Any]:
        statement = self._statement()
        if not self._is_decoded_as_judged():
            statement = replace(statement, holds=False, sentence=self._void_sentence())
        return {**details_of(self.ranker_), **statement.as_details()}

    def _wrapped(self) -> Ranker:
        return with_decoding(as_ranker(self.ranker), **decoding_of(self))

    def _offered_values(self, new: NewRows) -> Floats:
        return self.ranker_._offered_values(new)  # type: ignore[no-any-return]

    def _statement(self) -> Statement:
        found: Statement = getattr(self, f"{self._kind.key}_")
        return found

    def _keeping(self, statement: Statement | None) -> dict[str, Any]:
        return {f"{self._kind.key}_": statement}

    def _is_decoded_as_judged(self) -> bool:
        made = self._statement()
        same_threshold = self.threshold in (None, getattr(made, "threshold", None))
        return same_threshold and (self.decoder, self.protocol) == (made.decoder, made.protocol)

    def _check_shares(self, **examples: str) -> None:
        for name, example in examples.items():
            if not _is_share(value := getattr(self, name)):
                raise InputError(f"{name} must be a share above 0 and below 1, such as {example}, not {value!r}")

    def _held_out_count(self, units: Units, usual: float) -> int:
        """Return how many units to hold out, which is 0 where there are too few."""
        most = len(units) - _LEFT_TO_LEARN_FROM
        if not isinstance(self.held_out, Integral):
            return max(0, min(max(1, int(usual if self.held_out is None else self.held_out * len(units))), most))
        if int(self.held_out) > most:
            raise InputError(
                f"held_out={self.held_out} leaves too few of the {len(units):,} {units.noun}s to learn from"
            )
        return int(self.held_out)

    def _check_data(self, data: Dataset) -> None:
        if data.weights is not None and np.ptp(data.weights[data.weights > 0]):
            raise InputError(
                f"{short_name(self)} cannot use row weights, since a guarantee counts every row alike: leave out "
                f"{self._asked_by} or sample_weight (--weight). "
                "If the weights say how often a row occurred, give them as count (--count)"
            )
        super()._check_data(data)
        if self.threshold is not None:
            raise InputError(f"{self._asked_by} chooses the threshold itself: give one or the other")
        if repeats := repeats_warning(data):
            raise InputError(f"{self._asked_by} needs to know which rows belong together: {repeats}")

    def _name(self, hidden: Sequence[str]) -> str:
        head, asked = short_name(self._wrapped(), hidden), self._asked_by.split()[0]
        said = ("seed",) if f" seed={self.seed}" in head else ()
        name = naming.worded(self, all_settings(self), (*hidden, *registry.DECODING, "ranker", *said), head)
        # Even at its default, this setting tells the guarded ranker from the plain one.
        return name if f" {asked}=" in name else f"{name} {asked}={naming.text(getattr(self, asked))}"

    def _thresholds(self) -> Sequence[float | None]:
        return [at for at in self._wrapped()._thresholds() if at is not None]

    def _export_parts(self) -> Parts:
        return {"ranker": self.ranker_, self._kind.key: dumps(asdict(self._statement()))}

    def _restore_parts(self, parts: Parts) -> None:
        statement = self._kind(**loads(parts[self._kind.key]))
        if (
            statement.holds is not True
            or not isinstance(statement.sentence, str)
            or not self._could_have_made(statement)
        ):
            raise ValueError(f"the {statement.key} is not one that was made")
        self.__dict__.update(ranker_=parts["ranker"], **self._keeping(statement))


def _is_share(value: object) -> bool:
    return isinstance(value, Real) and 0 < float(value) < 1
