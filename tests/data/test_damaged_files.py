import runpy
from pathlib import Path

import pytest


@pytest.mark.slow
def test_damaged_files_load_or_get_a_clear_error(tmp_path):
    fuzz = runpy.run_path(str(Path(__file__).resolve().parents[2] / "benchmarks" / "fuzz_readers.py"))["fuzz"]
    outcomes = fuzz(range(600), tmp_path)
    assert outcomes["loaded"] > 100
    assert outcomes["refused"] > 100
