"""Damage small valid files at random. Every reader must load each one or refuse it with file and cause."""

import argparse
import itertools
import random
import tempfile
import time
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from lrml_weka.data.dataset import Dataset, Feature
from lrml_weka.data.options import ReadOptions
from lrml_weka.data.reading import read_dataset, read_features, read_predictions, read_table
from lrml_weka.data.writing import FORMATS, write_dataset
from lrml_weka.errors import InputError
from lrml_weka.orders.relations import from_positions, has_cycle

SAMPLE = Dataset(
    "sample",
    (Feature("size"), Feature("city", ("New York", "Köln"))),
    np.array([[1.5, 0], [np.nan, 1], [-2, np.nan]]),
    ("b", "it's", "a>"),
    from_positions(np.array([[1, 2, 3], [2, 2, 1], [np.nan, 2, 1]])),
)
OTHER_FORMS = (
    "Title;;\nsize;city;L1;L2\n1,5;Köln;1;2\n2;New York;2;1\n",
    "size\tcity\tranking\n1\tKöln\ta > b = c\n2\tKöln\tc>a|c>b\n",
    "@relation 'r: -C -2'\n@attribute size date yyyy-MM\n@attribute city string\n@attribute a>b {0,1}\n"
    "@attribute b>a real\n@data\n{0 2020-01,1 Köln,2 1}\n2021-02 'New York' 0 1,{1} % end\n",
    "@relation p\n@attribute Y0 real\n@attribute Y1 real\n@attribute P0 real\n@attribute P1 real\n@data\n1,0,0.7,0.2\n",
)
PIECES = [
    *(piece.encode() for piece in ",;\t\n\r '\"\\%{}>=|?:-.019\0≻é²٣\x1c\x85\ufeff"),
    *b"inf NaN 1e999 L1 L2 rank: :nominal :labels{ ranking @data @attribute @relation date -C {} ''".split(),
    b"\xff",
    b"9" * 5000,
]


def samples(folder: Path) -> list[list[bytes]]:
    """Each sample is a data file, and for Mulan its XML file."""
    written = [[path.read_bytes() for path in write_dataset(SAMPLE, folder / to, to)] for to in FORMATS]
    return [*written, *([text.encode()] for text in OTHER_FORMS), [OTHER_FORMS[0].encode("utf-16")]]


def damaged(content: bytes, generator: random.Random) -> bytes:
    for _ in range(generator.choice([1, 1, 2, 3, 8])):
        start, other = generator.randint(0, len(content)), generator.randint(0, len(content))
        piece = generator.choice([b"", content[other : other + 20], *generator.choices(PIECES, k=3)])
        content = content[:start] + piece + content[start + generator.choice([0, 0, 1, 1, 3, 40]) :]
    return content


def check_dataset(path: Path, labels: list[str] | None = None) -> None:
    data = read_dataset(path, ReadOptions(labels))
    assert data.x.shape == (len(data.relations), len(data.features))
    assert len(data) > 0
    assert len(set(data.labels)) == data.relations.shape[1] > 1
    assert not np.isinf(data.x).any()
    assert not has_cycle(data.relations).any()


def fuzz(seeds: Iterable[int], folder: Path) -> Counter[str]:
    """Count loads and refusals. Anything else is raised, with the seed and the file that caused it."""
    originals = samples(folder)
    outcomes: Counter[str] = Counter()
    path, xml = folder / "case.txt", folder / "case.xml"
    readers = (
        lambda: check_dataset(path),
        lambda: check_dataset(path, ["size", "city"]),
        lambda: read_features(path, SAMPLE.features, SAMPLE.labels),
        lambda: read_predictions(path),
        lambda: read_table(path),
    )
    for seed in seeds:
        generator = random.Random(seed)
        files = list(generator.choice(originals))
        victim = generator.randrange(len(files))
        files[victim] = damaged(files[victim], generator)
        xml.unlink(missing_ok=True)
        for target, content in zip((path, xml), files, strict=False):
            target.write_bytes(content)
        outcomes["files"] += 1
        for read in readers:
            try:
                read()
                outcomes["loaded"] += 1
            except Exception as error:
                if not isinstance(error, InputError) or not str(error).startswith((str(path), str(xml))):
                    error.add_note(f"seed {seed}: {files[victim][:1000]!r}")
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
