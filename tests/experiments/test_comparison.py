import numpy as np
import pytest

from lrml_weka.experiments import significance
from lrml_weka.rankers.building import line_up
from lrml_weka.rankers.provenance import by_name


def test_a_sweep_applies_only_where_it_has_a_use():
    sweeps = {"base": ["logistic", "forest"], "ridge": [1e-8, 1.0], "trees": [10, 30]}
    assert list(by_name(line_up(["br", "mallows"], sweeps, ["rpc voting=binary"], {"engine": "fast"}))) == [
        "br logistic",
        "br logistic ridge=1",
        "br forest",
        "br forest trees=30",
        "mallows",
        "rpc logistic voting=binary",
    ]


def test_statistics_on_worked_examples():
    scores = np.array([[3, 2, 1], [3, 2, 1], [3, 1, 2], [2, 3, 1]], float)
    assert significance.ranks(scores).mean(axis=0).tolist() == [1.25, 2, 2.75]
    assert significance.friedman(scores).statistic == pytest.approx(4 * (1.25**2 + 2**2 + 2.75**2 - 12))
    assert significance.friedman(np.ones((3, 3))) is None
    assert significance.holm(np.array([0.04, 0.01, 0.03])) == pytest.approx([0.06, 0.03, 0.06])
    # The tabled value of Nemenyi's q for four rankers is 2.569.
    assert significance.critical_difference(14, 4) == pytest.approx(2.569 * np.sqrt(20 / 84), abs=1e-3)
    assert significance.wilcoxon_p(np.arange(1.0, 7)) == pytest.approx(2 / 2**6)
    # t = 2 / sqrt(2 (1/2 + 1)) on one degree of freedom, where t is Cauchy.
    assert significance.resampled_t_p(np.array([1.0, 3]), 2) == pytest.approx(1 - 2 * np.arctan(2 / 3**0.5) / np.pi)


def test_compare_gives_what_evaluate_gives_on_the_same_folds(lrml):
    result = lrml("compare", "iris", "wine", "--learner", "br,rpc,mallows", "--engine", "fast", "--json")
    alone = lrml("evaluate", "wine", "--learner", "rpc", "--json")
    assert result["results"][4]["folds"] == alone["folds"]
    assert sum(result["average_ranks"].values()) == 6
    assert len(result["pairwise"]) == 3
    assert 0 < result["friedman"]["p"] <= 1
    for entry in result["results"]:
        completeness = [point["completeness"] for point in entry["curve"]]
        assert completeness == sorted(completeness, reverse=True)
        assert completeness[-1] < completeness[0]


def test_a_ridge_sweep_on_one_data_set(lrml):
    out = lrml("compare", "iris", "--learner", "cc", "--ridge", "0.01,100", "--engine", "fast", "--details").out
    assert "cc logistic ridge=0.01 against cc logistic ridge=100" in out
    assert "t-test over folds" in out
