"""Charts as SVG data addresses. Series differ in marker and dashes as well as in colour."""

import base64
import io
import os
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from lrml_weka.files import cache_dir

# Set before the import, or matplotlib keeps its font list in the home folder.
os.environ.setdefault("MPLCONFIGDIR", str(cache_dir() / "matplotlib"))

import matplotlib
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

_COLOURS = ("#0b5fa5", "#c2500a", "#12795a", "#8b3d8f", "#555555", "#a07800", "#b3203c")
_MARKERS = "os^DvPX*<>h"
_DASHES = ("-", "--", ":", "-.")
_SETTINGS: Any = {
    "svg.hashsalt": "lrml",
    "svg.fonttype": "none",
    "text.parse_math": False,
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
Series = Mapping[str, Sequence[tuple[float, float]]]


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
def _drawing(width: float, height: float) -> Iterator[Figure]:
    with matplotlib.rc_context(_SETTINGS), warnings.catch_warnings():
        # The browser sets the text, with its own fonts.
        warnings.filterwarnings("ignore", "Glyph")
        yield Figure(figsize=(width, height))


def _picture(figure: Figure, description: str) -> Picture:
    svg = io.BytesIO()
    figure.savefig(svg, format="svg", bbox_inches="tight", metadata={"Date": None, "Creator": None})
    return Picture(f"data:image/svg+xml;base64,{base64.b64encode(svg.getvalue()).decode()}", description)


def chart(
    title: str, panels: Mapping[str, Series], x_label: str, y_label: str = "", ticks: Sequence[str] = ()
) -> Chart:
    """With `ticks`, each x is an index into them."""
    names = list(dict.fromkeys(name for series in panels.values() for name in series))
    with _drawing(0.1, 0.1) as figure:
        handles = [Line2D([], [], **_style(at)) for at in range(len(names))]
        figure.legend(handles, names, loc="center", frameon=False, handlelength=3, ncols=2 if len(names) == 2 else 1)
        legend = _picture(figure, f"Legend: {', '.join(names)}")
    pictures = []
    for panel, series in panels.items():
        with _drawing(*((2.5, 1.7) if ticks else (3.6, 2.7))) as figure:
            axes = figure.subplots()
            for name, points in series.items():
                axes.plot([x for x, _ in points], [y for _, y in points], **_style(names.index(name)))
            if ticks:
                axes.set_xticks(range(len(ticks)), ticks)
            axes.set(title=panel, xlabel=x_label, ylabel=y_label)
            axes.ticklabel_format(axis="y", useOffset=False)
            axes.grid(axis="y", color="#e3e3e3")
            pictures.append(_picture(figure, f"{panel}: {y_label or ' and '.join(names)} by {x_label}"))
    return Chart(title, legend, pictures)


def critical_difference_diagram(ranks: Mapping[str, float], difference: float) -> Picture:
    """Rankers by average rank; a bar joins those that Nemenyi's test cannot tell apart."""
    names = sorted(ranks, key=ranks.__getitem__)
    values = [ranks[name] for name in names]
    reach = [max(at for at, other in enumerate(values) if other - value <= difference) for value in values]
    groups = [(at, end) for at, end in enumerate(reach) if end > at and (at == 0 or end > reach[at - 1])]
    top = -0.4 - 0.4 * len(groups)
    with _drawing(4.5, 0.6 + 0.22 * (len(names) - top)) as figure:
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
        axes.set_title(f"Average rank; critical difference {difference:.2f}")
        return _picture(figure, f"Critical-difference diagram, best first: {', '.join(names)}")
