"""Text as a feature."""

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import Ridge

from lrml_weka import MallowsRanker, evaluate, load_model, read_dataset, save_model, top1_score
from lrml_weka.rankers import building

SCRIPTS = {
    "English": ([f"word{at}" for at in range(800)], ["Prove it", "poem", "Python!"], " "),
    "Chinese": ([chr(0x4E00 + at) + chr(0x5200 + at // 3) for at in range(800)], ["证明", "诗歌", "代码"], ""),
    "Thai": (
        ["".join(chr(0x0E01 + at // 9**p % 9) for p in range(3)) for at in range(700)],
        ["พิสูจน์", "บทกวี", "รหัส"],
        "",
    ),
}


def prompts(script, rows, seed, words=25):
    """One word of each text decides its best label. The order of the others is chance."""
    (filler, telling, space), random = SCRIPTS[script], np.random.default_rng(seed)
    best, texts = random.integers(3, size=rows), random.choice(filler, (rows, words)).astype(object)
    texts[np.arange(rows), random.integers(words, size=rows)] = np.array(telling)[best]
    scores = random.random((rows, 3)) + np.eye(3)[best]
    return pd.DataFrame({"prompt": list(map(space.join, texts)), **dict(zip("abc", scores.T, strict=True))})


def read(frame, **options):
    return read_dataset(frame, labels="a,b,c", values="scores", text="prompt", **options)


@pytest.mark.parametrize(
    ("script", "learner"),
    [
        *(("English", learner) for learner in ("br", "lp", "rpc", "lr-rf", "mallows", "ensemble", "blend", "regret")),
        *((script, learner) for script in ("Chinese", "Thai") for learner in ("br", "mallows")),
    ],
)
@pytest.mark.slow
def test_a_few_words_decide_and_the_model_file_keeps_them(script, learner, tmp_path):
    new, ranker = prompts(script, 200, 1), building.parse(learner, {}).fit(read(prompts(script, 200, 0)))
    assert top1_score(read(new), ranker.predict_relations(new)) >= 0.9
    save_model(ranker, tmp_path / "model")
    assert (load_model(tmp_path / "model").predict_pair_confidences(new) == ranker.predict_pair_confidences(new)).all()
    assert ranker.feature_names_in_.tolist() == ["prompt"]


def test_words_are_learnt_from_training_rows_alone():
    noise = prompts("English", 300, 0).assign(prompt=prompts("English", 300, 1)["prompt"])
    for ranker in ("br", Ridge()):
        assert abs(evaluate(ranker, read(noise), folds=3, progress=False, cache=False).scores["kendall_tau"]) < 0.12


def test_empty_and_new_texts_beside_other_features():
    old = prompts("English", 90, 0).assign(size=np.arange(90.0), kind=["x", "y", None] * 30)
    old.loc[:9, "prompt"] = None
    new = pd.DataFrame({"kind": "x", "prompt": [None, "", "never seen \ud800", "a POEM"], "size": 40.0}, dtype=object)
    positions = MallowsRanker().fit(read(old)).predict(new)
    assert (positions[0] == positions[1:3]).all()
    assert positions[3, 1] == 1
    assert MallowsRanker().fit(read(old.assign(prompt=""))).predict(new).shape == (4, 3)


@pytest.mark.parametrize("learner", ["logit", "consensus", "mallows"])
def test_counted_texts_equal_their_rows_written_out(learner):
    frame = prompts("English", 40, 0, words=4).assign(n=np.arange(40) % 4 + 1)
    keywords = {"labels": "a,b,c", "values": "scores", "text": "prompt"}
    counted = read_dataset(frame, count="n", **keywords)
    written = read_dataset(frame.loc[frame.index.repeat(frame.n)].drop(columns="n").reset_index(drop=True), **keywords)
    found, expected = (
        building.build(learner, {}).fit(one).predict_pair_confidences(frame) for one in (counted, written)
    )
    np.testing.assert_allclose(found, expected, atol=1e-9)
