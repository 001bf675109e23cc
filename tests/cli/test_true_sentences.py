"""Each number in a sentence of evaluate, compare or predict is worked out again from the command's other output."""

import re

import numpy as np
import pandas as pd
import pytest
from samples import MEANING, benchmark

from lrml_weka import CertifiedRanker, InputError, LogitRanker, LrmlWarning, evaluate, read_dataset
from lrml_weka.report.sheets import amount

study = benchmark("models_in_use")


def table(rows, seed=0, noise=0.3):
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, 3))
    positions = pd.DataFrame(x + noise * random.normal(size=x.shape), columns=["L1", "L2", "L3"]).rank(axis=1)
    return pd.DataFrame(x, columns=list("pqr")).join(positions)


@pytest.fixture
def csv(tmp_path):
    def save(frame, name="data"):
        frame.to_csv(path := tmp_path / f"{name}.csv", index=False)
        return path

    return save


@pytest.mark.slow
def test_costs_are_judged_by_their_value(lrml):
    flags = MEANING / "rare-disasters.csv", "--labels", "a,b,c", "--values", "costs", "--learner", "regret"
    found, first = lrml("evaluate", *flags, "--json"), lrml("evaluate", *flags).out.splitlines()[0]
    assert found["conclusion"].startswith(first)
    assert (found["gap_closed"] > 0.85, found["beats_consensus"]) == (True, True)
    assert f"closes {found['gap_closed']:.0%} of the gap" in first
    assert all(amount(found[f"{name}_value"]) in first for name in ("chosen", "best_single", "oracle"))
    assert f"off by {amount(found['over_rows']['value_error'])} " in found["conclusion"]


def test_sentences_about_rows_count_rows(lrml, csv, tmp_path):
    frame = pd.concat([table(900, noise=3).assign(part=1), table(10, seed=1, noise=0).assign(part=2)])
    found = lrml("evaluate", csv(frame), "--folds", "part", "--learner", "logit", "--out", tmp_path, "--json")
    rows = pd.read_csv(tmp_path / "predictions.csv")
    assert found["top1"] == pytest.approx(rows.groupby("fold")["top1"].mean().mean())
    assert abs(found["top1"] - rows["top1"].mean()) > 0.1
    assert f"a best one in {rows['top1'].mean():.0%} of the rows" in found["conclusion"]
    assert f"{np.average(rows['error'], weights=rows['stated_pairs']):.1%} of them wrongly" in found["conclusion"]
    assert "means over folds of 10 to 900 rows" in found["conclusion"]


def test_under_a_guarantee_the_full_order_is_judged(lrml, csv):
    found = lrml("evaluate", csv(table(400, noise=1.5)), "--learner", "logit", "--coverage", 0.9, "--json")
    assert found["full_order"]["completeness"] == 1 > 2 * found["completeness"]
    assert f"full order is {found['full_order']['kendall_tau']:.3f} against" in found["conclusion"]
    assert (found["guarantee_holds"], "The features help" in found["conclusion"]) == (True, True)


def test_no_better_is_not_followed_by_fit(lrml, csv):
    frame = table(300).assign(L1=1, L2=2, L3=3)
    out = lrml("evaluate", csv(frame), "--learner", "logit", "--coverage", 0.9).out
    assert ("no better" in out, "lrml fit" in out) == (True, False)


def test_a_missed_guarantee_is_said_first_and_not_advised(lrml, csv):
    flags = "--learner", "logit", "--coverage", 0.9, "--test", csv(table(600, 1, noise=0.8), "new")
    out = lrml("evaluate", csv(table(1000)), *flags).out
    assert (out.startswith("The guarantee does not hold"), "lrml fit" in out) == (True, False)


@pytest.mark.parametrize(("flag", "words"), [("--group", "10 of the 20 groups of new"), ("--id", "10 IDs of new")])
def test_people_on_both_sides_are_said_first(flag, words, lrml, csv):
    train, test = (table(100, seed).assign(person=start + np.arange(100) // 5) for seed, start in enumerate((0, 10)))
    assert lrml("evaluate", "--learner", "br", csv(train), "--test", csv(test, "new"), flag, "person").out.startswith(
        words
    )


def test_groups_on_both_sides_are_seen_in_python():
    frames = [table(100, seed).assign(person=np.arange(100) // 5) for seed in range(2)]
    with pytest.warns(LrmlWarning, match="20 of the 20 groups"):
        evaluate("logit", read_dataset(frames[0]), test=read_dataset(frames[1]), groups="person", progress=False)


def test_a_promise_speaks_only_of_recorded_pairs():
    sentence = CertifiedRanker(LogitRanker(), 0.1).fit(study.baseline_log(1500, 0)).promise_.sentence
    assert "only the pairs that such a row records" in sentence
    assert "nothing is promised of 1 against 2, or of 5 more pairs" in sentence


def test_weights_with_a_guarantee_advise_no_ranker(lrml, csv):
    flags = "--weight", "w", "--learner", "blend", "--coverage", 0.9
    error = lrml("evaluate", csv(table(50).assign(w=np.linspace(1, 2))), *flags, status=2).err
    assert ("leave out coverage" in error, "such as blend" in error) == (True, False)


@pytest.mark.parametrize("best", [[], ["--best", 1]])
def test_predict_counts_what_its_file_holds(best, lrml, csv, tmp_path):
    path, model, out = csv(table(400, noise=1)), tmp_path / "model", tmp_path / "out.csv"
    lrml("fit", path, "--learner", "logit", "--coverage", 0.95, "--model", model)
    label, count = re.search(
        r"'(L\d)' is .* most often, in (\d+)", lrml("predict", model, path, *best, "--out", out).err
    ).groups()
    rows = pd.read_csv(out)
    is_ahead = rows["ranking"].map(lambda order: all(chain.strip().startswith(label) for chain in order.split("|")))
    is_whole = rows["ranking"].map(lambda order: all(name in order for name in ("L1", "L2", "L3")))
    assert int(count) == (rows["best_1"].value_counts().max() if best else (is_ahead & is_whole).sum())


def test_compare_counts_the_leaders_wins(lrml):
    flags = "compare", "iris", "wine", "--learner", "br,cc,consensus"
    found, first = lrml(*flags, "--json"), lrml(*flags).out.splitlines()[0]
    leader, wins = re.match(r"(.*?) (?:has|shares) the best average rank.* best alone on (\d)", first).groups()
    scores = pd.DataFrame(found["results"]).pivot(index="dataset", columns="ranker", values="product")
    assert int(wins) == (scores[leader] > scores.drop(columns=leader).max(axis=1)).sum()


def test_equal_measures_are_printed_once(lrml):
    out = lrml("evaluate", "iris", "--learner", "logit").out
    assert "correctness = correctness × completeness = Kendall's tau = tau-x" in out


def test_a_saved_model_is_checked_on_new_rows(lrml, csv, tmp_path):
    names = {"L1": "a", "L2": "b", "L3": "c"}
    train, model = csv(table(1000).rename(columns=names)), tmp_path / "model"
    lrml("fit", train, "--labels", "a,b,c", "--learner", "logit", "--coverage", 0.9, "--model", model)
    for noise, holds, words in ((0.3, True, "still hold"), (0.8, False, "does not hold")):
        new = csv(table(400, 1, noise).rename(columns=names).iloc[:, ::-1], "new")
        found = lrml("evaluate", new, "--model", model, "--out", tmp_path, "--json")
        assert (found["guarantee_holds"], words in found["conclusion"].partition(":")[0].partition(". ")[0]) == (
            holds,
            True,
        )
        assert f"{found['coverage']:.1%} of the shortlists held" in found["conclusion"]
        assert evaluate(model, new).scores == evaluate(str(model), read_dataset(new, labels="c,b,a")).scores
    assert "no flags for training" in lrml("evaluate", new, "--model", model, "--folds", 3, status=2).err
    with pytest.raises(InputError, match="takes no folds"):
        evaluate(model, new, folds=3)
    lrml("fit", "--learner", "br", train, "--labels", "a,b,c", "--model", model)
    assert lrml("evaluate", new, "--model", model, "--json")["guarantee_holds"] is None


@pytest.mark.slow
def test_the_check_is_seldom_wrong():
    sound, promised, caught, noisy = np.mean([study.verdicts(1000, seed) for seed in range(25)], axis=0)
    assert (sound <= 0.08, promised <= 0.08, caught >= 0.9, noisy) == (True, True, True, 0)


def test_predict_says_when_rows_are_strange(lrml, csv, tmp_path):
    def texts(words, seed):
        return list(map(" ".join, np.random.default_rng(seed).choice([f"{words}{at}" for at in range(300)], (200, 8))))

    lrml(
        "fit",
        "--learner",
        "br",
        csv(table(200).assign(t=texts("old", 0))),
        "--text",
        "t",
        "--model",
        model := tmp_path / "model",
    )
    new = table(200, 1).assign(t=texts("old", 1))
    assert "training rows" not in lrml("predict", model, csv(new, "new")).err
    assert (
        "100% of the cells in 'p' lie far outside" in lrml("predict", model, csv(new.assign(p=new.p + 50), "new")).err
    )
    assert "in 't' are mostly words" in lrml("predict", model, csv(new.assign(t=texts("new", 1)), "new")).err
