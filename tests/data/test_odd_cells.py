"""Cells of unusual types and sizes, and files that are cut short."""

import datetime as dt

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pytest

from lrml_weka import Dataset, InputError, LrmlWarning, read_dataset
from lrml_weka.data.tables.times import duration

RANKED = {"L1": [1, 2, 1], "L2": [2, 1, 2]}
NEVER = dt.datetime(9999, 12, 31, 23, 59, 59)
NEVER_IN_MILLISECONDS = 253_402_300_799_000


def by_each_route(cells, folder):
    """Yield the column as a feature of a frame, of `X`, and of a Parquet file."""
    frame = pd.DataFrame({"cell": cells, **RANKED})
    yield read_dataset(frame)
    yield Dataset(frame[["cell"]], frame[["L1", "L2"]])
    if frame["cell"].dtype.kind == "M":
        frame.to_parquet(folder / "table.parquet")
        yield read_dataset(folder / "table.parquet")


@pytest.mark.parametrize("kind", ["float64", "float32", "float16", "Float32", "float[pyarrow]", "Sparse[float32]"])
def test_a_number_in_na_is_found_at_the_columns_precision(kind):
    frame = pd.DataFrame({"x": [-9.9, 1, 2], "a": [-9.9, 1, -9.75], "b": [3, 0.5, 4]}).astype(kind)
    with pytest.warns(LrmlWarning, match="a number in na= applies to the columns of rankings alone, .* in 'x'"):
        data = read_dataset(frame, labels="a,b", values="costs", na="-9.9")
    np.testing.assert_array_equal(data.truth.values.numbers, [[np.nan, 3], [1, 0.5], [-9.75, 4]])


def test_a_number_in_na_spares_its_neighbours_in_a_wider_column():
    frame = pd.DataFrame({"x": [1, 2], "a": [99_999_999.0, 1e8], "b": [3, 4]})
    data = read_dataset(frame, labels="a,b", values="costs", na="99999999")
    np.testing.assert_array_equal(data.truth.values.numbers, [[np.nan, 3], [1e8, 4]])


@pytest.mark.parametrize(
    "cells", [pa.array(["b", "a", None], pa.string_view()), pc.run_end_encode(pa.array(["b", "a", None]))]
)
def test_arrows_other_strings_are_strings(cells, tmp_path):
    column = pd.arrays.ArrowExtensionArray(cells)
    for data in by_each_route(column, tmp_path):
        assert data.features[0].values == ("a", "b")
        np.testing.assert_array_equal(data.x[:, 0], [1, 0, np.nan])


def test_arrows_other_strings_can_be_ids():
    ids = pd.Index(pd.arrays.ArrowExtensionArray(pa.array(["p", "q", "r"], pa.string_view())), name="id")
    assert read_dataset(pd.DataFrame({"x": [1, 2, 3], **RANKED}, ids)).ids["id"].tolist() == ["p", "q", "r"]


def test_a_repeated_name_in_an_arrow_table_is_named():
    table = pa.table([[1, 2, 3], [4, 5, 6], *RANKED.values()], names=["x", "x", *RANKED])
    numbers = np.transpose(list(RANKED.values()))
    for read in (read_dataset, lambda X: Dataset(X, numbers), lambda y: Dataset(numbers, y)):
        with pytest.raises(InputError, match="two columns named 'x'"):
            read(table)


@pytest.mark.parametrize(
    "cells",
    [
        pd.Series([NEVER, pd.Timestamp(0, unit="ns"), None], dtype=object),
        pd.Series([NEVER, dt.datetime(1970, 1, 1), None], dtype="datetime64[us]"),
        *(
            pa.array([NEVER, dt.datetime(1970, 1, 1), None], pa.timestamp("us", zone)).to_pandas(types_mapper=mapper)
            for zone in ("Europe/Berlin", "America/New_York")
            for mapper in (None, pd.ArrowDtype)
        ),
    ],
    ids=lambda cells: str(cells.dtype),
)
def test_the_end_of_the_year_9999_is_a_date(cells, tmp_path):
    for data in by_each_route(cells, tmp_path):
        np.testing.assert_array_equal(data.x[:, 0], [NEVER_IN_MILLISECONDS, 0, np.nan])


def test_times_out_of_range_are_named():
    far = pd.DataFrame({"day": np.array(["10000-01-01", "2020-01-01", "NaT"], "datetime64[s]"), **RANKED})
    with pytest.raises(InputError, match=r"10000-01-01.* in column 'day' lies after the year 9999"):
        read_dataset(far)
    with pytest.raises(InputError, match="in column 'wait' is out of range"):
        Dataset(pd.DataFrame({"wait": [dt.timedelta.max] * 3}, dtype=object), pd.DataFrame(RANKED))


def test_codes_and_months_are_no_durations():
    assert [duration(text) for text in ("P2", "PT5", "P1M", "1,5 days", "5 m", "PT100H")] == [None] * 5 + [360e6]


OLD_PREFLIB = "3\n1,ash\n2,birch\n3,cedar\n100,100,3\n40,1,2,3\n30,2,1,3\n30,3,2,1\n"
NEW_PREFLIB = "# DATA TYPE: soc\n# NUMBER VOTERS: 100\n" + "".join(f"# ALTERNATIVE NAME {at}: t{at}\n" for at in "123")
NEW_PREFLIB += "40: 1,2,3\n30: 2,1,3\n30: 3,2,1\n"


@pytest.mark.parametrize("whole", [OLD_PREFLIB, NEW_PREFLIB], ids=["old", "new"])
def test_a_preflib_file_that_is_cut_short_is_refused(whole, saved):
    assert read_dataset(saved(whole, "votes.soc")).counts.sum() == 100
    with pytest.raises(InputError, match="has 70 voters, but its header says '100'"):
        read_dataset(saved(whole[: whole.rindex("30")], "votes.soc"))
    with pytest.raises(InputError, match="line 8: the order lacks some of the 3 alternatives"):
        read_dataset(saved(whole.removesuffix(",2,1\n"), "votes.soc"))


def test_a_file_that_counts_its_rows_is_refused_with_fewer(refused):
    refused("3,2,2\n0.5,7,1,2\n1.5,8,2,1\n", None, "has 2 rows, but its first line says 3")
