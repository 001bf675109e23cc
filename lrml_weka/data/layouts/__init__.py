"""From a table to its rankings, and back: one file for each way of laying rankings out."""

from lrml_weka.data.layouts import multilabel, orders, positions
from lrml_weka.data.layouts.rankings import Layout

#: A table has the first layout whose reader returns rankings.
LAYOUTS = (
    Layout(multilabel.read_declared, multilabel.FORMATS),
    Layout(orders.read, orders.FORMATS),
    Layout(positions.read, positions.FORMATS),
    Layout(multilabel.read_undeclared),
)
