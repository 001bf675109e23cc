"""However a table reaches `fit` and `predict`, the predictions are equal, or a refusal names the column."""

import datetime as dt
from decimal import Decimal

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.model_selection import GridSearchCV

from lrml_weka import (
    CertifiedRanker,
    Dataset,
    InputError,
    LrmlWarning,
    PairBits,
    Ranker,
    RegretRanker,
    evaluate,
    read_dataset,
    scorer,
)
from lrml_weka import ConsensusRanker as Consensus
from lrml_weka.data.tables.times import duration
from lrml_weka.rankers.answering import checked_bits, new_rows

pytestmark = pytest.mark.filterwarnings("ignore::lrml_weka.errors.LrmlWarning")

ROWS = 24
DAYS = [dt.date(2020, 1, 31), dt.date(2021, 6, 1), dt.date(1999, 12, 24)]
#: Each kind's cells, and its types in pandas and in polars.
KINDS = {
    "float": ([0.1, -2.5, 1e22], "float64", pl.Float64),
    "single": ([0.5, -2.25, 7.0], "float32", pl.Float32),
    "integer": ([3, -1, 70], "Int64", pl.Int64),
    "unsigned": ([3, 1, 200], "UInt8", pl.UInt8),
    "wide integer": ([3, -1, 10**20], object, pl.Int128),
    "decimal": ([Decimal("1.50"), Decimal("2.25")], object, pl.Decimal(10, 2)),
    "boolean": ([True, False], "boolean", pl.Boolean),
    "shouted": (["TRUE", "FALSE"], "string", pl.String),
    "text": (["sun", "rain ", " snow"], object, pl.String),
    "marks": (["sun", "NA", "", "rain"], "string", pl.String),
    "codes": (["007", "12", "x1", "x2", "x3"], "string", pl.String),
    "iso dates": (list(map(str, DAYS)), "string", pl.String),
    "category": (["S", "M", "L"], "category", pl.Categorical),
    "digit category": (["1", "2", "10"], "category", pl.Categorical),
    "enum": (["S", "M"], pd.CategoricalDtype(["S", "M", "L"]), pl.Enum(["S", "M", "L"])),
    "date": (DAYS, object, pl.Date),
    "time": ([dt.datetime(2020, 1, 31, 8, 30), dt.datetime(2021, 6, 1)], "datetime64[us]", pl.Datetime),
    "zoned": ([dt.datetime(2020, 1, at, 8, tzinfo=dt.UTC) for at in (1, 2)], "datetime64[us, UTC]", pl.Datetime),
    "duration": ([dt.timedelta(seconds=at) for at in (60, 2.5, -3600, 90_000)], "timedelta64[us]", pl.Duration),
    "list": ([[1, 2], [3]], object, pl.List(pl.Int64)),
    "record": ([{"a": 1}, {"a": 2}], object, pl.Struct({"a": pl.Int64})),
}


class Echo(Ranker):
    """Its confidences change with any change of a cell."""

    def learn(self, data):
        pass

    def predict_bits(self, x):
        sure = np.nan_to_num(np.sin(x[:, 0]) / 3, nan=0.4) + 0.5
        return PairBits(np.column_stack([sure > 0.5, sure < 0.5]), np.column_stack([sure, 1 - sure]))


def saved_forms(frame, folder):
    if isinstance(frame, pl.DataFrame):
        writers = {"csv": frame.write_csv, "parquet": frame.write_parquet, "jsonl": frame.write_ndjson}
    else:
        writers = {
            "csv": lambda path: frame.to_csv(path, index=False),
            "parquet": frame.to_parquet,
            "jsonl": lambda path: frame.to_json(path, orient="records", lines=True, date_format="iso"),
            "xlsx": lambda path: frame.to_excel(path, index=False),
        }
        if frame["cell"].dtype.kind == "m":
            del writers["xlsx"]  # pandas writes a duration there as a plain number of days.
    for suffix, write in writers.items():
        try:
            write(path := folder / f"table.{suffix}")
        except (ValueError, OverflowError, pl.exceptions.PolarsError):
            continue  # The library cannot write this type so.
        yield path


@pytest.mark.parametrize("gaps", [False, True], ids=["full", "gaps"])
@pytest.mark.parametrize("library", ["pandas", "polars"])
@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.slow
def test_every_route_predicts_alike(kind, library, gaps, tmp_path):
    choices, in_pandas, in_polars = KINDS[kind]
    random = np.random.default_rng(list(KINDS).index(kind))
    cells = [None if gaps and at % 7 == 3 else choices[at % len(choices)] for at in random.permutation(ROWS)]
    ranks = {"L1": [1, 2] * (ROWS // 2), "L2": [2, 1] * (ROWS // 2)}
    if library == "pandas":
        frame = pd.DataFrame({"cell": pd.Series(cells, dtype=in_pandas), **ranks})
    else:
        frame = pl.DataFrame({"cell": pl.Series(cells, dtype=in_polars), **ranks})
    files = list(saved_forms(frame, tmp_path))
    sources = [frame, *files]
    routes = [lambda: Dataset(frame[["cell"]], frame[["L1", "L2"]]), *(lambda s=s: read_dataset(s) for s in sources)]

    def or_refusal(work):
        try:
            return work()
        except InputError as error:
            message = str(error)
        assert "'cell'" in message or "Parquet file" in message
        return None

    def confidences(ranker, source):
        if source is frame or isinstance(source, Dataset):
            return ranker.predict_pair_confidences(source)
        return checked_bits(ranker, ranker.schema_.transform(source).x).pair_confidences()

    for own, route in zip([frame, *sources], routes, strict=True):
        if (data := or_refusal(route)) is None:
            continue
        ranker = Echo().fit(data)
        expected = confidences(ranker, data)
        # A model never refuses its own training rows.
        np.testing.assert_array_equal(confidences(ranker, own), expected)
        np.testing.assert_array_equal(ranker.predict_pair_confidences(data.X), expected)
        for source in sources:
            found = or_refusal(lambda source=source, ranker=ranker: confidences(ranker, source))
            # A file has no way to tell an empty text from a missing one.
            rows = [cell != "" and not (kind == "marks" and cell is None) for cell in cells]
            if found is not None:
                np.testing.assert_array_equal(found[rows], expected[rows], f"{own} to {source}")
            else:
                assert kind in ("list", "record", "wide integer", "codes", "text", "iso dates"), f"{own} to {source}"


def test_a_csv_model_takes_the_file_through_pandas(saved):
    path = saved("cell,zip:nominal,km,L1,L2\nTRUE,01067,1,1,2\nFALSE,10115,DNF,2,1\n")
    data = read_dataset(path, na="DNF")
    frame = pd.read_csv(path).rename(columns={"zip:nominal": "zip"})
    np.testing.assert_array_equal(new_rows(Echo().fit(data), frame).x, data.x)


def test_rows_that_were_taken_cannot_be_changed():
    part = read_dataset("iris").take([0, 1, 2])
    for array in (part.x, part.relations):
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 0


def test_costs_count_in_the_checksum():
    assert len({Dataset([[0]], [[1, cost]], values="costs").checksum for cost in (2, 3)}) == 2


def test_durations_as_y_keep_their_units():
    slow, quick = pd.Series([60, None], dtype="timedelta64[s]"), pd.to_timedelta(["2500ms", "1ns"])
    y = pd.DataFrame({"slow": slow, "quick": quick})
    for data in (
        Dataset([[0], [1]], y, values="costs"),
        read_dataset(y.assign(x=1), labels="slow,quick", values="costs"),
    ):
        np.testing.assert_array_equal(data.truth.values.numbers, [[60_000, 2500], [np.nan, 1e-6]])
    with pytest.raises(InputError, match="whose unit is unknown"):
        Dataset([[0], [1]], y.assign(slow=[60, 1]), values="costs")
    with pytest.raises(InputError, match="'60' in column 'slow' is no duration"):
        read_dataset(y.assign(slow=[60, 1]), labels="slow,quick", values="costs")


@pytest.mark.parametrize("seconds", [60, 2.5, -3600, 90_000, -90_000.25, 0])
def test_durations_read_as_pandas_and_python_write_them(seconds):
    length = pd.Timedelta(seconds=seconds)
    assert {duration(text) for text in (str(length), length.isoformat(), str(length.to_pytimedelta()))} == {
        seconds * 1000
    }


@pytest.mark.parametrize("library", [pa.table, pl.DataFrame])
def test_a_gap_leaves_long_ids_apart(library):
    ids = [2**53, 2**53 + 1, None]
    data = read_dataset(library({"id": ids, "x": [1, 2, 3], "ranking": ["a>b"] * 3}), id="id")
    assert data.ids["id"].tolist() == [str(ids[0]), str(ids[1]), ""]


def test_a_category_of_digits_stays_one():
    frame = pl.DataFrame({"zip": pl.Series(["01067", "10115"], dtype=pl.Categorical), "ranking": ["a>b"] * 2})
    assert read_dataset(frame).features[0].values == ("01067", "10115")


def test_lists_are_not_advised_as_text():
    frame = pl.DataFrame({"tags": [[at] for at in range(12)], "x": range(12), "ranking": ["a>b"] * 12})
    with pytest.warns(
        LrmlWarning, match="set aside 'tags'. A list or a record is no feature: give each of its parts a column$"
    ):
        read_dataset(frame)


def test_a_folder_of_parquet_files_is_named_as_one(tmp_path):
    pd.DataFrame({"year": [1, 2], "ranking": ["a>b"] * 2}).to_parquet(tmp_path / "parts", partition_cols=["year"])
    with pytest.raises(InputError, match="is a folder of Parquet files"):
        read_dataset(tmp_path / "parts")


def test_advice_in_python_names_keywords():
    frame = pd.DataFrame({"first": ["a", "b"], "second": ["b", "a"], "--id": [1, 2]})
    with pytest.raises(InputError, match=r'--id.\. It looks like a file for labels="first,second", values="choices"$'):
        read_dataset(frame)


def test_positions_in_the_place_of_costs_are_pointed_out():
    data = Dataset(np.arange(40)[:, None], [[at, 20.5] for at in range(40)], values="costs")
    for ranker in (RegretRanker(), CertifiedRanker(RegretRanker(), 0.45)):
        with pytest.warns(LrmlWarning, match=r"values are not learnt.*fit\(data\)"):
            ranker.fit(data.X, data.y)


def test_a_weighted_search_takes_several_scorers():
    data, scoring = read_dataset("iris"), {name: scorer(name) for name in ("kendall_tau", "top1")}
    search = GridSearchCV(Consensus(), {"threshold": [None, 0.9]}, scoring=scoring, refit="top1", cv=2)
    assert search.fit(data.X, data.y, sample_weight=np.arange(150) % 3 + 1).best_params_


def test_scores_are_a_mapping():
    result = evaluate("consensus", "iris", progress=False)
    assert dict(result.scores) == {**result.scores} == result.scores.values
