"""Checks of estimator settings, with messages that name the setting."""

import math
from collections.abc import Collection
from numbers import Integral, Real

from lrml_weka.errors import InputError


def one_of(name: str, value: object, choices: Collection[str]) -> None:
    if not isinstance(value, str) or value not in choices:
        raise InputError(f"{name} must be one of {', '.join(choices)}, not {value!r}")


def whole_number(name: str, value: object, low: int = 1, high: int = 2**31 - 1) -> None:
    if isinstance(value, bool) or not isinstance(value, Integral) or not low <= int(value) <= high:
        raise InputError(f"{name} must be a whole number from {low:,} to {high:,}, not {value!r}")


def number(name: str, value: object, low: float, high: float = math.inf) -> None:
    if not isinstance(value, Real) or not low <= float(value) <= high or math.isinf(value):
        span = f"from {low:g} to {high:g}" if high < math.inf else f"of at least {low:g}"
        raise InputError(f"{name} must be a number {span}, not {value!r}")
