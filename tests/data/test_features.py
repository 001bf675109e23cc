import numpy as np
import pytest
from samples import rows_for

from lrml_weka.data.reading.datasets import read_table
from lrml_weka.data.schema import Numeric, feature_of
from lrml_weka.data.writing import FORMATS, write_dataset

MODEL = {"features": (Numeric("size"), feature_of("zip", ("10115", "01067"))), "labels": ("a", "b")}


@pytest.mark.parametrize(
    "text",
    [
        "size,zip\n1.5,01067\n?,10115\n",
        "New rows\nid;zip;ranking;size\nx1;01067;not an order;1,5\nx2;10115;;\n",
        "@relation r\n@attribute zip {01067,10115}\n@attribute size real\n@data\n01067,1.5\n10115,?\n",
    ],
)
def test_columns_are_matched_by_name_and_values_as_text(text, saved):
    np.testing.assert_array_equal(rows_for(saved(text), **MODEL).x, [[1.5, 1], [np.nan, 0]])


@pytest.mark.parametrize("to", FORMATS)
def test_rows_to_predict_on_come_from_any_format(to, awkward, tmp_path):
    path = write_dataset(awkward, tmp_path / "rows.txt", to)[0]
    x = rows_for(path, awkward.features[::-1], awkward.labels).x
    np.testing.assert_array_equal(x, awkward.x[:, ::-1])


def test_a_single_column_may_have_decimal_commas(saved):
    assert rows_for(saved("size\n1,5\n2\n"), [Numeric("size")], ("a", "b")).x.tolist() == [[1.5], [2]]


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("size,other\n1,2\n", 1, "no column is named 'zip'"),
        ("size,zip\n1,10115\n2,1067\n", 3, "'1067' in column 'zip' is not among the values"),
        ("size,zip\nbig,10115\n", 2, "the model has this column as numeric"),
    ],
)
def test_rows_that_do_not_fit_the_model_are_refused(text, line, cause, refused):
    refused(text, line, cause, read=lambda path: rows_for(path, **MODEL))


def test_a_plain_table_keeps_every_column(saved):
    features, x = read_table(saved("Flowers;\n\nlength;class\n5,1;setosa\n6;iris\n"))
    assert features == (Numeric("length"), feature_of("class", ("iris", "setosa")))
    assert x.tolist() == [[5.1, 1], [6, 0]]


def test_a_plain_table_whose_rows_are_wider_than_its_header_is_refused(refused):
    refused("a,b\n1,2,3\n4,5,6\n", 2, "3 cells", read=read_table)
