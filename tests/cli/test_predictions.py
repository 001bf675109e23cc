"""What `predict` gives back, and what a model file tells."""

import csv
import re
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from matplotlib.image import imread
from samples import AWKWARD_NAMES, write_awkward_names

from lrml_weka.data.catalogue.benchmarks import BUNDLED_FOLDER

SAMPLES = Path(__file__).parents[1] / "data" / "samples"


@pytest.fixture
def fitted(lrml, tmp_path):
    def fit(data, *flags):
        lrml("fit", "--learner", "br", data, *flags, "--model", tmp_path / "model.lrml")
        return tmp_path / "model.lrml"

    return fit


def test_ids_reach_every_output_with_no_flag(lrml, fitted, tmp_path):
    new = SAMPLES / "id-columns-new.csv"
    roles = "--labels", "Q4_*", "--id", "ResponseId", "--ignore", "StartDate,Duration*,Finished"
    model = fitted(SAMPLES / "id-columns.csv", *roles)
    name = "ResponseId"
    ids = [row[name] for row in csv.DictReader(new.read_text(encoding="utf-8").splitlines())]
    for form in ("csv", "xlsx", "json", "txt", "dot", "svg"):
        lrml("predict", model, new, "--out", tmp_path / f"out.{form}")
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as stream:
        assert [row[name] for row in csv.DictReader(stream)] == ids
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active["B"]] == [name, *ids]
    for form in ("json", "txt", "dot", "svg"):
        assert all(one in (tmp_path / f"out.{form}").read_text(encoding="utf-8") for one in ids)


def test_an_unseen_value_is_refused_or_counted(lrml, fitted, tmp_path):
    model, new = fitted(BUNDLED_FOLDER / "drinks.csv"), tmp_path / "new.csv"
    new.write_text("weather,hour,temperature\nhail,8,5\n,8,5\n")
    assert re.search(r"line 2.*--unseen missing", lrml("predict", model, new, status=2).err, re.DOTALL)
    printed = lrml("predict", model, new, "--unseen", "missing")
    assert len(set(printed.out.splitlines())) == 1
    assert re.search(r"\b1\b.*missing", printed.err)


def test_names_stay_text_in_the_workbook_and_the_pictures(lrml, fitted, tmp_path):
    data = write_awkward_names(tmp_path)
    model = fitted(data, "--decoder", "total")
    for form in ("xlsx", "svg", "png"):
        lrml("predict", model, data, "--row", 1, "--out", tmp_path / f"out.{form}")
    header, row = openpyxl.load_workbook(tmp_path / "out.xlsx").active.rows
    assert {cell.data_type for cell in (*header, row[1])} == {"s"}
    assert row[1].value == lrml("predict", model, data, "--row", 1).out.strip()
    drawn = ElementTree.parse(tmp_path / "out.svg").getroot()
    assert set(AWKWARD_NAMES) <= {text.strip() for text in drawn.itertext()}
    assert not [element for element in drawn.iter() if element.tag.endswith("script")]
    assert np.ptp(imread(tmp_path / "out.png")) > 0.5


def test_a_cycle_is_flagged_with_the_decoder_that_avoids_it(lrml, fitted, tmp_path):
    (tmp_path / "cycle.csv").write_text("x,ranking\n" + "1,a>b\n1,b>c\n1,c>a\n" * 3)
    model = fitted(tmp_path / "cycle.csv", "--unranked", "skip")
    assert "9 of 9 predictions hold a cycle" in lrml("predict", model, tmp_path / "cycle.csv").err
    assert lrml("predict", model, tmp_path / "cycle.csv", "--json")["predictions"][0]["cyclic"]
    assert not lrml("predict", model, tmp_path / "cycle.csv", "--decoder", "acyclic").err


def test_a_predicted_tie_is_told_from_an_abstention(lrml, fitted, tmp_path):
    (data := tmp_path / "ties.csv").write_text("x,ranking\n" + "1,a=b>c\n" * 4 + "9,a=b=c\n" * 4)
    assert "16 pairs in 8 rows" in lrml("inspect", data).out
    model = fitted(data, "--decoder", "ties")
    first, *_, last = lrml("predict", model, data, "--json")["predictions"]
    assert (first["order"], first["ties"], last["order"]) == ("a = b > c", [["a", "b"]], "a = b = c")
    assert "ties" not in lrml("predict", model, data, "--decoder", "pairwise", "--json")["predictions"][0]


def test_inspect_describes_a_model_file(lrml, fitted):
    model = fitted(BUNDLED_FOLDER / "drinks.csv", "--trees", 3, "--ignore", "hour")
    described = lrml("inspect", model, "--json")
    assert (described["ranker"], described["reading"]["ignore"]) == ("br forest trees=3", ["hour"])
    assert all(word in lrml("inspect", model).out for word in ("trees=3", "coffee", "weather"))


def test_no_input_is_overwritten(lrml, fitted):
    model = fitted("iris")
    before = model.read_bytes()
    lrml("predict", model, "iris", "--out", model, status=2)
    assert model.read_bytes() == before
