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

_START = re.compile(r'\s*+(?:\[\s*+)?\{\s*+"')
_ARRAY, _AFTER_MEMBER = re.compile(r"\s*+\[\s*+"), re.compile(r"\s*+(?:,\s*+|(\])\s*+\Z)")
_FORM = 'JSON Lines has one whole {...} on each line, as pandas\'s to_json(orient="records", lines=True) writes'


def is_json(text: str) -> bool:
    return _START.match(text) is not None


def parse_json_lines(path: Path, text: str, row_names: str) -> Table:
    """The text is parsed twice, since a key may first appear on the last line and objects take much memory."""
    keys: dict[str, None] = {}
    lines = []
    objects = _array_members if _ARRAY.match(text) else _objects
    for line, found in objects(path, text, json.JSONDecoder(object_pairs_hook=_unrepeated), dict.fromkeys):
        keys |= found
        lines.append(line)
    head = lines[0], list(map(well_formed, keys))

    def cells_of(found: dict[str, Any]) -> list[str]:
        return [well_formed(text_of(found.get(key))) for key in keys]

    def records() -> Iterator[Record]:
        yield head
        for line, cells in objects(path, text, json.JSONDecoder(), cells_of):
            if any(map(str.strip, cells)):
                yield line, cells

    table = grid_table(path, Header([head], 0, is_recognised=True), records(), len(lines) + 1, row_names=row_names)
    table.notes = {"file": "JSON array" if _ARRAY.match(text) else "JSON Lines", **table.notes}
    return table


def _objects(
    path: Path, text: str, decoder: json.JSONDecoder, convert: Callable[[dict[str, Any]], Any]
) -> Iterator[tuple[int, Any]]:
    for line, source in enumerate(lines_of(text), start=1):
        if source.isspace():
            continue
        try:
            # Files that were joined end to end can have a byte-order mark each.
            if not isinstance(found := decoder.decode(source.lstrip("\ufeff")), dict):
                raise ValueError(f"the line holds no object. {_FORM}")
            converted = convert(found)
        except json.JSONDecodeError as error:
            cause = f"the line is not valid JSON at character {error.pos + 1}: {error.msg.removesuffix(' at')}. {_FORM}"
            raise InputError.at(path, line, cause) from None
        except ValueError as error:
            raise InputError.at(path, line, str(error).partition(";")[0]) from None
        except RecursionError:
            raise InputError.at(path, line, "the line is nested too deeply") from None
        yield line, converted


def _array_members(
    path: Path, text: str, decoder: json.JSONDecoder, convert: Callable[[dict[str, Any]], Any]
) -> Iterator[tuple[int, Any]]:
    """Members are decoded one by one, so that each keeps its line."""
    before, line, start = _ARRAY.match(text), 1, 0
    while before and not before.lastindex:
        line, start = line + text.count("\n", start, before.end()), before.end()
        try:
            found, end = decoder.raw_decode(text, start)
            if not isinstance(found, dict):
                raise ValueError("the array holds something other than an object {...} for each row")
            if not (before := _AFTER_MEMBER.match(text, end)):
                raise json.JSONDecodeError("Expecting ',' or the closing ']'", text, end)
            converted = convert(found)
        except json.JSONDecodeError as error:
            raise InputError.at(path, error.lineno, f"is not valid JSON: {error.msg.removesuffix(' at')}") from None
        except (ValueError, RecursionError) as error:
            raise InputError.at(path, line, str(error).partition(";")[0]) from None
        yield line, converted


def _unrepeated(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise ValueError(f"the key {shown(Counter(key for key, _ in pairs).most_common(1)[0][0])} is repeated")
    return found
