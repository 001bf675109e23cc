"""Time and peak memory of loading and encoding random data of fried's shape, and of ten times its rows."""

import argparse
import multiprocessing
import tempfile
import time
from pathlib import Path

import numpy as np

from lrml_weka.data.catalogue import CATALOGUE
from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.data.reading import read_dataset
from lrml_weka.data.writing import FORMATS, write_dataset
from lrml_weka.orders.encoding import encode
from lrml_weka.orders.relations import from_positions

FRIED = CATALOGUE["fried"]


def like_fried(rows: int) -> Dataset:
    generator = np.random.default_rng(1)
    return Dataset(
        "fried-like",
        tuple(Feature(f"A{number + 1}") for number in range(FRIED.features)),
        generator.normal(size=(rows, FRIED.features)).round(6),
        tuple(f"L{number + 1}" for number in range(FRIED.labels)),
        from_positions(generator.random((rows, FRIED.labels))),
    )


def peak_mib() -> float:
    """Linux's record of this process's largest resident size."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def measure(path: Path) -> tuple[float, float]:
    """CPU seconds, which other work on the machine disturbs least, and the growth of the peak in MiB."""
    memory, start = peak_mib(), time.process_time()
    encode(read_dataset(path).relations)
    return time.process_time() - start, peak_mib() - memory


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=["csv", "order-csv", "xarff", "meka"])
    options = parser.parse_args()
    print(f"| Format | {FRIED.rows:,} rows | {10 * FRIED.rows:,} rows | Time ratio | Memory ratio |")
    print("|---|---|---|---|---|")
    # A fresh process for each load, so that no peak hides the next.
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, context.Pool(1, maxtasksperchild=1) as pool:
        for to in options.formats:
            small, large = (
                pool.apply(measure, (write_dataset(like_fried(rows), Path(folder, to), to)[0],))
                for rows in (FRIED.rows, 10 * FRIED.rows)
            )
            costs = " | ".join(f"{seconds:.2f} s, {mib:.0f} MiB" for seconds, mib in (small, large))
            print(f"| `{to}` | {costs} | {large[0] / small[0]:.1f} | {large[1] / small[1]:.1f} |")


if __name__ == "__main__":
    main()
