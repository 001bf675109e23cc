"""Write a data set in any format that can be read back."""

from pathlib import Path

from lrml_weka.data import arff_writer, csv_writer
from lrml_weka.data.dataset import Dataset
from lrml_weka.data.text import located
from lrml_weka.errors import InputError
from lrml_weka.files import replacing, write_text

_WRITERS = {
    "mulan": arff_writer.mulan_text,
    "meka": arff_writer.meka_text,
    "xarff": arff_writer.xarff_text,
    "csv": csv_writer.positions_text,
    "order-csv": csv_writer.orders_text,
}
FORMATS = tuple(_WRITERS)


def write_dataset(data: Dataset, path: Path, to: str) -> list[Path]:
    """Return the files written: `path`, and for Mulan the XML file beside it."""
    if to not in _WRITERS:
        raise InputError(f"unknown format {to!r}; choose from {', '.join(FORMATS)}")
    with located(path):
        if not path.name or path.is_dir():
            raise InputError("is a folder; name the file to write")
        if to == "mulan" and path.suffix.lower() == ".xml":
            raise InputError("name the .arff file; the XML file is written beside it")
        label_text = arff_writer.mulan_xml(data) if to == "mulan" else None
        text = _WRITERS[to](data)
    if label_text is None:
        write_text(path, text)
        return [path]
    # The data takes its name last, so that it is never there without its labels.
    with replacing(path) as scratch:
        scratch.write_bytes(text.encode("utf-8"))
        write_text(path.with_suffix(".xml"), label_text)
    return [path, path.with_suffix(".xml")]
