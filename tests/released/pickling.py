"""Wrote `kept.pickle` at the release with model format 2: what its manual told users to save with pickle."""

import pickle
from pathlib import Path

import pandas as pd
from sklearn.naive_bayes import GaussianNB

from lrml_weka import EnsembleRanker, MallowsRanker, MultiLabelRanker, scorer

X = pd.DataFrame({"size": [1.0, 2, 3, 7, 8, 9], "kind": list("aababb")})
Y = [[1, 2, 3]] * 3 + [[3, 1, 2]] * 3

if __name__ == "__main__":
    rankers = [MultiLabelRanker("cc", base=GaussianNB()), EnsembleRanker(MallowsRanker(neighbours=2), members=2)]
    kept = [(ranker.fit(X, Y), ranker.predict_pair_confidences(X).tolist()) for ranker in rankers]
    Path(__file__).with_name("kept.pickle").write_bytes(pickle.dumps((kept, scorer("kendall_tau"))))
