"""A binary column for each ordered pair of labels: Mulan's and MEKA's files."""

import re
from collections.abc import Iterator
from html import escape

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.layouts.arff_writer import arff_text, attribute, feature_rows, relation_name
from lrml_weka.data.layouts.pair_columns import PairColumns, declared_pairs, pair_names, undeclared_pairs
from lrml_weka.data.layouts.rankings import Format, Rankings, dense_truth
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.schema import feature_of
from lrml_weka.data.tables.numbers import read_numbers
from lrml_weka.data.tables.table import Table, quoted
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import encode, to_matrices

_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
# XML parsers turn these into spaces when they stand in an attribute as they are.
_XML_WHITE_SPACE = str.maketrans({"\t": "&#9;", "\n": "&#10;", "\r": "&#13;"})


def read_declared(table: Table, options: ReadOptions) -> Rankings | None:
    is_xarff = table.relation is not None and any(column.kind == "order" for column in table.columns)
    # Where flags say what the rankings are, the XML file of a whole split is none of this file's business.
    may_be_split = not (options.labels or options.long or options.pairs)
    pairs = None if is_xarff and options.xml is None else declared_pairs(table, options.xml, may_be_split)
    if pairs and options.labels and tuple(options.labels) != pairs.labels:
        raise table.header_error(f"the file names its own labels, {quoted(pairs.labels)}; drop --labels")
    if pairs and options.values:
        raise table.header_error("the file holds a bit for each pair of labels, so it takes no --values")
    return read_pairs(table, pairs) if pairs else None


def read_undeclared(table: Table, options: ReadOptions) -> Rankings | None:
    pairs = undeclared_pairs(table)
    return read_pairs(table, pairs) if pairs else None


def read_pairs(table: Table, pairs: PairColumns) -> Rankings:
    """By value, not by its place in the declaration, so `{1,0}` is right too. An unknown bit counts as 0."""
    scores = np.empty((table.rows, len(pairs.columns)))
    for place, index in enumerate(pairs.columns):
        scores[:, place] = read_numbers(table, index, "; a pair's cell holds 0 or 1")
    scores /= pairs.voters
    columns = [*pairs.columns, *pairs.ignored]
    return Rankings(
        pairs.format, columns, pairs.labels, dense_truth(to_matrices(scores == 1)), scores=scores, states_pairs=True
    )


def check_scores(table: Table, rankings: Rankings, is_truth: bool) -> None:
    if (scores := rankings.scores) is None:
        return
    if is_truth:
        is_valid = (scores == 0) | (scores == 1) | np.isnan(scores)
        cause = "is not 0 or 1. Scores are predictions, which `lrml transform` turns into rankings"
    else:
        is_valid = (scores >= 0) & (scores <= 1)
        cause = "is not a score from 0 to 1"
    if not is_valid.all():
        place, row = np.argwhere(~is_valid.T)[0]
        raise table.cell_error(row, rankings.columns[place], cause)


def mulan_text(data: Dataset) -> str:
    attributes = [*map(attribute, data.features), *_pair_attributes(data)]
    rows = (cells + bits for cells, bits in zip(feature_rows(data), _bit_rows(data), strict=True))
    return arff_text(relation_name(data), attributes, rows)


def mulan_xml(data: Dataset) -> str:
    if unfit := [label for label in data.labels if _NOT_IN_XML.search(label)]:
        raise InputError(f"XML cannot hold the control characters in {quoted(unfit)}; rename the label")
    names = (escape(name).translate(_XML_WHITE_SPACE) for name in pair_names(data.labels))
    return (
        '<?xml version="1.0" encoding="utf-8"?>\n<labels xmlns="http://mulan.sourceforge.net/labels">\n'
        + "".join(f'  <label name="{name}"/>\n' for name in names)
        + "</labels>\n"
    )


def meka_text(data: Dataset) -> str:
    """Labels come first: with labels last, MEKA renames them."""
    pairs = _pair_attributes(data)
    rows = (bits + cells for cells, bits in zip(feature_rows(data), _bit_rows(data), strict=True))
    return arff_text(f"{relation_name(data)}: -C {len(pairs)}", [*pairs, *map(attribute, data.features)], rows)


def _pair_attributes(data: Dataset) -> list[str]:
    names = pair_names(data.labels)
    if shared := sorted({feature.name for feature in data.features} & set(names)):
        raise InputError(f"a feature and a pair of labels are both named {quoted(shared)}; rename the feature")
    return [attribute(feature_of(name, ("0", "1"))) for name in names]


def _bit_rows(data: Dataset) -> Iterator[list[str]]:
    return (np.where(bits, "1", "0").tolist() for bits in encode(data.relations))


FORMATS = {"mulan": Format(mulan_text, {".xml": mulan_xml}), "meka": Format(meka_text)}
