"""Each public method of a ranker agrees with the others, and a user's class is touched only through them."""

import numpy as np
import pandas as pd
import pytest
from samples import learnable

from lrml_weka import (
    ConformalRanker,
    ConsensusRanker,
    Dataset,
    EnsembleRanker,
    InputError,
    LogitRanker,
    MallowsRanker,
    MultiLabelRanker,
    PairBits,
    Ranker,
    RegretRanker,
    evaluate,
    read_dataset,
    save_model,
)
from lrml_weka.orders.preferences import Preferences

X, Y = learnable()


class Majority(Ranker):
    def learn(self, data):
        self.shares_ = data.relations.mean(axis=0)

    def predict_bits(self, x):
        assert isinstance(x, np.ndarray)
        return PairBits.from_probabilities([self.shares_] * len(x))


@pytest.mark.parametrize("name", ["check", "cost", "describe", "settings", "identity", "versions", "workload"])
def test_a_users_own_methods_are_never_called(name):
    def own(self):
        raise AssertionError(name)

    ranker = type("Mine", (Majority,), {name: own})()
    found = evaluate(ranker, (X, Y), folds=2, cache=False, progress=False)
    assert found.scores == evaluate(Majority(), (X, Y), folds=2, cache=False, progress=False).scores


@pytest.mark.parametrize("ranker", [MultiLabelRanker(), MallowsRanker(), EnsembleRanker(members=2), Majority()])
def test_predict_bits_matches_columns_by_name(ranker):
    data = read_dataset("iris")
    expected = ranker.fit(data).predict_bits(data.x)
    for rows in (data, data.X, data.X.iloc[:, ::-1], data.x.tolist()):
        found = ranker.predict_bits(rows)
        np.testing.assert_array_equal(found.bits, expected.bits)
        np.testing.assert_array_equal(found.confidences, expected.confidences)
    with pytest.raises(InputError, match="3 features"):
        ranker.predict_bits(data.x[:, :3])


def test_predict_bits_takes_nominal_values_or_their_codes():
    data = Dataset(pd.DataFrame({"kind": ["tea", "milk"] * 5}), [[1, 2], [2, 1]] * 5)
    ranker = MallowsRanker(neighbours=1).fit(data)
    assert (
        ranker.predict_bits(data.x).bits.tolist()
        == ranker.predict_bits(data.X).bits.tolist()
        == [[True, False], [False, True]] * 5
    )


def test_a_subclass_may_call_predict_bits_through_super_and_while_it_learns():
    class Negated(MallowsRanker):
        def predict_bits(self, x):
            return super().predict_bits(-x)

    class Checking(Majority):
        def learn(self, data):
            super().learn(data)
            self.columns_ = self.predict_bits(data.x).bits.shape[1]

    frame = pd.DataFrame(X, columns=list("abc"))
    found = Negated().fit(frame, Y).predict_bits(frame[list("cab")])
    np.testing.assert_array_equal(found.bits, MallowsRanker().fit(X, Y).predict_bits(-X).bits)
    assert Checking().fit(X, Y).fit(X[:, :1], Y[:, :2]).columns_ == 2


def test_score_reads_y_as_the_training_rows_were_read():
    firsts = np.where(Y == 1, 1, np.nan)
    data = Dataset(X, firsts, unlisted="last")
    ranker = MallowsRanker().fit(data)
    assert ranker.score(X, firsts) == ranker.score(data) > 0.5
    assert MallowsRanker().fit(data, firsts).score(data) == ranker.score(data)


def test_the_ties_of_a_users_decoder_are_kept():
    class TyingTheFirstTwo(Majority):
        def decode(self, predicted):
            ties = np.zeros((len(predicted.bits), 3, 3), bool)
            ties[:, 0, 1] = ties[:, 1, 0] = True
            return Preferences(super().decode(predicted).relations & ~ties, ties)

    said = TyingTheFirstTwo().fit(X, Y).predict_preferences(X[:2])
    assert said.ties[:, 0, 1].all()
    assert said.ties.sum() == 4


def test_predict_best_gives_what_the_command_prints(lrml, tmp_path):
    random = np.random.default_rng(0)
    frame = pd.DataFrame(random.random((120, 2)), columns=["u", "v"])
    costs = pd.DataFrame(frame.to_numpy() @ random.random((2, 3)) + random.random((120, 3)), columns=list("abc"))
    ranker = ConformalRanker(RegretRanker()).fit(frame, costs)
    assert np.isnan(ranker.predict(frame)).any()
    save_model(ranker, tmp_path / "model.lrml")
    frame.to_csv(tmp_path / "new.csv", index=False)
    printed = lrml("predict", tmp_path / "model.lrml", tmp_path / "new.csv", "--best", 2, "--json")
    assert ranker.predict_best(frame, 2).tolist() == [row["best"] for row in printed["predictions"]]


def test_predict_best_names_no_label_that_is_not_on_offer():
    offers = pd.DataFrame(
        {"trip": [1, 1, 1, 2, 2], "mode": list("abcbc"), "fare": [1, 2, 3, 2, 3], "took": [1, 0, 0, 1, 0]}
    )
    data = read_dataset(offers, id="trip", long="mode,took", values="scores", per_label="fare")
    assert LogitRanker().fit(data).predict_best(data, k=9).tolist() == [["a", "b", "c"], ["b", "c", None]]
    with pytest.raises(InputError, match="k must be a whole number"):
        ConsensusRanker().fit(X, Y).predict_best(X, 0)
