from contextvars import copy_context
from math import inf, log2

import msgspec
import numpy as np
import pytest

from ictus.courtesy import Cancelled, waiting
from ictus.errors import IctusError
from ictus.hmm import kernels
from ictus.hmm.dataset import Dataset
from ictus.hmm.engine import expected_counts
from ictus.hmm.files import load_sequences
from ictus.hmm.passages import Paths
from ictus.hmm.rounding import Rounding
from ictus.hmm.run import Run
from ictus.hmm.search import Search, learn, split_state
from ictus.hmm.trie import Trie
from ictus.jobs import finish
from support.grammars import plain_bits
from support.planted import plant


@pytest.fixture(scope="module")
def small():
    return plant(1, states=5, symbols=5, extra_arcs=2, sequences=80)[0]


@pytest.fixture(scope="module")
def paper_run(small):
    return finish(learn(small, "paper"))


@pytest.mark.parametrize(
    "shape", [{"states": 7, "extra_arcs": 4}, {"states": 8, "cyclic": True, "sequences": 150}]
)
def test_thorough_search_finds_a_planted_grammar(shape):
    dataset, truth = plant(500, **shape)
    assert finish(learn(dataset, effort=0.3)).best.total_bits < 1.01 * truth


def test_thorough_search_meets_a_shared_reference(shared):
    dataset = finish(load_sequences([shared / "sequences" / "planted-3.txt"]))
    best = finish(learn(dataset)).best
    assert best.total_bits < 2128.1
    assert (best.states, len(best.machine.arcs)) == (10, 16)


@pytest.mark.parametrize("method", ["thorough", "paper"])
def test_random_symbols_get_no_structure(method):
    random = np.random.default_rng(3)
    noise = [random.choice([*"abcdef"], random.geometric(0.1)).tolist() for _ in range(150)]
    best = finish(learn(Dataset.of(noise), method, effort=0.2)).best
    # One state waits for the begin symbol and one emits the noise; a third may forbid emptiness.
    assert best.states <= 3
    source_bits = -sum(log2(0.1 * 0.9 ** (len(one) - 1) / 6 ** len(one)) for one in noise)
    # Any fitted model gains under a bit by chance for each of its dozen or so free parameters.
    assert best.data_bits > source_bits - 10


def test_the_papers_search_goes_past_its_minimum_a_split_at_a_time(paper_run):
    assert [step.states for step in paper_run.steps] == [*range(1, paper_run.best.states + 5)]
    for step in paper_run.steps[1:]:
        assert step.move == f"split s{step.split[0]}"
        assert step.split[1] == step.states - 1
        assert all(step.total_bits <= other.total_bits + 1e-6 for other in step.rejected)
    assert paper_run.steps[3].rejected


def test_each_steps_length_is_that_of_its_rounded_probabilities(small, paper_run):
    for step in paper_run.steps:
        weights = step.machine.network().dense()
        assert step.data_bits == pytest.approx(
            sum(plain_bits(weights, one) for one in small.sequences)
        )


def test_no_other_d_is_shorter(small, paper_run):
    trie = Trie.of(small.sequences)
    for step in paper_run.steps[: paper_run.selected + 1]:
        rounding = Rounding(expected_counts(step.machine.network(), trie)[0])
        for d in np.flatnonzero(rounding.estimates(64) < inf).tolist():
            total = expected_counts(rounding.network(d), trie)[1] + rounding.model_bits(d)
            assert step.total_bits <= total + 0.1


@pytest.mark.parametrize("method", ["thorough", "paper"])
def test_neither_threads_nor_pauses_change_a_run(small, method):
    whole = finish(learn(small, method, seed=4, effort=0.1, threads=1))
    search = Search(Run(small, method, 4), effort=0.1, threads=3)
    assert len(finish(search.advance(2)).steps) == 2
    interrupted = search.advance()
    next(interrupted)
    interrupted.close()
    assert finish(search.advance()) == whole


def test_a_search_whose_job_is_cancelled_inside_a_step_can_go_on(small, paper_run):
    def cancel():
        raise Cancelled

    search, context = Search(Run(small, "paper")), copy_context()
    context.run(waiting.set, cancel)
    job = search.advance()
    for _ in range(5):
        context.run(next, job)
    job.close()
    assert finish(search.advance()) == paper_run


def test_a_stored_run_can_go_on(small, paper_run):
    begun = finish(Search(Run(small, "paper")).advance(3))
    stored = msgspec.json.decode(msgspec.json.encode(begun), type=Run)
    assert finish(Search(stored).advance()) == paper_run


def test_a_state_can_be_split_by_hand(paper_run):
    added = finish(split_state(paper_run, 1, 1)).steps[-1]
    assert (added.move, added.states, added.split) == ("split s1 by hand", 3, (1, 2))
    assert added.data_bits < paper_run.steps[1].data_bits
    with pytest.raises(IctusError, match="no state s7"):
        finish(split_state(paper_run, 1, 7))


@pytest.mark.parametrize("method", ["thorough", "paper"])
@pytest.mark.parametrize("sequences", [[["a"]], [["<", ">"]] * 30, [["a"] * 300]])
def test_tiny_and_odd_data_are_learned(sequences, method):
    dataset = Dataset.of(sequences)
    best = finish(learn(dataset, method, effort=0.1)).best
    weights = best.machine.network().dense()
    assert best.data_bits == pytest.approx(
        sum(plain_bits(weights, one) for one in dataset.sequences)
    )


def test_passages_are_the_moves_that_use_an_arc(small, paper_run):
    machine = paper_run.best.machine
    paths, used = Paths.of(machine, small), 0
    for arc in machine.arcs:
        for sequence, at in zip(*paths.uses(arc.source, arc.target), strict=True):
            assert paths.states(sequence)[at + 1 : at + 3] == [arc.source, arc.target]
            assert [0, *small.sequences[sequence], 1][at + 1] in dict(arc.outputs)
            used += 1
    assert used == small.length + 2 * len(small.sequences)


def test_each_kernel_is_compiled_once(small, paper_run):
    """The window has them compiled elsewhere; a second signature would compile in the window."""
    Paths.of(finish(learn(small, effort=0.05)).best.machine, small)
    for kernel in (kernels.expect, kernels.iterate, kernels.apportion, kernels.trellis):
        assert len(kernel.signatures) == 1


def test_each_step_names_an_earlier_one_that_it_comes_from(small, paper_run):
    assert [step.parent for step in paper_run.steps] == [None, *range(len(paper_run.steps) - 1)]
    steps = finish(learn(small, effort=0.2)).steps
    assert [step.parent for step in steps[:4]] == [None, 0, 1, 2]
    assert all(step.parent < at for at, step in enumerate(steps[1:], 1))
