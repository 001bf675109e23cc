"""What an ASlib scenario's description asks of its algorithms."""

import math
from dataclasses import dataclass
from pathlib import Path

from lrml_weka.data.tables.text import read_text
from lrml_weka.errors import InputError


@dataclass(frozen=True)
class Goal:
    #: The first of the scenario's measures.
    measure: str
    maximize: bool
    #: Whether the measure is a solution's quality rather than a time.
    is_quality: bool
    #: None where it is unknown.
    cutoff: float | None


def read_goal(path: Path) -> Goal:
    import yaml  # Only scenarios need this import.

    try:
        # The base loader gives text alone, and runs nothing that the file names.
        described = yaml.load(read_text(path)[0], yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        line = getattr(getattr(error, "problem_mark", None), "line", None)
        raise InputError.at(path, None if line is None else line + 1, "is not valid YAML") from None

    def first(key: str) -> str:
        value = described.get(key) if isinstance(described, dict) else None
        value = value[0] if isinstance(value, list) and value else value
        return value.strip() if isinstance(value, str) else ""

    # Early scenarios list their measures in one line, with commas.
    measure, maximize, kind = (
        first(key).partition(",")[0].strip() for key in ("performance_measures", "maximize", "performance_type")
    )
    if not measure or maximize.lower() not in ("true", "false", "yes", "no"):
        raise InputError.at(path, None, "needs performance_measures, and maximize as true or false")
    is_quality = kind.lower() not in ("", "runtime")
    cutoff = None if is_quality else _seconds(path, first("algorithm_cutoff_time"))
    return Goal(measure, maximize.lower() in ("true", "yes"), is_quality, cutoff)


def _seconds(path: Path, text: str) -> float | None:
    if text.lower() in ("", "?", "null", "~", "na", ".inf", "inf"):
        return None
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds < 1e300:
        raise InputError.at(path, None, f"algorithm_cutoff_time is {text!r}; give a number above 0, or '?'")
    return seconds
