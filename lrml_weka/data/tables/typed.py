"""The text that a CSV file would hold for a value from a sheet, a data frame or JSON."""

import json
import math
from collections.abc import Mapping
from datetime import datetime, timedelta
from decimal import Decimal
from typing import Any

import numpy as np


def text_of(value: object) -> str:
    """A float keeps every bit. A whole one has no point, since 1.0 is how a column with gaps holds the code 1."""
    match value:
        case str():
            return value
        case None:
            return ""
        case float() | np.floating():
            return _float_text(float(value))
        case datetime():
            return str(value).removesuffix(" 00:00:00")
        case timedelta():
            return _duration_text(value)
        case Decimal():
            return f"{value:f}"
        case list() | tuple() | np.ndarray():
            return str(_plain(value))
        case Mapping():
            return json.dumps({str(key): item for key, item in value.items()}, ensure_ascii=False, default=text_of)
    return str(value)


def _duration_text(value: timedelta) -> str:
    length = abs(value)
    minutes, seconds = divmod(length.days * 86_400 + length.seconds, 60)
    fraction = f".{length.microseconds:06}{getattr(length, 'nanoseconds', 0):03}".removesuffix("000")
    return (
        f"{'-' * (value < timedelta())}{minutes // 60}:{minutes % 60:02}:{seconds:02}{fraction.removesuffix('.000000')}"
    )


def _float_text(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{value:.0f}" if value.is_integer() and abs(value) < 2**63 else repr(value)


def _plain(value: Any) -> Any:
    """Without numpy's types, which would print their names."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**63 else value
