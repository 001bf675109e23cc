"""What a replication says of its stored folds and of an earlier run, and what it writes for a paper."""

import csv
import json
import shutil
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

from lrml_weka import replicate

KEPT = Path(__file__).with_name("kept-replication-format-1.json")
SMALL = ("replicate", "--datasets", "iris", "--tables", "15", "--engine", "fast")


def edited(path, edit):
    result = json.loads(path.read_text(encoding="utf-8"))
    edit(result)
    path.write_text(json.dumps(result), encoding="utf-8")
    return path


@pytest.fixture
def earlier(lrml, tmp_path):
    path = tmp_path / "earlier.json"
    path.write_text(json.dumps(lrml(*SMALL, "--repeats", 2, "--json")), encoding="utf-8")
    return path


def test_stored_folds_are_counted_and_dated(lrml, tmp_path, monkeypatch):
    monkeypatch.setenv("LRML_CACHE_DIR", str(tmp_path))
    assert "All 30 folds were trained in this run." in lrml(*SMALL).out
    result = lrml(*SMALL, "--repeats", 2, "--json")
    assert (result["stored_folds"], result["all_folds"]) == (30, 60)
    assert timedelta(0) <= datetime.now(UTC) - datetime.fromisoformat(result["stored_from"]) < timedelta(hours=1)
    assert "30 of 30 folds were stored ones, trained " in lrml(*SMALL).out
    assert lrml(*SMALL, "--no-cache", "--json")["stored_folds"] == 0


def test_a_few_cells_are_not_set_against_those_left_out(lrml):
    assert lrml(*SMALL).out.splitlines()[-1] == "Thesis protocol, 6 cells: 6 exact, 0 differs."


def test_an_equal_run_passes_whatever_its_environment(lrml, earlier):
    edited(earlier, lambda result: result["environment"].update(java="11"))
    out = lrml(*SMALL, "--against", earlier).out
    assert "all 6 figures are equal. Not compared: 6 that only the earlier run has." in out
    assert "The environment differs in java." in out


def test_a_difference_in_any_seed_fails(lrml, earlier):
    edited(earlier, lambda result: result["cells"][1]["by_seed"].__setitem__(1, 0.5))
    result = lrml(*SMALL, "--repeats", 2, "--against", earlier, "--json", status=1)
    (difference,) = result["against"]["differences"]
    assert [difference[key] for key in ("learner", "measure", "seed", "earlier")] == ["br", "completeness", 2, 0.5]
    lines = lrml(*SMALL, "--repeats", 2, "--against", earlier, status=1).out.splitlines()
    assert lines[0].startswith("The replication holds")
    assert "1 of 12 figures differs" in lines[-1]


def test_a_check_that_compares_nothing_does_not_pass(lrml, earlier):
    assert "Nothing was compared" in lrml(*SMALL, "--protocol", "corrected", "--against", earlier, status=1).out


def test_format_1_can_be_compared_against():
    result = replicate("iris", [3, 11], "both", against=KEPT, engine="fast", progress=False)
    assert (result.passed, result.against.compared, result.against.only_earlier) == (True, 26, 0)


def test_format_2_can_be_compared_against():
    kept = KEPT.with_name("kept-replication-format-2.json")
    result = replicate("iris", 3, repeats=2, against=kept, engine="fast", progress=False)
    assert (result.passed, result.against.compared, result.against.only_earlier) == (True, 14, 0)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "cannot be read"),
        ("table,dataset\n", "line 1: is not valid JSON"),
        ("[1]", "is not the whole result of a replication"),
        ('{"format_version": 1, "results": []}', "is not the whole result of a replication"),
        ('{"format_version": 99, "cells": []}', "from a later lrml_weka"),
    ],
)
def test_another_file_is_refused_before_any_training(lrml, tmp_path, monkeypatch, content, cause):
    monkeypatch.setenv("LRML_CACHE_DIR", str(tmp_path / "cache"))
    if content:
        (tmp_path / "other.json").write_text(content, encoding="utf-8")
    assert cause in lrml(*SMALL, "--against", tmp_path / "other.json", status=2).err
    assert not (tmp_path / "cache" / "results").exists()


def test_the_earlier_run_survives_a_report_in_its_folder(lrml, tmp_path):
    lrml(*SMALL, "--out", tmp_path)
    earlier = edited(tmp_path / "replication.json", lambda result: result["cells"][0].update(measured=0.5))
    before = earlier.read_bytes()
    for _ in range(2):
        assert "replication-new.json" in lrml(*SMALL, "--against", earlier, "--out", tmp_path, status=1).err
    replicate("iris", 15, against=earlier, engine="fast", progress=False).save(tmp_path)
    assert earlier.read_bytes() == before
    assert not json.loads((tmp_path / "replication-new.json").read_bytes())["passed"]
    assert "1 of 6 figures differs" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_an_earlier_run_under_another_name_of_the_report_is_refused(lrml, tmp_path):
    shutil.copy(KEPT, tmp_path / "cells.csv")
    assert "is an input" in lrml(*SMALL, "--against", tmp_path / "cells.csv", "--out", tmp_path, status=2).err


@pytest.mark.slow
def test_tables_and_figures_for_a_paper(lrml, tmp_path):
    lrml("replicate", "--datasets", "iris", "--tables", "2,7,9,11", "--engine", "fast", "--out", tmp_path)
    tables = {number: (tmp_path / f"latex/table-{number:02}.tex").read_text(encoding="utf-8") for number in (2, 7, 11)}
    assert r"iris & 0.889 & \textbf{0.966} & 0.8422 & 0.9956 & 0.8444 & 0.9978 & 0.8933 & 0.9822 \\" in tables[2]
    assert r"iris & 0.9018 & 0.9469 & \textbf{0.9556} & 0.9450 \\" in tables[7]
    assert r"$-$0.9289 & $-$0.9756 \\" in tables[11]
    assert all(command in tables[2] for command in (r"\caption{", r"\label{tab:table-02}", r"\toprule"))
    assert {path.name for path in (tmp_path / "figures").iterdir()} == {
        f"figure-{number}.{kind}" for number in (5, 6, 7) for kind in ("pdf", "svg", "csv")
    }
    with (tmp_path / "figures" / "figure-5.csv").open(encoding="utf-8-sig") as stream:
        rows = list(csv.DictReader(stream))
    assert [row["trees"] for row in rows] == ["10", "30", "60"]
    assert float(rows[0]["correctness"]) == pytest.approx(0.9511, abs=5e-5)
