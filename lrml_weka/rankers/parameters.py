"""A ranker's settings, and copies of it."""

import copy
from typing import Any

from sklearn.base import clone

from lrml_weka.rankers.hooks import AnyRanker, Hook

#: Settings that say how bits are decoded, and so can change after `fit`.
DECODING = ("decoder", "threshold", "protocol")


@Hook
def settings(ranker: AnyRanker) -> dict[str, Any]:
    """The constructor's arguments and the way of decoding, by name."""
    return dict(sorted({**ranker.get_params(deep=False), **decoding_of(ranker)}.items()))


@Hook
def used_settings(ranker: AnyRanker) -> dict[str, Any]:
    """The settings without those that can change no prediction here."""
    return {name: value for name, value in settings(ranker).items() if name != "n_jobs"}


def decoding_of(ranker: AnyRanker) -> dict[str, Any]:
    return {name: getattr(ranker, name) for name in DECODING}


@Hook
def read_with(ranker: AnyRanker, /, **decoding: Any) -> Any:
    """A shallow copy with another decoder, threshold or protocol."""
    other = copy.copy(ranker)
    vars(other).update(decoding)
    return other


@Hook
def unfitted(ranker: AnyRanker) -> Any:
    return clone(ranker)


@Hook
def with_threads(ranker: AnyRanker, threads: int) -> Any:
    """An unfitted copy that uses so many threads, unless it was told a number."""
    other = unfitted(ranker)
    if settings(other).get("n_jobs", 0) is None:
        other.set_params(n_jobs=threads)
    return other
