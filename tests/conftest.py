import json
import os
import sys
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from lrml_weka.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
settings.load_profile("seeded")

SHARED = Path(__file__).resolve().parents[2] / "shared"
USERS_DATA_DIR = os.environ.pop("LRML_DATA_DIR", None)


@pytest.fixture(scope="session", autouse=True)
def private_cache(tmp_path_factory):
    os.environ["LRML_CACHE_DIR"] = str(tmp_path_factory.mktemp("cache"))


@pytest.fixture(scope="session")
def shared():
    if not (SHARED / "reference").is_dir():
        pytest.skip("the reference files, which may not be redistributed, are not in ../shared")
    return SHARED


@pytest.fixture(scope="session")
def kebi():
    folder = Path(USERS_DATA_DIR or SHARED / "kebi")
    if not folder.is_dir():
        pytest.skip("the benchmark data sets are absent: set LRML_DATA_DIR")
    return folder


@pytest.fixture
def lrml(capsys, monkeypatch):
    """Run the command in this process, which saves a JVM start. `processes.py` runs it for real."""

    def run(*arguments, status=0):
        monkeypatch.setattr(sys, "argv", ["lrml", *map(str, arguments)])
        returned = main._run()
        captured = capsys.readouterr()
        assert returned == status, captured.err
        return json.loads(captured.out) if "--json" in arguments and status < 2 else captured

    return run


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    report = yield
    if report.skipped and os.environ.get("LRML_FORBID_SKIPS"):
        report.outcome, report.longrepr = "failed", f"LRML_FORBID_SKIPS is set: {report.longrepr[2]}"
    return report
