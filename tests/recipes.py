"""Recipes for the bridge, and the comparison of the two engines."""

from dataclasses import replace

import numpy as np

from lrml_weka.data.examples import Examples
from lrml_weka.jvm import bridge
from lrml_weka.rankers.pairs.examples import pair_examples


def weka_base(command_line, **changes):
    return replace(bridge.Recipe("thesis", True, "br", command_line, "weka", 0, 0.0, (), False), **changes)


def forest(trees, seed=1):
    command_line = f"weka.classifiers.trees.RandomForest -I {trees} -S {seed}"
    return weka_base(command_line, kernel="forest", trees=trees, seed=seed)


def logistic(ridge=1e-8):
    return weka_base(f"weka.classifiers.functions.Logistic -R {ridge!r}", kernel="logistic", ridge=ridge)


def every_learner(base, labels):
    columns = labels * (labels - 1)
    shuffled = np.random.default_rng(0).permutation(columns).tolist()
    # The current Weka reseeds the links of Mulan's chain, so only Mulan runs that.
    chains = [range(columns), shuffled] if base.weka == "thesis" else []
    return [
        base,
        *(replace(base, learner="cc", chain=tuple(chain)) for chain in chains),
        replace(base, learner="clr"),
        replace(base, learner="clr", stop_at_empty_pair=True),
        replace(base, learner="rpc"),
    ]


def on_mulan(recipe):
    return replace(recipe, kernel="weka", streamed=recipe.learner == "rpc")


def examples(data, unranked="abstain"):
    return data if isinstance(data, Examples) else pair_examples(data, unranked, ["br"])


def fitted(recipe, train, threads=1):
    return bridge.fit(recipe, examples(train), threads)


def predicted_together(recipes, train, x, threads):
    return bridge.fit_predict(recipes, examples(train), x, threads)


def predicted(recipe, train, x):
    return predicted_together([recipe], train, x, 1)[0]


def assert_same(ours, theirs, context):
    np.testing.assert_array_equal(ours.bits, theirs.bits, err_msg=str(context))
    np.testing.assert_array_equal(ours.confidences, theirs.confidences, err_msg=str(context))


def assert_engines_agree(train, x, bases, threads=1, unranked="abstain"):
    fast = [recipe for base in bases for recipe in every_learner(base, len(train.labels))]
    train = examples(train, unranked)
    together = dict(zip(fast, predicted_together(fast, train, x, threads), strict=True))
    for recipe, ours in together.items():
        assert_same(ours, predicted(on_mulan(recipe), train, x), recipe)
    return together
