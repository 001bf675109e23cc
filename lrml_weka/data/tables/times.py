"""ISO dates and durations as numbers: milliseconds since 1970, as in ARFF, and milliseconds."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta
from decimal import Decimal

import numpy as np

from lrml_weka.data.tables.table import MISSING, Table, shown
from lrml_weka.errors import warn
from lrml_weka.orders.types import Floats, Ints

_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MILLISECOND = timedelta(milliseconds=1)
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ][0-9].*)?")
#: Whether the day or the month comes first is not for us to guess.
OTHER_DATE = re.compile(
    r"(?:\d\d?[-/. ](?:\d\d?|[A-Za-z]{3,9})[-/. ]\d{4}|\d{4}[/.]\d\d?[/.]\d\d?|\d\d?/\d\d?/\d\d"
    r"|[A-Za-z]{3,9} \d\d?, \d{4})(?:,? \d\d?:.*)?"
)
DATE_ADVICE = "a date counts as a number if it is written like 2020-01-31"
# `pandas.to_timedelta` cannot tell which texts are durations: it reads the code `P2` as 0, and refuses `PT100H`.
#: As Python and pandas print one. `1:30` is left out: it could be hours or minutes.
_DURATION = re.compile(r"(?:(-?[0-9]{1,9}) days?,? \+?|(-))?([0-9]{1,9}):([0-5][0-9]):([0-5][0-9](?:\.[0-9]++)?)")
#: ISO 8601's, without years and months, whose lengths vary. pandas prints whole days as `2 days`.
_ISO_DURATION = re.compile(
    r"(-)?P(?=.*[0-9])(?:(-?[0-9]{1,9})D)?(?:T(?:([0-9]{1,9})H)?(?:([0-9]{1,9})M)?(?:([0-9]{1,15}(?:\.[0-9]++)?)S)?)?"
)
_DAYS = re.compile(r"(-?[0-9]{1,9}) days")


def iso_date(text: str) -> float | None:
    """Return milliseconds since 1970. A date without a zone is UTC, so that all machines agree."""
    if not _DATE.fullmatch(text):
        return None
    try:
        moment = datetime.fromisoformat(text.removesuffix(" UTC"))
    except ValueError:
        return None
    return (moment.replace(tzinfo=moment.tzinfo or UTC) - _EPOCH) / _MILLISECOND


def duration(text: str) -> float | None:
    """Return milliseconds. A minus before the days belongs to them alone, as in `-1 days +23:00:00`."""
    if match := _DURATION.fullmatch(f"{text} 0:00:00" if _DAYS.fullmatch(text) else text):
        days, sign, hours, minutes, seconds = match.groups("0")
    elif match := _ISO_DURATION.fullmatch(text):
        sign, days, hours, minutes, seconds = match.groups("0")
    else:
        return None
    milliseconds = float(((int(days) * 24 + int(hours)) * 60 + int(minutes)) * 60_000 + Decimal(seconds) * 1000)
    return -milliseconds if sign == "-" else milliseconds


def written_durations(table: Table, index: int) -> Floats | None:
    """Return the column as numbers, if it has durations as pandas writes them. `8:30:00` may be a time of day."""
    if duration(first := table.first_text(index)) is None or not ("day" in first or "T" in first):
        return None
    numbers, wrong = _converted(table, index, duration)
    return None if wrong.size else numbers


def iso_dates(table: Table, index: int) -> Floats | None:
    """Return the column as numbers, if it has ISO dates and nothing else."""
    if iso_date(table.first_text(index)) is None:
        return None
    numbers, wrong = _converted(table, index, iso_date)
    return None if wrong.size else numbers


def note_other_dates(table: Table, index: int) -> None:
    if OTHER_DATE.fullmatch(first := table.first_text(index)):
        name = shown(table.columns[index].name)
        warn(f"{table.path}: {name} has dates such as {shown(first)}, which are no numbers; {DATE_ADVICE}")


def read_times(table: Table, index: int, advice: str) -> Floats | None:
    """Return a column that must hold numbers, if it starts with a date or a duration."""
    for convert, kind in ((iso_date, "date such as 2020-01-31"), (duration, "duration such as 1:30:00")):
        if convert(table.first_text(index)) is not None:
            numbers, wrong = _converted(table, index, convert)
            if wrong.size:
                raise table.cell_error(wrong[0], index, f"is no {kind}, as the cells above it are{advice}")
            return numbers
    return None


def _converted(table: Table, index: int, convert: Callable[[str], float | None]) -> tuple[Floats, Ints]:
    """Return a column's numbers, and the rows whose text could not be converted."""
    texts, codes = table.coded(index)
    numbers = [np.nan if text is None or text in MISSING else convert(text) for text in texts]
    is_wrong = np.array([number is None for number in numbers])
    return np.array(numbers, dtype=np.float64)[codes], np.flatnonzero(is_wrong[codes])
