"""What a user can say about a file, beyond what the file says itself."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class ReadOptions:
    """Each field is a keyword of `load_dataset` and a flag of the commands."""

    #: The columns of positions, or the one column of orders.
    labels: Sequence[str] | None = None
    #: Mulan's label file.
    xml: Path | None = None
    #: The column whose equal cells mark rows that belong in one fold.
    group: str | None = None


DEFAULTS = ReadOptions()
