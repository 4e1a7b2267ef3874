"""From a rough proposal to a fitted, rounded model and its description length."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from math import inf

import numpy as np

from ictus.arrays import Floats, Ints
from ictus.courtesy import give_way
from ictus.hmm.engine import Network, expected_counts
from ictus.hmm.machine import Machine
from ictus.hmm.rounding import Rounding
from ictus.hmm.trie import Trie

# Dropping entries loses a sequence only if their counts add up to 1.
_NEGLIGIBLE = 1e-3
_DOUBT = 3.0
_RARE = 0.3  # of 1/d; a rarer output is cheaper on another arc, if another can take it
_SETTLED = 3e-5  # of the total, as the gain in one iteration
_D_TRIED = 12


class Care(Enum):
    """Most iterations of Baum-Welch, and then of Baum-Welch that leans to a shorter model."""

    QUICK = (10, 6)
    FULL = (60, 20)
    PLAIN = (200, 0)


@dataclass(frozen=True, slots=True, eq=False)
class Fit:
    counts: Network
    d: int
    arcs: int
    data_bits: float
    model_bits: float
    kept: Ints  # which states of the proposal are still in use
    work: int  # the time that it took, in a unit that is the same on every machine

    @property
    def total(self) -> float:
        return self.data_bits + self.model_bits

    @property
    def states(self) -> int:
        return self.counts.states


def fit(proposal: Network, trie: Trie, care: Care, like: Fit) -> Fit | None:
    """Fit a proposal of counts; None if it cannot produce the data. ``like`` sets the scale."""
    settled, (plain, leaning) = _SETTLED * like.total, care.value
    phases = [
        (plain, settled, 0.0, 0.0),
        (leaning, settled / 4, _DOUBT, _RARE / like.d),
        (2, 0.0, 0.0, 0.0),
    ]
    counts, iterations = _iterated(proposal, trie, phases)
    return measure(counts, trie, like.d, iterations) if counts else None


def measure(counts: Network, trie: Trie, near_d: int, iterations: int = 0) -> Fit | None:
    """Round counts at the d that promises most, and find the length of the result."""
    give_way()
    counts, kept = _in_use(counts)
    rounding = Rounding(counts)
    d = int(rounding.estimates(near_d).argmin())
    data_bits = expected_counts(rounding.network(d), trie)[1]
    if data_bits == inf:
        return None
    work = (iterations + 1) * len(trie) * (rounding.arcs + 10) + 200_000
    return Fit(counts, d, rounding.arcs, data_bits, rounding.model_bits(d), kept, work)


def best_machine(found: Fit, trie: Trie, threads: int) -> Machine:
    """Round a fit with care: try other values of d, and let the counts settle on each rounding."""
    counts, best, chosen = found.counts, inf, (Rounding(found.counts), found.d)
    while counts.states == found.states:
        rounding, before = Rounding(counts), best
        estimates = rounding.estimates(found.d)
        promising = np.argsort(estimates, kind="stable")[:_D_TRIED]
        for d in promising[estimates[promising] < inf].tolist():
            give_way()
            recounted, data_bits = expected_counts(rounding.network(d), trie, threads=threads)
            if data_bits + rounding.model_bits(d) < best:
                best, chosen = data_bits + rounding.model_bits(d), (rounding, d)
                counts = _in_use(recounted)[0]
        if not before - best > _SETTLED * best:
            break
    return chosen[0].machine(chosen[1])


def restored(machine: Machine, trie: Trie) -> Fit | None:
    """A fit to go on from, given a model that was found earlier."""
    counts, data_bits = expected_counts(machine.network(), trie)
    if data_bits == inf:
        return None
    counts, kept = _in_use(counts)
    return Fit(counts, machine.d, len(machine.arcs), data_bits, machine.bits, kept, 0)


def _iterated(
    proposal: Network, trie: Trie, phases: Sequence[tuple[int, float, float, float]]
) -> tuple[Network | None, int]:
    from ictus.hmm.kernels import iterate

    give_way()
    counts: Floats = proposal.values.copy()
    shape = proposal.states, proposal.symbols
    bits, done = iterate(
        trie.nodes, trie.shards, proposal.entries, counts, *shape, np.array(phases)
    )
    return (proposal.with_values(counts) if bits < inf else None), done


def _in_use(counts: Network) -> tuple[Network, Ints]:
    """Drop unused entries and states, and say which states are left."""
    used = counts.values > _NEGLIGIBLE
    while True:
        entries = counts.entries.compress(used, axis=1)
        live = np.zeros(counts.states, np.bool_)
        live[entries[0]] = True
        if live[entries[1]].all():
            break
        used &= live[counts.entries[1]]
    kept = live.nonzero()[0]
    if len(kept) < counts.states:
        entries[:2] = (live.cumsum() - 1)[entries[:2]]
    return Network(len(kept), counts.symbols, entries, counts.values[used]), kept
