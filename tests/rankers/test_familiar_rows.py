"""What a model remembers of its training rows, and what it says of new ones."""

import warnings
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from samples import MEANING, benchmark
from scipy import stats
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline

from lrml_weka import Dataset, LogitRanker, LrmlWarning, evaluate, load_model, read_dataset, save_model
from lrml_weka.data.schema import empty_rows
from lrml_weka.rankers.shared import seen_rows
from lrml_weka.rankers.shared.seen_rows import SeenRows

study = benchmark("verdicts")
ROWS = study.plain_rows(800, 0)
TRAIN, NEW = ROWS.take(slice(400)), ROWS.take(slice(400, None))


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    save_model(LogitRanker().fit(TRAIN), path := tmp_path_factory.mktemp("model") / "model.lrml")
    return path


def notes(call):
    with warnings.catch_warnings(record=True, action="always") as caught:
        call()
    return [str(one.message) for one in caught if one.category is LrmlWarning]


def test_a_saved_model_has_an_interval(model):
    result = evaluate(model, NEW)
    taus = result.predictions()["kendall_tau"]
    assert result.to_json()["interval"] == {"kendall_tau": list(result.interval)}
    assert result.interval == pytest.approx(stats.t.interval(0.95, 399, taus.mean(), stats.sem(taus)), abs=0.003)
    assert "(95% interval {:.3f} to {:.3f})".format(*result.interval) in result.conclusion
    assert not result.cautions


def test_a_few_right_rows_leave_room_for_doubt(model):
    right = NEW.take(np.flatnonzero(evaluate(model, NEW).predictions()["kendall_tau"] == 1)[:10])
    low, high = evaluate(model, right).interval
    assert (low < 0.5, high) == (True, pytest.approx(1))


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (slice(400), "The rows of data are the very ones"),
        (slice(500), "The first 400 rows of data are the very ones"),
        (slice(20, 0, -1), "About 100% of the rows"),
        (slice(300, 600), "About 3"),
    ],
)
def test_training_rows_are_noticed(model, rows, words):
    with pytest.warns(LrmlWarning, match="the scores flatter"):
        assert evaluate(model, ROWS.take(rows)).conclusion.startswith(words)
    with pytest.warns(LrmlWarning, match="the scores flatter"):
        assert evaluate("logit", TRAIN, test=ROWS.take(rows), **study.QUIET).conclusion.startswith(words)


@pytest.mark.parametrize("values", [2, 8, 20, 60])
def test_coarse_features_repeat_by_chance(values):
    random = np.random.default_rng(values)
    train, *others = (Dataset(random.integers(values, size=(400, 2)), NEW.y) for _ in range(20))
    seen = SeenRows.of(train)
    assert not any(seen.share_of(new) or seen.start(new) for new in others)
    assert seen.start(train)


@pytest.mark.parametrize(
    ("name", "flags"), [("home-advantage.csv", ["--pairs", "home,away,winner"]), ("voters.soc", [])]
)
def test_a_file_without_features_is_known(name, flags, lrml, tmp_path):
    lrml("fit", MEANING / name, *flags, "--model", path := tmp_path / "model.lrml")
    assert "are the very ones" in lrml("evaluate", MEANING / name, "--model", path).out.splitlines()[0]


def test_no_single_row_can_be_told_and_the_marks_stay_small(model, monkeypatch):
    seen = load_model(model).familiar_.rows
    assert 0.18 < np.unpackbits(seen.marks).mean() < 0.25
    assert len(seen.marks) <= len(TRAIN) / 2 + 1
    assert (SeenRows.of(Dataset(TRAIN.X, NEW.y.to_numpy())).marks == seen.marks).all()
    monkeypatch.setattr(seen_rows, "_MOST_ROWS", 100)
    sampled = SeenRows.of(TRAIN)
    assert (len(sampled.marks), sampled.share_of(TRAIN), sampled.share_of(NEW)) == (51, 1, 0)


def test_the_hash_of_a_row_never_changes():
    data = Dataset(pd.DataFrame({"a": [0.1, -0.0, np.nan], "b": list("xyx")}), [[1, 2], [2, 1], [1, 2]])
    seen = SeenRows.of(data)
    assert (seen.marks.tolist(), seen.digest) == ([3, 2], "d6262b93")


def test_a_model_of_format_4_is_saved_again_and_evaluated(tmp_path):
    ranker = load_model(Path(__file__).parent / "kept_models" / "format-4" / "logit.lrml")
    save_model(ranker, path := tmp_path / "again.lrml")
    assert "familiar/marks.npy" not in zipfile.ZipFile(path).namelist()
    x, y = empty_rows(ranker.schema_.features, 4), np.tile(1 + np.arange(len(ranker.labels_)), (4, 1))
    data = Dataset(ranker.schema_, x, Dataset(x, y).truth)
    assert evaluate(path, data).interval


def test_python_says_once_that_a_feature_is_empty(model):
    ranker, X = load_model(model), NEW.x.copy()
    assert not notes(lambda: ranker.predict(X))
    X[:, 1] = np.nan
    for method in ("predict", "predict_best", "predict_shares", "predict_pair_confidences"):
        (note,) = notes(lambda method=method: getattr(ranker, method)(X))
        assert note.startswith(f"X: 100% of the cells in '{ranker.features_[1].name}' have no value")
    assert "far outside" in notes(lambda: ranker.predict(NEW.x + 50))[0]


def test_a_feature_that_is_often_empty_is_no_news():
    x = np.where(np.arange(400)[:, None] % 2, np.nan, TRAIN.x)
    ranker = LogitRanker().fit(x, TRAIN.y)
    assert not notes(lambda: (ranker.predict(x), ranker.predict(x[1:2])))
    assert notes(lambda: ranker.predict(x[1::2]))


def test_a_label_that_is_not_on_offer_is_not_empty():
    data = read_dataset(MEANING / "not-on-offer.csv", id="trip", long="mode,chosen", values="scores", per_label="price")
    ranker = LogitRanker().fit(data)
    assert not notes(lambda: ranker.predict(data.take(~data.truth.offered.all(axis=1))))


def test_our_own_folds_say_nothing_of_strange_rows():
    growing = Dataset(1.1 ** np.arange(200)[:, None], TRAIN.y[:200].to_numpy(), folds=np.arange(200) // 100)
    search = GridSearchCV(make_pipeline(LogitRanker()), {"logitranker__ridge": [1]}, cv=2)
    assert not notes(lambda: evaluate(search, growing, **study.QUIET))
