"""The promise on the error: that it is kept, is of use, and is never claimed falsely."""

import numpy as np
import pytest
from samples import learnable
from scipy.special import expit

from lrml_weka import (
    CertifiedRanker,
    InputError,
    LrmlWarning,
    MultiLabelRanker,
    PairBits,
    Ranker,
    completeness_score,
    error_score,
    evaluate,
    load_model,
    save_model,
)
from lrml_weka.data.catalogue.benchmarks import BUNDLED_FOLDER
from lrml_weka.orders.relations import rank_by_score
from lrml_weka.rankers.settings import with_decoding

LABELS = 5


class Believer(Ranker):
    """Takes the features for the labels' merits, whatever it was trained on."""

    def learn(self, data):
        pass

    def predict_bits(self, x):
        return PairBits.from_probabilities(expit(2 * (x[:, :, None] - x[:, None, :])))


def clustered(rows, seed):
    """One row in twenty is ranked in reverse, so its errors come all at once."""
    random = np.random.default_rng(seed)
    x = random.normal(size=(rows, LABELS))
    merit = (x + random.normal(size=x.shape) * 0.6) * np.where(random.random((rows, 1)) < 0.05, -1, 1)
    return x, rank_by_score(merit)


@pytest.mark.slow
def test_the_promise_is_broken_no_more_often_than_the_confidence_allows():
    samples, new_rows = 200, clustered(50_000, seed=10**6)
    thresholds = []
    for seed in range(samples):
        try:
            certified = CertifiedRanker(Believer(), max_error=0.1, held_out=400).fit(*clustered(600, seed))
            thresholds.append(certified.promise_.threshold)
        except InputError:
            continue
    believer = Believer().fit(*clustered(5, 0))
    errors = {
        at: error_score(new_rows[1], with_decoding(believer, threshold=at).predict_relations(new_rows[0]))
        for at in {None, *thresholds}
    }
    broken = sum(errors[at] > 0.1 for at in thresholds)
    print(f"{len(thresholds)} promises, {broken} broken")
    assert errors[None] > 0.15
    assert len(thresholds) > samples / 2
    assert broken <= 0.1 * samples


def test_copies_of_a_row_are_one_unit_under_groups():
    x, y = (np.repeat(part, 100, axis=0) for part in clustered(15, seed=3))
    ranker = CertifiedRanker(Believer(), max_error=0.2)
    with pytest.raises(InputError, match=r"1,485 of the 1,500 rows .* \(--group COLUMN\)"):
        ranker.fit(x, y)
    with pytest.raises(InputError, match="cannot be promised with 90% confidence from 5 held-out groups"):
        ranker.fit(x, y, groups=np.arange(1500) // 100)


def test_the_ranker_never_learns_from_the_rows_that_judge_it():
    class Spy(Believer):
        def learn(self, data):
            self.seen_ = set(data.x[:, 0])

        def predict_bits(self, x):
            assert not self.seen_ & set(x[:, 0])
            return super().predict_bits(x)

    assert len(CertifiedRanker(Spy(), max_error=0.3).fit(*clustered(300, 0)).ranker_.seen_) == 200


@pytest.mark.parametrize("decoder", ["pairwise", "transitive", "acyclic", "ties"])
def test_the_stated_share_is_what_new_rows_get(decoder):
    ranker = CertifiedRanker(Believer(decoder=decoder), max_error=0.14).fit(*clustered(3000, 1))
    x, y = clustered(3000, 2)
    said = ranker.predict_relations(x)
    assert error_score(y, said) <= 0.14
    assert completeness_score(y, said) == pytest.approx(ranker.promise_.share_stated, abs=0.03)
    assert f"about {ranker.promise_.share_stated:.0%} of all" in ranker.promise_.sentence


def test_a_refusal_names_an_error_that_can_be_promised_and_leaves_no_model():
    ranker, rows = CertifiedRanker(Believer(), max_error=0.01), clustered(900, 1)
    with pytest.raises(InputError, match=r"least that could be .* More rows may not help") as refusal:
        ranker.fit(*rows)
    assert not hasattr(ranker, "promise_")
    least = float(str(refusal.value).partition("--max-error ")[2].partition(")")[0])
    assert ranker.set_params(max_error=least).fit(*rows).promise_.holds


def test_a_refusal_names_the_rows_that_it_would_take():
    ranker = CertifiedRanker(Believer(), max_error=0.05)
    with pytest.raises(InputError, match=r"It would take about \d+ rows") as refusal:
        ranker.fit(*learnable(30, LABELS))
    rows = int(str(refusal.value).partition("about ")[2].split()[0])
    assert ranker.fit(*learnable(2 * rows, LABELS)).promise_.holds


def test_a_decoder_that_cannot_abstain_is_named():
    with pytest.raises(InputError, match="total cannot abstain"):
        CertifiedRanker(Believer(decoder="total"), max_error=0.1).fit(*clustered(900, 1))


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"max_error": 5}, "such as 0.05 for 5%"),
        ({"confidence": 1}, "confidence must be a share"),
        ({"held_out": 59}, "leaves too few"),
        ({"ranker": Believer(threshold=0.7)}, "one or the other"),
    ],
)
def test_bad_settings(settings, cause):
    with pytest.raises(InputError, match=cause):
        CertifiedRanker(**{"ranker": Believer(), "max_error": 0.2, **settings}).fit(*learnable())


def test_a_model_file_keeps_the_promise_until_it_is_read_otherwise(tmp_path):
    x, y = clustered(900, 1)
    ranker = CertifiedRanker(MultiLabelRanker(base="logistic"), max_error=0.12).fit(x, y)
    save_model(ranker, tmp_path / "model.lrml")
    loaded = load_model(tmp_path / "model.lrml")
    assert loaded.promise_ == ranker.promise_
    assert loaded.promise_.threshold > 0.5
    np.testing.assert_array_equal(loaded.predict_relations(x), ranker.predict_relations(x))
    for reading in ({"threshold": 0.5}, {"decoder": "total"}):
        with pytest.warns(LrmlWarning, match="no longer holds"):
            assert with_decoding(loaded, **reading).predict_relations(x).sum() > ranker.predict_relations(x).sum()


def test_a_fold_without_a_promise_states_nothing():
    result = evaluate(CertifiedRanker(Believer(), max_error=0.001), clustered(100, 1), folds=2, curve=False)
    assert (result.scores["completeness"], result.scores["error"]) == (0, None)
    assert not any(fold.details["promise"]["holds"] for fold in result.folds)


def test_the_commands(lrml, tmp_path):
    model = tmp_path / "model.lrml"
    refused = lrml(
        "fit", "--learner", "br", BUNDLED_FOLDER / "drinks.csv", "--max-error", 0.05, "--model", model, status=2
    )
    assert "cannot be promised" in refused.err
    assert not model.exists()
    sentence = "With 80% confidence, at most 10% of the pairs"
    assert (
        sentence
        in lrml("fit", "--learner", "br", "wine", "--max-error", 0.1, "--confidence", 0.8, "--model", model).out
    )
    assert sentence in " ".join(lrml("inspect", model).out.split())
    assert "no longer holds" not in lrml("predict", model, "wine").err
    assert "no longer holds" in lrml("predict", model, "wine", "--threshold", 0.987).err
    assert "A promise was made in" in lrml("evaluate", "--learner", "br", "wine", "--max-error", 0.1, "--folds", 3).out
    compared = lrml("compare", "wine", "--ranker", "br", "--ranker", "br max_error=0.1", "--folds", 3, "--json")
    assert compared["rankers"] == ["br forest", "br forest max_error=0.1"]
    assert "goes with --max-error" in lrml("evaluate", "wine", "--confidence", 0.8, status=2).err
