"""From flags to the objects that commands work with."""

import csv
import json
import shlex
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from lrml_weka.errors import InputError

if TYPE_CHECKING:
    from lrml_weka.experiments.runner import Runner
    from lrml_weka.rankers.base import Ranker


def names(text: str | None) -> list[str] | None:
    """Names joined by commas; one that holds a comma is quoted as in CSV."""
    return None if text is None else [name.strip() for name in next(csv.reader([text], skipinitialspace=True), [])]


def note(text: str) -> None:
    print(f"lrml: {text}", file=sys.stderr)


def print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, allow_nan=False))


def with_command(environment: dict[str, Any]) -> dict[str, Any]:
    return {**environment, "command": shlex.join(["lrml", *sys.argv[1:]])}


def refuse_overwriting(output: Path | None, *inputs: str | Path) -> None:
    for source in map(Path, inputs):
        if output and output.exists() and source.exists() and output.samefile(source):
            raise InputError.at(output, None, "is an input of this command: write to another file")


def prepare_folder(folder: Path | None) -> None:
    """Find out now, rather than after a long run, that the results cannot be written."""
    try:
        if folder:
            folder.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=folder).close()
    except OSError as error:
        raise InputError(f"{folder}: cannot be written to as a folder: {error.strerror}") from error


def ranker_from(learner: str, options: list[str] | None, **flags: Any) -> "Ranker":
    from lrml_weka.rankers.catalogue import build, describe, parse_options

    settings = {**flags, **parse_options(options or [])}
    ranker = build(learner, settings)
    for name, other in (("ridge", -1.0), ("trees", -1), ("base", "another")):
        if flags[name] is not None and describe(build(learner, {**settings, name: other})) == describe(ranker):
            note(f"--{name} has no effect on {describe(ranker)}")
    return ranker


def configure_java(heap: str | None = None) -> None:
    from lrml_weka.jvm.runtime import configure_command

    configure_command(heap)


@contextmanager
def runner_from(jobs: int | None, heap: str | None, scheduler: str | None, no_cache: bool) -> Iterator["Runner"]:
    from joblib import cpu_count

    from lrml_weka.experiments.cluster import DaskExecutor
    from lrml_weka.experiments.executors import LocalExecutor
    from lrml_weka.experiments.runner import Runner
    from lrml_weka.experiments.store import Store
    from lrml_weka.report.terminal import progress_line

    configure_java(heap)
    if scheduler and (heap or jobs):
        note("--heap and --jobs do not reach a cluster: start its workers with LRML_HEAP and --nthreads")
    executor = DaskExecutor(scheduler) if scheduler else LocalExecutor(jobs or cpu_count())
    with progress_line() as progress:
        yield Runner(executor, None if no_cache else Store.in_cache(), progress)
