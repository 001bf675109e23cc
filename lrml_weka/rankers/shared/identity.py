"""Describe an object in plain values, if that can be done for certain.

Only what is listed here counts as understood: exact plain types, arrays, the functions and estimators of the
libraries whose versions are in the key, and classes that declare a `version`. Anything else may hide state.
"""

import hashlib
import inspect
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from types import CodeType, FunctionType
from typing import Any
from uuid import uuid4

import numpy as np
import scipy
import sklearn
from sklearn.base import clone

_LIBRARIES = ("lrml_weka", "sklearn", "numpy", "scipy", "builtins", "abc", "typing")
_SCALARS = (type(None), bool, int, float, complex, str, bytes, range, slice, type(...))
_IS_HEAP_TYPE = 1 << 9


class UncertainError(Exception):
    """Names what cannot be described."""


@dataclass(frozen=True)
class Describer:
    #: Within one process, code cannot have changed, and whatever is not understood is equal only to itself.
    in_this_process: bool = False

    def of_object(self, owner: object, state: Mapping[str, Any], version: object = None) -> Any:
        kind = type(owner)
        if not all(map(_keeps_all_in_dict, kind.__mro__[:-1])):
            # The owner may be a passing copy, whose address another can get.
            return [self._uncertain(owner), uuid4().hex]
        described = {"class": f"{kind.__module__}.{kind.__qualname__}", "state": self._entries(sorted(state.items()))}
        if self.in_this_process:
            return {**described, "class": id(kind)}
        if foreign := [one for one in kind.__mro__ if not _is_from_a_library(one)]:
            if (version := version or declared_version(owner)) is None:
                raise UncertainError(f"{kind.__name__} declares no version, so its code may have changed")
            described["classes"] = [self._class_body(one) for one in foreign]
        return {**described, "version": str(version)}

    def of(self, value: Any) -> Any:
        kind = type(value)
        if kind in _SCALARS or isinstance(value, np.dtype):
            return repr(value)
        if kind in (list, tuple):
            return [kind.__name__, *map(self.of, value)]
        if kind in (set, frozenset):
            return [kind.__name__, *sorted(repr(self.of(entry)) for entry in value)]
        if kind is dict:
            return ["dict", *self._entries(value.items())]
        if kind is np.ndarray or isinstance(value, np.generic):
            cells = self.of(value.tolist()) if value.dtype.hasobject else hashlib.sha256(value.tobytes()).hexdigest()
            return [kind.__name__, str(value.dtype), str(value.shape), cells]
        if _root(kind) == "weka" and hasattr(value, "to_commandline"):
            return ["weka", str(value.to_commandline())]
        if hasattr(value, "__qualname__"):
            return f"{value.__module__}:{value.__qualname__}" if _is_from_a_library(value) else self._uncertain(value)
        if hasattr(value, "__dict__") and (hasattr(value, "fit") or _root(kind) in ("sklearn", "lrml_weka")):
            return self.of_object(value, vars(value))
        return self._uncertain(value)

    def _entries(self, entries: Iterable[tuple[Any, Any]]) -> list[Any]:
        return [[self.of(key), self.of(value)] for key, value in entries]

    def _uncertain(self, value: Any) -> int:
        if self.in_this_process:
            return id(value)
        name = getattr(value, "__qualname__", None) or f"a {type(value).__name__}"
        raise UncertainError(f"{name} cannot be told apart from others for certain")

    def _class_body(self, kind: type) -> list[Any]:
        """A version vouches for the code that a class calls, but classes from one factory share it."""
        body = sorted(vars(kind).items())
        return [[name, self._member(value)] for name, value in body if not _is_machinery(name, value)]

    def _member(self, value: Any) -> Any:
        if isinstance(value, property):
            return [self._member(value.fget), self._member(value.fset)]
        if isinstance(value, staticmethod | classmethod | cached_property):
            return self._member(getattr(value, "func", None) or value.__func__)  # type: ignore[union-attr]
        if isinstance(value, CodeType):
            return [value.co_code.hex(), *value.co_names, *map(self._member, value.co_consts)]
        if not isinstance(value, FunctionType) or _is_from_a_library(value):
            return self.of(value)
        cells = zip(value.__code__.co_freevars, value.__closure__ or (), strict=True)
        enclosed = [cell.cell_contents for name, cell in cells if name != "__class__"]
        return list(map(self._member, (value.__code__, value.__defaults__, value.__kwdefaults__, *enclosed)))


def declared_version(owner: object) -> object:
    """A parameter that happens to be called `version` says nothing of the code."""
    is_parameter = "version" in inspect.signature(type(owner).__init__).parameters
    return getattr(type(owner) if is_parameter else owner, "version", None)


def identity_of(owner: object, state: Mapping[str, Any]) -> dict[str, Any] | None:
    """Return an object's description with the libraries' versions, or None if it would be uncertain."""
    try:
        return {**Describer().of_object(owner, state, declared_version(owner)), "libraries": library_versions()}
    except (UncertainError, RecursionError):
        return None


def estimator_identity(estimator: Any) -> dict[str, Any] | None:
    """Even scikit-learn's own estimators need a `version` here, since nothing seeds them."""
    if declared_version(estimator) is None or not hasattr(estimator, "__dict__"):
        return None
    return identity_of(estimator, vars(clone(estimator, safe=False)))


def library_versions() -> dict[str, str]:
    return {"numpy": np.__version__, "scipy": scipy.__version__, "scikit-learn": sklearn.__version__}


def _root(code: Any) -> str:
    return str(getattr(code, "__module__", "")).partition(".")[0]


def _is_from_a_library(code: Any) -> bool:
    """Not so a bound method or a closure, which its name does not lead back to."""
    try:
        return _root(code) in _LIBRARIES and resolve_name(f"{code.__module__}:{code.__qualname__}") is code
    except (ValueError, ImportError, AttributeError):
        return False


def _keeps_all_in_dict(kind: type) -> bool:
    """A class written in C has state that `vars` does not show, and so has one with slots."""
    return bool(kind.__flags__ & _IS_HEAP_TYPE and not vars(kind).get("__slots__"))


def _is_machinery(name: str, value: Any) -> bool:
    """What Python and scikit-learn put into a class."""
    is_special = name.startswith("__") and name.endswith("__") and not isinstance(value, FunctionType)
    return is_special or name == "_abc_impl" or type(value).__name__ == "RequestMethod"
