"""Where pickles of earlier releases look for this class."""

from lrml_weka.rankers.pairs.plan import Plan as Plan
