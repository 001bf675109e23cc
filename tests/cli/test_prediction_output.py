"""`predict` writes as it goes, tells a tie from an abstention, and names the best labels."""

import csv
import io
import json

import numpy as np
import openpyxl
import pytest

from lrml_weka import ConsensusRanker, RunError, read_dataset
from lrml_weka.api import predicting
from lrml_weka.data import truth
from lrml_weka.orders.notation import format_order, parse_order
from lrml_weka.report.prediction import workbook
from lrml_weka.report.progress import progress_bar


@pytest.fixture
def predict(lrml, tmp_path):
    """a and b are ahead of c. Between them, half of the rows say each."""
    (data := tmp_path / "data.csv").write_text(
        "name,x,ranking\n" + "".join(f"r{at},{at},{'b>a>c' if at % 2 else 'a>b>c'}\n" for at in range(20))
    )

    def run(*flags, status=0):
        return lrml("predict", tmp_path / "model.lrml", data, *flags, status=status)

    lrml("fit", data, "--id", "name", "--learner", "consensus", "--model", tmp_path / "model.lrml")
    return run


def test_an_abstention_is_not_written_as_a_tie(predict, tmp_path):
    chains, unsure = "a > c | b > c", ("--threshold", 0.9)
    assert predict(*unsure).out.startswith(f"r0\t{chains}\n")
    first = predict(*unsure, "--json")["predictions"][0]
    assert first["order"] == chains
    assert list(first) == ["row", "id", "order", "preferences", "confidences", "cyclic"]
    predict(*unsure, "--out", tmp_path / "out.xlsx")
    assert openpyxl.load_workbook(tmp_path / "out.xlsx").active["C2"].value == chains
    assert "dashed" not in predict(*unsure, "--format", "dot").out
    assert "20 abstain on some pair" in predict(*unsure, "--out", tmp_path / "out.csv").err
    back = read_dataset(tmp_path / "out.csv", labels="ranking", id=["row", "name"])
    assert (back.ties, back.truth.ordered.tolist()) == (None, [2] * 20)
    assert format_order(parse_order(chains, "abc"), "abc") == "a = b > c"


def test_the_best_labels_reach_every_table(predict, tmp_path):
    assert predict("--best", 2, "--threshold", 0.9).out.startswith("r0\ta\tb\n")
    first = predict("--best", 9, "--json")["predictions"][0]
    assert first["best"] == first["order"].split(" > ")
    header, row, *_ = csv.reader(predict("--best", 2, "--format", "csv").out.splitlines())
    assert (header[2:6], row[3:5]) == (["ranking", "best_1", "best_2", "a>b"], first["best"][:2])
    predict("--best", 2, "--out", tmp_path / "out.xlsx")
    assert [cell.value for cell in openpyxl.load_workbook(tmp_path / "out.xlsx").active[2]][3:5] == row[3:5]
    assert "leave out --best" in predict("--best", 2, "--format", "dot", status=2).err


@pytest.mark.parametrize("form", ["text", "csv", "json", "dot"])
def test_stretches_do_not_show_in_the_output(predict, form, monkeypatch, tmp_path):
    whole = predict("--format", form).out
    monkeypatch.setattr(truth, "_CELLS_AT_ONCE", 1)
    monkeypatch.setattr(predicting, "_ROWS_WRITTEN_AT_ONCE", 3)
    predict("--format", form, "--out", tmp_path / "out")
    assert predict("--format", form).out == whole == (tmp_path / "out").read_text(encoding="utf-8")
    assert form != "json" or whole == json.dumps(json.loads(whole)) + "\n"


def test_a_late_failure_leaves_the_old_file_and_no_other(predict, monkeypatch, tmp_path):
    def fail_late(self, x, predict_bits=ConsensusRanker.predict_bits):
        if x.max() > 10:
            raise RunError("late")
        return predict_bits(self, x)

    monkeypatch.setattr(truth, "_CELLS_AT_ONCE", 1)
    monkeypatch.setattr(ConsensusRanker, "predict_bits", fail_late)
    (out := tmp_path / "out.csv").write_text("old")
    before = set(tmp_path.iterdir())
    predict("--out", out, status=1)
    assert (out.read_text(), set(tmp_path.iterdir())) == ("old", before)
    assert len(predict(status=1).out.splitlines()) == 8


def test_a_workbook_past_its_limit_is_refused(predict, monkeypatch, tmp_path):
    monkeypatch.setattr(workbook, "MAX_CELLS", 179)
    assert "20 rows of 9 columns" in predict("--out", tmp_path / "out.xlsx", status=2).err
    assert not (tmp_path / "out.xlsx").exists()


def test_the_bar_shows_only_in_a_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")
    for is_terminal in (True, False):
        monkeypatch.setattr("sys.stderr", stream := io.StringIO())
        stream.isatty = lambda answer=is_terminal: answer
        with progress_bar(2000) as advance:
            advance(1000)
        assert "50%" in stream.getvalue() if is_terminal else not stream.getvalue()


def test_chains_of_many_labels_state_exactly_the_relation():
    labels = [f"L{at}" for at in range(70)]
    relation = (np.random.default_rng(0).random((70, 70)) < 0.6) & ~np.eye(70, dtype=bool)
    np.testing.assert_array_equal(parse_order(format_order(relation, labels), labels), relation)
