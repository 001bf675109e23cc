"""Who is said to be behind, and on what grounds."""

import numpy as np
import pandas as pd
import pytest
from samples import benchmark
from scipy import stats

from lrml_weka import Dataset, compare, evaluate
from lrml_weka.data.dataset import only_features
from lrml_weka.experiments import chance, significance
from lrml_weka.experiments.significance import Lead

study = benchmark("verdicts")
QUIET = study.QUIET


def sets(count):
    return {f"set {seed}": study.plain_rows(60, seed, noise=0.5) for seed in range(count)}


@pytest.mark.parametrize(("rivals", "needed"), [(1, 6), (2, 7), (3, 7), (4, 8), (6, 8), (7, 9)])
def test_the_sets_needed_are_the_fewest_that_can_be_significant(rivals, needed):
    assert significance.sets_needed(rivals) == needed
    enough, too_few = (rivals * significance.wilcoxon_p(np.arange(1.0, count + 1)) for count in (needed, needed - 1))
    assert enough < 0.05 <= too_few


@pytest.mark.parametrize("count", [2, 3, 6])
def test_few_sets_are_judged_from_their_folds(count):
    result = compare(["logit", "logit ridge=1.001", "consensus"], sets(count), folds=3, **QUIET)
    assert result.behind_leader == result.to_json()["behind_leader"] == ["consensus"]
    assert f"consensus is behind by more than chance on these {count} data sets" in result.conclusion
    assert "other data needs at least 7 data sets, with 3 rankers" in result.to_json()["conclusion"]


def test_enough_sets_make_a_claim_about_others():
    conclusion = compare(["logit", "consensus"], sets(6), folds=2, **QUIET).conclusion
    assert conclusion.endswith(
        "consensus is behind on so many of the data sets that it should hold for others like them."
    )


def test_a_rival_with_the_better_mean_is_not_behind():
    means = np.array([[0.9, 0.89], [0.9, 0.89], [0.1, 0.9]])
    standing = significance.standing(["a", "b"], means, means, 3, 1, {"b": Lead(-0.26, 1e-4, 100, 99)})
    assert (standing.leader, standing.behind_leader) == ("a", [])
    assert standing.against_leader[0].verdict == significance.AHEAD_ON_THESE_SETS


@pytest.mark.parametrize("measure", ["error", "regret", "gap_closed", "top1"])
def test_the_direction_of_a_measure_decides_who_is_behind(measure):
    x = np.random.default_rng(0).normal(size=(150, 3))
    data = {name: Dataset(x, unit * x, values="costs") for name, unit in (("cents", 100), ("euros", 1))}
    assert compare(["consensus", "logit"], data, folds=3, measure=measure, **QUIET).behind_leader == ["consensus"]


def test_three_folds_show_a_wide_lead():
    assert evaluate("br", "wine", folds=3, missing=0.6, **QUIET).conclusion.startswith("The features help")


def test_one_test_set_gives_the_paired_t_test_over_persons():
    train, test = study.plain_rows(200, 0, effect=0.3), study.plain_rows(120, 1, effect=0.3, persons=20)
    results = [evaluate(name, train, test=test, **QUIET) for name in ("logit", "consensus")]
    by_person = [one.predictions().groupby(test.groups)["kendall_tau"].mean() for one in results]
    assert results[0].consensus_p == pytest.approx(stats.ttest_rel(*by_person).pvalue)
    lead = chance.lead(*(chance.estimates(one.folds, "product") for one in results))
    assert lead.p == pytest.approx(results[0].consensus_p)


def test_three_rows_that_agree_prove_nothing():
    assert Lead(1.0, 0.0, 3, 2).p == 0.25


def test_two_seeds_are_seldom_told_apart():
    assert sum(study.seeds_are_told_apart(["wine"], 3, seed) for seed in range(20)) <= 2


def test_compare_says_which_learner_auto_took():
    data = study.plain_rows(40, 0)
    ballots = only_features(data, [])
    bare_costs = Dataset(data.X, data.x, values="costs")
    result = compare(["auto", "consensus"], {"ballots": ballots, "costs": bare_costs}, folds=2, **QUIET)
    assert result.conclusion.endswith("auto took logit on ballots; regret on costs.")
    assert result.result("ballots", "auto").scores == evaluate("logit", ballots, folds=2, **QUIET).scores


def test_without_features_they_are_not_the_question():
    ballots = only_features(study.plain_rows(40, 0), [])
    conclusion = evaluate("auto", ballots, folds=2, **QUIET).conclusion
    assert "With no features to go by" in conclusion
    assert not any(words in conclusion for words in ("help", "no better", "other features"))


def test_a_ranker_that_was_picked_by_hand_does_not_blame_the_data():
    x = np.random.default_rng(0).normal(size=(200, 1))
    beyond_a_line = Dataset(x, np.where(np.abs(x) > 0.9, [2, 1], [1, 2]))
    assert "Next: try the default learner, here blend" in evaluate("logit", beyond_a_line, **QUIET).conclusion


def test_persons_that_nobody_declared_are_said_first(lrml, tmp_path):
    data = study.plain_rows(300, 0, effect=0, persons=30)
    frame = pd.DataFrame(data.y.to_numpy(), columns=["L1", "L2", "L3", "L4"])
    frame.assign(person=data.groups, age=data.x[:, 0]).to_csv(path := tmp_path / "people.csv", index=False)
    lrml("fit", path, "--learner", "logit", "--model", model := tmp_path / "model.lrml")
    said = "The column 'person' seems to tell people or cases apart, so the rows of each "
    assert lrml("evaluate", path, "--learner", "mallows").out.startswith(f"{said}are kept together")
    assert lrml("compare", path, "--learner", "mallows,consensus").out.startswith(f"{said}are kept together")
    assert lrml("evaluate", path, "--model", model).out.splitlines()[1].startswith(f"{said}count as one group")
    assert lrml("evaluate", path, "--learner", "mallows", "--group", "none").out.startswith("The features help")


def test_durations_are_said_as_durations():
    seconds = pd.DataFrame({"quick": [90.0] * 20, "slow": [3600.0] * 20}).apply(pd.to_timedelta, unit="s")
    data = Dataset(np.arange(20)[:, None], seconds, values="costs")
    assert "a mean cost of 0:01:30, against" in evaluate("consensus", data, folds=2, **QUIET).conclusion
