"""From `fit` to `predict` with a second file, features of labels, dates, text and a survey."""

from pathlib import Path

import pytest

SAMPLES = Path(__file__).parents[1] / "data" / "samples"
TIMES = [SAMPLES / "two-files-times.csv", "--labels", "greedy,exact,anneal", "--values", "costs"]
FEATURES = SAMPLES / "two-files-features.csv"


@pytest.fixture
def fitted(lrml, tmp_path):
    def fit(*arguments):
        lrml("fit", *arguments, "--trees", "10", "--model", tmp_path / "model.lrml")
        return lambda *new, **keywords: lrml("predict", tmp_path / "model.lrml", *new, **keywords)

    return fit


def test_two_files(fitted):
    predict = fitted(*TIMES, "--features", FEATURES)
    joined, alone = predict(TIMES[0], "--features", FEATURES).out.splitlines(), predict(FEATURES).out.splitlines()
    assert len(joined) == 16
    assert sorted(joined) == sorted(alone)
    assert "--features" in predict(TIMES[0], status=2).err


def test_a_second_file_is_never_written_over(lrml, fitted, tmp_path):
    copy = tmp_path / "features.csv"
    copy.write_bytes(FEATURES.read_bytes())
    assert "is an input" in lrml("fit", *TIMES, "--features", copy, "--model", copy, status=2).err
    assert (
        "is an input" in fitted(*TIMES, "--features", copy)(TIMES[0], "--features", copy, "--out", copy, status=2).err
    )


def test_features_of_labels(fitted, tmp_path):
    predict = fitted(SAMPLES / "long-label-features.csv", "--id", "trip", "--long", "way,place", "--per-label", "fare")
    (tmp_path / "new.csv").write_text("trip,way,income,fare\n1,ferry,87,23.7\n1,tram,87,8.3\n1,taxi,87,10.4\n")
    assert (
        predict(tmp_path / "new.csv").out.splitlines()
        == predict(SAMPLES / "long-label-features.csv").out.splitlines()[:1]
    )


def test_later_dates(fitted):
    assert len(fitted(SAMPLES / "dates.csv")(SAMPLES / "dates-new.csv").out.splitlines()) == 4


def test_new_prompts(fitted, tmp_path):
    predict = fitted(SAMPLES / "prompt-only.csv", "--labels", "tiny,mid,huge", "--values", "scores", "--text", "prompt")
    (tmp_path / "new.csv").write_text("prompt\nHow do I knit a hat?\n卵の茹で方は?\n", encoding="utf-8")
    assert len(predict(tmp_path / "new.csv").out.splitlines()) == 2


def test_a_model_file_keeps_the_surveys_questions(fitted, tmp_path):
    predict = fitted(SAMPLES / "qualtrics.csv", "--labels", "Q4_*")
    (tmp_path / "new.csv").write_text((SAMPLES / "qualtrics.csv").read_text().replace("Q1,Q2", "Q2,Q1"))
    moved = predict(tmp_path / "new.csv")
    assert moved.out == predict(SAMPLES / "qualtrics.csv").out
    assert "took 'Q2', 'Q1' for the model's 'Q1', 'Q2'" in moved.err
