"""What shortlists gain over one list for all rows, as a picture."""

from lrml_weka.experiments.results import Evaluation
from lrml_weka.measures.coverage import fixed_list_coverages
from lrml_weka.rankers.guarantees.statements import RowGuarantee
from lrml_weka.report.figures import Plot, Series


def shortlist_plot(result: Evaluation) -> Plot | None:
    """None without a guarantee for single rows, or without the tested rows."""
    first = result.folds[0]
    if not (guarantee := RowGuarantee.among(first.details)) or not first.tested:
        return None
    series: Series = {
        "one fixed list": list(enumerate(fixed_list_coverages(first.tested[0].data, guarantee.within), start=1)),
        "each row's shortlist": [(result.scores["shortlist_length"], result.scores["coverage"])],
    }
    title = "Shortlists beside fixed lists: further left and higher is better"
    return Plot(title, {result.dataset: series}, "labels to try", "share of rows with a best label")
