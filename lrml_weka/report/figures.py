"""Charts as SVG data addresses, and as PDF and SVG files. Series differ in marker and dashes as well as in colour."""

import base64
import io
import math
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from lrml_weka.files import replacing

_COLOURS = ("#0b5fa5", "#c2500a", "#12795a", "#8b3d8f", "#555555", "#a07800", "#b3203c")
_MARKERS = "os^DvPX*<>h"
_DASHES = ("-", "--", ":", "-.")
_SETTINGS: Any = {
    "svg.hashsalt": "lrml",
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
#: A point with an undefined coordinate is left out.
Point = tuple[float | None, float | None]
Series = Mapping[str, Sequence[Point]]


@dataclass(frozen=True)
class Plot:
    title: str
    panels: Mapping[str, Series]
    x_label: str
    y_label: str = ""
    #: If given, each x is an index into them.
    ticks: Sequence[str] = ()
    diagonal: bool = False
    #: Whether each x is a whole number.
    counts: bool = False

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(name for series in self.panels.values() for name in series))


@dataclass(frozen=True)
class Picture:
    address: str
    description: str


@dataclass(frozen=True)
class Chart:
    """Small panels that share a legend, and wrap to the width of the page."""

    title: str
    legend: Picture
    panels: list[Picture]


def _style(index: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[index % len(_COLOURS)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "markersize": 4,
        "linewidth": 1.2,
    }


@contextmanager
def drawing(width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        # The browser sets the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph")
        yield Figure(figsize=(width, height))


def picture_of(figure: Figure, description: str) -> Picture:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return Picture(f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}", description)


def _write(figure: Figure, stem: Path) -> None:
    for kind, undated in (("svg", {"Date": None}), ("pdf", {"CreationDate": None})):
        with replacing(stem.with_name(f"{stem.name}.{kind}")) as scratch:
            figure.savefig(scratch, format=kind, bbox_inches="tight", metadata={**undated, "Creator": None})


def _draw_panel(axes: Axes, plot: Plot, panel: str) -> None:
    if plot.diagonal:
        axes.plot([0.5, 1], [0.5, 1], color="#aaaaaa", linewidth=0.8)
    for name, points in plot.panels[panel].items():
        defined = [(x, y) for x, y in points if x is not None and y is not None]
        axes.plot([x for x, _ in defined], [y for _, y in defined], **_style(plot.names.index(name)))
    if plot.ticks:
        axes.set_xticks(range(len(plot.ticks)), plot.ticks)
    elif plot.counts:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    axes.set(title=panel, xlabel=plot.x_label, ylabel=plot.y_label)
    axes.ticklabel_format(axis="y", useOffset=False)
    axes.grid(axis="y", color="#e3e3e3")


def _draw_legend(figure: Figure, names: Sequence[str], **place: Any) -> None:
    handles = [Line2D([], [], **_style(at)) for at in range(len(names))]
    figure.legend(handles, names, frameon=False, handlelength=3, ncols=2 if len(names) == 2 else 1, **place)


def chart(plot: Plot) -> Chart:
    with drawing(0.1, 0.1) as figure:
        _draw_legend(figure, plot.names, loc="center")
        legend = picture_of(figure, f"Legend: {', '.join(plot.names)}")
    pictures = []
    for panel in plot.panels:
        with drawing(*((2.5, 1.7) if plot.ticks else (3.6, 2.7))) as figure:
            _draw_panel(figure.subplots(), plot, panel)
            pictures.append(
                picture_of(figure, f"{panel}: {plot.y_label or ' and '.join(plot.names)} by {plot.x_label}")
            )
    return Chart(plot.title, legend, pictures)


def write_plot(plot: Plot, stem: Path) -> None:
    """All panels in one figure, for a paper."""
    columns = min(len(plot.panels), 4 if len(plot.panels) > 9 else 3)
    rows = math.ceil(len(plot.panels) / columns)
    # Sixteen small panels must still be legible at the width of a page.
    width, height = (3.2, 2.7) if columns < 4 else (2.0, 1.6)
    with drawing(width * columns, height * rows) as figure:
        for place, panel in enumerate(plot.panels, start=1):
            _draw_panel(figure.add_subplot(rows, columns, place), plot, panel)
        figure.tight_layout(pad=0.4, w_pad=1, h_pad=1)
        _draw_legend(figure, plot.names, loc="upper center", bbox_to_anchor=(0.5, 0))
        _write(figure, stem)


def critical_difference_diagram(ranks: Mapping[str, float], difference: float, remark: str, stem: Path) -> Picture:
    """Rankers by average rank; a bar joins those that Nemenyi's test cannot tell apart. Also written as files."""
    names = sorted(ranks, key=ranks.__getitem__)
    values = [ranks[name] for name in names]
    reach = [max(at for at, other in enumerate(values) if other - value <= difference) for value in values]
    groups = [(at, end) for at, end in enumerate(reach) if end > at and (at == 0 or end > reach[at - 1])]
    top = -0.4 - 0.4 * len(groups)
    with drawing(4.5, 0.6 + 0.22 * (len(names) - top)) as figure:
        axes = figure.subplots()
        for line, (name, value) in enumerate(zip(names, values, strict=True), start=1):
            axes.plot([value, value, len(names) + 0.1], [0, top - line, top - line], color="#555555", linewidth=0.8)
            axes.text(len(names) + 0.15, top - line, f"{name} ({value:.2f})", va="center")
        for line, (first, last) in enumerate(groups, start=1):
            axes.plot([values[first] - 0.04, values[last] + 0.04], [-0.4 * line] * 2, color="black", linewidth=3)
        axes.set(xlim=(0.9, len(names) + 0.1), ylim=(top - len(names) - 0.5, 0), yticks=[])
        axes.set_xticks(range(1, len(names) + 1))
        axes.xaxis.tick_top()
        axes.spines[["left", "bottom"]].set_visible(False)
        axes.spines["top"].set_visible(True)
        axes.set_title(f"Average rank{remark}; critical difference {difference:.2f}")
        _write(figure, stem)
        return picture_of(figure, f"Critical-difference diagram, best first: {', '.join(names)}")
