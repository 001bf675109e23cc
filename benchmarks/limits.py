"""Whole commands at the stated limits, on random data.

    python benchmarks/limits.py decoders|labels|rows|values [LEARNER ...]

decoders: at 150 and 200 labels, none should more than double the time of an `evaluate`.
The others: every ranker should finish two folds, or be refused within seconds.
"""

import os
import subprocess
import sys
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from lrml_weka.orders.relations import rank_by_score
from lrml_weka.orders.tables import DECODERS
from lrml_weka.rankers.registry import LEARNERS

#: Rows, labels, and the number of text columns with 1,000 values each.
SHAPES = {"labels": (60, 200, 0), "rows": (50_000, 5, 0), "values": (20_000, 3, 20)}
PATIENCE_SECONDS = 3600


def write_table(path: Path, rows: int, labels: int, text_columns: int) -> Path:
    random = np.random.default_rng(1)
    x = random.normal(size=(rows, 5))
    y = rank_by_score(x @ random.normal(size=(5, labels)) + random.normal(size=(rows, labels)))
    columns = {f"x{at}": column.round(4) for at, column in enumerate(x.T)}
    texts = {f"t{at}": np.char.add("v", random.integers(1000, size=rows).astype(str)) for at in range(text_columns)}
    positions = {f"L{at + 1}": column.astype(int) for at, column in enumerate(y.T)}
    pd.DataFrame({**columns, **texts, **positions}).to_csv(path, index=False)
    return path


def run(*arguments: object) -> tuple[str, float, int]:
    """How the command ended, its CPU seconds, and its peak memory in MiB."""
    command = [sys.executable, "-m", "lrml_weka", *map(str, arguments), "--jobs", "1", "--heap", "3g"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True) as process:
        (timer := threading.Timer(PATIENCE_SECONDS, process.terminate)).start()
        said = "".join(process.stderr or ())
        _, status, usage = os.wait4(process.pid, 0)
        timer.cancel()
    last_line = said.strip().rpartition("\n")[2]
    endings = {0: "done", 2: f"refused: {last_line}", 143: "stopped"}
    ending = endings.get(os.waitstatus_to_exitcode(status), f"FAILED: {last_line}")
    return ending, usage.ru_utime + usage.ru_stime, usage.ru_maxrss // 1024


def decoders(scratch: Path) -> None:
    print("| Labels | Decoder | CPU seconds | Beside pairwise |\n|---|---|---|---|")
    for labels in (150, 200):
        data, seconds = write_table(scratch / "data.csv", 60, labels, 0), {}
        for decoder in DECODERS:
            ending, seconds[decoder], _ = run(
                "evaluate", "--learner", "br", data, "--decoder", decoder, "--folds", 2, "--no-cache"
            )
            ratio = f"{seconds[decoder] / seconds['pairwise']:.2f}" if ending == "done" else ending
            print(f"| {labels} | {decoder} | {seconds[decoder]:.1f} | {ratio} |", flush=True)


def rankers(scratch: Path, shape: str, learners: Sequence[str]) -> None:
    data = write_table(scratch / "data.csv", *SHAPES[shape])
    print(f"| Learner, {shape} | CPU seconds | MiB | Ending |\n|---|---|---|---|")
    for learner in learners:
        ending, seconds, memory = run("evaluate", data, "--learner", learner, "--folds", 2, "--no-cache")
        print(f"| {learner} | {seconds:.0f} | {memory:,} | {ending} |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in ("decoders", *SHAPES):
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        if sys.argv[1] == "decoders":
            decoders(Path(folder))
        else:
            rankers(Path(folder), sys.argv[1], sys.argv[2:] or list(LEARNERS))
