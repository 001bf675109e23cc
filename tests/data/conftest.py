import numpy as np
import pytest

from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading.datasets import load
from lrml_weka.data.schema import Numeric, feature_of
from lrml_weka.errors import InputError
from lrml_weka.orders.relations import from_positions


@pytest.fixture
def saved(tmp_path):
    def save(content, name="data.csv"):
        path = tmp_path / name
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return save


@pytest.fixture
def refused(saved):
    """Assert that a text is refused with its file, the given line and the given cause."""

    def check(content, line, cause, read=load, **options):
        path = saved(content)
        with pytest.raises(InputError) as caught:
            read(path, ReadOptions(**options)) if options else read(path)
        assert str(caught.value).startswith(f"{path}, line {line}: " if line else f"{path}: ")
        assert cause in str(caught.value)

    return check


@pytest.fixture(scope="session")
def assert_same():
    def check(found, expected, ties=True):
        assert (found.features, found.labels) == (expected.features, expected.labels)
        np.testing.assert_array_equal(found.x, expected.x)
        np.testing.assert_array_equal(found.relations, expected.relations)
        if ties:
            np.testing.assert_array_equal(found.preferences.ties, expected.preferences.ties)

    return check


@pytest.fixture(scope="session")
def awkward():
    """Names that spreadsheets, ARFF, XML or the order notation could take for syntax."""
    names = ("=1+1", "a,b", "it's", "<b>", "Müller")
    generator = np.random.default_rng(1)
    scores = generator.normal(size=(40, 5))
    x = np.column_stack([scores, np.arange(40) % 5])
    x[3, 0] = x[4, 5] = np.nan
    features = (*map(Numeric, names), feature_of("kind: -C 1", names))
    return dataset_of("awkward: -C 2", features, x, names, from_positions(scores))
