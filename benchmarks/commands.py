"""Time whole commands, and weigh their memory, start-up included."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import psutil


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    peak_mb: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s | {self.cpu_seconds:.1f} s | {self.peak_mb:,.0f} MB"


def capped(cap_mb: int, *arguments: object) -> Cost:
    """Run `lrml`, and stop it if it passes the cap. A limit on address space would not do: Java reserves its heap."""
    started, command = time.perf_counter(), [sys.executable, "-m", "lrml_weka", *map(str, arguments)]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL)
    while not (ended := os.wait4(process.pid, os.WNOHANG))[0]:
        if process.memory_info().rss > cap_mb * 1e6:
            process.kill()
        time.sleep(0.02)
    _, status, usage = ended
    if status or usage.ru_maxrss * 1024 > cap_mb * 1e6:
        raise SystemExit(f"{' '.join(command[3:])} failed, or passed {cap_mb:,} MB")
    return Cost(time.perf_counter() - started, usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6)


def timed(command: Sequence[object]) -> tuple[float, Any]:
    """Seconds on the clock, and the JSON that the command printed."""
    started = time.perf_counter()
    printed = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout
    return time.perf_counter() - started, json.loads(printed)


def timed_evaluate(*arguments: object) -> tuple[float, Any]:
    return timed([sys.executable, "-m", "lrml_weka", "evaluate", "--learner", "br", *arguments, "--no-cache", "--json"])
