"""CPU time and peak memory of `lrml inspect` on a log of comparisons, and on a tenth of its rows.

Targets: 1,000,000 comparisons among 100 labels within 1 GB, and a tenth of the rows for about a tenth of the cost.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

CAP = 10**9
LABELS, FEATURES = 100, 4


def write_log(path: Path, rows: int) -> None:
    """Each label's utility is linear in the features, with logistic noise."""
    generator = np.random.default_rng(1)
    slopes = generator.normal(size=(LABELS, FEATURES))
    with path.open("w") as stream:
        print(*(f"x{at + 1}" for at in range(FEATURES)), "model_a,model_b,winner", sep=",", file=stream)
        for start in range(0, rows, 10_000):
            x = generator.normal(size=(min(10_000, rows - start), FEATURES))
            first = generator.integers(LABELS, size=len(x))
            second = (first + generator.integers(1, LABELS, size=len(x))) % LABELS
            wins = (x * (slopes[first] - slopes[second])).sum(axis=1) > generator.logistic(size=len(x))
            for cells, a, b, won in zip(x.tolist(), first, second, wins, strict=True):
                print(*cells, f"m{a}", f"m{b}", "model_a" if won else "model_b", sep=",", file=stream)


def cost(path: Path, rows: int) -> tuple[float, float]:
    """CPU seconds, and the peak in MB."""
    command = [sys.executable, "-m", "lrml_weka", "inspect", str(path), "--pairs", "model_a,model_b,winner", "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE) as process:
        printed = process.stdout.read() if process.stdout else b""
        _, status, usage = os.wait4(process.pid, 0)
    if status or json.loads(printed)["rows"] != rows:
        raise SystemExit(f"inspect failed on {rows:,} rows")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="of the larger log")
    largest = parser.parse_args().rows
    resource.setrlimit(resource.RLIMIT_AS, (CAP, CAP))
    print("| Comparisons | File | CPU | Peak |\n|---|---|---|---|")
    costs = []
    with tempfile.TemporaryDirectory() as folder:
        for rows in (LABELS, largest // 10, largest):
            write_log(path := Path(folder) / "log.csv", rows)
            costs.append(cost(path, rows))
            print(f"| {rows:,} | {path.stat().st_size / 1e6:.0f} MB | {costs[-1][0]:.1f} s | {costs[-1][1]:.0f} MB |")
    start_up, small, large = np.array(costs)
    time, memory = (large - start_up) / (small - start_up)
    print(f"\nBeyond start-up, ten times the rows cost {time:.1f} times the time and {memory:.1f} times the memory.")
    print(f"Each run had {CAP / 1e9:.0f} GB of address space.")


if __name__ == "__main__":
    main()
