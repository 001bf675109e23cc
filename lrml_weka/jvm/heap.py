"""How large Java's heap may grow: as the user says, or this process's share of memory."""

import contextlib
import multiprocessing
import os
import re
import sys

import psutil

from lrml_weka.errors import InputError

MIN_BYTES = 16 << 20
#: Of the machine's memory, or of a Dask worker's limit. Dask pauses a worker at 80%.
SHARE = 0.7
_JAVA_BESIDE_HEAP_BYTES = 200 << 20
_LEAST_DEFAULT_BYTES = 64 << 20
_dask_limit: int | None = None
_frugal = False


def be_frugal() -> None:
    """For work on one thread that keeps little. It counts only before Java starts."""
    global _frugal
    _frugal = True


def collector_flags() -> list[str]:
    # The parallel collector grows the heap before it collects large arrays, so garbage can take gigabytes.
    return ["-XX:+UseG1GC", "-XX:InitialRAMPercentage=0"] if _frugal else ["-XX:+UseParallelGC"]


def flag() -> str:
    size = chosen_bytes()
    if size is None and _dask_limit:
        held = psutil.Process().memory_info().rss + _JAVA_BESIDE_HEAP_BYTES
        size = max(int(SHARE * _dask_limit) - held, _LEAST_DEFAULT_BYTES)
    if size is None:
        # A percentage, since Java knows a container's limit.
        return f"-XX:MaxRAMPercentage={100 * SHARE / _workers_in_pool():.3f}"
    return f"-Xmx{size >> 20}m"


def chosen_bytes() -> int | None:
    heap = os.environ.get("LRML_HEAP")
    if not heap:
        return None
    size = re.fullmatch(r"(\d+(?:\.\d+)?) ?([mgt])(?:i?b)?", heap.strip().lower())
    in_bytes = int(float(size[1]) * 1024 ** (2 + "mgt".index(size[2]))) if size else 0
    if not MIN_BYTES <= in_bytes <= 8 << 40:
        raise InputError(f"the heap size must be like 512m or 4g, between 16m and 8t, not {heap!r}")
    return in_bytes


def note_dask_worker() -> None:
    """Dask names the worker only on the thread of a task, and Java is started from another."""
    global _dask_limit
    if get_worker := getattr(sys.modules.get("distributed"), "get_worker", None):
        with contextlib.suppress(ValueError):
            _dask_limit = get_worker().memory_manager.memory_limit


def _workers_in_pool() -> int:
    """No pool tells a worker its size, so count the parent's children that run this same Python."""
    if multiprocessing.parent_process() is None:
        return 1
    this, workers = psutil.Process(), 0
    for sibling in parent.children() if (parent := this.parent()) else ():
        with contextlib.suppress(psutil.Error):
            workers += sibling.exe() == this.exe() and "resource_tracker" not in " ".join(sibling.cmdline())
    return max(workers, 1)
