"""How code that serves rankers varies by the kind of ranker, without being a method of it."""

from collections.abc import Callable
from functools import singledispatch
from typing import Any, Concatenate, Generic, ParamSpec, Protocol, TypeVar

from lrml_weka.data.schema import Feature, Schema

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
Function = TypeVar("Function", bound=Callable[..., Any])


class AnyRanker(Protocol):
    """What such code knows of a `Ranker`, which it cannot import."""

    decoder: str
    threshold: float | None
    protocol: str
    features_: tuple[Feature, ...]
    labels_: tuple[str, ...]
    n_features_in_: int

    @property
    def schema_(self) -> Schema: ...

    def get_params(self, deep: bool = True) -> dict[str, Any]: ...

    def set_params(self, **settings: Any) -> Any: ...


class Hook(Generic[Arguments, Result]):
    """A function of a ranker. Our kinds `register` their own; a user's class overrides it by a method of its name."""

    def __init__(self, default: Callable[Concatenate[Any, Arguments], Result]) -> None:
        self.default = default
        self._by_class = singledispatch(default)
        #: Heeds no override, so that one can call it through `super()`.
        self.ours: Callable[..., Result] = self._by_class
        self.__doc__, self.__module__ = default.__doc__, default.__module__

    def register(self, function: Function) -> Function:
        """For the class that its first argument is annotated with."""
        self._by_class.register(function)
        return function

    def of(self, kind: type) -> Callable[..., Result]:
        """What a parent class has registered."""
        return self._by_class.dispatch(kind)

    def is_overridden_by(self, ranker: AnyRanker) -> bool:
        return _method(ranker, self.default.__name__) is not None

    def __reduce__(self) -> str:
        """By name, as a function is pickled."""
        return self.default.__name__

    def __call__(self, ranker: AnyRanker, /, *given: Arguments.args, **named: Arguments.kwargs) -> Result:
        if override := _method(ranker, self.default.__name__):
            result: Result = override(*given, **named)
            return result
        return self.ours(ranker, *given, **named)


def call(ranker: AnyRanker, name: str, *given: Any) -> Any:
    """Call one of a ranker's methods, even if a parameter of that name hides it."""
    return _method(ranker, name)(*given)


def is_ours(kind: type) -> bool:
    return kind.__module__.partition(".")[0] == "lrml_weka"


def defining_class(ranker: object, name: str) -> type:
    return next(kind for kind in type(ranker).__mro__ if name in vars(kind))


def _method(ranker: object, name: str) -> Any:
    for kind in type(ranker).__mro__:
        found = vars(kind).get(name)
        if hasattr(found, "__get__") and not hasattr(found, "__set__") and "_only_forwards" not in vars(kind):
            return found.__get__(ranker, type(ranker))  # type: ignore[union-attr]
        if "_only_forwards" in vars(kind) and found:
            break
    return None
