"""Damage small valid files at random. Every reader must load each one or refuse it with file and cause."""

import argparse
import bz2
import gzip
import io
import itertools
import random
import tempfile
import time
import warnings
import zipfile
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

import numpy as np
import pandas as pd
from openpyxl import Workbook

from lrml_weka.data.dataset import dataset_of
from lrml_weka.data.options import DEFAULTS, ReadOptions
from lrml_weka.data.reading.datasets import load, read_predictions, read_table
from lrml_weka.data.schema import Numeric, Schema, feature_of
from lrml_weka.data.writing import FORMATS, write_dataset
from lrml_weka.errors import InputError, LrmlWarning
from lrml_weka.orders.relations import from_positions, has_cycle

SAMPLE = dataset_of(
    "sample",
    (Numeric("size"), feature_of("city", ("New York", "Köln"))),
    np.array([[1.5, 0], [np.nan, 1], [-2, np.nan]]),
    ("b", "it's", "a>"),
    from_positions(np.array([[1, 2, 3], [2, 2, 1], [np.nan, 2, 1]])),
)
OTHER_FORMS = (
    "Title;;\nsize;city;L1;L2\n1,5;Köln;1;2\n2;New York;2;1\n",
    "size\tcity\tranking\n1\tKöln\ta > b = c\n2\tKöln\tc>a|c>b\n",
    "@relation 'r: -C -2'\n@attribute size date yyyy-MM\n@attribute city string\n@attribute a>b {0,1}\n"
    "@attribute b>a real\n@data\n{0 2020-01,1 Köln,2 1}\n2021-02 'New York' 0 1,{1} % end\n",
    "@relation d\n@attribute size date 'EEE d MMM yy hh:mm a z'\n@attribute L ranking {a,b}\n@data\n"
    "'Mon 3 Feb 25 04:05 PM GMT+01:00',a>b\n{1 b>a}\n",
    '{"size": 1.5, "city": "K\\u00f6ln", "more": {"a": [1, null]}, "ranking": "a>b"}\n'
    '{"ranking": "b>a", "size": true}\n',
    "2,1,2\n0.5,1,1\n1.5,2,1\n",
    "@relation p\n@attribute Y0 real\n@attribute Y1 real\n@attribute P0 real\n@attribute P1 real\n@data\n1,0,0.7,0.2\n",
)
LAYOUTS = Path(__file__).parent.parent / "tests" / "data" / "samples"
WAYS = "bus,bike,train,walk"
FLAGS: dict[str, dict[str, object]] = {
    "votes.csv": {"labels": WAYS, "values": "scores"},
    "choice-columns.csv": {"labels": "choice*", "values": "choices"},
    "id-columns.csv": {"labels": "Q4_*", "id": "ResponseId", "ignore": "Duration*", "group": "Q3"},
    "long.csv": {"id": "trip", "long": "way,rank"},
    "pairwise-log.csv": {"pairs": "model_a,model_b,winner"},
    "qualtrics.csv": {"labels": "Q4_*"},
    "surveymonkey.csv": {"labels": WAYS, "id": "Respondent ID"},
    "google-grid.csv": {"labels": "Order these*"},
    "msforms.csv": {"labels": "Order these", "id": "ID"},
    "no-header-positions.csv": {"no_header": True, "labels": "3,4,5,6"},
    "qualtrics-legacy.csv": {"labels": "Q2_*"},
    "qualtrics-v-columns.csv": {"labels": "Q4_*"},
    "qualtrics-display-order.csv": {"labels": "Q4_*"},
    "tick-boxes.csv": {"labels": WAYS},
    "repeated-header.csv": {"pairs": "winner,loser"},
    "percent.csv": {"labels": "red,green,blue", "values": "scores", "id": "page"},
    "zero-unranked.csv": {"labels": "fig,kiwi,lime,plum", "na": "0,-"},
    "bracket-names.csv": {"labels": "ranking", "values": "choices"},
    "arena.jsonl": {"pairs": "model_a,model_b,winner"},
    "arena.parquet": {"pairs": "model_a,model_b,winner"},
    "dates.csv": {},
    "meaning/array.json": {"pairs": "a,b,winner"},
    "meaning/voters.soc": {"unlisted": "last"},
    "meaning/order-counts.csv": {"count": "voters", "unlisted": "absent"},
    "meaning/win-counts.csv": {"pairs": "a,b,a_wins,b_wins", "values": "counts"},
    "meaning/result-half.csv": {"pairs": "a,b,outcome"},
    "long-label-features.csv": {"id": "trip", "long": "place", "per_label": "way,fare"},
    **{name: {} for name in ("r-write-table.txt", "glued-ties.csv", "ranking-twice.csv", "preflib.toi")},
}
PIECES = [
    *(piece.encode() for piece in ",;\t\n\r '\"\\%{}>=|?:-.019\0≻é²٣\x1c\x85\ufeff"),
    *b"inf NaN 1e999 L1 L2 rank: :nominal :labels{ ranking @data @attribute @relation date -C {} ''".split(),
    *b"[ ] null \\ud800 \\u0000 #REF! _x000D_ 1:30:00 2020-01-31".split(),
    b"\xff",
    b"9" * 5000,
]


@dataclass(frozen=True)
class Case:
    #: The first is the one to read. The others lie beside it.
    files: dict[str, bytes]
    options: ReadOptions = DEFAULTS
    #: What becomes of the damaged first file.
    packing: Callable[[bytes], bytes] = bytes


def zipped(members: dict[str, bytes]) -> bytes:
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, member in members.items():
            archive.writestr(name, member)
    return content.getvalue()


def workbook_cases() -> list[Case]:
    """The archive's own bytes, and each XML part that the reader opens."""
    book, content = Workbook(), io.BytesIO()
    for row in (["Title"], ["size", "city", "took", "Place"], [None, None, None, "L1", "L2"]):
        book.active.append(row)
    for cells in ([1.5, "Köln", timedelta(hours=30), 1, 2], [2, datetime(2025, 3, 1), "#REF!", 1], [None, "_x000D_"]):
        book.active.append(cells)
    for span in ("A1:E1", "A2:A3", "D2:E2", "D5:E5", "A5:A6"):
        book.active.merge_cells(span)
    book.save(content)
    with zipfile.ZipFile(content) as archive:
        members = {name: archive.read(name) for name in archive.namelist() if "theme" not in name}

    def with_part(name: str) -> Case:
        return Case({"case.txt": members[name]}, packing=lambda part: zipped(members | {name: part}))

    parts = ("xl/worksheets/sheet1.xml", "xl/workbook.xml", "xl/styles.xml")
    return [Case({"case.txt": zipped(members)}), *map(with_part, parts)]


def parquet_case() -> Case:
    """Uncompressed, so that damage reaches the values and pandas's own description."""
    columns = {
        "size": [1.5, None],
        "city": pd.Categorical(["Köln", "New York"]),
        "day": pd.to_datetime(["2025-03-01", None]),
        "took": pd.to_timedelta([1, 2], unit="h"),
        "tags": [["a"], []],
        "ranking": ["a>b", "b>a"],
    }
    return Case({"case.txt": pd.DataFrame(columns, pd.Index([7, 9], name="id")).to_parquet(compression=None)})


def cases(folder: Path) -> list[Case]:
    written = [[path.read_bytes() for path in write_dataset(SAMPLE, folder / to, to)] for to in FORMATS]
    first = OTHER_FORMS[0]
    texts = [
        *map(str.encode, OTHER_FORMS),
        first.encode("utf-16"),
        gzip.compress(first.encode()),
        bz2.compress(first.encode()),
    ]
    scenario = ("feature_values.arff", "algorithm_runs.arff", "description.txt")
    return [
        *(Case(dict(zip(("case.txt", "case.xml"), files, strict=False))) for files in written),
        *(Case({"case.txt": text}) for text in texts),
        *(Case({"case.txt": (LAYOUTS / name).read_bytes()}, ReadOptions.of(**flags)) for name, flags in FLAGS.items()),
        Case({name: (LAYOUTS / "aslib" / name).read_bytes() for name in scenario}),
        *workbook_cases(),
        parquet_case(),
    ]


def damaged(content: bytes, generator: random.Random) -> bytes:
    if content.startswith(b"PAR1") and generator.random() < 0.9:  # With its offsets moved, it is refused at once.
        changed = bytearray(content)
        for _ in range(generator.choice([1, 1, 2, 4])):
            changed[generator.randrange(len(changed))] = generator.randrange(256)
        return bytes(changed)
    for _ in range(generator.choice([1, 1, 2, 3, 8])):
        start, other = generator.randint(0, len(content)), generator.randint(0, len(content))
        piece = generator.choice([b"", content[other : other + 20], *generator.choices(PIECES, k=3)])
        content = content[:start] + piece + content[start + generator.choice([0, 0, 1, 1, 3, 40]) :]
    return content


def check_dataset(path: Path, options: ReadOptions) -> None:
    data = load(path, options)
    assert data.x.shape == (len(data.relations), len(data.features))
    assert len(data) > 0
    assert len(set(data.labels)) == data.relations.shape[1] > 1
    assert not np.isinf(data.x).any()
    assert not has_cycle(data.relations).any()
    assert not (data.preferences.ties & data.relations).any()
    assert all(len(cells) == len(data) for cells in (data.ids or {}).values())


READERS: tuple[Callable[[Path, ReadOptions], object], ...] = (
    check_dataset,
    lambda path, options: check_dataset(path, ReadOptions(["size", "city"]) if options == DEFAULTS else DEFAULTS),
    lambda path, options: Schema(SAMPLE.features, SAMPLE.labels).transform(path),
    lambda path, options: load(path, options).schema.transform(path),
    read_predictions,
    read_table,
)


def fuzz(seeds: Iterable[int], folder: Path) -> Counter[str]:
    """Count loads and refusals. Anything else is raised, with the seed and the file that caused it."""
    warnings.simplefilter("ignore", LrmlWarning)
    originals = cases(folder)
    outcomes: Counter[str] = Counter()
    for seed in seeds:
        generator = random.Random(seed)
        case = generator.choice(originals)
        files, first = dict(case.files), next(iter(case.files))
        victim = generator.choice(list(files))
        files[victim] = harmed = damaged(files[victim], generator)
        files[first] = case.packing(files[first])
        (folder / "case.xml").unlink(missing_ok=True)
        for name, content in files.items():
            (folder / name).write_bytes(content)
        outcomes["files"] += 1
        for read in READERS:
            try:
                read(folder / first, case.options)
                outcomes["loaded"] += 1
            except Exception as error:
                if not isinstance(error, InputError) or not str(error).startswith(str(folder)):
                    error.add_note(f"seed {seed}: {harmed[:1000]!r}")
                    raise
                outcomes["refused"] += 1
    return outcomes


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=90)
    parser.add_argument("--seed", type=int, default=0, help="the first file's seed")
    options = parser.parse_args()
    end = time.monotonic() + options.seconds
    seeds = itertools.takewhile(lambda _: time.monotonic() < end, itertools.count(options.seed))
    with tempfile.TemporaryDirectory() as folder:
        outcomes = fuzz(seeds, Path(folder))
    print(", ".join(f"{count:,} {outcome}" for outcome, count in outcomes.items()))


if __name__ == "__main__":
    main()
