"""Look into a ranker's classes, which may be a user's."""

from typing import Any

from lrml_weka.rankers.registry import is_ours


def method_of(ranker: object, name: str) -> Any:
    """Return a bound method, even if a user's parameter of the same name hides it."""
    found = (vars(parent).get(name) for parent in type(ranker).__mro__)
    method: Any = next(one for one in found if hasattr(one, "__get__") and not hasattr(one, "__set__"))
    return method.__get__(ranker, type(ranker))


def defining_class(ranker: object, name: str) -> type:
    return next(kind for kind in type(ranker).__mro__ if name in vars(kind))


def is_users(ranker: object, name: str) -> bool:
    """Return whether a method or attribute comes from a class outside this package."""
    return not is_ours(defining_class(ranker, name))
