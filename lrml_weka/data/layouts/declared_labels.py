"""Which columns of a multi-label file are its labels, by Mulan's XML file or by MEKA's -C."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from lrml_weka.data.tables.table import Table
from lrml_weka.data.tables.text import read_bytes, unpacked_name
from lrml_weka.errors import InputError
from lrml_weka.orders.notation import parse_chains

_MEKA_OPTION = re.compile(r":(?:.*?\s)??-C\s++(-?[0-9]{1,9})\b")
#: Mulan's data sets come as NAME-train.arff and NAME-test.arff, with one NAME.xml.
_PART_OF_A_SPLIT = re.compile(r"[-_.](?:train|test)(?=\.[^.]*$)", re.IGNORECASE)


class DeclaredLabels(NamedTuple):
    format: str
    columns: Sequence[int]


def declared_labels(table: Table, xml: Path | None, may_be_split: bool = True) -> DeclaredLabels | None:
    """Return the labels that the given XML file, an XML file beside the data or the relation name declares."""
    if xml is not None:
        return _by_xml(table, xml)
    if table.relation is None:
        return None
    own = unpacked_name(table.path)
    option = _MEKA_OPTION.match(table.relation, max(table.relation.find(":"), 0))
    if option is None and (beside := _xml_beside(table, own)):
        return _by_xml(table, beside)
    # Weka's filters leave -C as it was when they move columns. So an XML file that is about this table decides,
    # unless -C points at pairs such as `a>b`, which cannot be chance.
    if option is None or not _points_at_pairs(table, int(option[1])):
        whole = own.with_name(_PART_OF_A_SPLIT.sub("", own.name)) if may_be_split else own
        beside = _xml_beside(table, own) or _xml_beside(table, whole)
        if beside and {column.name for column in table.columns}.intersection(_xml_labels(beside)):
            return _by_xml(table, beside)
    return DeclaredLabels("MEKA ARFF", _meka_columns(table, int(option[1]))) if option else None


def pair_in(name: str) -> tuple[str, str] | None:
    """Return the two labels of a name such as `a>b`."""
    try:
        chains = parse_chains(name)
    except InputError:
        return None
    match chains:
        case [[[above], [below]]] if above != below:
            return above, below
    return None


def _points_at_pairs(table: Table, count: int) -> bool:
    is_in_range = 0 < abs(count) <= len(table.columns)
    return is_in_range and all(pair_in(table.columns[index].name) for index in _meka_columns(table, count))


def _meka_columns(table: Table, count: int) -> range:
    width = len(table.columns)
    if not 0 < abs(count) <= width:
        raise table.header_error(f"the relation name has -C {count}, but there are {width} attributes")
    # MEKA moves labels from the end to the front and marks them, but its output keeps the negative -C.
    is_moved = all(column.name.endswith("-") for column in table.columns[: abs(count)])
    last = range(width - abs(count), width)
    if count < 0 and (not is_moved or all(pair_in(table.columns[index].name) for index in last)):
        return last
    return range(abs(count))


def _xml_beside(table: Table, named_like: Path) -> Path | None:
    paths = (named_like.with_suffix(suffix) for suffix in (".xml", ".XML"))
    return next((path for path in paths if path != table.path and path.is_file()), None)


def _by_xml(table: Table, xml: Path) -> DeclaredLabels:
    if not (names := _xml_labels(xml)):
        raise InputError.at(xml, None, 'is not a Mulan label file, with one <label name="…"/> for each label')
    table.notes["label file"] = str(xml)
    table.companions.append(xml)
    return DeclaredLabels("Mulan ARFF", sorted(table.find(names)))


def _xml_labels(path: Path) -> list[str]:
    """Return the labels' names, or none if this is some other XML file."""
    from defusedxml import DefusedXmlException, ElementTree  # Only Mulan files need this import.

    raw = read_bytes(path)
    try:
        root = ElementTree.fromstring(raw.lstrip())
    except ElementTree.ParseError as error:
        raise InputError.at(path, None, f"is not valid XML: {error}") from None
    except DefusedXmlException:
        raise InputError.at(path, None, "declares XML entities, which a label file may not") from None
    except (LookupError, ValueError):
        raise InputError.at(path, None, "declares an encoding that cannot be read; save it as UTF-8") from None
    names = [element.get("name") for element in root.iter() if element.tag.rpartition("}")[2] == "label"]
    return [] if None in names else list(dict.fromkeys(names))
