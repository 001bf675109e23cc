"""Sizes past which data is refused at once, rather than after memory has run out."""

from lrml_weka.errors import InputError

MAX_LABELS = 200
MAX_FILE_BYTES = 256 * 2**20
#: Rows x labels², where every pair of every row is held. A log of comparisons is held by its known pairs.
MAX_PAIR_CELLS = 250_000_000
#: One for the relation, one for the tie and eight for the confidence.
_BYTES_PER_PAIR_CELL = 10
#: Rows x columns. A small sparse ARFF file can stand for a huge table.
MAX_TABLE_CELLS = 50_000_000
#: Sixteen for the text, and eight for the number.
_BYTES_PER_TABLE_CELL = 24
#: Sums of such counts stay exact.
MAX_COUNT = 10**12
#: Rows that counts stand for, where they are written out.
MAX_WRITTEN_OUT = 1_000_000
#: A text column with more distinct values is an identifier or free text, unless it is declared nominal.
MAX_UNDECLARED_VALUES = 1000


def is_nearly_unique(distinct: int, filled: int) -> bool:
    """Return whether a text column names its rows, rather than categories that new rows will share."""
    return filled >= 10 and distinct >= 0.9 * filled


def check_size(rows: int, labels: int) -> None:
    """Refuse too much work that holds every pair of every row. With one row, only the labels count."""
    if labels > MAX_LABELS:
        raise InputError(
            f"{labels:,} labels are more than the limit of {MAX_LABELS}: they make "
            f"{labels * (labels - 1):,} pairwise labels, each with a model. Keep the labels that matter most"
        )
    if (cells := rows * labels**2) > MAX_PAIR_CELLS:
        raise InputError(
            f"{rows:,} rows of {labels} labels pass the limit of {MAX_PAIR_CELLS:,} for rows × labels²: every pair of "
            f"every row would take about {_gigabytes(cells * _BYTES_PER_PAIR_CELL)}. "
            f"Use at most {MAX_PAIR_CELLS // labels**2:,} rows, or fewer labels. "
            "Only the learners blend, consensus and rpc take more, from a log of comparisons (--pairs)"
        )


def check_written_out(rows: int, features: int) -> None:
    """Refuse too many rows for work that writes counted rows out."""
    most = min(MAX_WRITTEN_OUT, MAX_TABLE_CELLS // max(features, 1))
    if rows > most:
        raise InputError(
            f"the counts come to {rows:,} rows, but at most {most:,} can be written out for this work. "
            "describe takes any counts, and so does fit with the learners logit and consensus and no guarantee. "
            "For other work, scale the counts down"
        )


def check_table_size(rows: int, columns: int) -> None:
    if (cells := rows * columns) > MAX_TABLE_CELLS:
        raise InputError(
            f"{rows:,} rows of {columns:,} columns pass the limit of {MAX_TABLE_CELLS:,} cells: "
            f"reading them would take about {_gigabytes(cells * _BYTES_PER_TABLE_CELL)}. "
            f"Use at most {MAX_TABLE_CELLS // columns:,} rows, or fewer columns"
        )


def _gigabytes(size: int) -> str:
    return f"{size / 1e9:,.1f} GB"


def check_file_size(size: int, unpacked: bool = False) -> None:
    if size > MAX_FILE_BYTES:
        measure = "unpacks to more" if unpacked else "is larger"
        raise InputError(
            f"the file {measure} than the limit of {MAX_FILE_BYTES // 2**20} MiB, "
            "and reading takes several times that in memory. Use a sample of its rows, or fewer columns"
        )
