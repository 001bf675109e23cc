"""The adapter for users' subclasses of `Ranker`, which may call or override methods by their released names."""

from collections.abc import Callable
from typing import Any

from lrml_weka.rankers.registry import is_ours

#: Each released name, and the method that now does its work.
RELEASED = {
    "settings": "_all_settings",
    "used_settings": "_settings_in_use",
    "read_with": "_with_decoding",
    "unfitted": "_unfitted_copy",
    "with_threads": "_with_threads",
    "check": "_check_training_set",
    "fit_dataset": "_fit_dataset",
    "set_schema": "_set_fitted_names",
    "predict_checked": "_checked_bits",
    "truth_of": "_true_preferences",
    "check_reading": "_check_decoding",
    "states_ties": "_decodes_ties",
    "curve_thresholds": "_curve_thresholds",
    "model_count": "_base_model_count",
    "cost": "_training_seconds",
    "quicker_way": "_quicker_way",
    "identity": "_store_identity",
    "versions": "_library_versions",
    "describe": "_short_name",
    "sharing_key": "_sharing_key",
    "answer_fold": "_predict_fold",
    "answer_folds": "_predict_folds",
    "reader_of": "_fold_decoder",
    "export_parts": "_export_parts",
    "restore_parts": "_restore_parts",
    "saved_settings": "_saved_settings",
}
#: A subclass gets the plain versions of these, since its parent's would skip its code or share its parent's folds.
_NOT_INHERITED = ("sharing_key", "answer_fold", "answer_folds")


class ReleasedMethods:
    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        if is_ours(cls):
            return
        plain = {name: _built_in(cls, RELEASED[name])[-1] for name in _NOT_INHERITED}
        for name, value in {"version": None, **plain}.items():
            if name not in vars(cls):
                setattr(cls, name, value)
        for name, current in RELEASED.items():
            if (method := _method(cls, name)) is not vars(ReleasedMethods)[name]:
                setattr(cls, current, method)


def method_of(ranker: object, name: str) -> Any:
    """Return a bound method, even if a user's parameter of the same name hides it."""
    return _method(type(ranker), name).__get__(ranker, type(ranker))


def defining_class(ranker: object, name: str) -> type:
    return next(kind for kind in type(ranker).__mro__ if name in vars(kind))


def _method(kind: type, name: str) -> Any:
    found = (vars(parent).get(name) for parent in kind.__mro__)
    return next(one for one in found if hasattr(one, "__get__") and not hasattr(one, "__set__"))


def _built_in(kind: type, name: str) -> list[Any]:
    """Return this package's versions of a method, the most specific first."""
    return [vars(parent)[name] for parent in kind.__mro__ if is_ours(parent) and name in vars(parent)]


def _forwarding_to(current: str) -> Callable[..., Any]:
    def method(self: object, /, *given: Any, **named: Any) -> Any:
        """Call the built-in version, even if a subclass overrides it, so that an override can use `super()`."""
        return _built_in(type(self), current)[0](self, *given, **named)

    return method


for _name, _current in RELEASED.items():
    setattr(ReleasedMethods, _name, _forwarding_to(_current))
