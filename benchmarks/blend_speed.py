"""`blend` in this checkout beside another one: whole commands on all cores, with no store.

    python benchmarks/blend_speed.py PATH/TO/OTHER/CHECKOUT

Target beside the checkout of version 0.4.0, on two idle cores: each command is at least twice as fast.
"""

import os
import resource
import subprocess
import sys
import time
from pathlib import Path

import numpy as np

HERE = Path(__file__).resolve().parent.parent
COMMANDS = ("iris", "examples/survey.csv --id respondent --weight weight")
ROUNDS = 3


def seconds(checkout: Path, data: str) -> tuple[float, float]:
    """Return the time on the clock, and that of the processors."""
    started, used = time.monotonic(), sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    command = [sys.executable, "-m", "lrml_weka", "evaluate", *data.split(), "--learner", "blend", "--no-cache"]
    environment = {**os.environ, "PYTHONPATH": str(checkout)}
    subprocess.run(command, cwd=checkout, env=environment, check=True, capture_output=True)
    return time.monotonic() - started, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - used


def compare_times(other: Path) -> None:
    print("| Data | The other | Its CPU time | This one | Its CPU time | Gain |\n|---|---|---|---|---|---|")
    for data in COMMANDS:
        times = np.median([[seconds(checkout, data) for checkout in (other, HERE)] for _ in range(ROUNDS)], axis=0)
        cells = " | ".join(f"{one:.1f} s" for one in times.ravel())
        print(f"| {data.split()[0]} | {cells} | {times[0, 0] / times[1, 0]:.2f}× |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    compare_times(Path(sys.argv[1]).resolve())
