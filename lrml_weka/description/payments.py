"""Willingness to pay: what each feature and label is worth in the units of the price."""

import numpy as np

from lrml_weka.data.dataset import Dataset
from lrml_weka.data.schema import Numeric
from lrml_weka.data.tables.spelling import quoted, shown
from lrml_weka.description.inference import t_quantile
from lrml_weka.description.logit import Model
from lrml_weka.description.results import Estimate, Payment
from lrml_weka.errors import InputError


def check_price(data: Dataset, price: str) -> None:
    columns = data.schema.label_columns().items()
    numbers = [name for name, own in columns if all(isinstance(data.features[at], Numeric) for at in own)]
    if price not in numbers:
        others = f"Those are {quoted(numbers)}" if numbers else f"{data.name} has none"
        raise InputError(
            f"price (--price) takes a column of numbers that per_label (--per-label) names, "
            f"not {shown(str(price))}. {others}"
        )


def payments_of(model: Model, price: str) -> tuple[Payment, ...]:
    """Return the features' and then the labels', by the delta method.

    There are none unless a higher price clearly lowers the odds: a ratio to anything else has no meaning.
    """
    logit = model.result
    terms = [*logit.features, *logit.labels]
    cost_at = next(at for at, one in enumerate(terms) if one.column == price)
    cost = terms[cost_at].estimate
    if cost is None or cost > 0 or not terms[cost_at].is_clear:
        return ()
    reach, found = float(t_quantile(np.array(model.placings.effective_units))), []
    own = [one for one in logit.strongest_first if one.column != price]
    for one in (*own, *(label for label in logit.labels if label.name != label.against)):
        at = next(at for at, term in enumerate(terms) if term is one)
        amount, error = None, None
        if one.estimate is not None:
            value, both = -one.estimate / cost, [at, cost_at]
            slopes = np.array([1, value]) / cost
            error = float(np.sqrt((slopes @ model.covariance[np.ix_(both, both)] @ slopes).clip(min=0)))
            amount = Estimate.of([value, value - reach * error, value + reach * error])
        found.append(Payment(one, "feature" if at < len(logit.features) else "label", amount, error))
    return tuple(found)
