"""From a table to its rankings, and back: one file for each way of laying rankings out."""

from lrml_weka.data.layouts import aslib, choices, comparisons, long, multilabel, orders, positions
from lrml_weka.data.layouts.rankings import Layout

#: A table has the first layout whose reader returns rankings.
LAYOUTS = (
    Layout(long.read),
    Layout(comparisons.read),
    Layout(aslib.read),
    Layout(multilabel.read_declared, multilabel.FORMATS),
    Layout(choices.read),
    Layout(orders.read, orders.FORMATS),
    Layout(positions.read, positions.FORMATS),
    Layout(multilabel.read_undeclared),
)
