"""Counts equal the rows written out, and `transform` loses no row."""

import numpy as np
import pandas as pd
import pytest

from lrml_weka import InputError, describe, evaluate, read_dataset
from lrml_weka.api.converting import transform
from lrml_weka.data.dataset import written_out
from lrml_weka.data.options import ReadOptions


def test_the_copies_of_a_row_share_its_id():
    orders = np.random.default_rng(0).choice(["a>b>c", "b>a>c", "c>a>b"], 30)
    frame = pd.DataFrame({"case": range(30), "x": np.arange(30) / 7, "ranking": orders, "n": np.arange(30) % 3 + 1})
    counted = read_dataset(frame, id="case", count="n")
    plain = read_dataset(frame.loc[frame.index.repeat(frame["n"])].drop(columns="n"), id="case")
    np.testing.assert_array_equal(written_out(counted).units, plain.units)
    found, expected = describe(counted), describe(plain)
    assert (found.rows, found.units) == (expected.rows, expected.units) == (60, 30)
    assert [one.error for one in found.logit.labels] == pytest.approx([one.error for one in expected.logit.labels])


def test_counts_past_the_limits_are_refused_before_they_are_written_out(saved, tmp_path, monkeypatch):
    positions = np.argsort(np.random.default_rng(0).random((9, 60)), axis=1) + 1
    frame = pd.DataFrame(positions, columns=[f"L{at + 1}" for at in range(60)]).assign(x=0.5, n=110_000)
    path = saved(frame.to_csv(index=False))
    data = read_dataset(path, count="n")
    monkeypatch.setattr(np, "repeat", None)
    with pytest.raises(InputError, match="990,000 rows of 60 labels pass the limit"):
        evaluate("consensus", data, progress=False)
    for to in ("mulan", "xarff"):
        with pytest.raises(InputError, match=r"990,000 rows of .* pass the limit"):
            transform(str(path), ReadOptions(count="n"), None, None, None, to, tmp_path / "out.arff")


@pytest.mark.parametrize("to", ["csv", "order-csv", "xarff"])
def test_a_lone_choice_is_written(to, saved, tmp_path):
    path = saved("x,first,second\n1,a,b\n2,c,\n3,b,c\n4,,\n5,d,\n6,d,\n7,a,c\n")
    options = {"labels": "first,second", "values": "choices"}
    transform(str(path), ReadOptions.of(**options), None, None, None, to, out := tmp_path / f"out.{to[-3:]}")
    found, expected = read_dataset(out, unlisted="last"), read_dataset(path, unlisted="last", **options)
    np.testing.assert_array_equal(found.relations, expected.relations)
    assert found.relations[1, 2].sum() == 3


def test_advice_on_a_path_names_keywords_in_python(saved):
    path = saved("first,second,x\na,b,1\nb,a,2\n")
    for call in (describe, lambda source: evaluate("consensus", "iris", test=source)):
        with pytest.raises(
            InputError, match=r'labels="first,second", values="choices". Give such keywords to read_dataset'
        ):
            call(path)
