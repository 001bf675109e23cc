"""A user's program for the release with model format 2. It calls and overrides every method that `Ranker` had.

`overriding.txt` is what that release printed. Neither file may change. Run it in an empty folder.
"""

import os
import warnings
from pathlib import Path

import numpy as np

from lrml_weka import (
    CertifiedRanker,
    ConsensusRanker,
    EnsembleRanker,
    InputError,
    MallowsRanker,
    MultiLabelRanker,
    PairBits,
    Ranker,
    compare,
    evaluate,
    load_dataset,
)

METHODS = """advice answer_fold answer_folds check check_reading check_settings cost curve_thresholds decode describe
details fit_dataset identity model_count predict_checked quicker_way reader_of set_schema settings sharing_key
states_ties truth_of unfitted used_settings versions with_threads read_with"""
called, seen = set(), []


class Majority(Ranker):
    version = "1"

    def __init__(self, lean=0.0):
        self.lean = lean

    def learn(self, data):
        seen.append(data)
        self.shares_ = np.clip(data.relations.mean(axis=0) + self.lean, 0, 1)

    def predict_bits(self, x):
        return PairBits.from_probabilities([self.shares_] * len(x))


class Own(Majority):
    def describe(self, hidden=()):
        return "my " + super().describe(hidden)

    def curve_thresholds(self):
        return [None, 0.7]

    def answer_fold(self, train, x, threads):
        result = super().answer_fold(train, x, threads)
        return type(result)(result.predicted, result.environment, {"rows": len(train)})

    def check(self, data):
        Ranker.check(self, data)
        if len(data) > 160:
            raise InputError("too many rows for me")


def listening(parent):
    def override(name):
        def method(self, *given, **named):
            called.add(name)
            return getattr(super(Listening, self), name)(*given, **named)

        return method

    Listening = type("Listening", (parent,), {"version": "1", **{name: override(name) for name in METHODS.split()}})
    return Listening


def overridden():
    X, y = load_dataset("iris")
    for parent, settings in (
        (Majority, {}),
        (MultiLabelRanker, {"trees": 3}),
        (MallowsRanker, {}),
        (EnsembleRanker, {"ranker": ConsensusRanker(), "members": 2}),
    ):
        called.clear()
        ranker = listening(parent)(**settings)
        result = evaluate(ranker, "iris", folds=2, progress=False)
        print(
            result.ranker, round(result.scores["product"], 6), len(result.curve), round(ranker.fit(X, y).score(X, y), 6)
        )
        print("  never called:", sorted(set(METHODS.split()) - called))
    result = evaluate(Own(0.1), "iris", folds=3, progress=False)
    print(result.ranker, list(result.curve), [fold.details for fold in result.folds])
    try:
        compare([Own()], ["iris", "wine"], progress=False)
    except InputError as error:
        print(error)


def called_directly():
    data = seen[0]
    print(len(data), data.labels, data.features[0].name, data.features[0].values, data.ties, data.groups, data.checksum)
    print(data.take(np.array([1, 0])).top(1).relations.sum(), data.with_preferences(data.preferences).from_frame)
    for ranker in (MultiLabelRanker("cc", trees=3), ConsensusRanker(), EnsembleRanker(members=2), MallowsRanker()):
        print(ranker.describe(), ranker.model_count(labels=4), ranker.quicker_way(), sorted(ranker.used_settings()))
        print(
            " ", ranker.states_ties(), len(ranker.curve_thresholds()), ranker.cost(data) > 0, bool(ranker.identity(3))
        )
        fitted = ranker.unfitted().fit_dataset(data, named_labels=False).read_with(threshold=0.7)
        print(" ", fitted.decode(fitted.predict_checked(data.x)).relations.sum(), sorted(fitted.export_parts()))
        print(" ", hasattr(fitted, "label_names_in_"), ranker.answer_fold(data, data.x, 1).predicted.bits.sum())
    guard = CertifiedRanker(ConsensusRanker(), 0.2)
    print(guard.describe(), guard.model_count(3), sorted(guard.saved_settings()), guard.curve_thresholds()[0])


if __name__ == "__main__":
    os.environ["LRML_CACHE_DIR"] = str(Path("cache").absolute())
    warnings.simplefilter("ignore")
    overridden()
    called_directly()
