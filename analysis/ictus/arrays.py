"""Names for the array types that Ictus passes around."""

from collections.abc import Iterable
from typing import Any, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

Ints: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.float64]
Flags: TypeAlias = NDArray[np.bool_]
Records: TypeAlias = NDArray[Any]  # a structured array

AnyArray = TypeVar("AnyArray", bound=NDArray[Any])


def frozen(array: AnyArray) -> AnyArray:
    array.flags.writeable = False
    return array


def merged(runs: Iterable[Ints]) -> Ints:
    """Each value once, in order. On sorted runs it is several times faster than ``np.unique``."""
    values = np.sort(np.concatenate([np.zeros(0, np.int64), *runs]), kind="stable")
    return values[np.diff(values, prepend=values[:1] - 1) > 0]
