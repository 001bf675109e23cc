import csv
import io
import shutil
import subprocess
from collections import Counter
from xml.etree import ElementTree

import pytest
from samples import AWKWARD_NAMES, write_awkward_names

from lrml_weka.data.catalogue.benchmarks import BUNDLED_FOLDER
from lrml_weka.data.reading.datasets import load
from lrml_weka.data.writing import FORMATS
from lrml_weka.orders.notation import format_orders

DRINKS = BUNDLED_FOLDER / "drinks.csv"


@pytest.fixture
def model(lrml, tmp_path):
    lrml(
        "fit",
        "--learner",
        "br",
        write_awkward_names(tmp_path),
        "--model",
        tmp_path / "model.lrml",
        "--decoder",
        "acyclic",
    )
    return tmp_path / "model.lrml"


@pytest.mark.parametrize("to", FORMATS)
def test_every_format_gives_the_same_scores(lrml, tmp_path, to):
    lrml("transform", DRINKS, "--to", to, "--out", tmp_path / "converted é.txt")
    original, converted = (
        lrml("evaluate", "--learner", "br", path, "--folds", "3", "--no-cache", "--json")
        for path in (DRINKS, tmp_path / "converted é.txt")
    )
    # Only the CSV formats can say that labels tie.
    of_orders = ("correctness", "completeness", "kendall_tau", "error")
    for name in original["folds"][0] if "csv" in to else of_orders:
        assert [fold[name] for fold in converted["folds"]] == [fold[name] for fold in original["folds"]]


def test_inspect(lrml, tmp_path):
    found = lrml("inspect", DRINKS, "--json")
    assert found["first_row"] == "coffee > tea > juice > water"
    assert found["rankings"] == {"complete": 17, "partial": 7, "unranked": 0}
    assert {"learner": "clr", "models_per_fold": 78, "models": 780, "allowed": True} in found["cost"]
    assert ", ".join(AWKWARD_NAMES) in " ".join(lrml("inspect", write_awkward_names(tmp_path)).out.split())


def test_names_stay_text_in_every_prediction_format(lrml, model, tmp_path):
    data = write_awkward_names(tmp_path)
    predictions = lrml("predict", model, data, "--json")
    assert predictions["labels"] == list(AWKWARD_NAMES)
    orders = [row["order"] for row in predictions["predictions"]]
    assert lrml("predict", model, data).out.splitlines() == orders
    lrml("predict", model, data, "--out", tmp_path / "out.csv")
    table = list(csv.reader(io.StringIO((tmp_path / "out.csv").read_text(encoding="utf-8-sig"))))
    assert not any(cell.startswith(("=", "+", "-", "@")) for row in table for cell in row)
    assert [row[1] for row in table[1:]] == orders
    assert float(table[1][2]) == predictions["predictions"][0]["confidences"][0][1]


def test_graphviz_draws_the_hasse_diagram(lrml, model, tmp_path):
    if not shutil.which("dot"):
        pytest.skip("Graphviz is not installed")
    dot = lrml(
        "predict", model, write_awkward_names(tmp_path), "--format", "dot", "--row", "2", "--decoder", "total"
    ).out
    assert dot.count("->") == len(AWKWARD_NAMES) - 1
    svg = subprocess.run(["dot", "-Tsvg"], input=dot.encode(), capture_output=True, check=True).stdout
    assert {text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")} == {"row 2", *AWKWARD_NAMES}


def test_transform_decodes_predictions_made_elsewhere(lrml, tmp_path):
    pairs = "".join(f"@attribute '{pair}' numeric\n" for pair in ("a>b", "b>a", "a>c", "c>a", "b>c", "c>b"))
    (tmp_path / "p.arff").write_text(f"@relation 'p: -C 6'\n{pairs}@attribute x numeric\n@data\n.9,0,0,.8,.6,0,1\n")
    command = ["transform", tmp_path / "p.arff", "--to", "xarff", "--out", tmp_path / "out.xarff"]
    assert "1 rows hold a cycle" in lrml(*command).err
    refused = lrml("transform", tmp_path / "out.xarff", "--to", "meka", "--out", tmp_path / "m.arff", status=2)
    assert "cycle" in refused.err
    lrml(*command, "--decoder", "acyclic")
    data = load(tmp_path / "out.xarff")
    assert format_orders(data.relations, data.labels) == ["c > a > b"]


def test_repeats_seeds_and_truncation(lrml):
    command = ["evaluate", "iris", "--base", "logistic", "--json"]
    twice, second = lrml(*command, "--repeats", "2"), lrml(*command, "--seed", "2")
    assert [fold["product"] for fold in twice["folds"][10:]] == [fold["product"] for fold in second["folds"]]
    assert round(lrml(*command, "--top", "1", "--protocol", "thesis")["correctness"], 4) == 0.8133
    assert round(lrml(*command, "--top", "25%", "--unranked", "abstain")["correctness"], 4) == 0.9690


def test_a_point_of_the_curve_equals_a_run_at_that_threshold(lrml):
    point = next(
        p for p in lrml("evaluate", "--learner", "br", "wine", "--curve", "--json")["curve"] if p["threshold"] == 0.8
    )
    single = lrml("evaluate", "--learner", "br", "wine", "--threshold", "0.8", "--json")
    assert (point["correctness"], point["completeness"]) == (single["correctness"], single["completeness"])


def test_a_flag_without_effect_is_pointed_out(lrml):
    assert "--ridge has no effect on br forest" in lrml("evaluate", "iris", "--ridge", "1").err
    assert not lrml("evaluate", "iris", "--ridge", "1", "--base", "logistic", "--trees", "10").err.count("--ridge")


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["evaluate", "absent.csv"], "absent.csv: there is no such file"),
        (["evaluate", DRINKS, "--folds", "25"], "24 rows, fewer than the 25 folds"),
        (["evaluate", "iris", "--top", "0"], "(--top) takes"),
        (["evaluate", "iris", "--lerner", "cc"], "lerner"),
        (["evaluate", "iris", "--base", "weka.classifiers.trees.Nope"], "unknown classifier"),
        (["evaluate", "--learner", "br", "iris", "--option", "depth=3"], "br has no option 'depth'"),
        (["compare", "iris", "--trees", "ten"], "--trees cannot take 'ten'"),
        (["fit", DRINKS, "--model", DRINKS], "is an input of this command"),
        (["predict", DRINKS, DRINKS], "is not a model file"),
        (["replicate", "--out", DRINKS], "cannot be written"),
    ],
)
def test_bad_input_exits_with_2(lrml, arguments, message):
    assert message in lrml(*arguments, status=2).err


def test_rows_that_do_not_fit_the_model(lrml, model):
    assert "'x'" in lrml("predict", model, DRINKS, status=2).err


def test_the_list_of_data_sets(lrml):
    listed = lrml("datasets", "list", "--json")["datasets"]
    assert Counter(entry["collection"] for entry in listed) == {"all": 16, "all-ties": 15, "all-aslib": 20}
    assert [entry["name"] for entry in listed if entry["available"]] == ["iris", "wine"]
