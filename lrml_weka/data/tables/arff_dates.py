"""ARFF's dates, whose patterns are those of Java's SimpleDateFormat, with English names."""

import re
from collections.abc import Callable
from datetime import UTC, datetime, timedelta

import numpy as np

from lrml_weka.data.tables.table import MISSING, Table
from lrml_weka.errors import InputError
from lrml_weka.orders.types import Floats

#: Stands for a date that a sparse row leaves out. No cell of a file can be this.
OMITTED = "{0}"
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTHS = "january february march april may june july august september october november december"
_DAYS = "monday tuesday wednesday thursday friday saturday sunday"
_NUMBERS = "yMLdDHkKhmsSu"
_OFFSET = r"[-+][0-9]{1,2}(?::?[0-9]{2})?"
#: Hours ahead of UTC.
_ZONES = {"z": 0, "utc": 0, "gmt": 0, "wet": 0, "west": 1, "bst": 1, "cet": 1, "cest": 2, "eet": 2, "eest": 3}
_ZONES |= {"msk": 3, "jst": 9, "kst": 9, "aest": 10, "aedt": 11, "nzst": 12, "nzdt": 13, "hst": -10}
_ZONES |= {"est": -5, "edt": -4, "cst": -6, "cdt": -5, "mst": -7, "mdt": -6, "pst": -8, "pdt": -7}
_HOURS = {"H": range(24), "k": range(1, 25), "K": range(12), "h": range(1, 13)}


def read_dates(table: Table, index: int) -> Floats:
    """Return milliseconds since 1970, as in Weka. A date without a zone is UTC, so that all machines agree."""
    declared = table.columns[index].date_format
    try:
        parse = date_parser(declared)
    except InputError as error:
        raise table.header_error(str(error), index) from None
    values = np.full(table.rows, np.nan)
    for row, (cell, text) in enumerate(zip(table.cells(index), table.texts(index), strict=True)):
        if text is None or text in MISSING:
            continue
        try:
            values[row] = 0 if cell == OMITTED else parse(text)
        except (ValueError, OverflowError):
            raise table.cell_error(row, index, f"is not a date of the form {declared!r}") from None
    return values


def date_parser(declared: str) -> Callable[[str], int]:
    parts = list(re.finditer(r"'((?:[^']|'')*+)'|([A-Za-z])\2*+|\s++|.", declared, re.DOTALL))
    fields = [part[0] for part in parts if part[2]]
    if unknown := [field for field in fields if field[0] not in _NUMBERS + "EazZX"]:
        raise InputError(f"{unknown[0]!r} in the date format {declared!r} is not supported; use yyyy-MM-dd HH:mm:ss")
    pieces = []
    for part, following in zip(parts, [*(part[0] for part in parts[1:]), ""], strict=False):
        if part[2]:
            pieces.append(f"((?>{_field_pattern(part[0], is_abutting=_is_number(following))}))")
        else:
            text = part[0] if part[1] is None else part[1].replace("''", "'") or "'"
            pieces.append(r"\s++" if text.isspace() else re.escape(text))
    pattern = re.compile("".join(pieces), re.IGNORECASE)

    def parse(text: str) -> int:
        if not (match := pattern.fullmatch(text)):
            raise ValueError(text)
        found = {field[0]: cell.lower() for field, cell in zip(fields, match.groups(), strict=True)}
        return _milliseconds(found, has_short_year="yy" in fields or "y" in fields)

    return parse


def _is_number(field: str) -> bool:
    return bool(field) and field[0] in _NUMBERS and not (field[0] in "ML" and len(field) > 2)


def _field_pattern(field: str, is_abutting: bool) -> str:
    if _is_number(field):
        return f"[0-9]{{1,{len(field) if is_abutting else 9}}}"
    if field[0] in "zZX":
        return f"(?:GMT)?{_OFFSET}|[A-Z]{{1,4}}"
    if field[0] == "a":
        return "am|pm"
    return "|".join(f"{name[:3]}(?:{name[3:]})?" for name in (_DAYS if field[0] == "E" else _MONTHS).split())


def _milliseconds(found: dict[str, str], has_short_year: bool) -> int:
    year, month = int(found.get("y", 1970)), found.get("M") or found.get("L", "1")
    if has_short_year and len(found["y"]) == 2:
        earliest = datetime.now(UTC).year - 80
        year = earliest + (year - earliest) % 100
    numbers = {letter: int(found.get(letter, default)) for letter, default in (("d", 1), ("m", 0), ("s", 0))}
    month_number = int(month) if month.isdigit() else _place(month, _MONTHS)
    moment = datetime(year, month_number, numbers["d"], _hour(found), numbers["m"], numbers["s"], tzinfo=UTC)
    if "D" in found:
        moment = moment.replace(month=1, day=1) + timedelta(days=int(found["D"]) - 1)
    weekday = _place(found["E"], _DAYS) if "E" in found else int(found.get("u", 0))
    if moment.year != year or (weekday and weekday != moment.isoweekday()):
        raise ValueError(found)
    # Java counts milliseconds, so `.5` is 5. More than three digits can only be a fraction.
    digits = found.get("S", "0")
    milliseconds = int(digits) if len(digits) <= 3 else round(float(f"0.{digits}") * 1000)
    zone = found.get("z") or found.get("Z") or found.get("X", "utc")
    return (moment - _EPOCH - _offset(zone)) // timedelta(milliseconds=1) + milliseconds


def _place(name: str, names: str) -> int:
    return [full[:3] for full in names.split()].index(name[:3]) + 1


def _hour(found: dict[str, str]) -> int:
    afternoon = 12 * (found.get("a") == "pm")
    for letter, hours in _HOURS.items():
        if letter in found:
            if int(found[letter]) not in hours:
                raise ValueError(found)
            return int(found[letter]) % len(hours) + afternoon * (len(hours) == 12)
    return afternoon


def _offset(zone: str) -> timedelta:
    if zone in _ZONES:
        return timedelta(hours=_ZONES[zone])
    if not (match := re.fullmatch(r"(?:gmt)?([-+])([01]?[0-9]|2[0-3])(?::?([0-5][0-9]))?", zone)):
        raise ValueError(zone)
    return int(f"{match[1]}1") * timedelta(hours=int(match[2]), minutes=int(match[3] or 0))
