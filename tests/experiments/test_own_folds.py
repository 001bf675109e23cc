"""The user's own folds and test sets, and each tested row's prediction."""

import numpy as np
import pandas as pd
import pytest
from samples import learnable
from sklearn.model_selection import GroupKFold, KFold, PredefinedSplit, StratifiedKFold

from lrml_weka import (
    InputError,
    LrmlWarning,
    MallowsRanker,
    MultiLabelRanker,
    compare,
    error_score,
    evaluate,
    kendall_tau_score,
    read_dataset,
)
from lrml_weka.data import truth
from lrml_weka.rankers.shared import fold_result

X, Y = learnable(90)
FOLDS = np.arange(90) % 3
QUIET = {"progress": False, "cache": False}


@pytest.fixture
def table():
    columns = {"name": [f"case {at}" for at in range(90)], "part": np.array(["a", "b", "c"])[FOLDS]}
    return pd.DataFrame(columns | dict(zip("uvw", X.T, strict=True)) | dict(zip(["L1", "L2", "L3"], Y.T, strict=True)))


def by_fold(result, measure="kendall_tau"):
    return [fold.scores[measure] for fold in result.folds]


def test_a_predefined_split_equals_a_loop_and_the_predictions_give_back_its_scores(table):
    data, ranker = read_dataset(table, id="name", ignore="part"), MultiLabelRanker(trees=4)
    result = evaluate(ranker, data, folds=PredefinedSplit(FOLDS), **QUIET)
    said = [ranker.fit(X[fold != FOLDS], Y[fold != FOLDS]).predict_relations(X[fold == FOLDS]) for fold in range(3)]
    assert by_fold(result) == [kendall_tau_score(Y[fold == FOLDS], said[fold]) for fold in range(3)]
    assert by_fold(result, "error") == [error_score(Y[fold == FOLDS], said[fold]) for fold in range(3)]

    rows = result.predictions()
    assert (rows["name"].tolist(), rows["fold"].tolist()) == (table["name"].tolist(), FOLDS.tolist())
    assert rows["truth"][0] == " > ".join(f"L{at + 1}" for at in np.argsort(Y[0]))
    assert ((rows["truth"] == rows["prediction"]) == (rows["kendall_tau"] == 1)).all()
    for measure in ("correctness", "completeness", "kendall_tau", "tau_x", "top1", "ndcg"):
        assert rows.groupby("fold")[measure].mean().tolist() == pytest.approx(by_fold(result, measure))
    sums = rows.assign(wrong=rows["error"] * rows["stated_pairs"]).groupby("fold")[["wrong", "stated_pairs"]].sum()
    assert (sums["wrong"] / sums["stated_pairs"]).tolist() == pytest.approx(by_fold(result, "error"))


def test_every_way_to_give_folds_agrees(table, tmp_path, lrml):
    table.to_csv(path := tmp_path / "cases.csv", index=False)
    expected = by_fold(evaluate("mallows", (X, Y), folds=PredefinedSplit(FOLDS), **QUIET))
    with_column = table[["u", "part", "v", "w"]], Y
    for data, folds in (
        ((X, Y), PredefinedSplit(FOLDS).split()),
        ((X, Y), [(fold != FOLDS, fold == FOLDS) for fold in range(3)]),
        (with_column, "part"),
        (read_dataset(table, id="name"), "part"),
        (read_dataset(table, id="name", folds="part"), None),
    ):
        assert by_fold(evaluate("mallows", data, folds=folds, **QUIET)) == expected
    found = lrml(
        "evaluate", path, "--id", "name", "--folds", "part", "--learner", "mallows", "--out", tmp_path, "--json"
    )
    assert [fold["kendall_tau"] for fold in found["folds"]] == expected
    assert pd.read_csv(tmp_path / "predictions.csv")["name"].tolist() == table["name"].tolist()


def test_splitters_get_groups_and_classes_and_every_ranker_the_same_rows():
    groups = np.arange(90) // 9
    rows = evaluate("consensus", (X, Y), folds=GroupKFold(5), groups=groups, **QUIET).predictions()
    assert (rows.groupby(groups)["fold"].nunique() == 1).all()
    assert len(evaluate("consensus", (X, Y), folds=StratifiedKFold(3), **QUIET).folds) == 3
    first, second = compare(["consensus", "mallows"], (X, Y), folds=KFold(3, shuffle=True), **QUIET).results
    assert first.predictions()["fold"].equals(second.predictions()["fold"])


@pytest.mark.slow
def test_a_test_set_is_matched_by_name(table, tmp_path, lrml):
    table = table.drop(columns="part")
    table[:60].to_csv(tmp_path / "old.csv", index=False)
    table[60:][["L3", "w", "L1", "u", "name", "v", "L2"]].to_csv(tmp_path / "new.csv", index=False)
    expected = kendall_tau_score(Y[60:], MallowsRanker().fit(X[:60], Y[:60]).predict_relations(X[60:]))
    result = evaluate("mallows", (X[:60], Y[:60]), test=(X[60:], Y[60:]), importance=True, **QUIET)
    assert (result.scores["kendall_tau"], result.deviation("kendall_tau")) == (expected, None)
    flags = [tmp_path / "old.csv", "--test", tmp_path / "new.csv", "--id", "name", "--out", tmp_path]
    assert lrml("evaluate", *flags, "--learner", "mallows", "--json")["kendall_tau"] == expected
    assert "consensus is behind by more than chance" in lrml("compare", *flags, "--learner", "mallows,consensus").out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"folds": "absent"}, "no column 'absent'"),
        ({"folds": [([0, 1], [90])]}, "counted from 0 to 89"),
        ({"folds": []}, "no pair"),
        ({"folds": 2.5}, "whole number"),
        ({"folds": KFold(100)}, "KFold cannot split"),
        ({"folds": KFold(3), "repeats": 2}, "cannot go with"),
        ({"folds": 3, "test": (X, Y)}, "give one of them"),
    ],
)
def test_folds_that_cannot_be_are_refused(options, cause):
    with pytest.raises(InputError, match=cause):
        evaluate("consensus", (X, Y), **options, **QUIET)


def test_folds_that_flatter_are_named():
    with pytest.warns(LrmlWarning, match="also trains on"):
        evaluate("consensus", (X, Y), folds=[(range(90), range(9))], **QUIET)
    with pytest.warns(LrmlWarning, match="on both sides"):
        evaluate("consensus", (X, Y), folds=PredefinedSplit(FOLDS), groups=np.arange(90) // 9, **QUIET)


def test_rows_that_share_an_id_stay_in_one_fold(table):
    rows = evaluate("consensus", read_dataset(pd.concat([table] * 3), id="name"), **QUIET).predictions()
    assert (rows.groupby("name")["fold"].nunique() == 1).all()


@pytest.mark.parametrize("ranker", ["rpc", "mallows decoder=transitive"])
def test_a_fold_too_large_to_hold_gives_the_same_in_stretches(ranker, monkeypatch):
    whole = evaluate(ranker, (X, Y), folds=2, importance=True, **QUIET)
    monkeypatch.setattr(truth, "_CELLS_AT_ONCE", 100)
    monkeypatch.setattr(fold_result, "_MOST_CELLS_HELD", 100)
    with pytest.warns(LrmlWarning, match="too large"):
        parts = evaluate(ranker, (X, Y), folds=2, importance=True, progress=False)
    assert (parts.scores, parts.curve, parts.importance) == (whole.scores, whole.curve, whole.importance)
    assert parts.predictions().equals(whole.predictions())
