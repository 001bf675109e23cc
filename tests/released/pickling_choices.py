"""Wrote `kept-choices.pickle` at the release with model format 3: its rankers for costs, and a data set."""

import pickle
from pathlib import Path

import numpy as np
import pandas as pd

from lrml_weka import ConformalRanker, RegretRanker, read_dataset

X = pd.DataFrame({"size": np.arange(8.0)})

if __name__ == "__main__":
    data = read_dataset(X.assign(a=X["size"], b=3.5), labels="a,b", values="costs")
    guarded = ConformalRanker(RegretRanker(), coverage=0.5).fit(data)
    answers = guarded.predict_shortlist(X).tolist(), guarded.ranker_.predict_values(X).tolist()
    Path(__file__).with_name("kept-choices.pickle").write_bytes(pickle.dumps((data, guarded, *answers)))
