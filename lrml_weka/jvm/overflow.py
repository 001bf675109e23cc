"""Name the feature behind a failure that Java reports only by its symptom."""

from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from lrml_weka.data.examples import Examples
from lrml_weka.errors import HeapError, InputError, RunError

_MAX = float(np.finfo(np.float64).max)


@contextmanager
def overflow_explained(train: Examples) -> Iterator[None]:
    """Huge values are not refused beforehand, since many classifiers cope with them."""
    try:
        yield
    except RunError as error:
        # A tree whose midpoint overflows splits until stack or heap ends. Other classifiers add up squares.
        limit = _MAX / 2 if isinstance(error, HeapError) else (_MAX / max(len(train), 1)) ** 0.5
        sizes = np.nan_to_num(np.abs(train.x)).max(axis=0, initial=0)
        if not (sizes > limit).any():
            raise
        name = train.features[sizes.argmax()].name
        raise InputError(
            f"feature {name!r} has values as large as {sizes.max():.3g}, "
            "on which the base classifier's arithmetic overflows: rescale it"
        ) from error
