"""Row weights act on Weka's classifiers as repeated rows do."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from recipes import (
    assert_engines_agree,
    assert_same,
    every_learner,
    fitted,
    forest,
    logistic,
    on_mulan,
    predicted,
    weka_base,
)

from lrml_weka.classifier.plan import Plan
from lrml_weka.classifier.weka import WEIGHING_BASES, WekaSetup
from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.schema import Numeric
from lrml_weka.errors import InputError
from lrml_weka.jvm import bridge
from lrml_weka.orders.relations import from_positions, rank_by_score

RANDOM = np.random.default_rng(0)
X = RANDOM.normal(size=(160, 3))
RELATIONS = from_positions(rank_by_score(X + RANDOM.normal(size=X.shape)))
TRAIN, NEW = dataset_of("noisy", [Numeric(name) for name in "abc"], X[:80], "pqr", RELATIONS[:80]), X[80:]
COUNTS = RANDOM.integers(1, 4, 80) * np.where(RELATIONS[:80, 0, 1], 4, 1)
REPEATED = TRAIN.take(np.repeat(np.arange(80), COUNTS))
#: Not whole, so that they reach Weka as instance weights.
NEARLY_COUNTS = COUNTS * (1 + 1e-9)


def weighted(weights):
    return replace(TRAIN, weights=np.asarray(weights, float))


def distance(recipe, one, other):
    return np.abs(predicted(recipe, one, NEW).confidences - predicted(recipe, other, NEW).confidences).mean()


@pytest.mark.parametrize("base", [forest(3), logistic(2.0)])
def test_small_whole_weights_are_mulan_on_repeated_rows(base):
    for recipe in every_learner(base, 3):
        ours = predicted(recipe, weighted(COUNTS), NEW)
        assert_same(ours, predicted(on_mulan(recipe), REPEATED, NEW), recipe)
        assert ours.kernels == (base.kernel,)


@pytest.mark.parametrize("scale", [0.001, 1.5, 1000])
def test_engines_and_stored_models_agree(scale):
    train = weighted(NEARLY_COUNTS * scale).take(slice(30))
    for recipe, expected in assert_engines_agree(train, NEW, [forest(2), logistic()], threads=2).items():
        kept = pickle.loads(pickle.dumps(fitted(recipe, train, threads=1)))
        assert_same(kept.predict(TRAIN.features, NEW, 6), expected, recipe)


@pytest.mark.parametrize("weka", ["thesis", "current"])
@pytest.mark.parametrize("scale", [1e-30, 0.001, 1, 1000, 1e12])
def test_logistic_takes_weights_of_any_scale(weka, scale):
    for learner in ("br", "rpc"):
        recipe = weka_base(logistic().base, learner=learner, weka=weka)
        assert distance(recipe, weighted(NEARLY_COUNTS * scale), REPEATED) < 1e-4
        assert distance(recipe, TRAIN, REPEATED) > 0.05


@pytest.mark.parametrize("weka", ["thesis", "current"])
@pytest.mark.parametrize("base", WEIGHING_BASES)
def test_instance_weights_differ_from_repeated_rows_by_noise(weka, base):
    recipe = weka_base(base + " -I 40" * (base == bridge.FOREST), learner="rpc", weka=weka)
    noise = distance(recipe, REPEATED.take(np.random.default_rng(1).permutation(len(REPEATED))), REPEATED)
    ignored = distance(recipe, TRAIN, REPEATED)
    assert distance(recipe, weighted(NEARLY_COUNTS), REPEATED) <= 1.25 * noise + 0.15 * (ignored - noise)


def test_a_heavy_row_does_not_crowd_the_others_out_of_a_forests_bags():
    counts = np.r_[500, np.ones(79, int)]
    repeated, recipe = TRAIN.take(np.repeat(np.arange(80), counts)), replace(forest(40), learner="rpc")
    noise = distance(recipe, repeated.take(slice(None, None, -1)), repeated)
    assert distance(recipe, weighted(counts * 1000.5), repeated) < 1.25 * noise


def test_a_pair_that_only_light_rows_know_is_learned():
    relations = RELATIONS[:80].copy()
    relations[2:, 0, 1] = relations[2:, 1, 0] = False
    relations[:2, 0, 1], relations[:2, 1, 0] = True, False
    train = replace(dataset_of("light", TRAIN.features, X[:80], "pqr", relations), weights=np.r_[0.1, 0.2, COUNTS[2:]])
    assert predicted(replace(logistic(), learner="rpc"), train, NEW).bits[:, 0].all()


@pytest.mark.parametrize(
    ("learner", "base", "takes"),
    [
        *((learner, base, True) for learner in ("br", "cc", "clr", "rpc") for base in ("forest", "logistic")),
        *((learner, "forest", False) for learner in ("ecc", "lp", "rakel", "ps", "mlknn")),
        ("meka.classifiers.multilabel.BR", "logistic", False),
        ("br", "weka.classifiers.trees.J48 -M 5", True),
        ("br", "weka.classifiers.lazy.IBk -K 5", False),
        ("br", "weka.classifiers.meta.Bagging -W weka.classifiers.trees.J48", False),
    ],
)
def test_which_setups_take_weights(learner, base, takes):
    assert WekaSetup(Plan(learner, 1), base, 10, 1e-8, "thesis", "fast").takes_weights is takes


def test_the_bridge_never_drops_weights():
    with pytest.raises(InputError, match="lp cannot use row weights"):
        predicted(replace(on_mulan(forest(2)), learner="lp"), weighted(COUNTS), NEW)
