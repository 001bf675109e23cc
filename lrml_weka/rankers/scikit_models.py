"""Where pickles of earlier releases look for these classes."""

from lrml_weka.rankers.pairs.scikit import ScikitModels as ScikitModels
from lrml_weka.rankers.pairs.scikit import _Problem as _Problem
