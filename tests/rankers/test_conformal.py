"""The guarantee for each single row: that it holds, around any ranker, and is never claimed falsely."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from guarded import Memoriser, sample, simulation
from sklearn.linear_model import LinearRegression

from lrml_weka import ConsensusRanker, InputError, LrmlWarning, evaluate, load_model, read_dataset, save_model, scorer
from lrml_weka.data.truth import Truth, Values
from lrml_weka.measures.coverage import best_labels, fixed_list_length
from lrml_weka.orders.preferences import Preferences
from lrml_weka.orders.relations import closure, has_cycle
from lrml_weka.rankers.building import build
from lrml_weka.rankers.guarantees import conformal_cuts
from lrml_weka.rankers.guarantees.conformal import ConformalRanker
from lrml_weka.rankers.settings import with_decoding
from lrml_weka.report.evaluation import guarantees, pictures

pytestmark = pytest.mark.filterwarnings("ignore:.*is not stored")
ROWS = "independent rows"
COVERAGES = ("coverage", "order_coverage", "interval_coverage")


def with_costs(data, seed=0):
    costs = np.random.default_rng(seed).normal(size=data.x.shape) * 0.6 - data.x
    return replace(data, truth=Truth(Preferences.from_positions(costs), Values(costs)))


@pytest.mark.parametrize("kind", simulation.KINDS)
@pytest.mark.parametrize(
    ("rankings", "decoder"), [("complete", "pairwise"), ("ties", "transitive"), ("incomplete", "acyclic")]
)
@pytest.mark.slow
def test_mean_coverage(kind, rankings, decoder):
    """Of 30 samples, the mean's standard error is 0.01."""
    [means] = simulation.coverages(kind, rankings, 30, [(0.8, decoder)])
    assert means.min() >= 0.8 - 0.025
    assert means[1] <= 0.83 or (kind, rankings) != (ROWS, "complete")


@pytest.mark.parametrize("kind", simulation.KINDS)
def test_the_measures_count_as_the_sentence_says(kind):
    ranker, new = ConformalRanker(Memoriser(), 0.8).fit(sample(kind, 200, 1)), sample(kind, 300, 2, "incomplete")
    assert [scorer(name)(ranker, new) for name in COVERAGES] == pytest.approx(list(simulation.held(ranker, new)))


def test_with_the_fewest_units_the_cut_is_their_worst_score():
    assert [conformal_cuts.units_needed(level) for level in (0.5, 0.8, 0.9, 0.95, 0.99)] == [1, 4, 9, 19, 99]
    data = sample(ROWS, 18, 0)
    ranker = ConformalRanker(Memoriser()).fit(data)
    assert ranker.guarantee_.held_out == 9
    assert [scorer(name)(ranker, data) for name in COVERAGES] == [1, 1, 1]


def test_a_higher_cut_only_takes_pairs_from_a_partial_order():
    edges = np.random.default_rng(0).integers(5, 10, (300, 6, 6)) / 10
    edges *= edges > edges.swapaxes(1, 2)
    assert has_cycle(edges > 0).mean() > 0.5
    for cut in (0, 0.6, 0.7, 0.8):
        order = conformal_cuts.order_above(edges, cut)
        np.testing.assert_array_equal(order, conformal_cuts.order_strengths(edges) > cut)
        np.testing.assert_array_equal(order, closure(order))
        assert not has_cycle(order).any()


def test_intervals_and_shortlists():
    ranker, new = ConformalRanker(Memoriser(), 0.5).fit(sample(ROWS, 400, 1)), sample(ROWS, 200, 2)
    said, intervals = ranker.predict_relations(new), ranker.predict_intervals(new)
    np.testing.assert_array_equal(intervals, np.stack([1 + said.sum(axis=1), 5 - said.sum(axis=2)], axis=2))
    assert set(ranker.predict_shortlist(new).sum(axis=1)) == {1}


def test_complete_rows_are_covered_where_enough_are_held_out_and_else_the_sentence_says_so():
    mixed = ConformalRanker(Memoriser(), held_out=0.9).fit(sample(ROWS, 3000, 1, "incomplete"))
    assert scorer("order_coverage")(mixed, sample(ROWS, 2000, 2)) > 0.87
    assert "Too few rows" not in mixed.guarantee_.sentence
    first_only = ConformalRanker(Memoriser()).fit(sample(ROWS, 200, 1).top(1))
    assert "Too few rows rank all labels" in first_only.guarantee_.sentence


def test_a_ranker_that_is_sure_of_every_pair_still_states_those_far_apart():
    data, new = sample(ROWS, 2000, 1), sample(ROWS, 1000, 2)
    ranker = ConformalRanker(LinearRegression(), 0.8).fit(data)
    assert scorer("completeness")(ranker, new) > 0.25
    assert min(scorer(name)(ranker, new) for name in COVERAGES) > 0.77


@pytest.mark.parametrize("learner", ["plackett-luce", "regret"])
def test_within_shortens_the_lists(learner):
    data, new = with_costs(sample(ROWS, 400, 1)), with_costs(sample(ROWS, 500, 2), 1)
    exact, near = (build(learner, {"coverage": 0.9, "within": within}).fit(data) for within in (None, 0.8))
    lists, costs = near.predict_shortlist(new), new.truth.values.numbers
    assert lists.sum() < exact.predict_shortlist(new).sum()
    covered = np.mean(np.where(lists, costs, np.inf).min(axis=1) <= costs.min(axis=1) + 0.8)
    assert scorer("coverage")(near, new) == pytest.approx(covered)
    assert covered > 0.82
    assert "within 0.8 of the best" in near.guarantee_.sentence


def test_text_is_learnt_without_the_held_out_rows():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((200, 3)).argsort(axis=1) + 1, columns=list("abc"))
    frame["note"] = [f"word{row} word{row} other{row // 2} same" for row in range(200)]
    ranker = build("rpc", {"coverage": 0.9}).fit(read_dataset(frame, labels="a,b,c", text="note"))
    assert ranker.predict_shortlist(pd.DataFrame({"note": ["same", "new"]})).sum(axis=1).min() >= 2


def test_best_labels():
    truth = Preferences.from_positions(np.array([[1, 1, 2], [np.nan, 2, 1], [1, 2, 3]]))
    assert best_labels(truth, None, None).tolist() == [[1, 1, 0], [0, 0, 1], [1, 0, 0]]
    scores = Values(np.array([[0.8, 0.8, 0.1], [np.nan, 0.7, 0.8], [0.8, 0.7, 0.6]]), are_scores=True)
    assert best_labels(truth, scores, 0.1).tolist() == [[1, 1, 0], [0, 1, 1], [1, 1, 0]]
    assert best_labels(Preferences.of(np.roll(np.eye(3, dtype=bool), 1, axis=1)[None]), None, None).all()


def test_the_fixed_list():
    winners = np.repeat([3, 0, 1], [6, 3, 1])
    data = sample(ROWS, 10, 0).with_preferences(Preferences.from_positions(2.0 - np.eye(5)[winners]))
    assert [fixed_list_length(data, share) for share in (0.6, 0.61, 0.9, 1)] == [1, 2, 2, 3]
    assert fixed_list_length(replace(data, groups=winners), 0.9) == 3


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"coverage": 90}, "such as 0.9 for 90%"),
        ({"coverage": 0.99}, r"needs 99 held-out rows, so 198 rows .* there are 60\. Those allow coverage=0\.96"),
        ({"held_out": 5}, "needs 9 held-out rows, and held_out=5 gives 5"),
        ({"within": 1}, "has only rankings"),
        ({"within": -1}, "within must be a number"),
        ({"ranker": Memoriser(threshold=0.7)}, "one or the other"),
        ({"ranker": Memoriser(decoder="total")}, "decoder total cannot leave a pair open"),
        ({"ranker": Memoriser(decoder="ties")}, "decoder ties cannot leave a pair open"),
    ],
)
def test_refusals(settings, cause):
    with pytest.raises(InputError, match=cause):
        ConformalRanker(**{"ranker": Memoriser(), **settings}).fit(sample(ROWS, 60, 0))


def test_a_fold_without_a_guarantee_lists_all_and_states_nothing():
    result = evaluate(ConformalRanker(Memoriser()), sample(ROWS, 20, 0), folds=2)
    assert [result.scores[name] for name in (*COVERAGES, "shortlist_length", "completeness")] == [1, 1, 1, 5, 0]
    [remark] = guarantees.remarks(result)
    assert remark.startswith("In 2 of 2 folds nothing could be guaranteed")


def test_evaluate_sets_the_shortlist_beside_a_fixed_list():
    result = evaluate(ConformalRanker(Memoriser()), sample(ROWS, 600, 0), folds=2)
    assert result.scores["shortlist_length"] < 3 < result.fixed_list_length
    assert f"needs {result.fixed_list_length} to cover as many" in guarantees.remarks(result)[1]
    [(fixed, own)] = (panel.values() for panel in pictures.shortlist_plot(result).panels.values())
    assert fixed[-1] == pytest.approx((5, 1))
    assert own == [(result.scores["shortlist_length"], result.scores["coverage"])]


def test_a_model_file_keeps_the_guarantee_until_it_is_read_otherwise(tmp_path):
    data = with_costs(sample(ROWS, 200, 1))
    ranker = ConformalRanker(ConsensusRanker(), 0.5, within=0.5).fit(data)
    save_model(ranker, tmp_path / "model.lrml")
    loaded = load_model(tmp_path / "model.lrml")
    assert loaded.guarantee_ == ranker.guarantee_
    for method in ("predict_shortlist", "predict_intervals", "predict_relations"):
        np.testing.assert_array_equal(getattr(loaded, method)(data), getattr(ranker, method)(data))
    for reading in ({"threshold": 0.5}, {"decoder": "total"}):
        other = with_decoding(loaded, **reading)
        with pytest.warns(LrmlWarning, match="no longer holds"):
            assert other.predict_relations(data).sum() > ranker.predict_relations(data).sum()
        assert not other.details()["guarantee"]["holds"]


@pytest.mark.parametrize("change", [{"holds": False}, {"label_cut": -1.0}, {"pair_cut": "x"}, {"coverage": 0.99}])
def test_a_damaged_guarantee_is_refused(tmp_path, change):
    ranker = ConformalRanker(ConsensusRanker()).fit(sample(ROWS, 60, 1))
    ranker.guarantee_ = replace(ranker.guarantee_, **change)
    save_model(ranker, tmp_path / "model.lrml")
    with pytest.raises(InputError, match=r"model\.lrml"):
        load_model(tmp_path / "model.lrml")


def test_the_commands(lrml, tmp_path):
    model, flags = tmp_path / "model.lrml", ("--learner", "plackett-luce", "--coverage", 0.8)
    sentence = "each of these holds with probability 80%"
    assert sentence in lrml("fit", "--learner", "br", "wine", *flags, "--model", model).out
    assert sentence in " ".join(lrml("inspect", model).out.split())
    assert "no longer holds" not in lrml("predict", model, "wine").err
    assert "no longer holds" in lrml("predict", model, "wine", "--decoder", "total").err
    assert (
        "A guarantee was made in 3 of 3 folds" in lrml("evaluate", "--learner", "br", "wine", *flags, "--folds", 3).out
    )
    compared = lrml("compare", "wine", "--ranker", "consensus", "--ranker", "consensus coverage=0.9", "--json")
    assert compared["rankers"] == ["consensus", "consensus coverage=0.9"]
