"""A report folder holds one whole run, and nobody's file is lost to it."""

import errno
import os
import shutil
import signal
import sys
from pathlib import Path

import pytest
from processes import run

from lrml_weka import InputError, evaluate
from lrml_weka.files import write_text
from lrml_weka.report.delivery import CONTENTS, report_folder

DRINKS = Path(__file__).parents[2] / "arff" / "drinks.csv"
QUICK = ("--learner", "consensus", "--folds", 2)


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def deliver(folder, files, inputs=()):
    with report_folder(folder, inputs) as draft:
        for name, text in files.items():
            write_text(draft / name, text)


@pytest.mark.parametrize(
    ("command", "name"),
    [("evaluate", "predictions.csv"), ("evaluate", "folds.csv"), ("compare", "scores.csv")],
)
@pytest.mark.parametrize("as_test_file", [False, True])
def test_a_command_does_not_replace_its_input(command, name, as_test_file, lrml, tmp_path):
    (tmp_path / "report.html").write_text("an earlier report")
    source = shutil.copy(DRINKS, tmp_path / name)
    data = (DRINKS, "--test", source) if as_test_file else (source, "--folds", 2)
    assert "is an input" in lrml(command, *data, "--learner", "consensus", "--out", tmp_path, status=2).err
    assert contents(tmp_path) == {"report.html": b"an earlier report", name: DRINKS.read_bytes()}


@pytest.mark.slow
def test_save_does_not_replace_the_input_either(tmp_path):
    (tmp_path / "report.html").write_text("an earlier report")
    result = evaluate("consensus", shutil.copy(DRINKS, tmp_path / "predictions.csv"), folds=2, progress=False)
    with pytest.raises(InputError, match=r"predictions\.csv: is an input"):
        result.save(tmp_path)
    assert contents(tmp_path) == {"report.html": b"an earlier report", "predictions.csv": DRINKS.read_bytes()}


@pytest.mark.slow
def test_a_second_run_removes_the_first_ones_files_and_leaves_the_users(lrml, tmp_path):
    lrml("compare", DRINKS, *QUICK, "--out", tmp_path)
    (tmp_path / "figures" / "mine.txt").write_text("mine")
    lrml("evaluate", DRINKS, *QUICK, "--out", tmp_path)
    expected = {
        CONTENTS,
        "report.html",
        "evaluation.json",
        "folds.csv",
        "curve.csv",
        "predictions.csv",
        "figures/mine.txt",
    }
    assert set(contents(tmp_path)) == expected
    assert not (tmp_path / "latex").exists()


def test_an_edited_file_and_an_input_outlive_their_report(tmp_path):
    deliver(tmp_path, {"report.html": "1", "edited.csv": "1", "read.csv": "1", "old.csv": "1"})
    (tmp_path / "edited.csv").write_text("my notes")
    deliver(tmp_path, {"report.html": "2"}, inputs=[tmp_path / "read.csv"])
    assert set(contents(tmp_path)) == {CONTENTS, "report.html", "edited.csv", "read.csv"}


def test_a_users_file_with_a_reports_name_is_not_replaced(lrml, tmp_path):
    (tmp_path / "scores.csv").write_text("mine")
    assert "scores.csv: is no file of an earlier" in lrml("compare", DRINKS, *QUICK, "--out", tmp_path, status=2).err
    assert contents(tmp_path) == {"scores.csv": b"mine"}


def test_a_list_of_version_1_is_read_and_leads_nowhere_outside(tmp_path):
    empty = "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855"
    for name in ("outside", "report/old.csv"):
        write_text(tmp_path / name, "")
    listed = f'{{"format_version": 1, "files": {{"../outside": "{empty}", "old.csv": "{empty}"}}}}'
    write_text(tmp_path / "report" / CONTENTS, listed)
    deliver(tmp_path / "report", {"report.html": "2"})
    assert set(contents(tmp_path)) == {"outside", "report/report.html", f"report/{CONTENTS}"}


@pytest.mark.parametrize(
    ("failure", "raised"),
    [(KeyboardInterrupt(), KeyboardInterrupt), (OSError(errno.ENOSPC, os.strerror(errno.ENOSPC)), InputError)],
)
def test_a_run_that_fails_leaves_the_earlier_report_whole(failure, raised, tmp_path):
    deliver(tmp_path, {"report.html": "1", "latex/table.tex": "1"})
    before = contents(tmp_path)

    def fail():
        with report_folder(tmp_path) as draft:
            write_text(draft / "report.html", "2")
            raise failure

    with pytest.raises(raised):
        fail()
    assert contents(tmp_path) == before
    assert not list(tmp_path.rglob("*.part"))


@pytest.mark.skipif(sys.platform == "win32", reason="signals as POSIX has them")
@pytest.mark.parametrize(("step", "page"), [("files.sha256_of", b"1"), ("files.shutil.move", b"2")])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
def test_a_signal_leaves_one_whole_report(step, page, number, tmp_path):
    deliver(tmp_path, {"report.html": "1", "old.csv": "1"})
    script = f"""
import os, pathlib, time
from lrml_weka import files
from lrml_weka.cli import main
from lrml_weka.report.delivery import report_folder

def interrupted(*given, step={step}, **named):
    os.kill(os.getpid(), {int(number)})
    {step} = step
    time.sleep(0.1)
    return step(*given, **named)

def app(**_):
    with report_folder(pathlib.Path()) as draft:
        files.write_text(draft / "report.html", "2")
        files.write_text(draft / "new.csv", "2")

{step}, main.app = interrupted, app
main.main()
"""
    run([sys.executable, "-c", script], cwd=tmp_path, status=128 + number)
    found = contents(tmp_path)
    del found[CONTENTS]
    assert found == {"report.html": page, "old.csv" if page == b"1" else "new.csv": page}
    assert not list(tmp_path.rglob("*.part"))
