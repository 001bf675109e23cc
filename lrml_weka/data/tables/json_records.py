"""JSON records, whose keys are the columns: an object on each line, or one array of objects."""

import json
import re
from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from lrml_weka.data.tables.grid import grid_table
from lrml_weka.data.tables.header import Header
from lrml_weka.data.tables.table import Record, Table, shown
from lrml_weka.data.tables.text import lines_of, well_formed
from lrml_weka.data.tables.typed import text_of
from lrml_weka.errors import InputError

#: JSON below a comment or a Markdown fence is refused as JSON, and not as a CSV file with strange columns.
_START = re.compile(r'\s*+(?:(?://|```)[^\n]*+\s*+)?(?:\[\s*+)?\{\s*+"')
_FORM = 'JSON Lines has one whole {...} on each line, as pandas\'s to_json(orient="records", lines=True) writes'

#: Each object with its line, or its number in an array.
Objects = Iterator[tuple[int, dict[str, Any]]]


def is_json(text: str) -> bool:
    return _START.match(text) is not None


def parse_json(path: Path, text: str, row_names: str) -> Table:
    """Return the records as a table. An array's are named by number, since it often stands on one line."""
    if text.lstrip().startswith("["):
        members = _array_members(path, text)
        return _table(path, "JSON array", lambda: enumerate(members, start=1), "record {}".format, row_names)
    return _table(path, "JSON Lines", lambda: _line_objects(path, text), "line {}".format, row_names)


def _table(path: Path, kind: str, objects: Callable[[], Objects], where: Callable[[int], str], row_names: str) -> Table:
    """Return a table whose rows are made in a second pass, since a key may first appear in the last object."""
    keys: dict[str, None] = {}
    count = 0
    for _, found in objects():
        keys |= dict.fromkeys(found)
        count += 1
    head = 0, list(map(well_formed, keys))

    def records() -> Iterator[Record]:
        yield head
        for place, found in objects():
            cells = [well_formed(text_of(found.get(key))) for key in keys]
            if any(map(str.strip, cells)):
                yield place, cells

    header = Header([head], 0, is_recognised=True)
    table = grid_table(path, header, records(), count + 1, where=where, row_names=row_names)
    table.notes = {"file": kind, **table.notes}
    return table


def _line_objects(path: Path, text: str) -> Objects:
    for line, source in enumerate(lines_of(text), start=1):
        if not source.isspace():
            # Files that were joined end to end can have a byte-order mark each.
            found = _parsed(path, source.lstrip("\ufeff").rstrip(), line)
            if not isinstance(found, dict):
                raise InputError.at(path, line, f"the line holds no object. {_FORM}")
            yield line, found


def _array_members(path: Path, text: str) -> list[dict[str, Any]]:
    members = list(_parsed(path, text))
    for number, member in enumerate(members, start=1):
        if not isinstance(member, dict):
            raise InputError(f"{path}, record {number}: the array holds something other than an object {{...}}")
    return members


def _parsed(path: Path, source: str, line: int | None = None) -> Any:
    """Return the value of one line, or of the whole file if no line is given."""
    try:
        return _DECODER.decode(source)
    except json.JSONDecodeError as error:
        cause = f"the line is not valid JSON at character {error.colno}: {error.msg.removesuffix(' at')}"
        raise InputError.at(path, line or error.lineno, f"{cause}. {_FORM}" if line else cause) from None
    except ValueError as error:
        # Python's refusal of a very long number goes on with advice for programmers.
        raise InputError.at(path, line, str(error).partition(";")[0]) from None
    except RecursionError:
        raise InputError.at(path, line, "the JSON is nested too deeply") from None


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {shown(Counter(key for key, _ in pairs).most_common(1)[0][0])} is repeated")
    return found


_DECODER = json.JSONDecoder(object_pairs_hook=_unrepeated)
