"""The length of a model in the two-part code.

This is the expression that gives the paper's Table 1. Its printed equation 6 does not: that
has one more transition table than there are states, and also codes the alphabet's size.
"""

from functools import lru_cache
from math import lgamma, log, log2

import numpy as np

from ictus.arrays import Floats, frozen
from ictus.courtesy import giving_way

_UNIVERSAL_CONSTANT = 2.865064


def integer_bits(number: int) -> float:
    """Rissanen's universal code for an integer from 0 up."""
    bits, term = log2(_UNIVERSAL_CONSTANT), log2(number + 1)
    while term > 0:
        bits, term = bits + term, log2(term)
    return bits


def distribution_bits(d: int, outcomes: int) -> float:
    """The price of one distribution whose probabilities are multiples of 1/d."""
    return (lgamma(d + outcomes + 2) - lgamma(d + 1) - lgamma(outcomes + 1)) / log(2)


def model_bits(*, states: int, arcs: int, symbols: int, d: int) -> float:
    return _state_bits(states, d) + arcs * distribution_bits(d, symbols)


def model_bits_by_d(*, states: int, arcs: int, symbols: int, finest: int) -> Floats:
    """``model_bits`` for each d from 0 to ``finest``."""
    for_states, for_an_arc = _by_d(states, symbols, finest)
    return for_states + arcs * for_an_arc


def _state_bits(states: int, d: int) -> float:
    return integer_bits(states) + integer_bits(d) + states * distribution_bits(d, states)


@lru_cache(maxsize=256)
def _by_d(states: int, symbols: int, finest: int) -> tuple[Floats, Floats]:
    return (
        frozen(np.array([_state_bits(states, d) for d in giving_way(range(finest + 1))])),
        frozen(np.array([distribution_bits(d, symbols) for d in giving_way(range(finest + 1))])),
    )
