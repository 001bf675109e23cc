"""Lists of columns as users write them: names, `*` for any text, and numbers in a file without a header."""

import fnmatch
import re
from collections.abc import Collection, Sequence

from lrml_weka.data.tables.table import Table, folded, quoted, shown


def fits(patterns: Collection[str], names: Sequence[str]) -> bool:
    """Return whether a row with these names has all that the patterns ask for. Wildcards alone must find several."""
    present = {folded(name) for name in names}
    wildcards = [pattern for pattern in patterns if folded(pattern) not in present]
    if not all("*" in pattern and pattern.strip("*") for pattern in wildcards):
        return False
    found = [sum(_matches(pattern, name) for name in names) for pattern in wildcards]
    return all(found) and (len(wildcards) < len(patterns) or sum(found) > 1)


def select(table: Table, patterns: Sequence[str], label: bool = False) -> list[int]:
    """Return the columns in the order asked for. Those of one wildcard come in the table's order."""
    if table.is_headerless:
        patterns = [_numbered(table, pattern) for pattern in patterns]
    plain = [pattern for pattern in patterns if not is_wildcard(table, pattern)]
    found = dict(zip(plain, table.find(plain, label=label), strict=True))
    chosen = [[found[pattern]] if pattern in found else _matching(table, pattern) for pattern in patterns]
    return list(dict.fromkeys(index for indices in chosen for index in indices))


def is_wildcard(table: Table, pattern: str) -> bool:
    return "*" in pattern and all(folded(column.name) != folded(pattern) for column in table.columns)


def _numbered(table: Table, pattern: str) -> str:
    if re.fullmatch(r"[0-9]{1,9}", pattern) and 0 < int(pattern) <= len(table.columns):
        return table.columns[int(pattern) - 1].name
    if "*" in pattern or any(column.name == pattern for column in table.columns):
        return pattern
    cause = f"under --no-header the columns are numbered from 1 to {len(table.columns)}, so {shown(pattern)} is none"
    raise table.header_error(cause)


def _matching(table: Table, pattern: str) -> list[int]:
    """Return the columns whose name or question matches. Those set aside count only where no others match."""
    columns = list(enumerate(table.columns))
    found = [at for at, column in columns if _matches(pattern, column.name)]
    found = sorted({*found, *(at for at, column in columns if column.caption and _matches(pattern, column.caption))})
    if not found:
        names = quoted([column.name for column in table.columns])
        raise table.header_error(f"no column matches {shown(pattern)}; the columns are {names}")
    return [at for at in found if at not in table.aside] or found


def _matches(pattern: str, name: str) -> bool:
    # Brackets and question marks are common in headings, and mean themselves.
    return fnmatch.fnmatchcase(folded(name), re.sub(r"[\[?]", r"[\g<0>]", folded(pattern)))
