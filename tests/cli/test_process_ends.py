"""However the command ends, it leaves no traceback and no scratch file."""

import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from processes import LRML, finish, run, start

from lrml_weka.data.catalogue.benchmarks import BUNDLED_FOLDER

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full, signals and bytes as file names")


@pytest.mark.parametrize("redirection", [">/dev/full", ">&-"])
@pytest.mark.parametrize("arguments", ["--help", "inspect iris", "inspect iris --json"])
@pytest.mark.slow
def test_an_output_that_cannot_be_written(arguments, redirection):
    _, err = run(["sh", "-c", f'"$@" {arguments} {redirection}', "sh", *LRML], status=1)
    assert "the output cannot be written" in err
    assert "Traceback" not in err


def test_a_reader_that_has_left():
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run([*LRML, "inspect", "iris"], stdout=writer, stderr=subprocess.PIPE)
    os.close(writer)
    assert (done.returncode, done.stderr) == (1, b"")


def test_ctrl_c_during_the_first_import():
    script = (
        "import runpy, signal, sys\n"
        "sys.addaudithook(lambda event, of: event == 'import' and of[0] == 'typer' and signal.raise_signal(2))\n"
        "signal.signal(2, signal.default_int_handler)\n"
        "runpy.run_module('lrml_weka', run_name='__main__')"
    )
    assert run([sys.executable, "-c", script, "--help"], status=130) == ("", "")


def test_sigterm_in_the_middle_of_a_write(tmp_path):
    script = (
        "import runpy, signal, sys\n"
        "sys.addaudithook(lambda event, of: event == 'os.rename' and '.part' in str(of) and signal.raise_signal(15))\n"
        "runpy.run_module('lrml_weka', run_name='__main__')"
    )
    command = [sys.executable, "-c", script, "transform", "iris", "--to", "csv", "--out", tmp_path / "out.csv"]
    finish(start(command), status=128 + signal.SIGTERM)
    assert not list(tmp_path.iterdir())


@pytest.mark.slow
def test_a_file_whose_name_is_not_utf_8(tmp_path):
    (data := Path(tmp_path, os.fsdecode(b"caf\xe9.csv"))).write_bytes((BUNDLED_FOLDER / "drinks.csv").read_bytes())
    run([*LRML, "compare", data, "--learner", "mallows,consensus", "--folds", 2, "--out", tmp_path / "out"])
    assert "caf" in (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
