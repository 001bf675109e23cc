"""The benchmarks' data sets: what they are, where they lie and how they are downloaded."""

import hashlib
import os
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

from lrml_weka.data.catalogue import scenarios
from lrml_weka.errors import InputError
from lrml_weka.files import cache_dir, replacing

_REPOSITORY = "https://raw.githubusercontent.com/alfaro96/scikit-lr"
SOURCE = f"{_REPOSITORY}/46702a8d7c48ca09987e912421458853e722b160/sklr/datasets/data/label_ranking/ranks"
TIES_SOURCE = f"{_REPOSITORY}/1525ae99c97db9f62928143e1cd973fe74ee85a2/sklr/datasets/data/partial_label_ranking"
BUNDLED = ("iris", "wine")
BUNDLED_FOLDER = Path(__file__).parents[2] / "_arff"


@dataclass(frozen=True)
class Entry:
    name: str
    rows: int
    features: int
    labels: int
    #: "A" was made from a classification task, "B" from a regression task; "S" is an ASlib scenario.
    kind: str
    #: Its place under a data folder, the cache or a mirror. A scenario's is a folder.
    file: str
    sha256: str


# Name, kind, rows, features, labels, file, SHA-256.
_TABLE = """\
authorship A   841 70  4 authorship.csv 11f0585d63eec9f4dbcf7770633fb21b5cdb1fa766c8cb03783fdd383599e5e4
bodyfat    B   252  7  7 bodyfat.csv    46cbe82a100da0d3754828e96cbf0319ff7e5c155194f2890a6735bb29a30dbb
calhousing B 20640  4  4 calhousing.csv ba573850a507c87007f8b0f449570fc5948eb3332c19cfc399ca57030eb8998a
cpu-small  B  8192  6  5 cpu.csv        5f6cd43e967b7b2f57ad80e0108c04b21e795ae3b1ee8812019f921ec5e217c7
elevators  B 16599  9  9 elevators.csv  0df5945a4aa525051e3f727a70374f436161a54b91a26d66d18f7869089a1ada
fried      B 40768  9  5 fried.csv      c7d0dcf1020822f3613939b8966ae69bf3ecce5b3878c055d79d4c47efdb2da6
glass      A   214  9  6 glass.csv      f34634f30dc168f95cd5a578fce2ecfd6e940ce8c9478dabe88e2f54f9ab1101
housing    B   506  6  6 housing.csv    a4ded06764b9da9192ace36b9153e0b99d17b4e16ee20174377dc0edf85e9f5f
iris       A   150  4  3 iris.csv       3c1bfea4619200e1bc2782871df8dabc5773c09b2603bbc8046f16c3397528c5
pendigits  A 10992 16 10 pendigits.csv  b2db32e02f8d0ec5a2d9ce26727d9ae599cf5d517ca645f1432a1e15f522238e
segment    A  2310 18  7 segment.csv    e9e23cd33b53b789a92442b6e6772d4706e5c4ef446dc846dfaa8cdd10dfb1d4
stock      B   950  5  5 stock.csv      18d8b67419eeeacc3df028a11ed753bf065de45cdcefc1471620fe4a30f2d07f
vehicle    A   846 18  4 vehicle.csv    7f0d1a0c15a391f2df09a5808ff1036027dd4f97bc5ec99c2c9a8fcd326cfc60
vowel      A   528 10 11 vowel.csv      68a31835abce34053baded4421db72856f679dbf3a12a7b7bbb836f8b8262acd
wine       A   178 13  3 wine.csv       4a4956db3f3b86202a72005b9eb7d9f1cff334aa5045e095987b9ab6d50766ba
wisconsin  B   194 16 16 wisconsin.csv  ba1a88107e67438548c18402414e8bd70b01f93e10609a107a035c6435e4e433
"""
#: The thesis's 16 data sets.
CATALOGUE: dict[str, Entry] = {
    name: Entry(name, int(rows), int(features), int(labels), kind, file, sha256)
    for name, kind, rows, features, labels, file, sha256 in map(str.split, _TABLE.splitlines())
}
# Name, rows, features, labels, SHA-256.
_TIES_TABLE = """\
authorship   841 70  4 30395a5b0562d20fba73fe75d6a2a804b9637c03d9a9938eec69fdfa49251292
blocks      5472 10  5 92b173ccc9811f6ac1ec39a2556ef028968783fa9e6013390f651d07d56f470f
breast       106  9  6 744077642bc6366f047becdae9c93ae8a5cd2c78ffc3bccf363ded2cd949ba08
ecoli        336  7  8 3d30963307b0f0e633f5fd13f530bde364c579b4bb631e56149bc8cd0ecd5238
glass        214  9  6 4055d8b481307df724d4a0fd66265a8ac03c6bdaea8a08f6c999c4319b2936bb
iris         150  4  3 888c987626c9eab2faae225512c4c9177b08a7bfbfd457ef0e7697e11ec25e71
letter     20000 16 26 0489172787affb3f628e3196fdb4af02384613144f6b404f7a8a9bec19c7e11c
libras       360 90 15 5dc9818e73de7b42dd866b6cadfa7b8298ffa6fbefa386a7d8cb7b76d1a0cad5
pendigits  10992 16 10 623c6525ce09a266380685e259115b34b6ae5beb54b5bc5cf1a69021d7596378
satimage    6435 36  6 17c0b7e6a0cf6844ecb0e8a3e6ca3c972933e31b03a6d5e79efc5a37465a0d68
segment     2310 18  7 3bd568381ba9baa40654fc4038533a8dc2d220435e8bfaf01a819ccb9c9d9b3c
vehicle      846 18  4 8123fb9ca67008543b9f6731b3594be614bf33090abb2f308e9c741788d15c96
vowel        528 10 11 6d994f24b70e1a1eae902ae824acca6fc6dbd93866ea0250fc815f2ffede4b56
wine         178 13  3 8aaa67570244d74dc024456694f7687760dfa54ce5d686320c3319eeb998e239
yeast       1484  8 10 13c9834487b10f519bc1fd5788c3a133d2f79c32c8c7ec773f0f650bc10c2d3a
"""
#: The 15 data sets of Alfaro, Aledo and Gámez, whose rankings have ties.
TIES: dict[str, Entry] = {
    f"ties-{name}": Entry(f"ties-{name}", int(rows), int(features), int(labels), "A", f"ties/{name}.csv", sha256)
    for name, rows, features, labels, sha256 in map(str.split, _TIES_TABLE.splitlines())
}
#: 20 scenarios of algorithm selection, whose labels have costs.
ASLIB: dict[str, Entry] = {
    folder.lower(): Entry(folder.lower(), int(rows), int(features), int(labels), "S", folder, sha256)
    for folder, rows, features, labels, _, sha256 in scenarios.PUBLISHED
}
COLLECTIONS = {"all": CATALOGUE, "all-ties": TIES, "all-aslib": ASLIB}


def entries() -> dict[str, Entry]:
    return CATALOGUE | TIES | ASLIB


def locate(name: str, data_dir: Path | None = None) -> Path | None:
    """Find a data set without the network: in the user's folder, in the package, then in the cache."""
    entry = _entry(name)
    folder = _user_folder(data_dir)
    candidates = [folder / entry.file] if folder else []
    if entry.name in BUNDLED:
        candidates.append(BUNDLED_FOLDER / f"{entry.name}.xarff")
    candidates.append(_cache_folder() / entry.file)
    return next((path for path in candidates if _is_there(path, entry)), None)


def fetch(name: str, mirror: str | None = None, folder: Path | None = None) -> Path:
    """Download a data set into `folder`, by default the cache, unless a sound copy is there."""
    entry = _entry(name)
    target = (folder or _cache_folder()) / entry.file
    if _is_there(target, entry) and _is_sound(target, entry):
        return target
    mirror = mirror or os.environ.get("LRML_DATA_MIRROR")
    address = f"{mirror.rstrip('/')}/{entry.file}" if mirror else f"{_source(entry)}/{target.name}"
    way_out = (
        f"Put {target.name} into {target.parent}, or name a folder that holds {entry.file} "
        "with --data-dir or LRML_DATA_DIR."
    )
    places = {address: target}
    if entry.name in ASLIB:
        places = {f"{address}/{file}": target / file for file in scenarios.published_files(entry.file)}

    from lrml_weka.data.catalogue.download import download  # Slow to import, and most commands never download.

    with ExitStack() as stack:
        contents = []
        for source, path in places.items():
            scratch = stack.enter_context(replacing(path))
            try:
                contents.append(download(source))
            except InputError as error:
                raise InputError(f"{entry.name} could not be downloaded from {source} ({error}). {way_out}") from error
            scratch.write_bytes(contents[-1])
        found = scenarios.digest(contents) if entry.name in ASLIB else hashlib.sha256(contents[0]).hexdigest()
        if found != entry.sha256:
            raise InputError(f"{address} is not the published {entry.name}: its SHA-256 differs. {way_out}")
    return target


def expand(names: Iterable[str]) -> list[str]:
    """Put the data sets that a name of `COLLECTIONS` stands for in its place. Any other name passes through."""
    return [member for name in names for member in COLLECTIONS.get(name, [name])]


def verified_path(name: str, data_dir: Path | None = None) -> Path:
    """Return a sound file of the data set, downloaded if there is none."""
    entry = _entry(name)
    path = locate(name, data_dir)
    if path is None or path == _cache_folder() / entry.file:
        path = fetch(name)
    elif path.parent != BUNDLED_FOLDER and not _is_sound(path, entry):
        raise InputError.at(
            path,
            None,
            f"is not the published {entry.name}: its SHA-256 differs. "
            "Fetch it again, or give its path to use it as your own data",
        )
    return path


def contents() -> str:
    """Return what the catalogue has, for a message about a name that it lacks."""
    return f"the catalogue has {', '.join(CATALOGUE)}, with ties {', '.join(TIES)}, and from ASlib {', '.join(ASLIB)}"


def _entry(name: str) -> Entry:
    if name.lower() not in entries():
        raise InputError(f"there is no data set {name!r}; {contents()}")
    return entries()[name.lower()]


def _source(entry: Entry) -> str:
    return scenarios.SOURCE if entry.name in ASLIB else TIES_SOURCE if entry.name in TIES else SOURCE


def _cache_folder() -> Path:
    return cache_dir() / "datasets"


def _user_folder(data_dir: Path | None) -> Path | None:
    chosen = data_dir or os.environ.get("LRML_DATA_DIR")
    if not chosen:
        return None
    folder = Path(chosen).expanduser()
    if not folder.is_dir():
        raise InputError.at(folder, None, "is not a folder, but --data-dir or LRML_DATA_DIR names it as one")
    return folder


def _is_there(path: Path, entry: Entry) -> bool:
    return (path / scenarios.FEATURES if entry.name in ASLIB else path).is_file()


def _is_sound(path: Path, entry: Entry) -> bool:
    """Return whether this is the published file, but for what git and editors do to line ends and the BOM."""
    try:
        if entry.name in ASLIB:
            files = (path / name for name in scenarios.FILES)
            return scenarios.digest(file.read_bytes() for file in files if file.exists()) == entry.sha256
        lines = path.read_bytes().removeprefix(b"\xef\xbb\xbf").rstrip(b"\r\n").splitlines()
    except OSError as error:
        raise InputError.at(path, None, f"cannot be read: {error.strerror}") from error
    header, rows = b"".join(lines[:1]), b"\r\n".join([*lines[1:], b""])
    # The published files end their lines in CRLF, except that two end their header in LF.
    return any(hashlib.sha256(header + end + rows).hexdigest() == entry.sha256 for end in (b"\r\n", b"\n"))
