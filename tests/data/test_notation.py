import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from lrml_weka.errors import InputError
from lrml_weka.orders.notation import format_order, parse_chains, parse_order, stated_pairs

LABELS = ("a", "b", "c", "d")


def relation(pairs):
    matrix = np.zeros((4, 4), dtype=bool)
    for above, below in pairs.split():
        matrix[LABELS.index(above), LABELS.index(below)] = True
    return matrix


@pytest.mark.parametrize(
    ("text", "pairs"),
    [
        ("?", ""),
        ("b > a > c", "ba bc ac"),
        ("a = b > c", "ac bc"),
        ("a > b | c > d", "ab cd"),
        ("a > b | b > c", "ab bc"),
        ("a > b > c | a > d", "ab ac bc ad"),
        ("a > b | b > c | c > a", "ab bc ca"),
    ],
)
def test_a_text_states_exactly_its_pairs(text, pairs):
    assert format_order(relation(pairs), LABELS) == text
    np.testing.assert_array_equal(parse_order(text, LABELS), relation(pairs))


def test_the_plain_form_has_no_ties():
    assert format_order(relation("ab ac"), LABELS, plain=True) == "a>b|a>c"


@pytest.mark.parametrize("text", ["x=1>y", '"x=1" ≻ y', "'x=1' > 'y'"])
def test_a_label_may_hold_a_sign(text):
    assert parse_order(text, ["x=1", "y"]).tolist() == [[False, True], [False, False]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [("a>e", "unknown label 'e'"), ("a>b>a", "repeated"), ("a>>b", "missing"), ('"a>b', "not closed")],
)
def test_faults_are_named(text, cause):
    with pytest.raises(InputError, match=cause):
        parse_order(text, LABELS)


@given(
    st.lists(st.text("ab>≻=|?'\" \n\\", max_size=4), min_size=6, max_size=6, unique=True),
    arrays(bool, (6, 6), fill=st.nothing()),
    st.booleans(),
)
def test_any_relation_over_any_names_is_read_back(labels, matrix, plain):
    np.fill_diagonal(matrix, False)
    np.testing.assert_array_equal(parse_order(format_order(matrix, labels, plain=plain), labels), matrix)


@pytest.mark.parametrize(
    ("text", "pairs", "tied"),
    [("a = b = c", "", "ab ac bc"), ("a > b | a > c", "ab ac", ""), ("a > b = c | a > d", "ab ac ad", "bc")],
)
def test_with_ties_given_only_they_are_written_as_equal(text, pairs, tied):
    assert format_order(relation(pairs), LABELS, ties=relation(tied) | relation(tied).T) == text


@given(arrays(bool, (5, 5), fill=st.nothing()), arrays(bool, (5, 5), fill=st.nothing()))
def test_any_relation_is_read_back_with_its_ties(matrix, equal):
    np.fill_diagonal(matrix, False)
    ties = (equal | equal.T) & ~(matrix | matrix.T | np.eye(5, dtype=bool))
    chains = parse_chains(format_order(matrix, "abcde", ties=ties))
    np.testing.assert_array_equal(stated_pairs(chains, {label: at for at, label in enumerate("abcde")}), [matrix, ties])
