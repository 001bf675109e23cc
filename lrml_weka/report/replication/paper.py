"""The measured tables in the thesis's own layout, to go into a paper."""

from collections.abc import Sequence

from lrml_weka.rankers.registry import THESIS_LEARNERS
from lrml_weka.report.replication.tables import METHOD_NAMES, SHORT_MEASURES, in_order, table_name
from lrml_weka.report.sheets import Best, Sheet, figure
from lrml_weka.thesis.cells import JudgedCell
from lrml_weka.thesis.plan import TABLES
from lrml_weka.thesis.published import QUOTED_DECIMALS
from lrml_weka.thesis.results import Replication


def paper_sheets(result: Replication, over_seeds: bool = False) -> list[Sheet]:
    """Return each table with the first seed's values, or with the mean and spread over several seeds."""
    if over_seeds and len(result.selection.seeds) == 1:
        return []
    return [
        _table(result, number, protocol, over_seeds)
        for protocol in in_order(result.cells, "protocol")
        for number in in_order(result.cells, "table")
    ]


def _table(result: Replication, number: int, protocol: str, over_seeds: bool) -> Sheet:
    table = TABLES[number]
    cells = [cell for cell in result.cells if (cell.table, cell.protocol) == (number, protocol)]
    quoted = {(entry.dataset, entry.learner): entry.published for entry in result.reimplementations}
    rows = [
        [
            dataset,
            *_row(
                {method: quoted[dataset, method] for method in table.quoted},
                [cell for cell in cells if cell.dataset == dataset],
                over_seeds,
            ),
        ]
        for dataset in in_order(cells, "dataset")
    ]
    columns = [("", "Data set"), *(("", METHOD_NAMES[method]) for method in table.quoted)]
    for learner in map(str.upper, THESIS_LEARNERS):
        has_several = len(table.measures) > 1
        columns += [(learner, SHORT_MEASURES[m].capitalize()) if has_several else ("", learner) for m in table.measures]
    name = table_name(number, protocol) + ("-seeds" if over_seeds else "")
    title = f"{table.title}, as in Table {number} of Stipnieks (2018)"
    if protocol == "corrected":
        title += " but with its three faults corrected"
    return Sheet(name, title, columns, rows, _note(number, cells, len(result.selection.seeds) if over_seeds else 1))


def _row(quoted: dict[str, float], cells: Sequence[JudgedCell], over_seeds: bool) -> list[str]:
    """Return a row's figures. As in the thesis, the best is the highest correctness or product."""
    is_change = bool(TABLES[cells[0].table].relative_to)
    entries: list[tuple[str, float | None]] = [
        (figure(value, decimals=QUOTED_DECIMALS[method]), value) for method, value in quoted.items()
    ]
    for cell in cells:
        value = cell.mean if over_seeds else cell.measured
        text = figure(value, is_change) if cell.by_seed else "failed"
        if over_seeds and value is not None:
            text += f" ± {figure(cell.spread)}"
        competes = value is not None and not is_change and cell.measure != "completeness"
        entries.append((text, round(value or 0, 4) if competes else None))
    best = max((value for _, value in entries if value is not None), default=None)
    return [Best(text) if value is not None and value == best else text for text, value in entries]


def _note(number: int, cells: Sequence[JudgedCell], seeds: int) -> str:
    table = TABLES[number]
    sentences = ["Ten-fold cross-validation."]
    if seeds > 1:
        sentences = [f"Mean ± standard deviation over {seeds} ten-fold cross-validations with different seeds."]
    if len(table.measures) > 1:
        sentences.append("Corr. is correctness, and Compl. is completeness.")
    if table.type_a_only:
        sentences.append("Each figure is correctness × completeness.")
    if table.quoted:
        sentences.append(f"The figures of {' and '.join(METHOD_NAMES[m] for m in table.quoted)} are quoted.")
        sentences.append(f"The highest {table.measures[0]} of each row is in bold.")
    if any(cell.by_seed and (cell.mean if seeds > 1 else cell.measured) is None for cell in cells):
        sentences.append("A slash is undefined, because no pair was stated.")
    return " ".join(sentences)
