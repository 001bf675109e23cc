"""The labels of a file that declares none.

With no list to check against, a typing error would become a new label, so likely ones are refused or pointed out.
"""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from lrml_weka.data.tables.table import MISSING, Table, folded, shown
from lrml_weka.errors import InputError, warn
from lrml_weka.orders.notation import parse_chains
from lrml_weka.orders.types import Ints

#: Past this many complete rankings, a label that only one row names is taken for a typing error.
_ROWS_THAT_SETTLE_LABELS = 5
_WHOLE_NUMBER = re.compile(r"([0-9]++)[.,]0++")
#: The row and the column of the first two cells that name each label.
Places = dict[str, list[tuple[int, int]]]


def natural_order(label: str) -> tuple[str, str]:
    """Return a sort key that puts L2 before L10."""
    return re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), label), label


def code_of(text: str) -> str:
    """Return a label's code as `3`, where a program that stores whole numbers as floats wrote `3.0`."""
    whole = _WHOLE_NUMBER.fullmatch(text)
    return whole[1] if whole else text


def label_codes(table: Table, columns: Sequence[int], may_be_rare: bool = False) -> tuple[tuple[str, ...], Ints]:
    """Return the labels that these columns name, and each cell's place among them, or -1."""
    coded = [table.coded(index) for index in columns]
    names = [["" if text is None or text in MISSING else code_of(text) for text in texts] for texts, _ in coded]
    return _numbered(table, columns, names, [codes for _, codes in coded], may_be_rare)


def joined_labels(table: Table, columns: Sequence[int], may_be_rare: bool = False) -> tuple[tuple[str, ...], Ints]:
    """Return the labels that columns name together, as `rye` and `hot` do `rye+hot`, and each row's."""
    parts = [label_codes(table, [index], may_be_rare) for index in columns]
    labels, codes = parts[0][0], parts[0][1][:, 0]
    if len(parts) > 1:
        kinds, kind_of = np.unique(np.hstack([codes for _, codes in parts]), axis=0, return_inverse=True)
        names = ["+".join(part[0][at] for part, at in zip(parts, kind, strict=True) if at >= 0) for kind in kinds]
        if alike := [name for name, count in Counter(names).items() if count > 1]:
            raise table.header_error(f"different cells join to the one label {shown(alike[0])}; rename one of them")
        labels, found = _numbered(table, columns[:1], [names], [kind_of.ravel()], may_be_rare)
        codes = found[:, 0]
    if (codes < 0).any():
        raise table.cell_error(int(codes.argmin()), columns[0], "names no label")
    return labels, codes


def _numbered(
    table: Table, columns: Sequence[int], names: Sequence[Sequence[str]], codes: Sequence[Ints], may_be_rare: bool
) -> tuple[tuple[str, ...], Ints]:
    """Return the labels and each cell's. A column comes as its distinct `names`, and its rows' `codes`."""
    table.check_size(len({name for distinct in names for name in distinct if name}), rows=1)
    places: Places = {}
    for index, distinct, rows in zip(columns, names, codes, strict=True):
        add_places(places, index, [[name] if name else [] for name in distinct], rows)
    labels = sorted_labels(table, places, may_be_rare)
    numbers = {label: number for number, label in enumerate(labels)}
    found = [np.array([numbers.get(name, -1) for name in one])[rows] for one, rows in zip(names, codes, strict=True)]
    return labels, np.column_stack(found)


def add_places(places: Places, index: int, named: Sequence[Sequence[str]], codes: Ints) -> None:
    """Record where a column first names each label. `named` has the labels in each of its distinct cells."""
    order, ends = codes.argsort(kind="stable"), np.bincount(codes).cumsum().tolist()
    for labels, start, end in zip(named, [0, *ends], ends, strict=False):
        for label in labels:
            if len(cells := places.setdefault(label, [])) < 2:
                cells += [(row, index) for row in order[start:end][: 2 - len(cells)].tolist()]


def sorted_labels(table: Table, places: Places, may_be_rare: bool = False) -> tuple[str, ...]:
    table.check_size(len(places), rows=1)
    spellings: dict[str, str] = {}
    for label in sorted(places, key=lambda label: -len(places[label])):
        if (usual := spellings.setdefault(folded(label), label)) != label:
            cause = (
                f"has a label that differs from {shown(usual)} only in case, spaces or a full stop; spell both alike"
            )
            raise table.cell_error(*places[label][0], cause)
    rare = [label for label, cells in places.items() if len(cells) == 1]
    if rare and not may_be_rare and table.rows > _ROWS_THAT_SETTLE_LABELS and 2 * len(rare) < len(places):
        place = table.place(places[rare[0]][0][0])
        warn(f"{table.path}, {place}: no other row has the label {shown(rare[0])}; check its spelling")
    return tuple(sorted(places, key=natural_order))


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
            "name one column of orders, or all columns of positions. If each cell is the one chosen label, or lists "
            "labels from best to worst, give --values choices. A list of positions or scores must be split into "
            "a column for each label",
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
