"""The runner that a call's `jobs`, `scheduler`, `cache` and `progress` ask for."""

from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from joblib import cpu_count

from lrml_weka import checks
from lrml_weka.experiments.cluster import DaskExecutor
from lrml_weka.experiments.jobs import LocalExecutor
from lrml_weka.experiments.runner import Runner
from lrml_weka.experiments.store import Store
from lrml_weka.report.progress import progress_line


@contextmanager
def open_runner(jobs: int | None, scheduler: str | None, cache: bool, progress: bool) -> Iterator[Runner]:
    if jobs not in (None, -1):
        checks.whole_number("jobs", jobs, high=4096)
    executor = DaskExecutor(scheduler) if scheduler else LocalExecutor(jobs if jobs and jobs > 0 else cpu_count())
    with progress_line() if progress else nullcontext(lambda status: None) as show:
        yield Runner(executor, Store.in_cache() if cache else None, show)
