import pandas as pd
import pytest


def test_the_curve_is_written_as_csv(lrml, tmp_path):
    found = lrml("evaluate", "iris", "--learner", "logit", "--folds", 2, "--curve", "--out", tmp_path, "--json")
    written = pd.read_csv(tmp_path / "curve.csv")
    assert written.columns[:3].tolist() == ["threshold", "correctness", "completeness"]
    assert len(written) == 13
    assert written.to_numpy() == pytest.approx(pd.DataFrame(found["curve"]).to_numpy(float), nan_ok=True)
