"""A fitted ranker's own report, as lines of text."""

from typing import Any

from lrml_weka.rankers.guarantees.statements import statement_among


def detail_lines(details: dict[str, Any]) -> list[str]:
    """What it guarantees comes first."""
    tables = [
        f"{title.replace('_', ' ').capitalize()}: "
        + ", ".join(
            f"{name} {value:{'.3g' if 0 < abs(value) < 0.01 else '.3f'}}"
            if isinstance(value, float)
            else f"{name} {value}"
            for name, value in table.items()
        )
        for title, table in detail_tables(details).items()
    ]
    return [statement.sentence, *tables] if (statement := statement_among(details)) else tables


def detail_tables(details: dict[str, Any]) -> dict[str, dict[str, Any]]:
    """All but the guarantee."""
    own = statement.key if (statement := statement_among(details)) else None
    return {title: table for title, table in details.items() if isinstance(table, dict) and title != own}
