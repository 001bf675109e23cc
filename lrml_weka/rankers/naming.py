"""Short names for rankers: the learner, and the settings that differ from their defaults."""

import inspect
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from lrml_weka.rankers import identities, registry

if TYPE_CHECKING:
    from lrml_weka.rankers.base import Ranker

#: Settings that a whole command usually shares. Names show them only where rankers differ in them.
HIDDEN = ("engine", "protocol", "n_jobs")
_READING_DEFAULTS = {"decoder": "pairwise", "threshold": None, "protocol": "corrected"}


def learner_name(kind: type) -> str:
    """The name in the registry, or else the class's own."""
    names = (name for name, source in registry.LEARNERS.items() if source.endswith(f":{kind.__name__}"))
    return next(names, kind.__name__) if identities.is_ours(kind) else kind.__name__


def describe(owner: object, settings: Mapping[str, Any], hidden: Sequence[str], head: str | None = None) -> str:
    return " ".join([head or learner_name(type(owner)), *changed_words(owner, settings, hidden)])


def changed_words(owner: object, settings: Mapping[str, Any], hidden: Sequence[str] = ()) -> list[str]:
    parameters = inspect.signature(type(owner)).parameters
    defaults = {**_READING_DEFAULTS, **{name: parameter.default for name, parameter in parameters.items()}}
    return [
        f"{name}={text(value)}"
        for name, value in sorted(settings.items())
        if name not in hidden and name in defaults and text(value) != text(defaults[name])
    ]


def estimator_name(estimator: Any) -> str:
    """One word, such as `ExtraTreesClassifier(max_depth=3)`. A pipeline or a search is named by what it holds."""
    settings = identities.settings_of(estimator)
    if "steps" in settings:
        return "+".join(text(step) for _, step in settings["steps"])
    plain = {name: value for name, value in settings.items() if np.isscalar(value) or hasattr(value, "fit")}
    words = changed_words(estimator, plain)
    return type(estimator).__name__ + (f"({', '.join(words)})" if words else "")


def named(rankers: Sequence["Ranker"]) -> dict[str, "Ranker"]:
    """Each distinct ranker once, under a name of its own."""
    varying = {
        name
        for name in ("engine", "protocol")
        if len({value for ranker in rankers for value in _values_of(ranker, name)}) > 1
    }
    hidden = [name for name in HIDDEN if name not in varying]
    distinct = {identities.fingerprint(ranker, ranker.used_settings()): ranker for ranker in rankers}
    seen: Counter[str] = Counter()
    found = {}
    for ranker in distinct.values():
        seen[name := ranker.describe(hidden)] += 1
        found[name if seen[name] == 1 else f"{name} ({seen[name]})"] = ranker
    return found


def _values_of(ranker: "Ranker", setting: str) -> list[str]:
    settings = {**ranker.get_params(deep=True), **ranker.settings()}
    return [str(value) for name, value in settings.items() if name.rpartition("__")[2] == setting]


def text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:g}" if float(f"{value:g}") == value else repr(float(value))
    if isinstance(value, range | np.ndarray):
        return str(np.asarray(value).tolist())
    return estimator_name(value) if hasattr(value, "fit") and not isinstance(value, type) else str(value)
