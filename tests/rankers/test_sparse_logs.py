"""Logs of single comparisons that are too long for an array of every pair of every row."""

from dataclasses import replace

import numpy as np
import pytest

from lrml_weka import (
    BlendRanker,
    CertifiedRanker,
    ConformalRanker,
    ConsensusRanker,
    Dataset,
    evaluate,
    kendall_tau_score,
    load_model,
    save_model,
)
from lrml_weka.data import limits
from lrml_weka.data.schema import Numeric, Schema
from lrml_weka.data.truth import Truth
from lrml_weka.orders.listed import ListedPairs
from lrml_weka.orders.relations import rank_by_score
from lrml_weka.rankers.blend.questions import answers_of

LABELS, ROWS = 40, 12_000
SLOPES = np.random.default_rng(0).normal(size=(3, LABELS))
NEW = np.random.default_rng(1).normal(size=(100, 2))


def utilities(x):
    return x @ SLOPES[:2] + SLOPES[2]


def log(tied_within=0.0):
    random = np.random.default_rng(2)
    x, first = random.normal(size=(ROWS, 2)), random.integers(LABELS, size=ROWS)
    second = (first + random.integers(1, LABELS, size=ROWS)) % LABELS
    lead = utilities(x)[range(ROWS), first] - utilities(x)[range(ROWS), second] + random.logistic(size=ROWS)
    tied = np.abs(lead) < tied_within
    swaps = np.where(tied, first > second, lead < 0)
    ends = np.where(swaps, second, first), np.where(swaps, first, second)
    schema = Schema((Numeric("x"), Numeric("z")), tuple(f"m{at}" for at in range(LABELS)), named_features=False)
    return Dataset(schema, x, Truth(ListedPairs(LABELS, np.arange(ROWS + 1), *ends, tied)))


def tau_of(ranker, sign=1):
    return kendall_tau_score(rank_by_score(sign * utilities(NEW)), ranker.predict_relations(NEW))


@pytest.fixture(autouse=True)
def no_dense_array(monkeypatch):
    """With a lower limit, a short log stands for a long one."""
    monkeypatch.setattr(limits, "MAX_PAIR_CELLS", ROWS * LABELS**2 // 2)


def test_the_blend_shares_strength_between_pairs(tmp_path):
    """A pair has 15 rows."""
    data = log()
    assert answers_of(data.truth).nnz == ROWS
    save_model(ranker := BlendRanker(n_jobs=2).fit(data), tmp_path / "model.lrml")
    assert tau_of(ranker) > 0.85
    kept = load_model(tmp_path / "model.lrml")
    np.testing.assert_array_equal(kept.predict_pair_confidences(NEW), ranker.predict_pair_confidences(NEW))


def test_ties_are_likeliest_between_close_labels():
    ranker = BlendRanker(decoder="ties").fit(log(tied_within=1))
    confidences = ranker.predict_bits(NEW).confidences
    tie, (low, high) = 1 - confidences[:, ::2] - confidences[:, 1::2], np.triu_indices(LABELS, k=1)
    gaps = np.abs(utilities(NEW)[:, low] - utilities(NEW)[:, high])
    assert tie[gaps < 0.5].mean() == pytest.approx(0.45, abs=0.1)
    assert tie[gaps > 4].mean() < 0.1


@pytest.mark.slow
def test_weights_decide_between_two_camps():
    data, against = log(), np.arange(ROWS) % 2 == 0
    pairs = data.truth.pairs
    ahead, behind = np.where(against, pairs.behind, pairs.ahead), np.where(against, pairs.ahead, pairs.behind)
    data = replace(data, truth=Truth(replace(pairs, ahead=ahead, behind=behind)))
    assert tau_of(BlendRanker().fit(data, sample_weight=np.where(against, 9, 1)), sign=-1) > 0.7


@pytest.mark.parametrize("ranker", [BlendRanker(), ConsensusRanker()], ids=["blend", "consensus"])
@pytest.mark.slow
def test_it_is_cross_validated(ranker):
    result = evaluate(ranker, log(), folds=2, curve=False, cache=False)
    assert result.scores["kendall_tau"] > (0.5 if isinstance(ranker, BlendRanker) else 0.2)


@pytest.mark.slow
def test_both_guarantees_hold_on_it():
    known, new = log().take(slice(10_000)), log().take(slice(10_000, None))
    pairs = new.truth.pairs

    def right_and_wrong(guard):
        said = guard.fit(known).predict_relations(new)
        return said[pairs.row, pairs.ahead, pairs.behind].mean(), said[pairs.row, pairs.behind, pairs.ahead].mean()

    right, wrong = right_and_wrong(CertifiedRanker(BlendRanker(), 0.1))
    assert right > 0.3
    assert wrong / (right + wrong) < 0.11
    right, wrong = right_and_wrong(guard := ConformalRanker(BlendRanker(), 0.95))
    assert right > 0.3
    assert wrong < 0.07
    assert "Too few rows rank all labels" in guard.guarantee_.sentence
