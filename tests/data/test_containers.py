"""Workbooks and compressed files."""

import bz2
import gzip
import io
import zipfile
from datetime import datetime

import openpyxl
import pytest

from lrml_weka.data import limits
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import load
from lrml_weka.data.writing import write_dataset
from lrml_weka.errors import InputError, LrmlWarning

HEADER = ["x", "L1", "L2"]


def workbook(**sheets):
    book, content = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(content)
    return content.getvalue()


def edited(content, old, new):
    result = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(content)) as source, zipfile.ZipFile(result, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            target.writestr(name, source.read(name).replace(old, new))
    return result.getvalue()


def test_a_sheet_is_chosen_by_name_or_number_or_is_the_first_table(saved):
    path = saved(workbook(Empty=[], Notes=[["Exported today"]], May=[HEADER, [1, 1, 2]], June=[HEADER, [2, 1, 2]]))
    assert [load(path, ReadOptions.of(sheet=sheet)).x.item() for sheet in ("june", 3)] == [2, 1]
    with pytest.warns(LrmlWarning, match="read the sheet 'May'; --sheet chooses another of 'June'"):
        assert load(path).x.item() == 1
    with pytest.raises(InputError, match=r"no sheet 'July'.*'May', 'June'"):
        load(path, ReadOptions(sheet="July"))


def test_cells_keep_their_values(saved):
    rows = [
        ["Title"],
        [],
        ["x", "day", "ok", "L1", "L2"],
        [1 / 3, datetime(2025, 3, 1), True, 2.0, 1],
        ["1.5", None, False, 1],
    ]
    data = load(saved(workbook(Data=rows)))
    assert [feature.values for feature in data.features] == [None, None, ("False", "True")]
    assert data.x[0, 1] == 1_740_787_200_000
    assert data.x[:, 0].tolist() == [1 / 3, 1.5]


def test_an_error_names_the_sheets_row(refused):
    refused(workbook(Data=[[], HEADER, ["two\nlines", 1, 2], [], ["one", 0, 2]]), 5, "1 is best")


def test_a_formula_gives_its_result_and_is_refused_without_one(saved, refused):
    content = workbook(Data=[HEADER, [1, 1, 2], ["=1+2", 1, 2]])
    refused(content, None, "formula in cell A3 has no stored result")
    for empty in (b"<v />", b"<v></v>", b"<v/>"):
        content = edited(content, empty, b"<v>3</v>")
    assert load(saved(content)).x.ravel().tolist() == [1, 3]


def test_a_far_cell_is_refused_without_filling_the_gap(refused):
    refused(edited(workbook(Data=[HEADER, [1, 1, 2]]), b'<row r="2"', b'<row r="2000000000"'), None, "1,048,576 rows")


@pytest.mark.parametrize("pack", [gzip.compress, bz2.compress, lambda raw: edited(workbook(A=[["pad"]]), b"pad", raw)])
def test_the_size_limit_holds_after_unpacking(pack, refused, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2**20)
    refused(pack(b"1" * (2**20 + 1)), None, "unpacks to more than the limit of 1 MiB")


def test_a_compressed_mulan_file_finds_its_labels(awkward, tmp_path, assert_same):
    arff, _ = write_dataset(awkward, tmp_path / "set.arff", "mulan")
    (tmp_path / "set.arff.gz").write_bytes(gzip.compress(arff.read_bytes()))
    with pytest.warns(LrmlWarning, match="ranking is repeated"):
        data = load(tmp_path / "set.arff.gz")
    assert data.name == "set"
    assert_same(data, awkward)
