"""With a date among the features, a model is tested on later rows than it learns from."""

import numpy as np
import pandas as pd
import pytest
from samples import MEANING, benchmark

from lrml_weka import Dataset, InputError, MulanKFold, compare, evaluate, read_dataset
from lrml_weka.experiments.validation import Validation
from lrml_weka.rankers.baselines.consensus import ConsensusRanker

study = benchmark("verdicts")
DAYS = pd.Series(pd.date_range("2024-01-01", periods=30).repeat(4)).sample(frac=1, random_state=0).to_numpy()
Y = study.positions(np.random.default_rng(0).normal(size=(len(DAYS), 3)))


def folds_of(columns, folds=None, **facts):
    (run,) = Validation(folds).runs(Dataset(pd.DataFrame(columns), Y, **facts), ConsensusRanker())
    return run.splits and run.splits.rows


@pytest.mark.parametrize(("asked", "made"), [(None, 4), (2, 2), (100, 20)])
def test_every_test_row_is_later_than_every_training_row(asked, made):
    folds = folds_of({"day": DAYS}, asked)
    assert len(folds) == made
    assert all(DAYS[train].max() < DAYS[test].min() for train, test in folds)
    assert sorted(np.concatenate([test for _, test in folds])) == np.flatnonzero(np.sort(DAYS)[40] <= DAYS).tolist()


def test_undated_rows_are_only_trained_on():
    days = np.where(np.arange(len(DAYS)) < 10, np.datetime64("NaT"), DAYS)
    assert all(set(range(10)) <= set(train) - set(test) for train, test in folds_of({"day": days}))


def test_persons_and_dates_give_later_rows_of_other_persons():
    persons = np.arange(len(DAYS)) % 12
    folds = folds_of({"day": DAYS}, groups=persons)
    assert all(DAYS[train].max() < DAYS[test].min() for train, test in folds)
    assert not any(set(persons[train]) & set(persons[test]) for train, test in folds)
    assert sorted(np.concatenate([test for _, test in folds])) == np.flatnonzero(np.sort(DAYS)[80] <= DAYS).tolist()


def test_the_latest_date_decides():
    joined = DAYS[::-1] - np.timedelta64(400, "D")
    assert all(DAYS[train].max() < DAYS[test].min() for train, test in folds_of({"joined": joined, "day": DAYS}))


@pytest.mark.parametrize("columns", [{"date of birth": DAYS}, {"day": DAYS[:1].repeat(len(DAYS))}])
def test_a_date_that_says_nothing_of_when_leaves_the_shuffle(columns):
    assert folds_of(columns) is None


def test_a_benchmark_and_the_users_folds_stay():
    assert folds_of({"day": DAYS}, is_published=True) is None
    own = np.arange(len(DAYS)) % 2
    assert [test.tolist() for _, test in folds_of({"day": DAYS}, MulanKFold(2))] == [
        test.tolist() for _, test in MulanKFold(2).split(Y)
    ]
    data = Dataset(pd.DataFrame({"day": DAYS}), Y, folds=own)
    assert evaluate("consensus", data, **study.QUIET).date is None
    with pytest.raises(InputError, match="number of folds"):
        folds_of({"day": DAYS}, 1)


def test_drift_does_not_flatter():
    reported, shuffled, following = np.mean([study.taus("tastes that last 20 days", seed) for seed in range(6)], axis=0)
    assert abs(reported - following) < 0.2 < shuffled - following


@pytest.mark.slow
def test_the_drifting_sample_is_not_said_to_gain_by_its_date():
    data = read_dataset(MEANING / "drifting.csv", labels="ash,birch,cedar,elm")
    assert "does no better than consensus" in evaluate("auto", data, curve=False, progress=False).conclusion
    assert evaluate("br", data, MulanKFold(), curve=False, progress=False).scores["kendall_tau"] > 0.6


def test_the_first_line_says_so(lrml, tmp_path):
    pd.DataFrame(Y, columns=["L1", "L2", "L3"]).assign(day=DAYS).to_csv(path := tmp_path / "days.csv", index=False)
    said = "'day' is a date, so models are tested on later rows than they learn from: the last 80 of 120."
    assert lrml("evaluate", path, "--learner", "logit").out.startswith(said)
    assert compare(["logit", "consensus"], path, **study.QUIET).conclusion.startswith(said)
    repeated = lrml("evaluate", path, "--learner", "logit", "--repeats", 2, "--folds", 2).out
    assert repeated.startswith("'day' is a date, but the folds of days are shuffled")
