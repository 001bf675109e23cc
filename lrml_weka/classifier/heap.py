"""Refuse at once what cannot fit Java's heap, which Java would take minutes or hours to find out.

Every estimate errs low, so that what fits is never refused.
"""

from dataclasses import replace

import numpy as np

from lrml_weka.classifier.learners import MEKA_PREFIX, model_count
from lrml_weka.classifier.pruned_sets import RARE
from lrml_weka.data.examples import Examples
from lrml_weka.data.one_hot import input_counts
from lrml_weka.errors import InputError
from lrml_weka.jvm import bridge
from lrml_weka.jvm.environment import heap_bytes
from lrml_weka.orders.types import Ints

_BYTES_A_COLUMN_COPY = 50
_BYTES_A_KERNEL_NODE, _BYTES_A_WEKA_NODE = 28, 52
#: The stream's learner whose trees stand for a learner's own, and how many times it grows those at least.
_FORESTS_LIKE = {
    **{learner: (learner, 1.0) for learner in bridge.STREAMED_LEARNERS},
    f"{MEKA_PREFIX}multilabel.BR": ("br", 1.0),
    f"{MEKA_PREFIX}multilabel.CC": ("cc", 0.5),
    f"{MEKA_PREFIX}multilabel.LC": ("br", 1.0),
    "lp": ("br", 1.0),
    "ps": ("br", 0.5),
    "rakel": ("br", 2.0),
    "ecc": ("cc", 4.0),
}
_POWER_SETS = ("lp", "ps", f"{MEKA_PREFIX}multilabel.LC")
#: Trees differ from the one that was measured.
_MARGIN = 0.8


def column_copies(learner: str, labels: int) -> int:
    """Return how many label columns the models hold. In two learners of Mulan, each keeps its own list of all."""
    return model_count(learner, labels) * labels if learner in ("ecc", "rakel") else 0


def refuse_if_past_the_heap(recipe: bridge.Recipe, base: str, train: Examples, keeps_models: bool) -> None:
    """`base` is forest, logistic or a command line. Without `keeps_models`, the stream holds one at a time."""
    labels = train.labels
    if copies := column_copies(recipe.learner, labels):
        _refuse(
            _BYTES_A_COLUMN_COPY * copies,
            f"{recipe.learner} on {labels:,} binary labels",
            "or use br, which needs little",
        )
    if recipe.learner not in _FORESTS_LIKE or not train.features:
        return
    levels, work = input_counts(train.features), f"{recipe.learner} over {base}"
    merge = f"merge rare values of nominal features ({train.features[levels.argmax()].name!r} has {levels.max():,})"
    if base == "logistic":
        fewer = merge if levels.max() > 2 else "leave features out"
        _refuse(_logistic_bytes(recipe, train, levels), work, f"{fewer}, or use br over forest")
    elif base == "forest" and levels.max() > 2:
        other = "grow fewer trees (--trees)" if recipe.kernel == "forest" else "use br with the default engine and Weka"
        _refuse(_forest_bytes(recipe, train, int(levels.max()), keeps_models), work, f"{merge}, or {other}")


def _refuse(needed: float, work: str, other_ways: str) -> None:
    if needed > (heap := heap_bytes()):
        raise InputError(
            f"{work} needs over {needed / 2**30:,.1f} GiB, and Java's heap is {heap / 2**30:,.1f} GiB: "
            f"raise --heap (LRML_HEAP in Python), {other_ways}"
        )


def _logistic_bytes(recipe: bridge.Recipe, train: Examples, levels: Ints) -> float:
    """The largest model's inputs for every row, and the optimiser's square of all coefficients."""
    ones = train.rows_with(1)
    # A model of rpc sees the rows that set either of its two labels.
    rows = int((ones[::2] + ones[1::2] if recipe.learner == "rpc" else ones + train.rows_with(0)).max())
    inputs = 0
    for count, column in zip(levels.tolist(), train.x.T, strict=True):
        # Weka drops a constant input, and a nominal one on which over 99% of the rows differ.
        if count > 2:
            inputs += count * (1 < len(np.unique(column[~np.isnan(column)])) <= 0.99 * rows)
        else:
            inputs += bool(np.fmin.reduce(column) < np.fmax.reduce(column))
    classes = 2
    if recipe.learner in _POWER_SETS:
        counts = np.unique(train.matrix, axis=0, return_counts=True)[1]
        classes = int((counts > (RARE if recipe.learner == "ps" else 0)).sum())
    return 8.0 * ((inputs * (classes - 1)) ** 2 + inputs * rows)


def _forest_bytes(recipe: bridge.Recipe, train: Examples, levels: int, keeps_models: bool) -> float:
    """A split on a nominal feature makes a node for every value, however few rows it divides."""
    like, times = _FORESTS_LIKE[recipe.learner]
    labels = train.labels
    per_node = _MARGIN * times * recipe.trees * (_BYTES_A_WEKA_NODE, _BYTES_A_KERNEL_NODE)[recipe.kernel == "forest"]
    one_model = recipe.learner in _POWER_SETS or (not keeps_models and bridge.is_streamed(recipe, train))
    enough = heap_bytes() / per_node
    if len(train) * levels * (1 if one_model else model_count(like, labels)) < enough:
        return 0
    chain = recipe.chain or tuple(range(labels))
    sizes = bridge.tree_sizes(replace(recipe, learner=like, chain=chain), train, int(enough))
    return per_node * (max(sizes, default=0) if one_model else sum(sizes))
