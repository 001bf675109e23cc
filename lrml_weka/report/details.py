"""A fitted ranker's own report, as lines of text."""

from typing import Any


def detail_lines(details: dict[str, Any]) -> list[str]:
    promise = [details["promise"]["sentence"]] if "promise" in details else []
    tables = [
        f"{title.replace('_', ' ').capitalize()}: "
        + ", ".join(
            f"{name} {value:.3f}" if isinstance(value, float) else f"{name} {value}" for name, value in table.items()
        )
        for title, table in details.items()
        if isinstance(table, dict) and title != "promise"
    ]
    return [*tables, *promise]
