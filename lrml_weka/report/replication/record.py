"""Where a replication's folds came from, and how it differs from an earlier one."""

import re
from datetime import datetime

from lrml_weka.report.sheets import Sheet, figure, plain_columns
from lrml_weka.thesis.earlier import Against
from lrml_weka.thesis.measured import FoldRecord

_DIFFERENCES_SHOWN = 20


def folds_line(record: FoldRecord) -> str:
    if not (record.stored_from and record.stored_until):
        return f"All {record.all_folds:,} folds were trained in this run."
    first, last = (
        f"{datetime.fromisoformat(date):%Y-%m-%d %H:%M}" for date in (record.stored_from, record.stored_until)
    )
    when = f"at {first}" if first == last else f"between {first} and {last}"
    return (
        f"{record.stored_folds:,} of {record.all_folds:,} folds were stored ones, trained {when} UTC. "
        "--no-cache (cache=False in Python) trains all anew."
    )


def against_line(against: Against) -> str:
    if not against.compared:
        return f"Nothing was compared: {against.file} has none of this run's data sets, tables and protocols together."
    if against.differences:
        verb = "differ" if len(against.differences) > 1 else "differs"
        found = f"{len(against.differences):,} of {against.compared:,} figures {verb}"
    else:
        found = f"all {against.compared:,} figures are equal"
    sentences = [f"Against {against.file}, {found}."]
    lone = [
        f"{count:,} that only {run} has"
        for count, run in ((against.only_earlier, "the earlier run"), (against.only_now, "this run"))
        if count
    ]
    if lone:
        sentences.append(f"Not compared: {', and '.join(lone)}.")
    changed = ", ".join(against.environment)
    sentences.append(f"The environment differs in {changed}." if changed else "Both record the same environment.")
    return " ".join(sentences)


def _abridged(value: str) -> str:
    """Return a checksum's first digits, and any other value whole."""
    return value[:12] if re.fullmatch("[0-9a-f]{64}", value) else value


def against_sheets(against: Against | None, in_full: bool) -> list[Sheet]:
    if against is None:
        return []
    sheets = []
    if shown := against.differences if in_full else against.differences[:_DIFFERENCES_SHOWN]:
        rows = [
            [
                *(str(one.table), one.dataset, one.learner.upper(), one.measure, one.protocol, str(one.seed)),
                *map(figure, (one.earlier, one.measured)),
            ]
            for one in shown
        ]
        title = "Figures that differ from the earlier run"
        if len(shown) < len(against.differences):
            title += f": the first {len(shown)} of {len(against.differences):,}"
        columns = plain_columns("table", "data set", "learner", "measure", "protocol", "seed", "earlier", "now")
        sheets.append(Sheet("against", title, columns, rows))
    if against.environment:
        rows = [[name, *map(_abridged, values)] for name, values in against.environment.items()]
        title = "What differs in the environment"
        sheets.append(Sheet("against-environment", title, plain_columns("part", "earlier", "now"), rows))
    return sheets
