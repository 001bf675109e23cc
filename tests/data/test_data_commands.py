"""`inspect`, `transform` and `datasets`: their first lines, and data with more or less than plain features."""

import re
import shlex

import pytest

from lrml_weka import read_dataset

RICH = 'prompt,x,w,part,team,a,b,c\n"one, it\'s",1,2,7,p,0.5,3,\n,,0.5,3,q,4,1,\n=two,3,1,7,p,2,2,\n'
FLAGS = shlex.split("--labels a,b,c --values scores --text prompt --weight w")


def test_inspect_begins_with_what_the_file_holds(lrml):
    lines = lrml("inspect", "iris").out.splitlines()
    assert lines[:2] == ["iris has 150 rows, 3 labels and 4 features.", "Check the first row, best first: L1 > L2 > L3"]
    assert not {"values", "weights", "groups", "folds", "unranked_labels"} & set(lrml("inspect", "iris", "--json"))


def test_inspect_shows_all_that_is_known_of_the_rows(lrml, saved):
    command = ["inspect", saved(RICH), *FLAGS, "--folds", "part", "--group", "team"]
    found, shown = lrml(*command, "--json"), lrml(*command)
    assert found["values"] == {"kind": "scores", "smallest": 0.5, "largest": 4}
    assert (found["weights"], found["groups"], found["folds"]) == ({"smallest": 0.5, "largest": 2}, 2, 2)
    assert (found["missing_values"], found["cost"][0]["models"], found["unranked_labels"]) == (2, 12, ["c"])
    assert "scores from 0.5 to 4; the largest is best weights from 0.5 to 2" in " ".join(shown.out.split())
    assert "no row ranks 'c'" in shown.err


def test_rankings_without_features_are_for_describe(lrml, saved):
    assert "no features, so it is one for `lrml describe`" in lrml("inspect", saved("ranking\na>b\nb>a\n")).out


@pytest.mark.parametrize("to", ["csv", "order-csv", "xarff", "mulan", "meka"])
def test_transform_keeps_rankings_without_features(to, lrml, saved, tmp_path):
    source, out = saved("ranking\na>b>c\nb>a>c\n"), tmp_path / "out.txt"
    assert lrml("transform", source, "--to", to, "--out", out).out.startswith(f"Wrote 2 rows to {out}")
    assert read_dataset(out).checksum == read_dataset(source).checksum


@pytest.mark.parametrize("to", ["csv", "order-csv", "xarff", "mulan", "meka"])
def test_transform_keeps_texts_and_says_what_became_of_the_weights(to, lrml, saved, tmp_path):
    flags = [*FLAGS, "--ignore", "part", "--group", "team"]
    notes = lrml("transform", saved(RICH), *flags, "--to", to, "--out", tmp_path / "out.txt").err
    advice = shlex.split(re.search("in the same way, give (.*)", notes)[1])
    again = read_dataset(
        tmp_path / "out.txt", **{flag[2:]: name for flag, name in zip(advice[::2], advice[1::2], strict=True)}
    )
    assert (again.x[:, 0].tolist(), list(again.X)) == (["one, it's", "", "=two"], ["prompt", "x"])
    assert "the groups are left out" in notes
    if to.endswith("csv"):
        assert again.weights.tolist() == [2, 0.5, 1]
    else:
        assert "the weights are left out" in notes


def test_datasets_begins_with_how_many_are_at_hand(lrml):
    listed = lrml("datasets", "list", "--json")["datasets"]
    count = sum(entry["available"] for entry in listed)
    assert lrml("datasets", "list").out.startswith(f"{count} of {len(listed)} data sets are at hand")


def test_fetch_says_what_is_at_hand_and_where(lrml, kebi, tmp_path):
    (tmp_path / "glass.csv").write_bytes(next(kebi.glob("glass*")).read_bytes())
    lines = lrml("datasets", "fetch", "glass", "--data-dir", tmp_path, "--mirror", "no-address").out.splitlines()
    assert lines == ["glass is at hand, as published.", str(tmp_path / "glass.csv")]


@pytest.mark.parametrize(
    "command", ["inspect", "transform", "datasets", "datasets list", "datasets fetch", "datasets generate"]
)
def test_help_has_examples_before_its_flags(command, lrml):
    head = lrml(*command.split(), "--help").out.partition("Options")[0]
    assert len(re.findall(f"^ *lrml {command}", head, re.MULTILINE)) in (2, 3)
