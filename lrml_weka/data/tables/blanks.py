"""`--na`: further texts that stand for an empty cell."""

from collections.abc import Sequence

from lrml_weka.data.tables.headings import names_rankings
from lrml_weka.data.tables.numbers import number_of
from lrml_weka.data.tables.selection import select
from lrml_weka.data.tables.table import Table, quoted, tidy
from lrml_weka.errors import warn


def blank_out(table: Table, texts: Sequence[str] | None, ranking_patterns: Sequence[str] | None) -> None:
    """Empty the cells that hold one of `texts`, except in IDs and other columns that are set aside.

    A number applies to the columns of rankings alone, however it is written: `--na 0` must not cost the features
    their zeros. Those columns are `ranking_patterns`, or else the ones that their headings mark; None says that the
    table has none.
    """
    if not texts:
        return
    marked = [at for at, column in enumerate(table.columns) if names_rankings(column)]
    rankings = set() if ranking_patterns is None else set(select(table, ranking_patterns, label=True) or marked)
    given = {tidy(text): number_of(tidy(text)) for text in texts}
    words = {text for text, number in given.items() if number is None}
    numbers = {number for number in given.values() if number is not None}
    spared = []
    for index in sorted(rankings | (set(range(len(table.columns))) - table.aside)):
        cleaned = {cell: text for cell in set(table.cells(index)) if (text := table.clean(cell))}
        empty = [cell for cell, text in cleaned.items() if text in words]
        sought = {table.as_stored(index, number) for number in numbers if number or index in rankings}
        equal = [cell for cell, text in cleaned.items() if sought and number_of(text, table.decimal_mark) in sought]
        if index in rankings:
            empty += equal
        elif equal:
            spared.append(table.columns[index].name)
        if empty:
            table.rewrite(index, dict.fromkeys(empty, ""))
    if spared and rankings:
        cause = f"a number in --na applies to the columns of rankings alone, so it stays a number in {quoted(spared)}"
        warn(f"{table.path}: {cause}; empty those cells if it means a missing value there too")
