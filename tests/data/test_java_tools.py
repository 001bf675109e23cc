"""Exported files in the hands of the real Mulan, MEKA and liac-arff."""

import importlib.util
import itertools
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from samples import renamed
from stock_java import java, run_meka, run_on_mulan

import arff
from lrml_weka.data.layouts.pair_columns import pair_names
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import load, read_predictions, read_table
from lrml_weka.data.schema import Numeric
from lrml_weka.data.writing import write_dataset
from lrml_weka.orders.encoding import encode


def meka(folder, *arguments):
    # One nearest neighbour recalls its training rows, so the right predictions are known.
    run_meka(folder, "meka.classifiers.multilabel.BR", *arguments, "-W", "weka.classifiers.lazy.IBk")


@pytest.mark.parametrize("layout", ["mulan", "meka"])
def test_liac_arff_loads_the_same_names_and_numbers(layout, awkward, tmp_path):
    # It does not undo ARFF's escapes in an attribute's name, as it does in values, so names here need none.
    names = ("two words", "a,b", "Müller", "50", "x")
    features = (*map(Numeric, names), awkward.features[-1])
    awkward = renamed(awkward, features=features, labels=("b c", "a", "Müller", "1", "z"))
    path = write_dataset(awkward, tmp_path / "data.arff", layout)[0]

    loaded = arff.loads(path.read_text(encoding="utf-8"), encode_nominal=True)

    features = [(feature.name, list(feature.values) if feature.values else "NUMERIC") for feature in awkward.features]
    pairs = [(name, ["0", "1"]) for name in pair_names(awkward.labels)]
    order = 1 if layout == "mulan" else -1
    assert loaded["attributes"] == list(itertools.chain(*[features, pairs][::order]))
    expected = np.hstack([awkward.x, encode(awkward.relations)][::order])
    np.testing.assert_array_equal(np.array(loaded["data"], float), expected)


def test_mulan_loads_the_same_names_and_numbers(awkward, tmp_path):
    files = write_dataset(awkward, tmp_path / "data.arff", "mulan")

    output = run_on_mulan(tmp_path, Path(__file__).with_name("PrintMulanData.java"), *files)

    labels, values, *rows = (line.rstrip("\t").split("\t") for line in output.splitlines())
    assert labels == pair_names(awkward.labels)
    assert tuple(values) == awkward.features[-1].values
    np.testing.assert_array_equal(np.array(rows, float), np.hstack([awkward.x, encode(awkward.relations)]))


@pytest.mark.parametrize("labels_last", [False, True])
def test_meka_trains_and_its_predictions_read_back(labels_last, awkward, tmp_path):
    data = awkward.take(np.arange(5, 40))  # A row with a missing value is not its own nearest neighbour.
    path = write_dataset(replace(data, name="r"), tmp_path / "data.arff", "mulan")[0]
    if labels_last:
        path.write_bytes(path.read_bytes().replace(b"@relation r", b"@relation 'r: -C -20'"))
    else:
        write_dataset(data, path, "meka")

    meka(tmp_path, "-t", path, "-T", path, "-predictions", "predicted.arff")

    found = read_predictions(tmp_path / "predicted.arff")
    assert (found.data.labels, found.data.features) == (data.labels, data.features)
    np.testing.assert_array_equal(found.predicted.relations(), data.relations)


def test_meka_fold_files_read_back(awkward, tmp_path):
    twice = awkward.take(np.tile(np.arange(5, 40), 2))  # Each half is the other's training data.
    write_dataset(twice, tmp_path / "data.arff", "meka")

    meka(tmp_path, "-t", "data.arff", "-x", "2", "-x-out-dir", ".")

    found = read_predictions(tmp_path / "predictions-0.arff", ReadOptions(awkward.labels))
    assert found.data.labels == awkward.labels
    assert 0 < found.predicted.confidences.min() < found.predicted.confidences.max() < 1
    np.testing.assert_array_equal(found.predicted.relations(), load(tmp_path / "test-0.arff").relations)


DATES = {
    "dd.MM.yy": "03.02.25",
    "M/d/yy": "2/3/99",
    "d/M/yy": "3/2/2025",
    "dd-MMM-yyyy": "03-FEB-2025",
    "MMMM d, yyyy": "September 3, 2025",
    "yyyy-MM-dd hh:mm a": "2025-02-03 12:15 AM",
    "yyyy-MM-dd h:mm a": "2025-02-03 1:15 pm",
    "yyyyMMddHHmmss": "20250203040506",
    "yyyy-MM-dd'T'HH:mm:ss.SSSX": "2025-02-03T04:05:06.789+01",
    "yyyy-MM-dd'T'HH:mm:ssXXX": "2025-02-03T04:05:06Z",
    "yyyy-MM-dd HH:mm:ss.SSS": "2025-02-03 04:05:06.5",
    "yyyy-MM-dd HH:mm Z": "2025-02-03 04:05 -0330",
    "EEE MMM dd HH:mm:ss z yyyy": "Mon Feb 03 04:05:06 GMT+05:30 2025",
    "yyyy-DDD kk 'o''clock'": "2024-366 24 o'clock",
    "HH:mm": "04:05",
}
ZONES = [
    "01 UTC",
    "01 GMT",
    "01 CET",
    "07 CEST",
    "01 EET",
    "07 EEST",
    "01 WET",
    "07 WEST",
    "07 BST",
    "01 MSK",
    "01 JST",
]
ZONES += ["01 KST", "07 AEST", "01 AEDT", "07 NZST", "01 NZDT", "01 HST", "01 EST", "07 EDT", "01 CST", "07 CDT"]
ZONES += ["01 MST", "07 MDT", "01 PST", "07 PDT"]


def test_dates_are_the_numbers_that_weka_makes_of_them(saved, tmp_path):
    cases = [*DATES.items(), *(("yyyy-MM z", f"2025-{zone}") for zone in ZONES)]
    attributes = "".join(f'@attribute d{at} date "{pattern}"\n' for at, (pattern, _) in enumerate(cases))
    path = saved(f"@relation r\n{attributes}@data\n" + ",".join(f'"{cell}"' for _, cell in cases) + "\n", "dates.arff")
    weka = Path(importlib.util.find_spec("weka").origin).parent / "lib" / "*"
    place = ["-Duser.timezone=UTC", "-Duser.language=en", "-Duser.country=US"]
    printed = java(
        tmp_path, [weka], *place, "weka.filters.unsupervised.attribute.DateToNumeric", "-R", "first-last", "-i", path
    )
    expected = map(float, printed.split()[-1].split(","))
    assert dict(zip(cases, read_table(path)[1][0], strict=True)) == dict(zip(cases, expected, strict=True))
