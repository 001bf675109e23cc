"""Rebuild rows of the thesis's Table 2 with scikit-learn's tools: python replicate_table.py [DATASET...]"""

import sys

from sklearn.model_selection import cross_validate

from lrml_weka import MulanKFold, MultiLabelRanker, load_dataset, scorer

MEASURES = ("correctness", "completeness")

for name in sys.argv[1:] or ["iris", "wine"]:
    X, y = load_dataset(name)
    row = []
    for learner in ("br", "cc", "clr"):
        ranker = MultiLabelRanker(learner, base="logistic", protocol="thesis")
        scores = cross_validate(ranker, X, y, cv=MulanKFold(), scoring={m: scorer(m) for m in MEASURES})
        row += [f"{scores[f'test_{measure}'].mean():.4f}" for measure in MEASURES]
    print(name, *row)
