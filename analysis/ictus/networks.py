"""What the convolutional networks of the beat tracker and the meter finder share."""

from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from ictus.courtesy import give_way

Matrix: TypeAlias = NDArray[np.float32]
Weights: TypeAlias = Mapping[str, Matrix]


@cache
def load_weights(path: Path) -> Weights:
    with np.load(path) as stored:
        return {name: stored[name].astype(np.float32) for name in stored.files}


def with_neighbours(state: Matrix, dilation: int) -> Matrix:
    """Each row beside the rows ``dilation`` before and after it."""
    give_way()
    width = state.shape[1]
    wide = np.zeros((len(state), 3 * width), np.float32)
    wide[dilation:, :width] = state[:-dilation]
    wide[:, width:-width] = state
    wide[:-dilation, -width:] = state[dilation:]
    return wide
