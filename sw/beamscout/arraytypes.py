"""Array aliases. Docstrings give shapes and units."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

Bools: TypeAlias = NDArray[np.bool_]
Ints: TypeAlias = NDArray[np.integer]
Floats: TypeAlias = NDArray[np.floating]
Complexes: TypeAlias = NDArray[np.complexfloating]
