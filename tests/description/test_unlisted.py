"""The test of whether the favourite depends on `--unlisted`, which `fit` and `evaluate` share with `describe`."""

import pandas as pd
import pytest
from samples import MEANING

from lrml_weka import describe, read_dataset
from lrml_weka.description.assembly import favourite_depends_on_unlisted


@pytest.mark.parametrize(("unlisted", "depends"), [(None, True), ("last", False), ("unknown", False)])
def test_it_agrees_with_describe(unlisted, depends):
    ballots = MEANING / "top-three-ballots.csv"
    data = read_dataset(ballots, labels="first,second,third", values="choices", unlisted=unlisted)
    assert favourite_depends_on_unlisted(data) == ("--unlisted" in describe(data).conclusion) == depends


def test_a_label_that_leads_either_way_and_a_log_do_not_depend_on_it():
    assert not favourite_depends_on_unlisted(read_dataset(pd.DataFrame({"ranking": ["a>b", "a>c", "a>b>c"] * 30})))
    assert not favourite_depends_on_unlisted(read_dataset(MEANING / "cycle.csv", pairs="a,b,winner"))
