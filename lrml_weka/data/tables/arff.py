"""Parse ARFF, dense or sparse, with WEKA-LR's RANKING type."""

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from lrml_weka.data.tables.arff_dates import OMITTED
from lrml_weka.data.tables.arff_syntax import QUOTED, scan, unquote, value_list, words
from lrml_weka.data.tables.arff_syntax import quote as arff_quote
from lrml_weka.data.tables.table import Column, Record, Table, ragged, shown
from lrml_weka.data.tables.text import lines_of, located
from lrml_weka.errors import InputError

_RELATION = re.compile(r"^[ \t]*+@relation\b", re.IGNORECASE | re.MULTILINE)
_ATTRIBUTE = re.compile(r"^[ \t]*+@attribute[ \t]", re.IGNORECASE | re.MULTILINE)
_DATA_LINE = re.compile(r"^(?:[^\S\n]|,)*+[^\s,%]", re.MULTILINE)
_NEEDS_TOKENS = re.compile(r"""['"%{}]|,\Z""")
_ONE_QUOTED = re.compile(QUOTED)
_RANGE = re.compile(r"[\[(][^\[\]()]*[\])]")
_DEFAULT_DATE = "yyyy-MM-dd'T'HH:mm:ss"


def is_arff(text: str) -> bool:
    return _ATTRIBUTE.search(text) is not None


def parse_arff(path: Path, text: str) -> Table:
    start = _RELATION.search(text)
    if start is None:
        raise InputError.at(path, 1, "the file has @attribute lines, but no @relation line above them")
    lines = enumerate(lines_of(text), start=1)
    relation = ""
    titles: list[str] = []
    columns: list[Column] = []
    column_lines: list[int] = []
    offset = number = 0
    for number, line in lines:
        offset += len(line)
        with located(path, number):
            if offset <= start.start() and not _ATTRIBUTE.match(line):
                titles += [str(number)] if _DATA_LINE.match(line) else []
                continue
            keyword, *rest = words(line) or [""]
            if keyword.lower() == "@relation":
                relation = " ".join(map(unquote, rest))
            elif keyword.lower() == "@attribute":
                columns.append(_column(rest))
                column_lines.append(number)
            elif keyword.lower() == "@data" and columns and not rest:
                break
            elif keyword:
                raise InputError(f"expected @attribute, or @data alone after them, not {shown(line.strip())}")
    else:
        raise InputError.at(path, number, "the file ends without a @data line")
    rows = sum(1 for _ in _DATA_LINE.finditer(text, offset))
    notes = {"skipped title lines": ", ".join(titles)} if titles else {}
    records = _records(path, lines, columns)
    return Table(path, columns, column_lines, records, rows, _clean, relation, notes=notes)


def _clean(cell: str) -> str | None:
    cell = cell.strip(" \t")
    return None if cell in ("", "?") else unquote(cell)


def _column(tokens: list[str]) -> Column:
    if len(tokens) < 2:
        raise InputError("@attribute needs a name and a type")
    name, (kind, *rest) = unquote(tokens[0]), _without_weight(tokens[1:], is_list=True)
    match kind.lower():
        case "{":
            return Column(name, "nominal", value_list([kind, *rest]))
        case "ranking":
            return Column(name, "order", value_list(rest))
        case "numeric" | "real" | "integer" if not rest or _RANGE.fullmatch("".join(rest)):
            return Column(name, "numeric")
        case "string" if not rest:
            return Column(name, "text")
        case "date" if len(rest) <= 1:
            return Column(name, "date", date_format=unquote(rest[0]) if rest else _DEFAULT_DATE)
        case "relational":
            raise InputError(f"{name!r} is relational; flatten it to numeric and nominal attributes")
    raise InputError(f"{shown(' '.join([kind, *rest]))} is not an attribute type; a name with spaces needs quotes")


def _without_weight(tokens: list[str], is_list: bool = False) -> list[str]:
    """Return the tokens without a closing `{1}`. Another weight is refused, since no learner would use it."""
    if len(tokens) < 4 or tokens[-3] != "{" or tokens[-1] != "}":
        return tokens
    if is_list and tokens[-4].lower() == "ranking":
        return tokens
    if not re.fullmatch(r"1(\.0*)?", tokens[-2]):
        raise InputError(f"weights such as {{{tokens[-2]}}} are not supported; remove them or repeat rows")
    return tokens[:-3]


def _records(path: Path, lines: Iterator[tuple[int, str]], columns: Sequence[Column]) -> Iterator[Record]:
    omitted = [_omitted_value(column) for column in columns]
    for number, line in lines:
        if not _DATA_LINE.match(line):
            continue
        line = line.strip(" \t\n")
        cells = line.split(",")
        if len(cells) != len(columns) or _NEEDS_TOKENS.search(line):
            with located(path, number):
                is_sparse = line.startswith("{")
                cells = _sparse_row(line, columns, omitted) if is_sparse else _dense_row(line, columns)
        yield number, cells


def _dense_row(line: str, columns: Sequence[Column]) -> list[str]:
    tokens = scan(line)
    tokens = tokens[: len(_without_weight([token.group() for token in tokens]))]
    last = len(columns) - 1
    cells: list[str] = []
    previous = ","
    ranking_start = None
    for token in tokens:
        word = token.group()
        if word in ("{", "}"):
            raise InputError("a value with a brace needs quotes")
        if word == ",":
            cells += [""] if previous == "," else []
        elif ranking_start is not None and previous != ",":
            # The ranking runs on to the next comma, so that `a > b` needs no quotes.
            cells[-1] = line[ranking_start : token.end()]
        else:
            is_ranking = len(cells) == last and columns[last].kind == "order"
            ranking_start = token.start() if is_ranking else None
            cells.append(word)
        previous = word
    cells += [""] if previous == "," else []
    if len(cells) < len(columns) or any(cells[len(columns) :]):
        raise InputError(ragged(len(cells), len(columns)))
    if cells[last].startswith(("'", '"')) and not _ONE_QUOTED.fullmatch(cells[last]):
        cells[last] = arff_quote(cells[last])  # The quotes belong to single labels: 'New York' > Paris.
    return cells[: len(columns)]


def _sparse_row(line: str, columns: Sequence[Column], omitted: Sequence[str | None]) -> list[str]:
    tokens = _without_weight(words(line))
    inner = tokens[1:-1]
    if tokens[-1] != "}" or len(inner) % 2 or {"{", "}"} & set(inner):
        raise InputError("a sparse row must have the form {index value, index value}")
    cells = list(omitted)
    previous = -1
    for index, value in zip(inner[::2], inner[1::2], strict=True):
        if not re.fullmatch(r"[0-9]{1,9}", index) or not previous < int(index) < len(columns):
            raise InputError(f"sparse indices must rise from 0 to {len(columns) - 1}; {shown(index)} does not")
        previous = int(index)
        cells[previous] = value
    if None in cells:
        raise InputError(f"the sparse row leaves out {columns[cells.index(None)].name!r}, which has no zero")
    return [cell for cell in cells if cell is not None]


def _omitted_value(column: Column) -> str | None:
    """Return what a sparse row means by leaving a column out: zero, which is a nominal column's first value."""
    if column.kind == "nominal" and column.values:
        return arff_quote(column.values[0])
    return {"numeric": "0", "date": OMITTED}.get(column.kind)
