"""Which labels are on offer in new rows, for a model whose training rows did not all offer the same."""

import re
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress

import numpy as np

from lrml_weka.data.layouts.cases import is_no, says_yes
from lrml_weka.data.layouts.label_names import code_of
from lrml_weka.data.layouts.offered import offered_in_wide, refuse_empty_offers
from lrml_weka.data.options import TrainingHeader
from lrml_weka.data.roles import present
from lrml_weka.data.schema import Rows, Schema
from lrml_weka.data.tables.numbers import looks_numeric, number_of
from lrml_weka.data.tables.table import MISSING, Table, folded, quoted, shown
from lrml_weka.errors import InputError, in_python, warn
from lrml_weka.orders.notation import parse_chains
from lrml_weka.orders.types import Bools


def offers(schema: Schema, x: Rows, source: str, stated: Bools | None = None) -> Bools | None:
    """Return the offers that the rows state, or else the labels that have features. None says that all are on offer.

    A row that states none offers all.
    """
    if stated is None and not schema.reading.has_offers:
        return None
    if stated is None and (columns := list(schema.label_columns().values())):
        blank = schema.reading.header.blank if schema.reading.header else ()
        has_none = np.isin([[schema.features[at].name for at in own] for own in columns], blank).all(axis=0)
        stated = np.asarray(~np.isnan(x[:, columns].astype(np.float64)).all(axis=1) | has_none)
    if stated is None:
        warn(f"{source} does not list labels as the training data did, so all are taken to be on offer")
        return None
    return None if stated.all() else np.asarray(stated | ~stated.any(axis=1, keepdims=True))


def unknown_label(name: str, labels: Sequence[str]) -> str:
    return f"{shown(name)} is not among the model's labels: {quoted(labels)}"


def offer_columns(table: Table, schema: Schema) -> list[int]:
    """Return the table's columns of `--offered`."""
    columns = present(table, patterns := schema.reading.offered or ())
    if patterns and not columns and schema.reading.long:
        warn(f"{table.path}: has no column {quoted(patterns)}, so each label that has a row is taken to be on offer")
    return columns


def stated_offers(table: Table, schema: Schema, taken: Collection[int]) -> Bools | None:
    """Return the labels that each row of a wide table or a log offers, if it has the columns that say so.

    The `taken` columns are known to be IDs or features.
    """
    reading, header = schema.reading, schema.reading.header
    if not (reading.has_offers and header):
        return None
    _refuse_further_features(table, schema, header, taken)
    if reading.long:
        return None
    if reading.offered:
        if not (columns := offer_columns(table, schema)):
            return None
        refuse_empty_offers(table, offered := offered_in_wide(table, columns, schema.labels))
        return offered
    names = header.rankings[:2] if reading.pairs else header.rankings
    places = {folded(column.name): at for at, column in enumerate(table.columns)}
    found = {place: places[folded(name)] for place, name in enumerate(names) if folded(name) in places}
    if not found:
        return None
    if len(names) != len(schema.labels) or reading.values == "choices" or reading.pairs:
        return _named_in_cells(table, schema, list(found.values()), is_one_column=len(names) == 1)
    _refuse_further_labels(table, schema, header, list(found.values()), taken)
    offered = np.zeros((table.rows, len(schema.labels)), bool)
    offered[:, list(found)] = _filled_cells(table, schema, header, list(found.values()))
    return offered


def _filled_cells(table: Table, schema: Schema, header: TrainingHeader, columns: Sequence[int]) -> Bools:
    """Return where the labels' own columns say that they are on offer."""
    blanks, coded = {None, *MISSING, *(schema.reading.na or ())}, [table.coded(index) for index in columns]
    filled = np.column_stack([np.array([text not in blanks for text in texts])[codes] for texts, codes in coded])
    is_yes = filled & np.column_stack([says_yes(table, [index]) for index in columns])
    if schema.reading.values not in ("costs", "scores"):
        return np.asarray(is_yes)
    texts = {text for texts, _ in coded for text in texts if text and text not in blanks}
    if {number_of(text, table.decimal_mark) for text in texts} - {None, 0, 1}:
        # Among other costs or scores, 0 is one too.
        is_word = [np.array([bool(text and text.isalpha()) for text in texts])[codes] for texts, codes in coded]
        return np.asarray(is_yes | (filled & ~np.column_stack(is_word)))
    # One yes in a row is a choice among all its filled cells.
    if (noes := np.argwhere(filled & ~is_yes)).size and is_yes.sum(axis=1).max() > 1 and not header.ticks_several:
        cause = f"could be a {schema.reading.values[:-1]}, or say that the label is not on offer"
        raise table.cell_error(noes[0, 0], columns[noes[0, 1]], f"{cause}; leave the cell empty for that")
    return filled


def _named_in_cells(table: Table, schema: Schema, columns: Sequence[int], is_one_column: bool) -> Bools | None:
    """Return the labels that each row names in orders, lists or choices."""
    places, blanks = (
        {folded(label): at for at, label in enumerate(schema.labels)},
        {*MISSING, *(schema.reading.na or ())},
    )
    coded = [table.coded(index) for index in columns]
    names = [[[one for one in _names_in(text, places) if one not in blanks] for text in texts] for texts, _ in coded]
    if is_one_column and max(map(len, names[0])) < 2:
        return None  # A column of single choices holds outcomes, not offers.
    offered = np.zeros((table.rows, len(places)), bool)
    for cells, (_, codes) in zip(names, coded, strict=True):
        named = np.zeros((len(cells), len(places)), bool)
        for code, cell in enumerate(cells):
            for name in cell:
                if (place := places.get(folded(code_of(name)))) is not None:
                    named[code, place] = True
                elif not is_no(name, table):
                    raise table.row_error(int((codes == code).argmax()), unknown_label(name, schema.labels))
        offered |= named[codes]
    return offered


def _names_in(text: str | None, known: Collection[str]) -> list[str]:
    """Return the names in a cell, split in the first way that gives the most labels."""
    ways = [[name for name in way if name] for way in _ways_to_split(text or "", known)]
    return max(ways, key=lambda names: sum(folded(code_of(name)) in known for name in names))


def _ways_to_split(text: str, known: Collection[str]) -> Iterator[list[str]]:
    yield [text]
    if folded(text) in known:
        return
    with suppress(InputError):
        yield [name for chain in parse_chains(text) for group in chain for name in group]
    for signs in (r"[>≻=|;]", r"[>≻=|;,]", r"[\s/]"):
        parts = [part.strip() for part in re.split(signs, text)]
        yield [part if folded(part) in known else part.strip(" \"'[](){}") for part in parts]


def _new_columns(table: Table, header: TrainingHeader, taken: Collection[int]) -> set[int]:
    """Return the filled columns that the training file did not have."""
    known = set(map(folded, header.columns))
    new = (at for at, column in enumerate(table.columns) if at not in taken and folded(column.name) not in known)
    return {at for at in new if table.first_text(at)}


def _refuse_further_features(table: Table, schema: Schema, header: TrainingHeader, taken: Collection[int]) -> None:
    """Refuse a column such as `fare_ferry`, whose label would be dropped in silence."""
    reading, firsts = schema.reading, [names[0] for names in schema.per_label.values()]
    if not present(table, firsts):
        return  # The labels' features do not stand side by side.
    patterns = [pattern for pattern in (*(reading.per_label or ()), *(reading.offered or ())) if "*" in pattern]
    label = re.escape(schema.labels[0])
    patterns += [re.sub(rf"{label}\Z|\A{label}(?![a-z])", "*", name, count=1, flags=re.IGNORECASE) for name in firsts]
    if further := _new_columns(table, header, taken).intersection(present(table, patterns)):
        raise _further_label(table, min(further), schema.labels)


def _refuse_further_labels(
    table: Table, schema: Schema, header: TrainingHeader, columns: Sequence[int], taken: Collection[int]
) -> None:
    """Refuse a new column that the labels' pattern finds, or that stands beside theirs and is filled alike."""
    matching = present(table, schema.reading.labels or ())
    usual = {*MISSING, *(text for index in columns for text in table.coded(index)[0])}
    for index in sorted(_new_columns(table, header, taken)):
        is_alike = all(not text or text in usual or looks_numeric(text) for text in table.coded(index)[0])
        if index in matching or (is_alike and (index - 1 in columns or index + 1 in columns)):
            raise _further_label(table, index, schema.labels)


def _further_label(table: Table, index: int, labels: Sequence[str]) -> InputError:
    cause = f"column {shown(table.columns[index].name)} seems to offer a label that is not among the model's labels"
    way_out = "drop the column" if in_python() else "remove the column, or name it in --id"
    return table.header_error(f"{cause}: {quoted(labels)}. To predict without it, {way_out}", index)
