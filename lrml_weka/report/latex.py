"""Tables as LaTeX, needing only booktabs and graphicx."""

from collections.abc import Sequence
from itertools import groupby
from pathlib import Path

from lrml_weka.files import write_text
from lrml_weka.report.sheets import Best, Sheet

_ROWS_A_PAGE = 54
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
        # Braces keep these from joining a line break before them, or each other.
        "[": "{[}",
        "*": "{*}",
        "-": "{-}",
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
    return text.translate(_ESCAPES)


def _cell(text: str) -> str:
    return rf"\textbf{{{escape(text)}}}" if isinstance(text, Best) else escape(text)


def table(sheet: Sheet) -> str:
    """One float, or several where the rows would run off a page."""
    pages: list[list[list[list[str]]]] = [[]]
    for block in sheet.lines():
        if sum(map(len, pages[-1])) + len(block) > _ROWS_A_PAGE:
            pages.append([])
        pages[-1].append(block)
    return "".join(_float(sheet, page, page is pages[-1]) for page in pages)


def _float(sheet: Sheet, blocks: list[list[list[str]]], is_last: bool) -> str:
    columns = sheet.line_columns()
    groups = [(group, len(list(members))) for group, members in groupby(group for group, _ in columns)]
    header = [" & ".join(escape(heading) for _, heading in columns)]
    if sheet.groups():
        header.insert(0, " & ".join(rf"\multicolumn{{{span}}}{{c}}{{{escape(group)}}}" for group, span in groups))
    body = [" & ".join(map(_cell, line)) for block in blocks for line in block]
    if sheet.has_total and is_last:
        body[-1] = rf"\midrule {body[-1]}"
    return "\n".join(
        [
            r"\begin{table}[htbp]\centering\small",
            rf"\caption{{{escape(sheet.caption())}}}",
            *([rf"\label{{tab:{sheet.name}}}"] if is_last else []),
            r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{l{'r' * (len(columns) - 1)}}}\toprule",
            *(rf"{line} \\" for line in header),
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
