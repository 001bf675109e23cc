"""A description's pictures. They are narrow, so that their text can still be read on a phone."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator, MaxNLocator

from lrml_weka.description.results import Description, Estimate, Segment, Term
from lrml_weka.description.sentences import rounded_size
from lrml_weka.report.description.sheets import first_heading, ranking_heading, shortened
from lrml_weka.report.figures import Picture, drawing, picture_of

MOST_LABELS, MOST_EFFECTS = 20, 8
_BLUE, _ORANGE, _GREY, _INK = "#0b5fa5", "#c2500a", "#8a94a0", "#1d2126"
_WIDTH, _ROW_HEIGHT, _NAME_WIDTH = 2.7, 0.27, 24
_WIDEST_PLAIN_RATIO = 100


def label_pictures(found: Description) -> list[Picture]:
    """Return the picture of the order, and that of first places unless those follow the rivals or the features."""
    if not found.labels:
        return []
    if found.extent == "comparisons" or found.allows_for:
        return [order_picture(found)]
    return [order_picture(found), first_picture(found)]


def order_picture(found: Description) -> Picture:
    """Return a picture of the figure that the order follows."""
    figures = ((one.label, one.ranking_figure(found.ranked_by)) for one in found.labels[:MOST_LABELS])
    shown = {label: estimate for label, estimate in figures if estimate}
    with drawing(_WIDTH, 0.2 + _ROW_HEIGHT * len(shown)) as figure:
        axes = figure.subplots()
        _draw_intervals(axes, list(shown.values()), _BLUE)
        axes.plot([one.value for one in shown.values()], range(len(shown)), "o", color=_BLUE, markersize=4)
        _mark_order_axes(axes, list(shown), found)
        return picture_of(figure, f"Each label's {ranking_heading(found).lower()}, with its 95% interval")


def first_picture(found: Description) -> Picture:
    shown = {one.label: one.first_share for one in found.labels[:MOST_LABELS] if one.first_share}
    with drawing(_WIDTH, 0.2 + _ROW_HEIGHT * len(shown)) as figure:
        axes = _named_rows(figure.subplots(), list(shown), first_heading(found))
        axes.barh(range(len(shown)), [one.value for one in shown.values()], 0.6, color="#8fb8dc")
        _draw_intervals(axes, list(shown.values()), _INK)
        axes.xaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")
        return picture_of(figure, f"{first_heading(found)}: each label's share, with its 95% interval")


def effect_picture(found: Description) -> Picture:
    shown = found.effects[:MOST_EFFECTS]
    with drawing(_WIDTH, 0.2 + 1.8 * _ROW_HEIGHT * len(shown)) as figure:
        axes = _named_rows(figure.subplots(), [""] * len(shown), "Positions lower (−) or higher (+)")
        names = [f"{shortened(one.label, 30)}\n{shortened(one.condition, 30)}" for one in shown]
        axes.set_yticks(range(len(shown)), names)
        sizes = [one.size for one in shown]
        bars = axes.barh(range(len(shown)), sizes, 0.55, color=[_BLUE if size > 0 else _ORANGE for size in sizes])
        axes.bar_label(bars, ["−+"[one.size > 0] + rounded_size(one) for one in shown], padding=2)
        axes.axvline(0, color=_INK, linewidth=0.8)
        furthest = 1.6 * max(map(abs, sizes))
        axes.set_xlim(-furthest, furthest)
        return picture_of(figure, "The strongest effects, in positions")


def feature_picture(terms: Sequence[Term]) -> Picture | None:
    """Return a bar for each term. A number counts for a typical difference, so that features can be compared."""
    if not (shown := [one for one in terms if one.estimate is not None][:MOST_LABELS]):
        return None
    sizes, halves = np.array([(one.estimate, 1.96 * (one.error or 0)) for one in shown]).T * [
        2 * one.spread for one in shown
    ]
    with drawing(_WIDTH, 0.2 + _ROW_HEIGHT * len(shown)) as figure:
        axes = _named_rows(figure.subplots(), [one.name for one in shown], "Less (−) or more (+) often preferred")
        colours = [
            (_BLUE if size > 0 else _ORANGE) if one.is_clear else _GREY for one, size in zip(shown, sizes, strict=True)
        ]
        axes.barh(
            range(len(shown)), sizes, 0.55, color=colours, xerr=halves, error_kw={"elinewidth": 1, "ecolor": _INK}
        )
        axes.axvline(0, color=_INK, linewidth=0.8)
        return picture_of(
            figure, "What a typical difference in each feature adds to the log odds, with its 95% interval"
        )


def segment_picture(found: Description, segment: Segment) -> Picture:
    overall = {one.label: estimate.value for one in found.labels if (estimate := one.ranking_figure(found.ranked_by))}
    names = [name for name in segment.consensus[: MOST_LABELS // 2] if name in segment.figures]
    before, after, rows = [overall[n] for n in names], [segment.figures[n] for n in names], range(len(names))
    with drawing(_WIDTH, 0.2 + _ROW_HEIGHT * len(names)) as figure:
        axes = figure.subplots()
        axes.hlines(rows, before, after, color=_GREY, linewidth=1)
        axes.plot(before, rows, "o", color=_GREY, markerfacecolor="white", markersize=5, label="all rows")
        axes.plot(after, rows, "o", color=_BLUE, markersize=5, label="this segment")
        axes.legend(loc="lower center", bbox_to_anchor=(0.5, 0.98), ncols=2, frameon=False, handletextpad=0)
        _mark_order_axes(axes, names, found)
        return picture_of(figure, f"Each label's {ranking_heading(found).lower()} in this segment, and in all rows")


def _named_rows(axes: Axes, names: Sequence[str], measure: str) -> Axes:
    axes.set_yticks(range(len(names)), [shortened(name, _NAME_WIDTH) for name in names])
    axes.set(ylim=(len(names) - 0.5, -0.5), xlabel=measure, axisbelow=True)
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid(axis="x", color="#e3e3e3")
    return axes


def _mark_order_axes(axes: Axes, names: Sequence[str], found: Description) -> None:
    """Name the rows and scale the figure that the order follows, once that is drawn."""
    best = {"majority": "1", "worth": "highest", "value": "lowest" if found.values == "costs" else "highest"}
    _named_rows(axes, names, f"{ranking_heading(found)} ({best[found.ranked_by]} is best)")
    if found.ranked_by == "majority":
        last = len(found.steps) + 1
        axes.set_xticks([1, *(at for at in MaxNLocator(9, integer=True).tick_values(1, last) if 1 < at <= last)])
        axes.set_xlim(1 - last / 40, last + last / 40)
    elif found.ranked_by == "value":
        axes.xaxis.set_major_locator(MaxNLocator(4))
    else:
        low, high = axes.dataLim.intervalx
        # Worths count by their ratios, and on a plain scale most would crowd at 0.
        if 0 < low < high / _WIDEST_PLAIN_RATIO:
            axes.set_xscale("log")
            axes.minorticks_off()
            axes.xaxis.set_major_locator(LogLocator(subs=(1, 3) if high < 1000 * low else (1,), numticks=6))
        axes.xaxis.set_major_formatter(lambda share, _: f"{100 * share:g}%")


def _draw_intervals(axes: Axes, estimates: Sequence[Estimate], colour: str) -> None:
    for row, estimate in enumerate(estimates):
        if estimate.interval:
            axes.plot(estimate.interval, [row, row], "|-", color=colour, linewidth=1, markersize=5)
