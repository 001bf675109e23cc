"""Write a data set in any format that can be read back."""

from collections.abc import Collection
from pathlib import Path

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.layouts import LAYOUTS
from lrml_weka.data.tables.text import located
from lrml_weka.errors import InputError, warn
from lrml_weka.files import refuse_overwriting, replacing, write_text

_FORMATS = {name: form for layout in LAYOUTS for name, form in layout.formats.items()}
FORMATS = tuple(_FORMATS)


def states_ties(to: str) -> bool:
    return _FORMATS[to].states_ties


def write_dataset(data: Dataset, path: Path, to: str, inputs: Collection[Path] = ()) -> list[Path]:
    """Return the files written: `path`, and for Mulan the XML file beside it. None may be among `inputs`."""
    if to not in _FORMATS:
        raise InputError(f"unknown format {to!r}; choose from {', '.join(FORMATS)}")
    form = _FORMATS[to]
    with located(path):
        if not path.name or path.is_dir():
            raise InputError("is a folder; name the file to write")
        if path.suffix.lower() in form.companions:
            raise InputError(f"name the file for the data; the {path.suffix} file is written beside it")
        if form.companions and path.exists() and not path.is_file():
            raise InputError(f"is a pipe or a device, but {to} needs a second file beside the data")
        beside = {path.with_suffix(suffix): text(data) for suffix, text in form.companions.items()}
        text = form.text(data)
    refuse_overwriting([path, *beside], inputs)
    # The data takes its name last, so that it is never there without its labels.
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode("utf-8"))
        for companion, content in beside.items():
            write_text(companion, content)
    if data.ties is not None and not form.states_ties and (tied := int(data.ties.any(axis=(1, 2)).sum())):
        cause = f"{to} cannot state a tie, so the ties in {tied:,} rows will be read as unknown pairs"
        warn(f"{cause}; --to order-csv keeps them")
    if data.ids and not form.keeps_ids:
        warn(f"the IDs are left out, since {to}'s users would take them for features; the CSV formats keep them")
    return [path, *beside]
