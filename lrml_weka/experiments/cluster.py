"""Run jobs on a Dask cluster. Each job carries its data, so workers need no shared disk."""

import logging
import pickle
import time
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from lrml_weka.errors import InputError, LrmlError, RunError
from lrml_weka.experiments.jobs import Finished, Job, Outcome, execute

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60
_POLL_SECONDS = 1


@dataclass
class DaskExecutor:
    address: str
    #: As last seen.
    threads: int = 1

    def workers(self) -> int:
        return self.threads

    def map(self, jobs: Sequence[Job]) -> Iterator[Finished]:
        with self._connected() as client:
            try:
                yield from self._map(client, jobs)
            except LrmlError:
                raise
            except Exception as error:
                raise RunError(f"lost the Dask scheduler at {self.address}; finished folds are kept") from error

    def _map(self, client: Any, jobs: Sequence[Job]) -> Iterator[Finished]:
        import cloudpickle

        waiting = deque(jobs)
        sent: dict[Any, Job] = {}
        while waiting or sent:
            self.threads = self._wait_for_a_worker(client)
            # Only a few jobs are queued at a time, since the scheduler holds each one's data.
            while waiting and len(sent) <= 2 * self.threads:
                job = waiting.popleft()
                # cloudpickle sends a class that a script defines along with it.
                sent[client.submit(_execute_on_worker, cloudpickle.dumps(job), pure=False)] = job
            for future in _some_finished(list(sent)):
                if future.cancelled():
                    raise ConnectionError("the scheduler dropped a fold")
                try:
                    outcome, seconds = future.result(timeout=WORKER_WAIT_SECONDS)
                except TimeoutError:
                    continue  # Its worker died before handing it over, so it waits for another.
                except Exception as error:
                    if future.status != "error":  # The fold did not fail, but the link that should bring it.
                        raise
                    outcome, seconds = RunError(f"the cluster failed with {type(error).__name__}: {error}"), 0
                yield sent.pop(future), outcome, seconds

    def _wait_for_a_worker(self, client: Any) -> int:
        """The threads that can work. Dask itself would wait for ever when none is left."""
        deadline = time.monotonic() + WORKER_WAIT_SECONDS
        while True:
            workers = list(client.sync(client.scheduler.identity)["workers"].values())
            if threads := sum(worker["nthreads"] for worker in workers if worker["status"] == "running"):
                return int(threads)
            if time.monotonic() > deadline:
                paused = "has paused every worker for its memory: raise their --memory-limit, or lower LRML_HEAP"
                raise RunError(
                    f"the Dask scheduler at {self.address} {paused if workers else 'has no workers'}; "
                    "finished folds are kept"
                )
            time.sleep(_POLL_SECONDS)

    @contextmanager
    def _connected(self) -> Iterator[Any]:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("scheduler (--scheduler) needs Dask: install lrml_weka with its [dask] extra") from error
        try:
            client: Any = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {self.address}: {error}") from error
        # Dask logs a lost connection with tracebacks, and we report it in one line.
        loggers = [logging.getLogger(f"distributed.{name}") for name in ("client", "batched", "core")]
        for logger in loggers:
            logger.addFilter(_has_no_traceback)
        try:
            yield client
        finally:
            with suppress(Exception):
                client.close(timeout=CONNECT_SECONDS)
            for logger in loggers:
                logger.removeFilter(_has_no_traceback)


def _has_no_traceback(record: logging.LogRecord) -> bool:
    return not record.exc_info


def _some_finished(futures: list[Any]) -> list[Any]:
    """Empty if none finishes soon."""
    deadline = time.monotonic() + _POLL_SECONDS
    while not (done := [future for future in futures if future.done()]) and time.monotonic() < deadline:
        time.sleep(0.005)
    return done


def _execute_on_worker(packed: bytes) -> tuple[Outcome, float]:
    try:
        job: Job = pickle.loads(packed)
        # The key that came with a run was made from the sender's libraries; a copy makes it from ours.
        if any(run.identity and replace(run, data=replace(run.data)).key != run.key for run in job.runs):
            return RunError("a worker has other code, libraries or arithmetic: install the same build everywhere"), 0
    except ImportError as error:
        return RunError(f"a worker cannot import {error.name}: install it there, or put it on PYTHONPATH"), 0
    except LrmlError as error:
        return error, 0
    started = time.monotonic()
    return execute(job, threads=1), time.monotonic() - started
