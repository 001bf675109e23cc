"""Array types shared by the whole package."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]
Singles: TypeAlias = NDArray[np.float32]
Ints: TypeAlias = NDArray[np.int64]
Bools: TypeAlias = NDArray[np.bool_]
#: Shape (rows, m, m); [i, a, b] is true where row i prefers label a to label b.
Relations: TypeAlias = NDArray[np.bool_]
#: Shape (rows, m); 1 is best, equal values are ties, NaN is unranked.
Positions: TypeAlias = NDArray[np.float64]
