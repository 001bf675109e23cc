"""The labels of an order column that declares none.

With no list to check against, a typing error would become a new label, so likely ones are refused.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping

from lrml_weka.data.tables.table import Table, folded, shown
from lrml_weka.errors import InputError
from lrml_weka.orders.notation import parse_chains

#: Past this many complete rankings, a label that only one row names is taken for a typing error.
_ROWS_THAT_SETTLE_LABELS = 5


def natural_order(label: str) -> tuple[str, str]:
    """A sort key that puts L2 before L10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), label), label


def labels_in_use(table: Table, index: int, texts: list[str]) -> tuple[str, ...]:
    name = table.columns[index].name
    rows_naming: Counter[str] = Counter()
    texts_naming: dict[str, list[str]] = {}
    compared: set[str] = set()
    for text, rows in Counter(texts).items():
        try:
            chains = [[label for group in chain for label in group] for chain in parse_chains(text)]
        except InputError as error:
            raise table.cell_error(texts.index(text), index, f"is not a ranking: {error}") from None
        for label in dict.fromkeys(label for chain in chains for label in chain):
            rows_naming[label] += rows
            texts_naming.setdefault(label, []).append(text)
        compared.update(label for chain in chains if len(chain) > 1 for label in chain)
        if not compared and len(rows_naming) > 100:
            break  # This is no order column, which is a better reason than too many labels.
        table.check_size(len(rows_naming))
    if not compared:
        raise table.header_error(
            f"column {name!r} holds no order such as b>a>c. A ranking needs at least two labels: "
            "name one column of orders, or all columns of positions",
            index,
        )
    for label, doubt in _doubts(rows_naming, texts_naming, compared, len(texts) - texts.count("")):
        raise table.cell_error(
            texts.index(texts_naming[label][0]),
            index,
            f"has the unknown label {shown(label)}, which {doubt}. "
            f"If it is meant, list the labels in the heading, as in '{name}:labels{{a,b,c}}'",
        )
    return tuple(sorted(rows_naming, key=natural_order))


def _doubts(
    rows_naming: Counter[str], texts_naming: Mapping[str, list[str]], compared: set[str], ranked_rows: int
) -> Iterator[tuple[str, str]]:
    common = [rows for rows in rows_naming.values() if rows > 1]
    rest_is_complete = (
        ranked_rows > _ROWS_THAT_SETTLE_LABELS and 2 * len(common) > len(rows_naming) and min(common) >= ranked_rows - 1
    )
    spellings: dict[str, str] = {}
    for label, rows in rows_naming.most_common():
        if label not in compared:
            yield label, "is never compared with another by '>' or '='"
        if (usual := spellings.setdefault(folded(label), label)) != label:
            yield label, f"differs from {shown(usual)} only in case, spaces or a full stop"
        # `a->b`, `a>b<c` and `a>b,c` leave a sign on a label that other rows name without it.
        for part in map(str.strip, re.split(r"[,;<≺]|-\Z", label)):
            if part in texts_naming and set(texts_naming[part]).isdisjoint(texts_naming[label]):
                yield label, f"looks like {shown(part)} with a sign other than '>', '=' or '|'"
        if rows == 1 and rest_is_complete:
            yield label, "is in no other row, though those rank all other labels"
