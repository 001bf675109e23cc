"""Tables as LaTeX, needing only booktabs. With graphicx, a wide table shrinks to the line."""

import math
import re
from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from lrml_weka.files import write_text
from lrml_weka.report.sheets import Best, Sheet

_ROWS_A_PAGE = 54
#: Row names longer than this many characters are wrapped.
_LINE_OF_A_NAME = 50
_NEGATIVE = re.compile(r"-\d[\d.,]*(?: .*)?")
_ESCAPES = str.maketrans(
    {
        **{sign: f"\\{sign}" for sign in "&%$#_{}"},
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        '"': r"\textquotedbl{}",
        "`": r"\textasciigrave{}",
        "×": r"$\times$",
        "±": r"$\pm$",
        "—": "---",
        "–": "--",
        # Braces keep these from joining a line break before them.
        "[": "{[}",
        "*": "{*}",
        **dict.fromkeys(map(chr, range(32)), " "),
    }
)
_PREAMBLE = r"""\documentclass[a4paper]{article}
\usepackage{iftex,booktabs,graphicx}
\ifPDFTeX
\usepackage[T1]{fontenc}
\usepackage{lmodern}
% A letter that these fonts lack is shown as a question mark; LuaLaTeX and XeLaTeX can set it.
\makeatletter\def\UTFviii@undefined@err#1{?}\makeatother
\fi
\usepackage[margin=2cm]{geometry}
\begin{document}
"""


def escape(text: str) -> str:
    # Two hyphens would join into a dash.
    return "-{}".join(part.translate(_ESCAPES) for part in re.split("-(?=[-–—])", text))


def _cell(text: str) -> str:
    shown = f"$-${escape(text[1:])}" if _NEGATIVE.fullmatch(text) else escape(text)
    return rf"\textbf{{{shown}}}" if isinstance(text, Best) else shown


def _height(block: list[list[str]]) -> int:
    return sum(max(1, math.ceil(len(line[0]) / _LINE_OF_A_NAME)) for line in block)


def _group_header(columns: Sequence[tuple[str, str]]) -> list[str]:
    """Return the upper header row, and the rules under its groups."""
    cells, rules, last = [], [], 0
    for group, members in groupby(group for group, _ in columns):
        span = len(list(members))
        cells.append(rf"\multicolumn{{{span}}}{{c}}{{{escape(group)}}}")
        if group:
            rules.append(rf"\cmidrule(lr){{{last + 1}-{last + span}}}")
        last += span
    return [rf"{' & '.join(cells)} \\", "".join(rules)]


def table(sheet: Sheet) -> str:
    """One float, or several where the rows would run off a page."""
    pages: list[list[list[list[str]]]] = [[]]
    for block in sheet.lines():
        if sum(map(_height, pages[-1])) + _height(block) > _ROWS_A_PAGE:
            pages.append([])
        pages[-1].append(block)
    return "".join(_float(sheet, page, page is pages[-1]) for page in pages)


def _float(sheet: Sheet, blocks: list[list[list[str]]], is_last: bool) -> str:
    columns = sheet.line_columns()
    wraps = any(len(line[0]) > _LINE_OF_A_NAME for block in blocks for line in block)
    names = r"p{21em}" if wraps else "l"
    body = [" & ".join(map(_cell, line)) for block in blocks for line in block]
    if sheet.has_total and is_last:
        body[-1] = rf"\midrule {body[-1]}"
    return "\n".join(
        [
            r"\begin{table}[htbp]\centering\small\setlength{\tabcolsep}{4pt} % Needs \usepackage{booktabs}.",
            rf"\caption{{{escape(sheet.caption())}}}\smallskip",
            *([rf"\label{{tab:{sheet.name}}}"] if is_last else []),
            r"\providecommand{\resizebox}[3]{#3}% With graphicx, a wide table shrinks to the line.",
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{names}{'r' * (len(columns) - 1)}}}\toprule",
            *(_group_header(columns) if sheet.groups() else []),
            rf"{' & '.join(escape(heading) for _, heading in columns)} \\",
            r"\midrule",
            *(rf"{line} \\" for line in body),
            r"\bottomrule\end{tabular}}",
            r"\end{table}",
            "",
        ]
    )


def write_tables(sheets: Sequence[Sheet], folder: Path) -> None:
    """One file for each table, to be input into a paper, and `tables.tex`, a document of them all."""
    tables = {sheet.name: table(sheet) for sheet in sheets}
    for name, text in tables.items():
        write_text(folder / f"{name}.tex", text)
    write_text(folder / "tables.tex", _PREAMBLE + "\\clearpage\n".join(tables.values()) + "\\end{document}\n")
