"""Sizes past which data is refused at once, rather than after memory has run out."""

from lrml_weka.errors import InputError

MAX_LABELS = 200
MAX_FILE_BYTES = 256 * 2**20
#: Rows x labels². Relations take one byte for each, confidences eight.
MAX_PAIR_CELLS = 250_000_000
#: Rows x columns. A small sparse ARFF file can stand for a huge table.
MAX_TABLE_CELLS = 50_000_000
#: A text column with more distinct values is an identifier or free text, unless it is declared nominal.
MAX_UNDECLARED_VALUES = 1000


def is_nearly_unique(distinct: int, filled: int) -> bool:
    """Whether a text column names its rows, rather than sorting them into categories that new rows will share."""
    return filled >= 10 and distinct >= 0.9 * filled


def check_size(rows: int, labels: int) -> None:
    if labels > MAX_LABELS:
        raise InputError(
            f"{labels:,} labels are more than the limit of {MAX_LABELS}: they make "
            f"{labels * (labels - 1):,} pairwise labels, each with a model. Keep the labels that matter most"
        )
    if rows * labels**2 > MAX_PAIR_CELLS:
        raise InputError(
            f"{rows:,} rows of {labels} labels pass the limit of {MAX_PAIR_CELLS:,} for rows × labels². "
            f"Use at most {MAX_PAIR_CELLS // labels**2:,} rows, or fewer labels"
        )


def check_table_size(rows: int, columns: int) -> None:
    if rows * columns > MAX_TABLE_CELLS:
        raise InputError(
            f"{rows:,} rows of {columns:,} columns pass the limit of {MAX_TABLE_CELLS:,} cells. "
            f"Use at most {MAX_TABLE_CELLS // columns:,} rows, or fewer columns"
        )


def check_file_size(size: int, unpacked: bool = False) -> None:
    if size > MAX_FILE_BYTES:
        measure = "unpacks to more" if unpacked else "is larger"
        raise InputError(
            f"the file {measure} than the limit of {MAX_FILE_BYTES // 2**20} MiB. "
            "Use a sample of its rows, or fewer columns"
        )
