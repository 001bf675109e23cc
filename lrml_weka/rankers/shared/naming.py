"""Short names for rankers: the learner, and the settings that differ from their defaults."""

import inspect
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from lrml_weka.rankers import registry
from lrml_weka.rankers.registry import is_ours

#: Settings that a whole command usually shares. Names show them only where rankers differ in them.
HIDDEN = ("engine", "protocol", "n_jobs")
_DECODING_DEFAULTS = {"decoder": "pairwise", "threshold": None, "protocol": "corrected"}


def learner_name(kind: type) -> str:
    """Return the name in the registry, or else the class's own."""
    names = (name for name, source in registry.LEARNERS.items() if source.endswith(f":{kind.__name__}"))
    return next(names, kind.__name__) if is_ours(kind) else kind.__name__


def worded(owner: object, settings: Mapping[str, Any], hidden: Sequence[str], head: str | None = None) -> str:
    return " ".join([head or learner_name(type(owner)), *changed_words(owner, settings, hidden)])


def changed_words(owner: object, settings: Mapping[str, Any], hidden: Sequence[str] = ()) -> list[str]:
    taken = inspect.signature(type(owner)).parameters
    defaults = {**_DECODING_DEFAULTS, **{name: parameter.default for name, parameter in taken.items()}}
    return [
        f"{name}={text(value)}"
        for name, value in sorted(settings.items())
        if name not in hidden and name in defaults and text(value) != text(defaults[name])
    ]


def estimator_name(estimator: Any) -> str:
    """One word, such as `ExtraTreesClassifier(max_depth=3)`. A pipeline or a search is named by what it holds."""
    settings = (
        estimator.get_params(deep=False) if hasattr(estimator, "get_params") else getattr(estimator, "__dict__", {})
    )
    if "steps" in settings:
        return "+".join(text(step) for _, step in settings["steps"])
    plain = {name: value for name, value in settings.items() if np.isscalar(value) or hasattr(value, "fit")}
    words = changed_words(estimator, plain)
    return type(estimator).__name__ + (f"({', '.join(words)})" if words else "")


def text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:g}" if float(f"{value:g}") == value else repr(float(value))
    if isinstance(value, range | np.ndarray):
        return str(np.asarray(value).tolist())
    return estimator_name(value) if hasattr(value, "fit") and not isinstance(value, type) else str(value)
