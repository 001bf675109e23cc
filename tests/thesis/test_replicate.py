from collections import Counter
from itertools import pairwise

import pytest

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.thesis import published
from lrml_weka.thesis.plan import TABLES, cells


def verdicts(result):
    return Counter(cell["verdict"] for cell in result["cells"])


def cell(result, *key):
    fields = ("table", "dataset", "learner", "measure", "protocol")
    return next(found for found in result["cells"] if tuple(found[field] for field in fields) == key)


def test_the_thesis_prints_1104_cells():
    printed = Counter(published.printed(one) for one in cells(TABLES, CATALOGUE, "thesis"))
    assert (printed.total(), printed["/"], printed["—"]) == (1104, 46, 8)


@pytest.mark.slow
def test_the_main_job(lrml):
    result = lrml("replicate", "--json")
    assert verdicts(result) == {"exact": 144}
    assert result["verdicts"]["thesis"]["not-run"] == 960
    assert {entry["learner"] for entry in result["reimplementations"]} == {"rpc", "lr-rf", "ensemble"}
    assert "144 exact" in lrml("replicate").out
    assert all(run["stored_folds"] == 10 for run in lrml("replicate", "--dry-run", "--json")["planned"])


@pytest.mark.slow
def test_glass_on_mulan(lrml, kebi):
    result = lrml("replicate", "--datasets", "glass", "--tables", "2,3,10,15", "--data-dir", kebi, "--json")
    assert verdicts(result) == {"exact": 24}
    undefined = cell(result, 10, "glass", "clr", "correctness", "thesis")
    assert (undefined["published"], undefined["measured"]) == (None, None)


@pytest.mark.slow
def test_both_protocols(lrml, kebi):
    flags = ["--protocol", "both", "--engine", "fast", "--data-dir", kebi, "--json"]
    result = lrml("replicate", "--datasets", "glass,bodyfat", "--tables", "2,15", *flags)
    assert result["verdicts"]["thesis"]["exact"] == 24
    assert cell(result, 2, "glass", "clr", "completeness", "corrected")["measured"] == 0.9932
    assert verdicts(result).keys() == {"exact", "changed"}
    assert cell(result, 15, "bodyfat", "br", "completeness", "corrected")["measured"] == -0.0126


@pytest.mark.slow
def test_abstentions_on_vowel(lrml, kebi):
    result = lrml("replicate", "--tables", "11.6", "--engine", "fast", "--data-dir", kebi, "--json")
    found = result["abstentions"]
    assert (found["measured"], found["verdict"]) == (94, "exact")
    assert [pair["measured"] for pair in found["pairs"] if pair["published"]] == [8, 8, 12, 12, 8]
    counts = {(run["learner"], run["base"]): run["abstentions_by_pair"] for run in result["runs"]}
    assert (len(counts), sum(counts["cc", "logistic"])) == (6, 94)
    # Table 3 prints the mean over folds, which are of unequal size. The counts are over all 528 rows.
    clr = lrml("evaluate", "vowel", "--learner", "clr", "--protocol", "thesis", "--data-dir", kebi, "--json")
    assert round(clr["completeness"], 4) == 0.9026
    assert sum(counts["clr", "forest"]) / (528 * 55) == pytest.approx(1 - clr["over_rows"]["completeness"])
    assert [claim["datasets"] for claim in result["claims"] if claim["section"] == "11.6"] == [["vowel"]] * 3


@pytest.mark.slow
def test_the_slides_trend(lrml, kebi):
    names = "iris,wine,glass,vowel,vehicle"
    result = lrml(
        "replicate", "--datasets", names, "--tables", "slides", "--engine", "fast", "--data-dir", kebi, "--json"
    )
    for name in names.split(","):
        row = [entry for entry in result["slides"] if entry["dataset"] == name]
        assert len(row) == 5
        for lower, higher in pairwise(row):
            assert lower["measured"] < higher["measured"]
            assert lower["completeness"] > higher["completeness"]


def test_a_differing_cell_sets_the_status_only_in_the_thesis_set_up(lrml, monkeypatch):
    command = ["replicate", "--datasets", "iris", "--tables", "14", "--engine", "fast", "--json"]
    assert "differs" in verdicts(lrml(*command, "--weka", "current"))
    monkeypatch.setitem(published.figures()["tables"]["14"], "iris", "-0.0134 -0.0578 — — / -0.0155")
    assert verdicts(lrml(*command, status=1)) == {"differs": 2, "exact": 2, "new": 2}


def test_a_dry_run_counts_distinct_runs(lrml, kebi):
    plan = lrml("replicate", "--datasets", "wisconsin", "--tables", "8,15", "--dry-run", "--data-dir", kebi, "--json")
    assert verdicts(plan) == {"not-run": 12}
    assert sorted(run["models"] for run in plan["planned"]) == [2400] * 4 + [289200] * 2


@pytest.mark.parametrize("arguments", [("--datasets", "irs"), ("--tables", "1"), ("--heap", "lots")])
def test_bad_flags(lrml, monkeypatch, arguments):
    monkeypatch.setenv("LRML_HEAP", "")
    assert repr(arguments[1]) in lrml("replicate", *arguments, status=2).err


def test_closure_undoes_more_on_raw_bits_and_at_least_the_net_loss(lrml):
    result = lrml("replicate", "--datasets", "wine", "--tables", "15", "--protocol", "both", "--json")
    runs = {(run["protocol"], run["decoder"]): run for run in result["runs"] if run["learner"] == "br"}
    closed = runs["thesis", "transitive"]
    assert closed["undone_by_closure"] > runs["corrected", "transitive"]["undone_by_closure"] > 0
    net_loss = runs["thesis", "pairwise"]["completeness"] - closed["completeness"]
    assert closed["undone_by_closure"] >= net_loss - 1e-12


def test_the_terminal_shows_chengs_column(lrml):
    out = lrml("replicate", "--datasets", "iris", "--tables", "6,7", "--engine", "fast", "--details").out
    assert out.count("0.9018") >= 2
    assert "et al.." not in out
