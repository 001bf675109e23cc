"""Checks of settings, with messages that name the setting, and of a model file's arrays."""

import math
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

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


def threads(n_jobs: object) -> None:
    if n_jobs is not None and not (isinstance(n_jobs, Integral) and n_jobs):
        raise InputError(f"n_jobs must be a number of threads, or -1 for all cores, not {n_jobs!r}")


def array(part: object, *shape: int | None) -> NDArray[Any]:
    """A part of a model file, if it is an array of numbers in this shape. None stands for any length."""
    if not isinstance(part, np.ndarray) or part.dtype.kind not in "biuf" or part.ndim != len(shape):
        raise ValueError("a part is not the array that it should be")
    if any(wanted not in (None, length) for wanted, length in zip(shape, part.shape, strict=True)):
        raise ValueError(f"a part has shape {part.shape}, not {shape}")
    return part
