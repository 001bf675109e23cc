"""Time whole commands, start-up included."""

import json
import subprocess
import sys
import time
from collections.abc import Sequence
from typing import Any


def timed(command: Sequence[object]) -> tuple[float, Any]:
    """Seconds on the clock, and the JSON that the command printed."""
    started = time.perf_counter()
    printed = subprocess.run(list(map(str, command)), check=True, stdout=subprocess.PIPE).stdout
    return time.perf_counter() - started, json.loads(printed)


def timed_evaluate(*arguments: object) -> tuple[float, Any]:
    return timed([sys.executable, "-m", "lrml_weka", "evaluate", *arguments, "--no-cache", "--json"])
