"""The current Weka's NaiveBayes, which ranks the classes of a Type A data set."""

from collections.abc import Sequence

import jpype
import numpy as np

from lrml_weka.data.schema import Feature, Nominal
from lrml_weka.jvm.calls import ClassFinder, call
from lrml_weka.orders.types import Floats


def class_probabilities(features: Sequence[Feature], x: Floats, class_column: int) -> Floats:
    """Train on all rows of a table, whose class column is nominal, and predict them."""

    def work(find: ClassFinder) -> Floats:
        array_list, attribute = find("java.util.ArrayList"), find("weka.core.Attribute")
        attributes = [
            attribute(f"x{at}", array_list(feature.values)) if isinstance(feature, Nominal) else attribute(f"x{at}")
            for at, feature in enumerate(features)
        ]
        table = find("weka.core.Instances")("table", array_list(attributes), len(x))
        table.setClassIndex(class_column)
        instance = find("weka.core.DenseInstance")
        for row in x:
            table.add(instance(1.0, jpype.JArray(jpype.JDouble)(row)))
        model = find("weka.classifiers.bayes.NaiveBayes")()
        model.buildClassifier(table)
        return np.array([np.array(model.distributionForInstance(row)) for row in table])

    return call("current", work)
