"""A ranker's settings: what they are, how they read as a name, and copies with other ones."""

import copy
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, TypeVar

from sklearn.base import clone

from lrml_weka import checks
from lrml_weka.orders.tables import DECODERS, PROTOCOLS
from lrml_weka.rankers.registry import DECODING
from lrml_weka.rankers.shared import naming

if TYPE_CHECKING:
    from lrml_weka.rankers.base import Ranker

SomeRanker = TypeVar("SomeRanker", bound="Ranker")


def all_settings(ranker: "Ranker") -> dict[str, Any]:
    """Return the constructor's arguments and the way of decoding, which a constructor need not take."""
    return dict(sorted({**ranker.get_params(deep=False), **decoding_of(ranker)}.items()))


def decoding_of(ranker: "Ranker") -> dict[str, Any]:
    return {name: getattr(ranker, name) for name in DECODING}


def short_name(ranker: "Ranker", hidden: Sequence[str] = naming.HIDDEN) -> str:
    """Return a name such as `br forest trees=30`, with the settings that differ from their defaults."""
    return ranker._name(hidden)


def with_decoding(ranker: SomeRanker, /, **decoding: Any) -> SomeRanker:
    """Return a shallow copy with another decoder, threshold or protocol."""
    other = copy.copy(ranker)
    other.__dict__.update(decoding)
    return other


def with_threads(ranker: SomeRanker, threads: int) -> SomeRanker:
    """Return an unfitted copy that uses so many threads, unless it was told a number."""
    other: SomeRanker = clone(ranker)
    if all_settings(other).get("n_jobs", 0) is None:
        other.set_params(n_jobs=threads)
    return other


def check_decoding(ranker: "Ranker") -> None:
    checks.one_of("decoder", ranker.decoder, DECODERS)
    checks.one_of("protocol", ranker.protocol, PROTOCOLS)
    if ranker.threshold is not None:
        checks.number("threshold", ranker.threshold, 0, 1)


def decodes_ties(ranker: "Ranker") -> bool:
    """Return whether the pairs that are left unordered are ties, rather than abstentions."""
    return DECODERS[ranker.decoder].states_ties


def curve_thresholds(ranker: "Ranker") -> tuple[float | None, ...]:
    """Return the thresholds at which the ranker's trade of completeness for correctness is shown."""
    return tuple(ranker._thresholds()) if DECODERS[ranker.decoder].can_abstain else (None,)
