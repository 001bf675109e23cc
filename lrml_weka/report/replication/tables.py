"""A replication as tables."""

from collections import Counter
from collections.abc import Iterable, Sequence
from statistics import fmean
from typing import Any

from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.report.sheets import Pair, Sheet, figure, plain_columns
from lrml_weka.thesis.cells import JudgedCell
from lrml_weka.thesis.plan import TABLES
from lrml_weka.thesis.results import Abstentions, Beside, DryRun, PairCount, Replication

METHOD_NAMES = {"rpc": "RPC", "lr-rf": "LR-RF", "ensemble": "Cheng et al."}
SHORT_MEASURES = {"correctness": "corr.", "completeness": "compl.", "product": "product"}
_REIMPLEMENTED = (
    "Re-implementations, on our folds, beside figures from other folds and other code. "
    "The third figure is the difference; they have no verdict."
)
_INEXACT_SHOWN = 20


def in_order(entries: Iterable[object], key: str) -> list[Any]:
    return list(dict.fromkeys(getattr(entry, key) for entry in entries))


def arithmetic_remark(result: Replication) -> str:
    caused = [cell for cell in result.cells if cell.cause]
    if not caused:
        return ""
    explained = sum(cell.explained for cell in caused)
    rest = f" It does not explain the other {len(caused) - explained:,}." if explained < len(caused) else ""
    return (
        f"This Java's exp and log ({result.environment['arithmetic']}) are not the thesis's, which explains "
        f"{explained:,} of the cells that differ: each is within 0.001.{rest}"
    )


def conclusion(result: Replication) -> str:
    """Return a sentence on the thesis's own protocol, where that was run."""
    if not result.cells:
        return f"No cell of the thesis's tables was asked for.{'' if result.holds else ' Some runs failed or differ.'}"
    protocol = result.selection.protocols[0]
    counts = result.verdicts[protocol]
    compared = sum(counts[verdict] for verdict in ("exact", "differs", "changed", "failed"))
    share = f"all {compared:,}" if counts["exact"] == compared else f"{counts['exact']:,} of {compared:,}"
    equal = f"{share} cells equal the printed ones to the last digit"
    if protocol != "thesis":
        return f"With the thesis's three faults corrected, {equal}."
    return f"The replication {'holds' if result.holds else 'does not hold'}: {equal}."


def inexact_sheets(result: Replication) -> list[Sheet]:
    """Return the first cells that differ, failed or are new, and the cells that correction changes most."""
    inexact = sorted(
        (cell for cell in result.cells if cell.verdict not in ("exact", "changed")),
        key=lambda cell: (cell.protocol != "thesis", cell.verdict),
    )
    changed = sorted(
        (cell for cell in result.cells if cell.verdict == "changed"),
        key=lambda cell: -abs((cell.measured or 0) - (cell.published or 0)),
    )
    parts = (
        ("inexact", "The cells that are not exact", "first", inexact),
        ("changed", "The cells that correction changes", "largest", changed),
    )
    return [_cell_list(*part) for part in parts if part[-1]]


def _cell_list(name: str, title: str, which: str, cells: Sequence[JudgedCell]) -> Sheet:
    rows = [
        [
            f"Table {cell.table}",
            cell.dataset,
            cell.learner.upper(),
            cell.measure,
            cell.protocol,
            cell.printed,
            figure(cell.measured, signed=bool(TABLES[cell.table].relative_to)),
            cell.verdict,
        ]
        for cell in cells[:_INEXACT_SHOWN]
    ]
    if len(rows) < len(cells):
        title += f": the {which} {len(rows)} of {len(cells):,}"
    columns = plain_columns("table", "data set", "learner", "measure", "protocol", "published", "measured", "verdict")
    return Sheet(name, title, columns, rows)


def verdict_counts(result: Replication, protocol: str) -> dict[str, int]:
    """Return the counts that are worth showing, of the cells that were asked for."""
    counts = Counter(cell.verdict for cell in result.cells if cell.protocol == protocol)
    unequal = "differs" if protocol == "thesis" else "changed"
    return {v: counts[v] for v in ("exact", unequal, "new", "failed") if counts[v] or v in ("exact", unequal)}


def verdict_lines(result: Replication) -> list[str]:
    lines = [remark] if (remark := arithmetic_remark(result)) else []
    for protocol in in_order(result.cells, "protocol"):
        counts = verdict_counts(result, protocol)
        shown = ", ".join(f"{count:,} {verdict}" for verdict, count in counts.items())
        lines.append(f"{protocol.capitalize()} protocol, {sum(counts.values()):,} cells: {shown}.")
    return lines


def table_sheets(result: Replication, with_quoted: bool = True) -> list[Sheet]:
    return [
        _table(result, number, protocol, with_quoted)
        for protocol in in_order(result.cells, "protocol")
        for number in in_order(result.cells, "table")
    ]


def table_name(number: int, protocol: str) -> str:
    return f"table-{number:02}{'-corrected' if protocol == 'corrected' else ''}"


def _table(result: Replication, number: int, protocol: str, with_quoted: bool) -> Sheet:
    table = TABLES[number]
    cells = [cell for cell in result.cells if (cell.table, cell.protocol) == (number, protocol)]
    # Tables 6 and 7 exist only for their quoted column.
    quoted = table.quoted if with_quoted or table.type_a_only else ()
    ours = {(entry.dataset, entry.learner): entry for entry in result.reimplementations}
    rows = [
        [
            dataset,
            *(_beside(ours[dataset, method]) for method in quoted),
            *(_judged(cell, signed=bool(table.relative_to)) for cell in cells if cell.dataset == dataset),
        ]
        for dataset in in_order(cells, "dataset")
    ]
    columns = [
        ("", "data set"),
        *(("quoted", METHOD_NAMES[method]) for method in quoted),
        *((learner.upper(), SHORT_MEASURES[measure]) for learner in THESIS_LEARNERS for measure in table.measures),
    ]
    corrected = protocol == "corrected"
    return Sheet(
        table_name(number, protocol),
        f"Table {number}. {table.title}{' (corrected protocol)' if corrected else ''}",
        columns,
        rows,
        "Quoted columns stand beside our re-implementations, with the difference." if quoted else "",
    )


def _judged(cell: JudgedCell, signed: bool) -> Pair:
    measured = "" if cell.verdict in ("failed", "not-run") else figure(cell.measured, signed)
    published = cell.printed if cell.published is None else figure(cell.published, signed)
    return Pair(published, measured, cell.verdict)


def _beside(entry: Beside) -> Pair:
    if entry.measured is None:
        return Pair(figure(entry.published), "/", "")
    return Pair(figure(entry.published), figure(entry.measured), figure(entry.difference, signed=True))


def reimplementation_sheets(result: Replication) -> list[Sheet]:
    entries = result.reimplementations
    if not entries:
        return []
    methods = in_order(entries, "learner")
    pairs = {(entry.dataset, entry.learner): _beside(entry) for entry in entries}
    rows: list[list[str | Pair]] = [
        [dataset, *(pairs.get((dataset, method), "") for method in methods)] for dataset in in_order(entries, "dataset")
    ]
    gaps = [[abs(e.difference) for e in entries if e.learner == m and e.difference is not None] for m in methods]
    rows.append(["mean absolute difference", *(figure(fmean(gap) if gap else None) for gap in gaps)])
    note = f"{_REIMPLEMENTED} LR-RF splits on whole rankings, as its authors' code does."
    columns = plain_columns("data set", *(METHOD_NAMES[method] for method in methods))
    return [Sheet("quoted", "Quoted methods, correctness × completeness", columns, rows, note)]


def slide_sheets(result: Replication) -> list[Sheet]:
    entries = result.slides
    if not entries:
        return []
    columns = plain_columns("data set", *(str(t or "RPC alone") for t in in_order(entries, "threshold")))
    by_dataset = {name: [e for e in entries if e.dataset == name] for name in in_order(entries, "dataset")}
    correctness = [[name, *map(_beside, row)] for name, row in by_dataset.items()]
    completeness = [[name, *(figure(e.completeness) for e in row)] for name, row in by_dataset.items()]
    return [
        Sheet("slides", "The slides' ensemble: correctness by threshold", columns, correctness, _REIMPLEMENTED),
        Sheet(
            "slides-completeness",
            "The slides' ensemble: our completeness by threshold",
            columns,
            completeness,
        ),
    ]


def abstention_sheets(result: Replication) -> list[Sheet]:
    if not (found := result.abstentions):
        return []
    counts: dict[str, Abstentions | PairCount] = {"all": found}
    counts |= {"{}, {}".format(*p.labels): p for p in found.pairs if p.published}
    rows = [
        [
            name,
            str(c.published),
            str(c.measured),
            "exact" if c.published == c.measured else "differs",
        ]
        for name, c in counts.items()
    ]
    columns = plain_columns("label pair", "published", "measured", "verdict")
    return [Sheet("abstentions", "Section 11.6. Abstentions on vowel, CC with Logistic", columns, rows)]


def further_sheets(result: Replication) -> list[Sheet]:
    return [
        *abstention_sheets(result),
        *reimplementation_sheets(result),
        *slide_sheets(result),
    ]


def plan_sheet(plan: DryRun) -> Sheet:
    runs = plan.planned
    rows = [[run.run, f"{run.models:,}", f"{run.stored_folds}/{run.folds}"] for run in runs]
    title = f"{len(runs):,} runs for {len(plan.cells):,} cells: {sum(run.models for run in runs):,} models"
    note = "These are the models that Mulan would train; --engine fast shares many of them."
    return Sheet("plan", title, plain_columns("run", "models", "stored folds"), rows, note)
