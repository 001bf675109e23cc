import pickle
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest
from processes import run

HERE = Path(__file__).parent


@pytest.mark.slow
def test_subclasses_that_override_the_released_methods_print_the_same(tmp_path):
    # The program prints the first fold that it sees, which two threads would leave to chance.
    printed, _ = run([sys.executable, HERE / "overriding.py"], cwd=tmp_path, LOKY_MAX_CPU_COUNT="1")
    assert printed.splitlines() == (HERE / "overriding.txt").read_text(encoding="utf-8").splitlines()


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_pickles_of_the_release_predict_the_same():
    made = runpy.run_path(HERE / "pickling.py")
    kept, scorer = pickle.loads((HERE / "kept.pickle").read_bytes())
    for ranker, confidences in kept:
        assert ranker.predict_pair_confidences(made["X"]) == pytest.approx(np.array(confidences))
    assert scorer(kept[0][0], made["X"], made["Y"]) == 1


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.InconsistentVersionWarning")
def test_pickled_costs_and_guarantees_predict_the_same():
    data, guarded, shortlists, values = pickle.loads((HERE / "kept-choices.pickle").read_bytes())
    assert guarded.predict_shortlist(data).tolist() == shortlists
    assert guarded.predict_values(data.X) == pytest.approx(np.array(values))
    assert guarded.fit(data).predict_value_intervals(data).shape == (8, 2, 2)
