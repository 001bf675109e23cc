"""What a workbook holds beside plain values: merged cells, errors, escapes, formulas and durations."""

import io
import zipfile
from datetime import time, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest
import xlsxwriter

from lrml_weka.data.loading import read_dataset
from lrml_weka.errors import LrmlWarning
from lrml_weka.orders.notation import format_orders

SAMPLES = Path(__file__).parent / "samples"
HEADER = ["x", "L1", "L2"]


def first_order(data):
    return next(iter(format_orders(data.relations, data.labels, ties=data.preferences.ties)))


def sheet_of(rows, merged=()):
    book, content = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        book.active.append(row)
    for cells in merged:
        book.active.merge_cells(cells)
    book.save(content)
    return content.getvalue()


def by_xlsxwriter(rows, formulas=None):
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        sheet = book.add_worksheet()
        for at, row in enumerate(rows):
            sheet.write_row(at, 0, row)
        for cell, (formula, value) in (formulas or {}).items():
            sheet.write_formula(cell, formula, None, value)
    return content.getvalue()


def edited(content, changes):
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(result := io.BytesIO(), "w") as target:
        for name in source.namelist():
            part = source.read(name).decode()
            for old, new in changes.items():
                part = part.replace(old, new)
            target.writestr(name, part)
    return result.getvalue()


def test_a_merged_value_fills_its_range():
    data = read_dataset(SAMPLES / "merged-feature.xlsx")
    assert not np.isnan(data.x).any()
    assert [data.features[1].values[int(code)] for code in data.x[:6, 1]] == ["village"] * 4 + ["town"] * 2
    assert first_order(read_dataset(SAMPLES / "merged-tie.xlsx")) == "L1 = L2 > L3"
    data = read_dataset(SAMPLES / "merged-ids.xlsx", id="trip", long="way,place")
    assert (len(data), first_order(data), data.x[:2, 0].tolist()) == (12, "tram > taxi > ferry", [85, 29])


@pytest.mark.parametrize("labels", ["ferry,tram,taxi", "Place*"])
def test_a_merged_heading_names_a_group_of_columns(labels):
    data = read_dataset(SAMPLES / "merged-header.xlsx", labels=labels)
    assert (len(data), first_order(data)) == (16, "ferry > taxi > tram")
    assert [feature.name for feature in data.features] == ["age", "kids"]


def test_groups_with_the_same_items_stay_apart_below_a_title(saved):
    rows = [["Survey"], ["age", "Fare", None, "Place"], [None, "bus", "tram", "bus", "tram"], [30, 5, 6, 2, 1]]
    data = read_dataset(saved(sheet_of(rows, ["A1:E1", "B2:C2", "D2:E2"])), labels="Place*")
    assert first_order(data) == "tram > bus"
    assert [feature.name for feature in data.features] == ["age", "Fare - bus", "Fare - tram"]


@pytest.mark.parametrize(
    ("above", "merged"),
    [([["Title"], HEADER], ["A1:C1"]), ([["About", "Place"], HEADER], ["B1:C1"]), ([HEADER, []], ["A1:A2", "B1:B2"])],
)
def test_a_merged_title_or_a_high_header_is_no_row(above, merged, saved):
    data = read_dataset(saved(sheet_of([*above, [7, 2, 1]], merged)))
    assert (data.features[0].name, data.x.tolist(), first_order(data)) == ("x", [[7]], "L2 > L1")


def test_a_range_as_large_as_the_sheet_costs_only_the_cells_in_use(saved):
    content = edited(sheet_of([HEADER, [7, 1, 2], [8, 2, 1]], ["C2:C3"]), {"C2:C3": "C2:XFD1048576"})
    assert read_dataset(saved(content)).truth.tied.tolist() == [0, 1]


def test_the_error_of_a_formula_is_a_missing_value(saved):
    with pytest.warns(LrmlWarning, match=r"line 5: the error '#REF!' in column 'area' and \d+ more like it passed as"):
        data = read_dataset(SAMPLES / "error-cells.xlsx")
    assert data.features[1].values == ("town", "village")
    assert np.isnan(data.x[[3, 5], 1]).all()
    with pytest.warns(LrmlWarning, match="line 3: the error '#DIV/0!' in column 'x' passed as missing"):
        np.testing.assert_array_equal(read_dataset(saved("x,L1,L2\n1,1,2\n#DIV/0!,2,1\n")).x, [[1], [np.nan]])


def test_escaped_control_characters_are_decoded(saved):
    assert read_dataset(SAMPLES / "escaped-text.xlsx").features[1].values == ("town", "village")
    data = read_dataset(saved(by_xlsxwriter([["a_x0020_b", "L1", "L2"], ["two\r\nlines\0", 1, 2]])))
    assert (data.features[0].name, data.features[0].values) == ("a_x0020_b", ("two\nlines",))


def test_formulas_that_were_never_computed_have_no_value(saved, refused):
    rows = [HEADER, [0, 1, 2], [0, 2, 1]]
    unopened = by_xlsxwriter(rows, {"A2": ("=1+2", 0), "A3": ("=1-1", 0)})
    refused(unopened, None, "the formula in cell A2 has no stored result")
    assert read_dataset(saved(by_xlsxwriter(rows, {"A2": ("=1+2", 3), "A3": ("=1-1", 0)}))).x.tolist() == [[3], [0]]
    # A spreadsheet program that has computed them takes this request away.
    assert read_dataset(saved(edited(unopened, {' fullCalcOnLoad="1"': ""}))).x.tolist() == [[0], [0]]


def test_durations_are_milliseconds(saved):
    rows = [[timedelta(hours=20 + row, seconds=1.5), time(0, 3, row), time(9 + row % 2), 1, 2] for row in range(12)]
    data = read_dataset(saved(sheet_of([["trip", "lap", "slot", "L1", "L2"], *rows])))
    assert data.x[[0, 11], :2].tolist() == [[72_001_500, 180_000], [111_601_500, 191_000]]
    assert data.features[2].values == ("09:00:00", "10:00:00")


def test_durations_can_be_costs(saved):
    rows = [["x", "Ann", "Bo"], [1, timedelta(hours=25), timedelta(hours=3)], [2, time(1), time(2)]]
    assert first_order(read_dataset(saved(sheet_of(rows)), labels="Ann,Bo", values="costs")) == "Bo > Ann"


def test_a_strict_workbook_is_read(saved, assert_same):
    usual = by_xlsxwriter([HEADER, ["Bonn", 1, 2], ["Ulm", 2, 1]])
    changes = {
        "schemas.openxmlformats.org/spreadsheetml/2006/main": "purl.oclc.org/ooxml/spreadsheetml/main",
        "schemas.openxmlformats.org/officeDocument/2006/rel": "purl.oclc.org/ooxml/officeDocument/rel",
        "<workbook ": '<workbook conformance="strict" ',
    }
    assert_same(read_dataset(saved(edited(usual, changes), "strict.xlsx")), read_dataset(saved(usual)))
