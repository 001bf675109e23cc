"""Where earlier releases kept these classes. Pickles name them by it."""

from lrml_weka.rankers.guarantees.certified import CertifiedRanker as CertifiedRanker
from lrml_weka.rankers.guarantees.statements import Promise as Promise
