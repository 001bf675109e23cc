"""Run units of work on a Dask cluster. Each unit carries its data, so workers need no shared disk."""

import pickle
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from lrml_weka.errors import InputError, LrmlError, RunError
from lrml_weka.experiments.units import Outcome, Unit, execute

CONNECT_SECONDS = 10
WORKER_WAIT_SECONDS = 60


@dataclass(frozen=True)
class DaskExecutor:
    address: str

    def map(self, units: Sequence[Unit]) -> Iterator[tuple[Unit, Outcome]]:
        with self._connect() as client:
            try:
                yield from self._map(client, units)
            except (OSError, RuntimeError) as error:
                raise RunError(f"lost the Dask scheduler at {self.address}; finished folds are kept") from error

    def _map(self, client: Any, units: Sequence[Unit]) -> Iterator[tuple[Unit, Outcome]]:
        from distributed import as_completed

        waiting = deque(units)
        sent: dict[Any, Unit] = {}
        finished: Any = as_completed(loop=client.loop)  # type: ignore[no-untyped-call]
        while waiting or sent:
            # Only a few units are queued at a time, since the scheduler holds each one's data.
            room = 2 * sum(client.nthreads().values()) + 1
            while waiting and len(sent) < room:
                unit = waiting.popleft()
                future = client.submit(_execute_on_worker, pickle.dumps(unit), pure=False)
                sent[future] = unit
                finished.add(future)
            future = next(finished)
            try:
                outcome = future.result()
            except Exception as error:
                outcome = RunError(f"the cluster failed with {type(error).__name__}: {error}")
            yield sent.pop(future), outcome

    def _connect(self) -> Any:
        try:
            from distributed import Client
        except ImportError as error:
            raise InputError("--scheduler needs Dask: install lrml_weka with its [dask] extra") from error
        try:
            client: Any = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, ValueError) as error:
            raise InputError(f"no Dask scheduler answers at {self.address}: {error}") from error
        try:
            client.wait_for_workers(1, timeout=WORKER_WAIT_SECONDS)
        except TimeoutError as error:
            client.close()
            raise RunError(f"the Dask scheduler at {self.address} has no workers") from error
        return client


def _execute_on_worker(packed: bytes) -> Outcome:
    unit: Unit = pickle.loads(packed)
    try:
        # The key that came with a run was made from the sender's libraries; a copy makes it from ours.
        if any(replace(run).key != run.key for run in unit.runs):
            return RunError("a worker has other jars, libraries or processor: install the same build everywhere")
    except LrmlError as error:
        return error
    return execute(unit, threads=1)
