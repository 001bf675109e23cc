"""Tell whether, and under which description, a ranker's folds can be stored."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

import joblib
import numpy as np
import scipy
import sklearn

from lrml_weka.jvm.environment import describe_python

if TYPE_CHECKING:
    from lrml_weka.rankers.base import Ranker


class _UnversionedError(Exception):
    """The value holds code that may have changed since its folds were stored."""


def is_ours(kind: type) -> bool:
    return kind.__module__.partition(".")[0] == "lrml_weka"


def python_versions() -> dict[str, Any]:
    return {**describe_python(), **_libraries()}


def of(owner: object, settings: Mapping[str, Any]) -> dict[str, Any] | None:
    """Code from outside this package and scikit-learn must declare a `version`, which then vouches for all in it."""
    try:
        return {**_described(owner, settings, vouched=False), "libraries": _libraries()}
    except _UnversionedError:
        return None


def around(outer: "Ranker", inner: "Ranker", labels: int) -> dict[str, Any] | None:
    """For a ranker that works with another's decoded orders, so that the other's way of reading changes bits."""
    unread = ("ranker", "decoder", "threshold", "protocol")
    own = of(outer, {name: value for name, value in outer.used_settings().items() if name not in unread})
    theirs = inner.identity(labels)
    return own and theirs and {**own, "ranker": [theirs, inner.decoder, inner.threshold, inner.protocol]}


def fingerprint(owner: object, settings: Mapping[str, Any]) -> str:
    """Equal, within this process, for equal classes and settings."""
    return repr(_described(owner, settings, vouched=True))


def settings_of(estimator: Any) -> dict[str, Any]:
    if hasattr(estimator, "get_params"):
        return dict(estimator.get_params(deep=False))
    return {name: value for name, value in getattr(estimator, "__dict__", {}).items() if not name.endswith("_")}


def _libraries() -> dict[str, str]:
    return {"numpy": np.__version__, "scipy": scipy.__version__, "scikit-learn": sklearn.__version__}


def _is_versioned(code: Any) -> bool:
    return str(code.__module__).partition(".")[0] in ("lrml_weka", "sklearn", "numpy", "scipy", "builtins")


def _described(owner: Any, settings: Mapping[str, Any], vouched: bool) -> dict[str, Any]:
    kind, version = type(owner), getattr(owner, "version", None)
    vouched = vouched or version is not None
    if not (vouched or _is_versioned(kind)):
        raise _UnversionedError
    plain = {name: _plain(value, vouched) for name, value in settings.items()}
    return {"class": f"{kind.__module__}.{kind.__qualname__}", "version": str(version), "settings": plain}


def _plain(value: Any, vouched: bool) -> Any:
    if value is None or isinstance(value, str | int | float):
        return value
    if isinstance(value, np.ndarray | np.generic):
        return _plain(value.tolist(), vouched)
    if isinstance(value, list | tuple | range):
        return [_plain(entry, vouched) for entry in value]
    if isinstance(value, Mapping):
        return {repr(key): _plain(entry, vouched) for key, entry in value.items()}
    if hasattr(value, "to_commandline"):
        return str(value.to_commandline())
    if not hasattr(value, "__qualname__"):
        if hasattr(value, "fit"):
            return _described(value, settings_of(value), vouched)
        if not vouched:
            raise _UnversionedError
        try:
            return joblib.hash(value)
        except Exception:  # What cannot be pickled is equal only to itself.
            return repr(value)
    if not (vouched or _is_versioned(value)):
        raise _UnversionedError
    # A function without a name of its own is told apart by its address.
    return repr(value) if "<" in value.__qualname__ else f"{value.__module__}.{value.__qualname__}"
