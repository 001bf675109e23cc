"""Predictions as Hasse diagrams in SVG or PNG. All lengths are in points."""

import io
import math
import warnings
from dataclasses import dataclass
from typing import Any, Literal

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties
from matplotlib.lines import Line2D
from matplotlib.patches import FancyArrowPatch, FancyBboxPatch, PathPatch
from matplotlib.path import Path
from matplotlib.textpath import text_to_path

from lrml_weka.errors import warn
from lrml_weka.orders.notation import quote_label
from lrml_weka.orders.preferences import Preferences
from lrml_weka.printable import printable
from lrml_weka.report.prediction.formats import Orders
from lrml_weka.report.prediction.hasse import Diagram, lay_out

MAX_DIAGRAMS = 24
_FONT_SIZE, _BOX_HEIGHT, _LEVEL_HEIGHT, _GAP, _MARGIN, _TITLE_HEIGHT = 10, 20, 44, 14, 16, 26
_PAGE_WIDTH, _MOST_PIXELS, _LONGEST_NAME = 900, 30e6, 60
_INK, _FILL = "#33414f", "#eef3f8"
#: For each further kind of line: its meaning, its look, and the side to which it bends from the middle.
_EXTRAS: dict[str, tuple[str, dict[str, Any], int]] = {
    "upward": ("preferred upwards, which closes a cycle", {"color": "#c2362b", "linestyle": "-"}, 1),
    "abstained": ("abstained, though a path joins them", {"color": "#8a94a0", "linestyle": ":"}, -1),
    "tied": ("tied", {"color": "#1f6fb2", "linestyle": "--"}, -1),
}
_STYLE = {"svg.fonttype": "none", "svg.hashsalt": "lrml", "text.parse_math": False, "text.usetex": False}


@dataclass(frozen=True)
class _Panel:
    diagram: Diagram
    title: str
    texts: list[str]
    #: Each node's centre, from the middle of the top level, and its width.
    nodes: dict[int, tuple[float, float, float]]
    width: float
    height: float


def picture(orders: Orders, form: Literal["svg", "png"]) -> bytes:
    if len(orders.rows) > MAX_DIAGRAMS:
        warn(f"the picture shows the first {MAX_DIAGRAMS} of {len(orders.rows):,} rows; --row chooses others")
    content = io.BytesIO()
    with matplotlib.rc_context(_STYLE), warnings.catch_warnings(record=True) as caught:  # type: ignore[arg-type]
        warnings.simplefilter("always")
        figure = _figure([_panel(orders, at) for at in range(min(len(orders.rows), MAX_DIAGRAMS))], orders)
        dpi = min(
            144, math.sqrt(_MOST_PIXELS / figure.get_size_inches().prod()), 30_000 / figure.get_size_inches().max()
        )
        figure.savefig(
            content, format=form, dpi=dpi, facecolor="white", metadata={"Date": None} if form == "svg" else {}
        )
    if form == "png" and any("missing from" in str(warning.message) for warning in caught):
        warn("the font lacks some of the labels' letters; in an .svg picture the viewer's fonts show them")
    return content.getvalue()


def _width_of(text: str) -> float:
    return float(text_to_path.get_text_width_height_descent(text, FontProperties(size=_FONT_SIZE), ismath=False)[0])


def _shortened(text: str) -> str:
    text = printable(text, keep="")
    return text if len(text) <= _LONGEST_NAME else f"{text[: _LONGEST_NAME // 2]}…{text[-_LONGEST_NAME // 2 :]}"


def _panel(orders: Orders, at: int) -> _Panel:
    ties = Preferences.of(orders.relations, orders.ties).ties[at]
    offered = np.flatnonzero(orders.answers.offered[at])
    diagram = lay_out(
        *(pairs[np.ix_(offered, offered)] for pairs in (orders.relations[at], ties, orders.confidences[at]))
    )
    # Where `=` can mean a tie, a label that holds one has quotes.
    names = [
        _shortened(quote_label(label) if "=" in label and orders.ties is not None else label) for label in orders.labels
    ]
    texts = [" = ".join(names[offered[label]] for label in box) for box in diagram.boxes]
    nodes: dict[int, tuple[float, float, float]] = {}
    for depth, level in enumerate(diagram.levels):
        widths = np.array([max(_width_of(texts[node]) + 14, 26) if node < len(texts) else 0 for node in level])
        centres = (widths + _GAP).cumsum() - (widths + _GAP) / 2 - (widths + _GAP).sum() / 2
        nodes |= {node: (x, depth * _LEVEL_HEIGHT, size) for node, x, size in zip(level, centres, widths, strict=True)}
    remark = " (cyclic)" if diagram.upward else " (not transitive)" if diagram.abstained else ""
    title = _shortened(orders.title(at)) + remark
    reach = [abs(x) + size / 2 for x, _, size in nodes.values()]
    for kind, (_, _, side) in _EXTRAS.items():
        arcs = (_arc(nodes[a], nodes[b], side) for a, b in getattr(diagram, kind))
        reach += [np.abs(np.asarray(arc.to_polygons(closed_only=False)[0])[:, 0]).max() for arc in arcs]
    height = _TITLE_HEIGHT + (len(diagram.levels) - 1) * _LEVEL_HEIGHT + _BOX_HEIGHT
    return _Panel(diagram, title, texts, nodes, max(2 * max(reach), 1.15 * _width_of(title)), height)


def _arc(start: tuple[float, float, float], end: tuple[float, float, float], side: int) -> Path:
    """Return a curve from one box's side to the other's. It bends further out the further apart they are."""
    side = int(np.sign(round(start[0] + end[0]))) or side
    (x1, y1), (x2, y2) = ((x + side * width / 2, y) for x, y, width in (start, end))
    bulge = side * (12 + abs(y1 - y2) * 0.28)
    lift = _BOX_HEIGHT * 1.2 * (y1 == y2)
    points = [(x1, y1), (x1 + bulge, y1 - lift), (x2 + bulge, y2 - lift), (x2, y2)]
    return Path(points, [Path.MOVETO, Path.CURVE4, Path.CURVE4, Path.CURVE4])


def _figure(panels: list[_Panel], orders: Orders) -> Figure:
    step = max(panel.width for panel in panels) + 2 * _MARGIN
    columns = min(len(panels), max(int(_PAGE_WIDTH // step), 1 if len(panels) < 4 else 2))
    rows = [panels[start : start + columns] for start in range(0, len(panels), columns)]
    tops = np.cumsum([_MARGIN, *(max(panel.height for panel in row) + 2 * _MARGIN for row in rows)])
    key = [
        Line2D([], [], color=_INK, label="the upper label is preferred"),
        Line2D([], [], linestyle="", label="no downward path: abstained"),
    ]
    if any(len(box) > 1 for panel in panels for box in panel.diagram.boxes):
        key.append(Line2D([], [], linestyle="", label="in one box: tied"))
    for kind, (meaning, look, _) in _EXTRAS.items():
        if any(getattr(panel.diagram, kind) for panel in panels):
            key.append(Line2D([], [], label=meaning, **look))
    if len(panels) < len(orders.rows):
        key.append(Line2D([], [], linestyle="", label=f"the first {len(panels)} of {len(orders.rows):,} rows"))
    width, height = max(columns * step, 230), tops[-1] + 13 * len(key)
    figure = Figure(figsize=(width / 72, height / 72))
    axes = figure.add_axes((0, 0, 1, 1), xlim=(0, width), ylim=(height, 0))
    axes.set_axis_off()
    for row, top in zip(rows, tops, strict=False):
        for column, panel in enumerate(row):
            _draw(axes, panel, width / 2 + (column - (columns - 1) / 2) * step, top)
    figure.legend(handles=key, loc="lower left", fontsize=8, frameon=False, labelcolor=_INK)
    return figure


def _draw(axes: Any, panel: _Panel, middle: float, top: float) -> None:
    axes.text(middle, top, panel.title, ha="center", va="top", size=_FONT_SIZE, weight="bold", color=_INK)
    half = _BOX_HEIGHT / 2
    origin = middle, top + _TITLE_HEIGHT + half
    nodes = {node: (origin[0] + x, origin[1] + y, width) for node, (x, y, width) in panel.nodes.items()}
    for line in panel.diagram.lines:
        points = [(nodes[node][0], nodes[node][1] + edge) for node in line for edge in (-half, half)][1:-1]
        axes.add_artist(PathPatch(Path(points), fill=False, color=_INK, linewidth=1, zorder=2))
    for kind, (_, look, side) in _EXTRAS.items():
        for a, b in getattr(panel.diagram, kind):
            arc = _arc(panel.nodes[a], panel.nodes[b], side)
            arc, head = Path(np.add(arc.vertices, origin), arc.codes), "-|>" if kind == "upward" else "-"
            axes.add_artist(
                FancyArrowPatch(path=arc, arrowstyle=head, mutation_scale=9, linewidth=0.9, zorder=3.5, **look)
            )
    for node, text in enumerate(panel.texts):
        x, y, width = nodes[node]
        corner, style = (x - width / 2, y - half), "round,pad=0,rounding_size=5"
        axes.add_artist(FancyBboxPatch(corner, width, _BOX_HEIGHT, style, facecolor=_FILL, edgecolor=_INK, zorder=3))
        axes.text(x, y, text, ha="center", va="center_baseline", size=_FONT_SIZE, zorder=4)
