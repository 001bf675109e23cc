"""One data set, saved in the ways that people, Windows and spreadsheets save it."""

import re
import unicodedata

import numpy as np
import pytest

from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import load, read
from lrml_weka.data.schema import Numeric, feature_of
from lrml_weka.orders.preferences import Preferences

RANKED = Preferences.from_positions(np.array([[2, 3, 1], [1, 1, 2], [2, np.nan, 1], [1, 2, 3]]))
EXPECTED = dataset_of(
    "data",
    (Numeric("größe"), feature_of("city", ("Köln", "Paris"))),
    np.array([[1.5, 1], [-0.25, 0], [np.nan, 0], [1200, np.nan]]),
    ("L1", "L2", "L3"),
    RANKED.relations,
    RANKED.ties,
)
POSITIONS = "größe,city,L1,L2,L3\n1.5,Paris,2,3,1\n-0.25,Köln,1,1,2\n?,Köln,2,,1\n1200,?,1,2,3\n"
ROWS = "1.5,Paris,L3>L1>L2\n-0.25,Köln,L1=L2>L3\n?,Köln,L3>L1\n1200,?,L1>L2>L3\n"
ORDERS = "größe,city,ranking\n" + ROWS
XARFF = (
    "@relation r\n@attribute größe numeric\n@attribute city {Köln,Paris}\n"
    "@attribute L RANKING {L1,L2,L3}\n@data\n" + ROWS.replace("L1=L2>L3", "L1>L3|L2>L3")
)


def german(text):
    return text.replace(",", ";").replace(".", ",")


ANY_FILE = {
    "clean": str,
    "bom": lambda text: text.encode("utf-8-sig"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 without bom": lambda text: text.encode("utf-16-le"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "windows-1252": lambda text: text.encode("cp1252"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "cr": lambda text: text.replace("\n", "\r"),
    "no last line end": str.rstrip,
    "blank rows": lambda text: "\n" + text.replace("\n", "\n \n,,\n"),
    "thousands of separator rows": lambda text: ",,,,\n" * 2000 + text + ",,,,\n" * 2000,
    "title": lambda text: "Survey of 2020, second wave\n\n" + text,
    "spaces": lambda text: text.replace(",", " , ").replace(">", " > ").replace("|", " | "),
    "tabs": lambda text: text.replace(",", "\t"),
    "comma and tab": lambda text: text.replace(",", ",\t"),
    "curly sign": lambda text: text.replace(">", "≻"),
    "NA": lambda text: text.replace("?", "NA"),
    "empty cells": lambda text: text.replace("?", ""),
    "typographic minus": lambda text: text.replace("-", "−"),
    "trailing separator": lambda text: text.replace("\n", ",\n"),
}
CSV_FILE = {
    "semicolons": lambda text: text.replace(",", ";"),
    "decimal commas": german,
    "decimal commas and tabs": lambda text: german(text).replace(";", "\t"),
    "decimal commas in quotes": lambda text: re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', text),
    "excel's separator line": lambda text: "sep=;\n" + german(text),
    "padded title": lambda text: "Ranking,,,,\nExported,2020,,,\n,,,,\n" + text,
    "all quoted": lambda text: re.sub(r"[^,\n]+", r'"\g<0>"', text),
    "header case": lambda text: text.replace("L1,L2,L3", "l1,l2,l3").replace("ranking", "RANKING"),
    "positions as floats": lambda text: re.sub(r"(?<=,)(\d)\b", r"\1.0", text),
    "row names": lambda text: "".join(f"{at or ''},{row}\n" for at, row in enumerate(text.splitlines())),
    "decomposed accent": lambda text: text.replace("Köln", unicodedata.normalize("NFD", "Köln"), 1),
}
XARFF_FILE = {
    "letter case": lambda text: text.replace("@attribute", "@ATTRIBUTE").replace("RANKING", "Ranking"),
    "tab after keyword": lambda text: re.sub(r"(@\w+) ", "\\1\t", text),
    "spaces between cells": lambda text: text.replace(",", " "),
    "comments": lambda text: "% it's a comment\n" + text.replace("\n", " % it's, too\n"),
    "no space before brace": lambda text: text.replace(" {", "{"),
    "integer with range": lambda text: text.replace("numeric", "integer [-1,2000]"),
    "quotes": lambda text: re.sub(r"L\d>[^\n]*|Köln", r"'\g<0>'", text).replace("Paris", '"Paris"'),
    "quoted labels": lambda text: text.replace("L3", "'L3'"),
    "weights of one": lambda text: text.replace("L2\n", "L2,{1}\n"),
    "sparse row": lambda text: text.replace("?,Köln,L3>L1", "{0 ?, 2 L3>L1}"),
}
CASES = [
    pytest.param(text, change, id=f"{kind}, {name}")
    for kind, text, changes in (
        ("positions", POSITIONS, CSV_FILE),
        ("orders", ORDERS, CSV_FILE),
        ("xarff", XARFF, XARFF_FILE),
    )
    for name, change in (ANY_FILE | changes).items()
]


@pytest.mark.parametrize(("text", "change"), CASES)
def test_every_form_gives_the_same_data(text, change, saved, assert_same):
    assert_same(load(saved(change(text), "Données (2)/my data.TXT")), EXPECTED, ties=text != XARFF)


def test_the_description_says_how_the_file_was_understood(saved):
    assert read(saved(("Survey\n" + german(POSITIONS)).encode("cp1252"))).understood == {
        "format": "position CSV",
        "encoding": "Windows-1252",
        "separator": "semicolon",
        "decimal mark": "comma",
        "skipped title lines": "1",
        "label columns": "'L1', 'L2', 'L3'",
        "nominal columns": "'city'",
    }


def test_named_columns_are_the_labels_in_the_order_given(saved):
    data = load(saved("Tea,x,Milk\n1,0.1,2\n"), ReadOptions(["milk", "tea"]))
    assert (data.labels, data.features) == (("milk", "tea"), (Numeric("x"),))
    assert data.relations.tolist() == [[[False, False], [True, False]]]


def test_an_order_column_is_found_by_its_cells_and_its_labels_are_sorted(saved):
    data = load(saved("income,liked\n>50K,item10>item2\n<=50K,item2>item1\n"))
    assert data.labels == ("item1", "item2", "item10")
    assert data.features == (feature_of("income", ("<=50K", ">50K")),)


def test_a_row_with_a_value_named_like_a_label_is_not_the_header(saved):
    assert len(load(saved("x,level,liked\n1,L2,a>b\n2,L1,b>a\n"))) == 2


def test_a_heading_makes_numbers_nominal(saved):
    data = load(saved("doors:nominal,L1,L2\n4,1,2\n2,1,2\n5more,2,1\n"))
    assert data.features == (feature_of("doors", ("2", "4", "5more")),)
    assert data.x.ravel().tolist() == [1, 0, 2]


def test_arff_escapes_dates_and_strings_mean_what_they_do_in_weka(saved):
    data = load(
        saved(
            "@relation r\n@attribute 'a\\'b' {'?','x\\ty'}\n@attribute day date 'yyyy-MM-dd HH:mm'\n"
            "@attribute note string\n@attribute L ranking {a,b}\n@data\n"
            "'?','1970-01-02 00:01','50%',a>b\n?,?,'1,2',?\n"
        )
    )
    assert data.features == (feature_of("a'b", ("?", "x\ty")), Numeric("day"), feature_of("note", ("1,2", "50%")))
    np.testing.assert_array_equal(data.x, [[0, 86_460_000, 1], [np.nan, np.nan, 0]])
