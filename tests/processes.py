"""Run the command, or a script, as a process of its own."""

import os
import subprocess
import sys
import time

LRML = [sys.executable, "-m", "lrml_weka"]


def start(command, cwd=None, **environment):
    return subprocess.Popen(
        list(map(str, command)),
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        encoding="utf-8",
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in environment.items()}},
    )


def finish(process, status=0):
    try:
        out, err = process.communicate(timeout=600)
    finally:
        process.kill()
    assert process.returncode == status, err
    return out, err


def run(command, status=0, **options):
    return finish(start(command, **options), status)


def run_script(folder, text, **environment):
    script = folder / "script.py"
    script.write_text(text, encoding="utf-8")
    return run([sys.executable, script], cwd=folder, **environment)


def stored_folds(cache):
    return {path: path.stat().st_mtime_ns for path in cache.glob("results/*/*.zip")}


def wait_for_folds(cache, count, process):
    while len(stored_folds(cache)) < count:
        assert process.poll() is None, process.communicate()
        time.sleep(0.02)
