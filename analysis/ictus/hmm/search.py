"""Running a search: all at once, or a step at a time."""

from math import inf
from threading import Lock

from msgspec.structs import replace

from ictus.courtesy import uninterrupted
from ictus.errors import IctusError
from ictus.hmm import strategies
from ictus.hmm.dataset import Dataset
from ictus.hmm.machine import MAX_STATES
from ictus.hmm.run import Method, Run, Step
from ictus.hmm.trials import Bench
from ictus.jobs import Job, Progress


def learn(
    dataset: Dataset,
    method: Method = "thorough",
    *,
    seed: int = 0,
    effort: float = 1.0,
    threads: int = 0,
) -> Job[Run]:
    """Search for the grammar that describes the data most briefly. 0 threads is all cores."""
    return Search(Run(dataset, method, seed), effort=effort, threads=threads).advance()


def split_state(run: Run, step: int, state: int) -> Job[Run]:
    """Add a step in which one state of an earlier step is split as well as it can be."""
    machine = run.steps[step].machine
    if not 0 <= state < machine.states:
        raise IctusError(f"this model has no state s{state}")
    if machine.states == MAX_STATES:
        raise IctusError(f"a model can have at most {MAX_STATES} states")
    yield Progress(message=f"Splitting s{state}")
    bench = Bench(run.dataset, [run.seed, len(run.steps)])
    added = yield from strategies.split_by_hand(bench, bench.restore(run.steps, step), state)
    return replace(run, steps=(*run.steps, added), ending="open")


class Search:
    """A search that goes on from the last step of a run.

    Closing the job from ``advance`` only pauses it: the next one ends as if it had not.
    """

    def __init__(self, run: Run, *, effort: float = 1.0, threads: int = 0) -> None:
        self.run = replace(run, ending="open")
        self._events = self._all_events(effort, threads)
        self._turn = Lock()  # a job that was told to stop may still be finishing

    def advance(self, steps: int | None = None) -> Job[Run]:
        """Find so many more steps, or all. Each comes as a ``partial`` run."""
        wanted = inf if steps is None else len(self.run.steps) + steps
        while True:
            with self._turn, uninterrupted():
                if self.run.ending != "open" or len(self.run.steps) >= wanted:
                    return self.run
                found = self._next()
            yield Progress(message=self._status(), partial=found)

    def _next(self) -> Run | None:
        """Work a little; return the run if it has a new step."""
        try:
            event = next(self._events)
        except StopIteration as end:
            self.run = replace(self.run, ending=end.value)
            return None
        if isinstance(event, Progress):
            return None
        self.run = replace(self.run, steps=(*self.run.steps, event))
        return self.run

    def _status(self) -> str:
        if not self.run.steps:
            return "Starting"
        best = self.run.best
        return f"Shortest so far: {best.total_bits:,.1f} bits in step {self.run.selected + 1}"

    def _all_events(self, effort: float, threads: int) -> strategies.Steps:
        bench = Bench(self.run.dataset, [self.run.seed, len(self.run.steps)], threads)
        if not self.run.steps:
            first: Step = yield from bench.step(bench.one_state())
            yield first
        if self.run.method == "paper":
            return (yield from strategies.best_first(bench, self.run, effort))
        return (yield from strategies.Thorough(bench, self.run, effort).steps())
