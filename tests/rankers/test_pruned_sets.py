import numpy as np
import pytest
from recipes import examples

from lrml_weka import InputError, MultiLabelRanker
from lrml_weka.classifier import pruned_sets
from lrml_weka.data.dataset import Dataset


def two_frequent_rankings_and_rare_ones(labels):
    random = np.random.default_rng(0)
    x, rising = random.normal(size=(60, 2)), np.arange(1.0, labels + 1)
    y = np.where(x[:, :1] > 0, rising, rising[::-1])
    y[50:] = [random.permutation(rising) for _ in range(10)]
    return x, y


def test_many_labels_train_and_evaluate(lrml, tmp_path):
    x, y = two_frequent_rankings_and_rare_ones(12)
    assert MultiLabelRanker("ps").fit(x, y).score(x[:50], y[:50]) > 0.9
    header = ",".join(["a", "b", *(f"L{at + 1}" for at in range(12))])
    np.savetxt(tmp_path / "wide.csv", np.hstack([x, y]), delimiter=",", header=header, comments="")
    assert lrml("evaluate", tmp_path / "wide.csv", "--learner", "ps", "--folds", 2, "--json")["completeness"] == 1


def test_only_rows_that_mulan_discards_are_dropped(monkeypatch):
    x, y = two_frequent_rankings_and_rare_ones(5)
    y[:6] = [1, 2, np.nan, np.nan, np.nan]
    ranker = MultiLabelRanker("ps", base="weka.classifiers.bayes.NaiveBayes")
    data = examples(Dataset(x, y))
    assert pruned_sets.rows_to_prune(data) is data
    by_mulan_alone = ranker.fit(x, y).predict_pair_confidences(x)
    # Room for the subsets of nine rare rankings, each with 10 preferences in 20 columns.
    monkeypatch.setattr(pruned_sets, "MAX_LISTED", 9 * 2**10 * 20)
    assert 50 < len(pruned_sets.rows_to_prune(data)) < 60
    np.testing.assert_allclose(ranker.fit(x, y).predict_pair_confidences(x), by_mulan_alone)


def test_no_frequent_ranking_is_refused():
    x, y = two_frequent_rankings_and_rare_ones(6)
    with pytest.raises(InputError, match="occur over 3 times, and these 10 rows have none"):
        MultiLabelRanker("ps").fit(x[50:], y[50:])


def test_subsets_that_are_needed_and_too_many_are_refused():
    x, y = two_frequent_rankings_and_rare_ones(12)
    y[:6] = [1, 2, *[np.nan] * 10]
    with pytest.raises(InputError, match="every subset of up to 66 set bits"):
        MultiLabelRanker("ps").fit(x, y)
