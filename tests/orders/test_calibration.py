from itertools import combinations

import numpy as np
import pytest
from samples import benchmark

from lrml_weka import LogitRanker, compare, evaluate, scorer
from lrml_weka.data import truth

study = benchmark("verdicts")
TRAIN, TEST = study.plain_rows(60, 0), study.plain_rows(200, 1)


def by_definition(confidences, relations):
    errors = []
    for a, b in combinations(range(relations.shape[1]), 2):
        said, true = confidences[:, a, b], relations[:, a, b]
        bins = [(said >= low / 10) & (said < (low + 1) / 10) for low in range(10)]
        errors.append(sum(rows.mean() * abs(said[rows].mean() - true[rows].mean()) for rows in bins if rows.any()))
    return np.mean(errors)


@pytest.mark.parametrize("cells_at_once", [10**6, 500])
def test_it_is_the_mean_over_pairs_in_ten_bins(cells_at_once, monkeypatch):
    monkeypatch.setattr(truth, "_CELLS_AT_ONCE", cells_at_once)
    ranker = LogitRanker().fit(TRAIN)
    expected = by_definition(ranker.predict_pair_confidences(TEST), TEST.relations)
    assert evaluate("logit", TRAIN, test=TEST, **study.QUIET).to_json()["calibration_error"] == pytest.approx(expected)
    assert scorer("calibration_error")(ranker, TEST) == pytest.approx(-expected)


def test_a_row_counts_as_often_as_it_weighs():
    ranker, score, weights = LogitRanker().fit(TRAIN), scorer("calibration_error"), np.arange(len(TEST)) % 3
    repeated = TEST.take(np.arange(len(TEST)).repeat(weights))
    assert score(ranker, TEST, sample_weight=weights) == pytest.approx(score(ranker, repeated))


def test_rankers_are_compared_by_it():
    data = study.plain_rows(1200, 2)
    result = compare(["br trees=1", "logit"], data, folds=4, measure="calibration_error", **study.QUIET)
    assert (result.standings[None].leader, result.behind_leader) == ("logit", ["br forest trees=1"])
