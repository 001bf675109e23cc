"""Where unknown pairs are marked, each model learns only from the rows that know its pair."""

import pickle
from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from recipes import (
    assert_engines_agree,
    assert_same,
    every_learner,
    examples,
    fitted,
    forest,
    logistic,
    on_mulan,
    predicted,
    weka_base,
)
from samples import awkward_data, learnable

from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.schema import Numeric
from lrml_weka.errors import InputError
from lrml_weka.orders.encoding import encode
from lrml_weka.orders.preferences import Preferences

BASES = [forest(3), logistic(), weka_base("weka.classifiers.trees.J48")]


def ranked(x, positions):
    rows = Preferences.from_positions(positions)
    features = tuple(Numeric(f"f{index}") for index in range(x.shape[1]))
    return dataset_of("ranked", features, x, tuple("abcd"[: positions.shape[1]]), rows.relations).with_preferences(rows)


@pytest.fixture(scope="module")
def gappy():
    x, positions = learnable(rows=80)
    positions[::7, 0] = positions[::7, 1]
    data = ranked(x, positions)
    return data.with_preferences(data.truth.degraded("missing", 0.3, (1,)).dense)


def mulan_on_rows(base, data, rows, x, learner="br", **changes):
    recipe = replace(on_mulan(base), learner=learner, **changes)
    return predicted(recipe, data.take(np.flatnonzero(rows)), x)


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.slow
def test_engines_and_stored_models_agree(seed):
    data = awkward_data(seed, missing=seed == 3, rows=50, labels=3 + seed % 2)
    data = data.with_preferences(data.truth.degraded("missing", 0.2 * (1 + seed), (seed,)).dense)
    for recipe, expected in assert_engines_agree(data, data.x, BASES, threads=2, unranked="skip").items():
        for engine in (recipe, on_mulan(recipe)):
            kept = pickle.loads(pickle.dumps(fitted(engine, examples(data, "skip"), threads=1)))
            assert_same(kept.predict(data.features, data.x, expected.bits.shape[1]), expected, engine)


@pytest.mark.parametrize("base", BASES)
def test_br_is_mulans_on_the_rows_that_order_or_tie_the_pair(gappy, base):
    ours = predicted(base, examples(gappy, "skip"), gappy.x)
    assert gappy.ties[:, 0, 1].any()
    for column, rows in enumerate(encode(gappy.preferences.known).T):
        theirs = mulan_on_rows(base, gappy, rows, gappy.x)
        np.testing.assert_array_equal(ours.confidences[:, column], theirs.confidences[:, column])


def test_a_link_reads_unknown_earlier_pairs_as_zeros(gappy):
    chain = tuple(range(6))
    ours = predicted(replace(BASES[1], learner="cc", chain=chain), examples(gappy, "skip"), gappy.x)
    bits, rows = encode(gappy.relations), encode(gappy.preferences.known)[:, -1]
    last = ranked(np.hstack([gappy.x, bits[:, :-1]]), np.where(bits[:, -1:], [1.0, 2.0], [2.0, 1.0]))
    theirs = mulan_on_rows(BASES[1], last, rows, np.hstack([gappy.x, ours.bits[:, :-1]]))
    np.testing.assert_array_equal(ours.confidences[:, -1], theirs.confidences[:, 0])


def test_clr_compares_two_columns_on_the_rows_that_know_both(gappy):
    bits, known = encode(gappy.relations), encode(gappy.preferences.known)
    votes = predicted(BASES[0], examples(gappy, "skip"), gappy.x).bits.astype(int)
    virtual = 6 - votes.sum(axis=1, keepdims=True)
    for first, second in combinations(range(6), 2):
        rows = known[:, first] & known[:, second] & (bits[:, first] != bits[:, second])
        won = mulan_on_rows(BASES[0], gappy, rows, gappy.x).bits[:, first]
        votes[:, first] += won
        votes[:, second] += ~won
    ours = predicted(replace(BASES[0], learner="clr"), examples(gappy, "skip"), gappy.x)
    np.testing.assert_array_equal(ours.confidences, votes / 6)
    np.testing.assert_array_equal(ours.bits, votes >= virtual)


@pytest.mark.parametrize("unranked", [[2], [0, 1, 2]])
def test_a_pair_that_no_row_knows_is_abstained_from(unranked):
    x, positions = learnable()
    positions[:, unranked] = np.nan
    data = ranked(x, positions)
    unknown = ~encode(data.preferences.known).any(axis=0)
    for recipe in every_learner(BASES[0], 3):
        for engine in (recipe, on_mulan(recipe)):
            answer = predicted(engine, examples(data, "skip"), x)
            assert not answer.bits[:, unknown].any()
            assert (answer.confidences[:, unknown] == 0.5).all()
            assert unknown.all() or answer.bits.any()


def test_skipping_changes_nothing_where_every_pair_is_known():
    x, positions = learnable()
    positions[::7, 0] = positions[::7, 1]
    data = ranked(x, positions)
    for recipe in every_learner(BASES[0], 3):
        usual = predicted(on_mulan(recipe), data, x)
        assert_same(predicted(recipe, examples(data, "skip"), x), usual, recipe)


def test_other_learners_refuse_by_name(gappy):
    with pytest.raises(InputError, match="lp cannot skip"):
        predicted(replace(on_mulan(BASES[0]), learner="lp"), examples(gappy, "skip"), gappy.x)
