"""The text that a CSV file would hold for a value from a sheet, a data frame or JSON."""

import json
import math
from collections.abc import Mapping
from datetime import datetime
from decimal import Decimal
from typing import Any

import numpy as np


def text_of(value: object) -> str:
    """Return a value as a CSV cell.

    A float keeps every bit. A whole one has no point, since 1.0 is how a column with gaps holds the code 1.
    """
    match value:
        case str():
            return value
        case None:
            return ""
        case float() | np.floating():
            return _float_text(float(value))
        case datetime():
            return str(value).removesuffix(" 00:00:00")
        case Decimal():
            return f"{value:f}"
        case list() | tuple() | np.ndarray():
            return str(_plain(value))
        case Mapping():
            return json.dumps({str(key): item for key, item in value.items()}, ensure_ascii=False, default=text_of)
    return str(value)


def _float_text(value: float) -> str:
    if math.isnan(value):
        return ""
    return f"{value:.0f}" if value.is_integer() and abs(value) < 2**63 else repr(value)


def _plain(value: Any) -> Any:
    """Return the value without numpy's types, which would print their names."""
    if isinstance(value, np.ndarray | np.generic):
        value = value.tolist()
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 2**63 else value
