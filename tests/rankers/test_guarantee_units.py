"""What both guarantees count as one: repeated cases, uneven groups, uneven rows and logs."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from guarded import Memoriser, sample, simulation
from sklearn import config_context
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from lrml_weka import CertifiedRanker, ConsensusRanker, InputError, evaluate, read_dataset, scorer
from lrml_weka.data import limits
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.repeats import repeats_warning
from lrml_weka.data.schema import Numeric, Schema
from lrml_weka.data.truth import Truth
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.rankers.guarantees.conformal import ConformalRanker
from lrml_weka.rankers.guarantees.held_out import Units
from lrml_weka.report.evaluation import guarantees

pytestmark = pytest.mark.filterwarnings("ignore:.*is not stored")
ROWS = "independent rows"
BOTH = pytest.mark.parametrize(
    "guard", [CertifiedRanker(Memoriser(), 0.3), ConformalRanker(Memoriser())], ids=["promise", "rows"]
)


def statement(ranker):
    return getattr(ranker, "promise_", None) or ranker.guarantee_


@pytest.mark.parametrize("kind", simulation.KINDS)
@pytest.mark.slow
def test_the_promise_is_seldom_broken(kind):
    """Were one in ten broken, more than 4 of 15 would be in one run of 80."""
    made, broken = simulation.promises(kind, 15)
    assert made > 0
    assert broken <= 4


def test_repeated_cases_with_an_id_score_as_new_cases_do():
    data = sample("repeated cases", 300, 0)
    on_new = scorer("kendall_tau")(Memoriser().fit(data), sample(ROWS, 5000, 1))
    assert evaluate(Memoriser(), data, folds=3).scores["kendall_tau"] == pytest.approx(on_new, abs=0.05)
    assert on_new < 0.7


@BOTH
def test_repeated_cases_are_one_unit_with_an_id_and_refused_without(guard):
    data = sample("repeated cases", 120, 0)
    assert "Rows that share an ID are one case" in statement(guard.fit(data)).sentence
    assert statement(guard).held_out in (30, 40)
    for way in (guard.fit, lambda data: evaluate(guard, data)):
        with pytest.raises(InputError, match=r"840 of the 960 rows .*--group"):
            way(replace(data, ids=None))


def test_a_few_equal_rows_stay_together():
    data = sample(ROWS, 100, 0).take([*range(100), *range(8)])
    assert repeats_warning(data) is None
    np.testing.assert_array_equal(Units.of(data, 1).of_row[100:], range(8))


def test_the_warning_of_repeats():
    sizes = [np.nan, 0.0, *np.random.default_rng(0).random(28)]
    frame = pd.DataFrame({"size": [*sizes, np.nan, -0.0, *sizes[2:]], "note": ["a b", "c"] * 30, "a": 1, "b": 2})
    for columns in ({"ignore": "note"}, {"text": "note"}):
        data = read_dataset(frame, labels="a,b", **columns)
        assert repeats_warning(data).startswith("30 of the 60 rows")
    assert repeats_warning(replace(data, is_published=True)) is None
    assert repeats_warning(replace(data, groups=np.arange(60) // 2)) is None


def test_a_survey_of_people_with_equal_answers_needs_no_ids():
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((200, 3)).argsort(axis=1) + 1, columns=list("abc"))
    frame["smokes"], frame["drives"] = random.choice(["yes", "no"], (2, 200))
    guard, data = ConformalRanker(ConsensusRanker()), read_dataset(frame, labels="a,b,c")
    assert guard.fit(data).guarantee_.held_out == 50
    assert guard.fit(data.X, data.y, groups=range(200)).guarantee_.sentence.startswith("For a new row")
    numbered = read_dataset(frame.assign(person=range(200)), labels="a,b,c", id="person")
    assert guard.fit(numbered).guarantee_.held_out == 50
    assert evaluate(make_pipeline(FunctionTransformer(), guard), numbered, folds=2).scores["completeness"] == 0


def test_a_huge_group_counts_as_one():
    data = sample(ROWS, 300, 0)
    groups = np.arange(300)
    once = CertifiedRanker(Memoriser(), 0.2).fit(data, groups=groups).promise_
    rows = np.repeat(groups, np.where(groups % 50, 1, 200))
    often = CertifiedRanker(Memoriser(), 0.2).fit(data.take(rows), groups=rows).promise_
    assert (often.threshold, often.share_stated) == pytest.approx((once.threshold, once.share_stated))
    assert "Each group counts alike" in often.sentence


def test_evaluate_counts_the_error_as_the_promise_does():
    result = evaluate(CertifiedRanker(Memoriser(), 0.2), sample("uneven rows", 800, 0), folds=2)
    rows = result.predictions()
    alike = (rows["error"] * rows["completeness"]).sum() / rows["completeness"].sum()
    assert alike < 0.2 < result.scores["error"]
    assert f"Counted so, {alike:.1%} were wrong" in guarantees.remarks(result)[0]


def test_groups_reach_a_guarantee_in_a_pipeline():
    data = sample("repeated cases", 1200, 0)
    # Copies that differ a little can be told only by their groups.
    data = replace(data, x=data.x + np.outer(np.arange(len(data)), [0, 0, 0, 0, 1e-9]), groups=data.units, ids=None)
    pipeline = make_pipeline(FunctionTransformer(), CertifiedRanker(Memoriser(), 0.18))
    assert evaluate(pipeline, data, folds=3).scores["error"] < 0.18
    with config_context(enable_metadata_routing=True):
        assert pipeline.fit(data.X, data.y, groups=data.groups)[-1].promise_.held_out == 400
    assert pipeline.fit(data.X, data.y, certifiedranker__groups=data.groups)[-1].promise_.held_out == 400


def test_large_units_are_sampled_evenly():
    data = replace(sample(ROWS, 3001, 0), groups=np.repeat([0, 1, 2], [2000, 1000, 1]))
    drawn = Units.of(data, 1).sample(np.array([2, 0, 1]), most_cells=600 * 25)
    assert np.bincount(drawn.unit).tolist() == [1, 200, 200]
    places = np.flatnonzero(np.isin(data.x[:2000, 0], drawn.data.x[:, 0]))
    assert places.mean() == pytest.approx(1000, abs=120)


@pytest.mark.parametrize(
    "guard", [CertifiedRanker(ConsensusRanker(), 0.2, held_out=200), ConformalRanker(ConsensusRanker(), held_out=200)]
)
@pytest.mark.slow
def test_a_log_needs_no_dense_array(guard):
    rows, labels, random = 70_000, 60, np.random.default_rng(0)
    assert rows * labels**2 > limits.MAX_PAIR_CELLS
    first = random.integers(labels, size=rows)
    pairs = np.stack([first, (first + random.integers(1, labels, rows)) % labels])
    ahead, behind = np.where(pairs[0] - pairs[1] < 3 * random.logistic(size=rows), pairs, pairs[::-1])
    log = Dataset(
        Schema((Numeric("x"),), tuple(map(str, range(labels)))),
        random.random((rows, 1)),
        Truth(ListedPairs(labels, np.arange(rows + 1), ahead, behind, np.zeros(rows, bool))),
    )
    said = guard.fit(log).predict_relations(log.x[:1])[0]
    assert said[ahead, behind].mean() > 0.7
    assert said[behind, ahead].mean() < 0.1


def test_a_refusal_does_not_pass_a_rankers_limit_off_as_the_datas():
    with pytest.raises(InputError, match=r"For consensus, .* need not be the data's: try .*--learner blend"):
        CertifiedRanker(ConsensusRanker(), 0.1).fit(sample(ROWS, 600, 0))
