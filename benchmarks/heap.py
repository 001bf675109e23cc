"""What stays on Java's heap when `blend` is fitted again and again in one process, with a heap of 2 GB.

Target: thirty fits hold no more than three, which is a ratio of 1 within the collector's few megabytes.
"""

import argparse
import os

from lrml_weka import BlendRanker
from lrml_weka.data.reading.datasets import load
from lrml_weka.jvm.environment import held_bytes

FEW_FITS = 3


def measure(dataset: str, fits: int) -> None:
    data, held = load(dataset), []
    for _ in range(fits):
        ranker = BlendRanker().fit(data.X, data.y)
        held.append(held_bytes() / 2**20)
        del ranker
    few, many = max(held[:FEW_FITS]), max(held[-FEW_FITS:])
    print(
        f"| Data | First {FEW_FITS} fits | Last {FEW_FITS} of {fits} | Ratio | Without a model |\n|---|---|---|---|---|"
    )
    print(f"| {data.name} | {few:.0f} MiB | {many:.0f} MiB | {many / few:.2f} | {held_bytes() / 2**20:.0f} MiB |")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("dataset", nargs="?", default="bodyfat")
    parser.add_argument("--fits", type=int, default=30)
    arguments = parser.parse_args()
    os.environ.setdefault("LRML_HEAP", "2g")
    measure(arguments.dataset, arguments.fits)
