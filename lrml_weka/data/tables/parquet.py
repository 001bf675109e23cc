"""A Parquet file, which pyarrow turns into a data frame."""

from pathlib import Path
from typing import Any

from lrml_weka.data import limits
from lrml_weka.data.tables.table import Table, shown
from lrml_weka.data.tables.text import located
from lrml_weka.errors import InputError


def is_parquet(raw: bytes) -> bool:
    """Return whether a file is Parquet, and not a text whose first heading starts with the same letters."""
    return raw.startswith(b"PAR1") and ((raw.endswith(b"PAR1") and b"\0" in raw[-8:]) or raw[4:5] == b"\x15")


def parse_parquet(path: Path, raw: bytes, row_names: str) -> Table:
    from lrml_weka.data.tables.frame import open_frame  # Commands that read text files do without pandas.

    with located(path):
        frame = _frame(raw)
    table = open_frame(frame, row_names=row_names, path=path)
    table.notes = {"file": "Parquet", **table.notes}
    return table


def _frame(raw: bytes) -> Any:
    try:
        import pyarrow
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            "reading Parquet needs pyarrow. Install this package with its extra, as in "
            "pip install 'path/to/checkout[parquet]', or save the table as CSV"
        ) from None
    try:
        file = pyarrow.parquet.ParquetFile(pyarrow.BufferReader(raw))
        groups = [file.metadata.row_group(at) for at in range(file.num_row_groups)]
        limits.check_table_size(sum(group.num_rows for group in groups), len(file.schema_arrow))
        limits.check_file_size(sum(group.total_byte_size for group in groups), unpacked=True)
        table = file.read(use_threads=False, use_pandas_metadata=True)
        table.validate(full=True)
        # Whole numbers with gaps would otherwise become floats, which cannot hold a long ID.
        return table.to_pandas(integer_object_nulls=True, use_threads=False)
    except InputError:
        raise
    except Exception as error:  # Damage to pandas's part of the file raises nearly anything.
        cause = f"{type(error).__name__}: {str(error)[:100]}"
        raise InputError(f"the Parquet file is damaged ({shown(cause)}); write it again") from error
