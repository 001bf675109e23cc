"""Dropped models leave Java's heap, and what cannot fit it is refused before it starts."""

import json

import numpy as np
import pytest
from processes import run_script
from recipes import examples, fitted, forest

from lrml_weka.classifier import heap
from lrml_weka.classifier.plan import Plan
from lrml_weka.classifier.weka import WekaSetup, fit_predict
from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.schema import feature_of
from lrml_weka.errors import InputError
from lrml_weka.jvm import bridge
from lrml_weka.orders.relations import from_positions, rank_by_score

# In a process of its own, whose main thread has never been inside Java.
FIT_AND_DROP = """
import pickle
from lrml_weka.data.reading.datasets import load
from lrml_weka.jvm import bridge
from lrml_weka.jvm.environment import held_bytes
from lrml_weka.rankers.pairs.examples import pair_examples

data, held = pair_examples(load("wine"), None, ["br"]), []
for _ in range(4):
    fitted = bridge.fit(bridge.Recipe("thesis", True, "br", "", "forest", 3000, 0.0, (), False), data, 1)
    restored = pickle.loads(pickle.dumps(fitted)).restored()
    held.append(held_bytes())
    del fitted, restored
print([held[0], held_bytes()])
"""


def many_values(rows, values=1000):
    random, names = np.random.default_rng(1), tuple(map(str, range(values)))
    x, positions = random.integers(values, size=(rows, 20)), rank_by_score(random.normal(size=(rows, 3)))
    features = [feature_of(f"t{at}", names) for at in range(20)]
    return examples(dataset_of("codes", features, x.astype(float), "pqr", from_positions(positions)))


def job(learner, base, engine="fast"):
    return WekaSetup(Plan(learner, 1, tuple(range(6)) if learner == "cc" else ()), base, 10, 1e-8, "thesis", engine)


@pytest.fixture
def small_heap(monkeypatch):
    monkeypatch.setattr(heap, "heap_bytes", lambda: 2**28)


@pytest.mark.slow
def test_dropped_models_leave_the_heap(tmp_path):
    with_models, after_all = json.loads(run_script(tmp_path, FIT_AND_DROP)[0])
    assert after_all < with_models / 2


@pytest.mark.parametrize(
    ("learner", "base", "engine"),
    [
        *((learner, "forest", "fast") for learner in ("ecc", "rakel", "meka.classifiers.multilabel.BR")),
        *((learner, "forest", "mulan") for learner in ("br", "cc", "clr")),
        *((learner, "logistic", "fast") for learner in ("br", "cc", "clr", "rpc", "lp", "ps", "ecc", "rakel")),
    ],
)
def test_many_nominal_values_are_refused_with_the_way_out(small_heap, learner, base, engine):
    data, setup = many_values(4000), job(learner, base, engine)
    message = rf"{learner} over {base} needs over .* GiB.*--heap.*merge rare values .*'t0' has 1,000.*or use br"
    with pytest.raises(InputError, match=message):
        setup.fit(data, 1)
    with pytest.raises(InputError, match=message):
        fit_predict([setup], data, data.x[:2], 1)


def test_the_stream_runs_where_its_models_could_not_be_kept(small_heap):
    data, setup = many_values(4000), job("br", "forest")
    with pytest.raises(InputError, match="fewer trees"):
        setup.fit(data, 1)
    assert fit_predict([setup], data, data.x[:2], 1)[0].bits.shape == (2, 6)


def test_values_that_logistic_drops_need_no_room(small_heap):
    data, setup = many_values(5), job("br", "logistic")
    assert all(len(set(column)) == 5 for column in data.x.T)
    assert setup.fit(data, 1).predict(data.x).bits.shape == (5, 6)


def test_the_measured_trees_are_the_models_first():
    data = many_values(200, values=30)
    thresholds = fitted(forest(1), data, 1).parts().doubles
    sizes = bridge.tree_sizes(forest(1), data, enough=10**9)
    assert sum(sizes) == len(thresholds)
    assert bridge.tree_sizes(forest(1), data, enough=sizes[0] - 1) == sizes[:1]
