"""Time and peak memory of loading and encoding random data of fried's shape, and of ten times its rows.

Then of refusing small archives that unpack past the size limit.
"""

import argparse
import bz2
import gzip
import importlib
import multiprocessing
import resource
import tempfile
import time
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from openpyxl import Workbook

from lrml_weka.data.catalogue.benchmarks import CATALOGUE
from lrml_weka.data.dataset import Dataset, dataset_of
from lrml_weka.data.options import DEFAULTS, ReadOptions
from lrml_weka.data.reading.datasets import load
from lrml_weka.data.schema import Numeric
from lrml_weka.data.spreadsheet import csv_text
from lrml_weka.data.writing import FORMATS, write_dataset
from lrml_weka.errors import InputError
from lrml_weka.files import write_text
from lrml_weka.orders.encoding import encode
from lrml_weka.orders.relations import from_positions

FRIED = CATALOGUE["fried"]
OTHER_FORMS = ("long", "xlsx", "jsonl", "parquet")


def like_fried(rows: int) -> Dataset:
    generator = np.random.default_rng(1)
    return dataset_of(
        "fried-like",
        tuple(Numeric(f"A{number + 1}") for number in range(FRIED.features)),
        generator.normal(size=(rows, FRIED.features)).round(6),
        tuple(f"L{number + 1}" for number in range(FRIED.labels)),
        from_positions(generator.random((rows, FRIED.labels))),
    )


def peak_mib() -> float:
    """Linux's record of this process's largest resident size."""
    return int(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0]) / 1024


def long_table(rows: int, folder: Path) -> Path:
    data = like_fried(rows // FRIED.labels)
    header = ["id", *(feature.name for feature in data.features), "label", "rank"]
    lines = (
        [f"r{row}", *x, label, int(position)]
        for row, (x, positions) in enumerate(zip(data.x.tolist(), data.preferences.positions(), strict=True))
        for label, position in zip(data.labels, positions, strict=True)
    )
    write_text(folder / "long.csv", csv_text([header, *lines]))
    return folder / "long.csv"


def workbook(rows: int, folder: Path) -> Path:
    data, book = like_fried(rows), Workbook(write_only=True)
    sheet = book.create_sheet()
    sheet.append([*(feature.name for feature in data.features), *data.labels])
    for row in np.column_stack([data.x, data.preferences.positions()]):
        sheet.append(row.tolist())
    book.save(folder / "book.xlsx")
    return folder / "book.xlsx"


def as_frame(rows: int) -> Any:
    import pandas as pd  # The processes that load import this file too.

    data = like_fried(rows)
    names = [*(feature.name for feature in data.features), *data.labels]
    return pd.DataFrame(np.column_stack([data.x, data.preferences.positions()]), columns=names)


def written(form: str, rows: int, folder: Path) -> tuple[Path, ReadOptions]:
    if form == "long":
        return long_table(rows, folder), ReadOptions(id=["id"], long=["label", "rank"])
    if form == "xlsx":
        return workbook(rows, folder), DEFAULTS
    if form == "jsonl":
        as_frame(rows).to_json(folder / form, orient="records", lines=True)
        return folder / form, DEFAULTS
    if form == "parquet":
        as_frame(rows).to_parquet(folder / form)
        return folder / form, DEFAULTS
    return write_dataset(like_fried(rows), folder / form, form)[0], DEFAULTS


def measure(path: Path, options: ReadOptions) -> tuple[float, float]:
    """CPU seconds, which other work on the machine disturbs least, and the growth of the peak in MiB."""
    if path.name == "parquet":
        importlib.import_module("lrml_weka.data.frames")  # Importing pandas costs the same for any number of rows.
    memory, start = peak_mib(), time.process_time()
    encode(load(path, options).relations)
    return time.process_time() - start, peak_mib() - memory


def bombs(folder: Path) -> Iterator[Path]:
    """Small files that unpack to 2 GiB, or for the workbook to just over the limit."""
    block = b"1,2,1\n" * (2**24 // 6)
    for suffix, pack in ((".gz", gzip.compress), (".bz2", bz2.compress)):
        (folder / f"bomb{suffix}").write_bytes(pack(block if suffix == ".gz" else b"1" * 2**24) * 128)
        yield folder / f"bomb{suffix}"
    with zipfile.ZipFile(workbook(1, folder), "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", block * 17)
    yield folder / "book.xlsx"


def refusal(path: Path) -> str:
    resource.setrlimit(resource.RLIMIT_AS, (10**9, 10**9))
    start = time.process_time()
    try:
        load(path)
    except InputError as error:
        return (
            f"{path.stat().st_size / 1024:,.0f} KiB, {time.process_time() - start:.1f} s, {peak_mib():.0f} MiB: {error}"
        )
    raise AssertionError(f"{path} was read")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    usual = ["csv", "order-csv", "xarff", "meka", *OTHER_FORMS]
    parser.add_argument("--formats", nargs="*", choices=[*FORMATS, *OTHER_FORMS], default=usual)
    parser.add_argument("--rows", type=int, default=FRIED.rows, help="of the smaller file")
    options = parser.parse_args()
    print(f"| Format | {options.rows:,} rows | {10 * options.rows:,} rows | Time ratio | Memory ratio |")
    print("|---|---|---|---|---|")
    # A fresh process for each load, so that no peak hides the next.
    context = multiprocessing.get_context("spawn")
    with tempfile.TemporaryDirectory() as folder, context.Pool(1, maxtasksperchild=1) as pool:
        for form in options.formats:
            small, large = (pool.apply(measure, written(form, options.rows * times, Path(folder))) for times in (1, 10))
            costs = " | ".join(f"{seconds:.2f} s, {mib:.0f} MiB" for seconds, mib in (small, large))
            print(f"| `{form}` | {costs} | {large[0] / small[0]:.1f} | {large[1] / small[1]:.1f} |")
        print("\nRefused within 1 GB of address space:")
        for path in bombs(Path(folder)):
            print(pool.apply(refusal, (path,)))


if __name__ == "__main__":
    main()
