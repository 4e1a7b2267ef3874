"""Trying many moves at once, on all cores, with the same outcome on any number of them."""

from collections.abc import Callable, Sequence
from concurrent.futures import wait
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import numpy as np

from ictus.errors import IctusError
from ictus.hmm import fitting
from ictus.hmm.dataset import Dataset
from ictus.hmm.engine import Network, sequence_bits
from ictus.hmm.fitting import Care, Fit
from ictus.hmm.machine import Machine
from ictus.hmm.moves import Move
from ictus.hmm.run import Candidate, Step
from ictus.hmm.trie import BEGIN, END, Trie
from ictus.jobs import Job, Progress
from ictus.threads import thread_pool
from ictus.workers import cores

T = TypeVar("T")

_SAMPLE_NODES = 600
_SAMPLES = 4
_LARGE = 10_000  # nodes
_MEMORY = 600_000_000  # bytes, for all threads together
_REJECTED_KEPT = 20


@dataclass(frozen=True, slots=True, eq=False)
class Trial:
    """A fitted model, and how it was reached."""

    fit: Fit
    move: str
    split: tuple[int, ...] = ()
    parent: int | None = None  # the latest step of the run that it is or comes from

    @property
    def total(self) -> float:
        return self.fit.total


class Bench:
    """The data, the random numbers and the account of work for one search."""

    def __init__(self, dataset: Dataset, seed: Sequence[int], threads: int = 0) -> None:
        self.dataset = dataset
        self.trie = Trie.of(dataset.sequences)
        self.work = 0
        self._threads = threads or cores()
        self.reseed(seed)

    def reseed(self, seed: Sequence[int]) -> None:
        self.random = np.random.default_rng(seed)
        self._samples: list[Trie] = []

    def one_state(self) -> Trial:
        counts = np.zeros((1, 1, len(self.dataset.alphabet)))
        counts[0, 0, [BEGIN, END]] = len(self.dataset.sequences)
        for symbol, count in self.dataset.symbol_counts().items():
            counts[0, 0, symbol] = count
        return Trial(_required(fitting.measure(Network.from_dense(counts), self.trie, 64)), "start")

    def restore(self, steps: Sequence[Step], step: int) -> Trial:
        return Trial(_required(fitting.restored(steps[step].machine, self.trie)), "", parent=step)

    def attempt(self, moves: Sequence[tuple[Trial, Move]], care: Care) -> Job[list[Trial]]:
        """Fit each move to all the data. The results come shortest first."""
        return self._attempt(moves, care, self.trie)

    def shortlist(self, moves: Sequence[tuple[Trial, Move]], keep: int) -> Job[list[Trial]]:
        """Fit each move quickly, to a sample if the data are large, and the best few fully."""
        rough = yield from self._attempt(moves, Care.QUICK, self._sample())
        return (yield from self._finish(distinct(rough, keep), moves[0][0]))

    def best_starts(self, moves: Sequence[tuple[Trial, Move]]) -> Job[list[Trial]]:
        """Fit moves that are each given several times. On large data a sample picks one of each."""
        if len(self.trie) < _LARGE:
            return (yield from self.attempt(moves, Care.FULL))
        rough = yield from self._attempt(moves, Care.FULL, self._sample())
        best = {trial.move: trial for trial in reversed(rough)}
        return (yield from self._finish([*best.values()], moves[0][0]))

    def _finish(self, rough: Sequence[Trial], parent: Trial) -> Job[list[Trial]]:
        # A sample may lack rare symbols, which then need a way back in.
        overall = parent.fit.counts.dense().sum((0, 1))
        lacking = 1e-3 * overall / overall.sum() if self._samples else 0.0
        again = Move("", lambda counts, _: counts + counts.sum(2, keepdims=True) * lacking)
        return self.attempt([(trial, again) for trial in rough], Care.FULL)

    def step(self, trial: Trial, rejected: Sequence[Trial] = ()) -> Job[Step]:
        """Round a trial with care, and measure it exactly."""

        def rounded() -> tuple[Machine, float]:
            machine = fitting.best_machine(trial.fit, self.trie, self._affordable(trial.fit.states))
            return machine, float(sequence_bits(machine.network(), self.dataset.sequences).sum())

        [(machine, data_bits)] = yield from self._spread([rounded], 1)
        others: dict[str, Candidate] = {}
        for other in rejected:
            fit = other.fit
            candidate = Candidate(other.move, fit.states, fit.data_bits, fit.model_bits, fit.d)
            others.setdefault(other.move, candidate)
        kept = (*others.values(),)[:_REJECTED_KEPT]
        return Step(trial.move, machine, data_bits, trial.split, kept, trial.parent)

    def _attempt(
        self, moves: Sequence[tuple[Trial, Move]], care: Care, trie: Trie
    ) -> Job[list[Trial]]:
        seeds = self.random.integers(1 << 62, size=len(moves)).tolist()
        tasks = [
            partial(_try, parent, move, seed, trie, care)
            for (parent, move), seed in zip(moves, seeds, strict=True)
        ]
        states = max((parent.fit.states for parent, _ in moves), default=0) + 1
        results = yield from self._spread(tasks, self._affordable(states))
        trials = [trial for trial in results if trial]
        self.work += sum(trial.fit.work for trial in trials)
        return sorted(trials, key=lambda trial: trial.total)

    def _affordable(self, states: int) -> int:
        """As many threads as memory allows, which only a very long sequence limits."""
        each = 8 * (int(self.trie.shards[:, 1].max()) * (states + 8))
        each += 64 * states**2 * len(self.dataset.alphabet)
        return max(1, min(self._threads, _MEMORY // each))

    def _spread(self, tasks: Sequence[Callable[[], T]], threads: int) -> Job[list[T]]:
        pool = thread_pool(threads)
        try:
            futures = [pool.submit(task) for task in tasks]
            while waiting := wait(futures, timeout=0.05).not_done:
                yield Progress(len(tasks) - len(waiting), len(tasks))
            yield Progress(len(tasks), len(tasks))
            return [future.result() for future in futures]
        finally:
            pool.shutdown(wait=False, cancel_futures=True)

    def _sample(self) -> Trie:
        """One of a few random parts of the data, counted as often as makes up the whole."""
        sequences = self.dataset.sequences
        share = min(len(self.trie) // _SAMPLE_NODES, 16, len(sequences) // 30)
        if share < 2:
            return self.trie
        if not self._samples:
            order = self.random.permutation(len(sequences)).tolist()
            for start in range(min(_SAMPLES, share)):
                part = Trie.of(sequences[at] for at in order[start::share])
                part.nodes[2:] *= share
                self._samples.append(part)
        return self._samples[self.random.integers(len(self._samples))]


def distinct(trials: Sequence[Trial], most: int) -> list[Trial]:
    """The first few of some sorted trials, without those that are plainly one model again."""
    kept: list[Trial] = []
    for trial in trials:
        if len(kept) < most and not any(alike(trial.fit, other.fit) for other in kept):
            kept.append(trial)
    return kept


def alike(first: Fit, second: Fit) -> bool:
    same_shape = (first.states, first.arcs) == (second.states, second.arcs)
    return same_shape and abs(first.total - second.total) < 2 + 1e-4 * first.total


def _try(parent: Trial, move: Move, seed: int, trie: Trie, care: Care) -> Trial | None:
    proposal = move.apply(parent.fit.counts.dense(), np.random.default_rng(seed))
    fit = fitting.fit(Network.from_dense(proposal), trie, care, parent.fit)
    if not fit:
        return None
    split = parent.split if len(proposal) == parent.fit.states else ()
    if move.split is not None:
        split = (move.split, parent.fit.states)
    kept = fit.kept.tolist()
    halves = tuple(kept.index(state) for state in split if state in kept)
    return Trial(fit, move.name or parent.move, halves, parent.parent)


def _required(fit: Fit | None) -> Fit:
    if fit is None:
        raise IctusError("this model cannot produce these sequences")
    return fit
