import itertools
import threading
import time
from functools import partial
from weakref import WeakSet

import pytest

from ictus.courtesy import giving_way
from ictus.errors import IctusError
from ictus.jobs import Progress, as_job
from ictus.threads import together
from ictus_app.window.progress import JobProgress
from support.sound import wait_for


def test_work_runs_elsewhere_and_its_result_arrives_on_this_thread(session, settle):
    seen = []
    job = as_job(threading.get_ident)
    session.runner.start("Work", job, lambda worker: seen.extend([worker, threading.get_ident()]))
    settle()
    assert seen[0] != seen[1] == threading.get_ident()


def test_cancel_closes_the_job_and_delivers_nothing(session, settle, qtbot):
    events = []

    def endless():
        try:
            while True:
                yield Progress(1, 2, "counting")
        finally:
            events.append("cleaned up")

    progress = JobProgress(session.runner)
    qtbot.addWidget(progress)
    session.runner.start("Work", endless(), events.append, ended=lambda: events.append("ended"))
    qtbot.waitUntil(lambda: progress.label.text() == "Work: counting")
    progress.cancel_button.click()
    settle()
    assert events == ["cleaned up", "ended"]


def test_faults_reach_the_user(session, settle):
    def refuse():
        raise IctusError("a.krn: line 2: no")

    for work in (refuse, lambda: 1 / 0):
        session.runner.start("Work", as_job(work), print)
        settle()
    assert session.faults[0] == "a.krn: line 2: no"
    assert "ZeroDivisionError" in session.faults[1]


def counting(steps):
    while True:
        steps.append(None)
        yield Progress()


def test_a_job_waits_for_a_busy_window_unless_the_window_waits_for_it(session, qtbot, monkeypatch):
    monkeypatch.setattr("ictus_app.state.gate._LONGEST_COURTESY", 600)
    steps = []
    task = session.runner.start("Work", counting(steps), print)
    wait_for(lambda: steps, "the first step")
    time.sleep(0.05)  # the window is busy
    assert len(steps) == 1
    qtbot.waitUntil(lambda: len(steps) > 1)
    task.cancel()
    assert task.wait(60)


def test_a_job_goes_on_when_the_window_never_answers(session):
    steps = []
    session.runner.start("Work", counting(steps), print)
    wait_for(lambda: len(steps) > 100_000, "many steps")
    assert not session.runner.tasks[0].gate._is_open.is_set()


def test_after_hurry_no_job_is_waited_for_until_the_next_turn(session, settle, qtbot):
    results = []
    session.runner.hurry()
    session.runner.start("", as_job(lambda: 1), results.append, patience=60)
    assert results == []
    settle()
    qtbot.wait(1)
    session.runner.start("", as_job(lambda: 2), results.append, patience=60)
    assert results == [1, 2]


def test_a_jobs_thread_has_gone_before_its_result_is_shown(session, settle):
    alive = []
    for _ in range(200):
        job = as_job(threading.current_thread)
        session.runner.start("", job, lambda thread: alive.append(thread.is_alive()))
    settle()
    assert alive == [False] * 200


def endless_loop(steps):
    for _ in giving_way(itertools.count()):
        steps.append(None)


def on_two_threads(steps):
    return together([(Progress(), as_job(partial(endless_loop, steps))) for _ in range(2)])


@pytest.mark.parametrize(
    "job", [lambda steps: as_job(partial(endless_loop, steps)), on_two_threads]
)
def test_a_loop_inside_one_step_waits_for_the_window_and_can_be_cancelled(
    session, qtbot, settle, monkeypatch, job
):
    monkeypatch.setattr("ictus_app.state.gate._LONGEST_COURTESY", 600)
    steps, events = [], []
    task = session.runner.start("Work", job(steps), events.append, ended=lambda: events.append(0))
    qtbot.waitUntil(lambda: len(steps) > 0)

    def has_stopped():
        before = len(steps)
        time.sleep(0.05)  # the window is busy
        return len(steps) == before

    wait_for(has_stopped, "the loop to wait")
    held_at = len(steps)
    qtbot.waitUntil(lambda: len(steps) > held_at)
    task.cancel()
    settle()
    assert (events, session.faults) == ([0], [])


def test_an_older_job_waits_while_newer_ones_fill_the_cores(session, qtbot, monkeypatch):
    monkeypatch.setattr("ictus_app.state.gate.cores", lambda: 1)
    monkeypatch.setattr("ictus_app.state.gate._gates", WeakSet())
    for limit in ("_LONGEST_COURTESY", "_LONGEST_QUEUE", "_SECONDS_STILL_BUSY"):
        monkeypatch.setattr(f"ictus_app.state.gate.{limit}", 600)
    older, newer = [], []
    session.runner.start("Older", counting(older), print)
    task = session.runner.start("Newer", counting(newer), print)

    def only_the_newer_runs():
        before = len(older), len(newer)
        qtbot.wait(100)
        return len(older) == before[0] and len(newer) > before[1]

    wait_for(only_the_newer_runs, "the older job to wait")
    held_at = len(older)
    task.cancel()
    qtbot.waitUntil(lambda: len(older) > held_at, timeout=60_000)


def test_newer_jobs_that_only_wait_hold_no_job_back(session, settle, monkeypatch):
    monkeypatch.setattr("ictus_app.state.gate.cores", lambda: 1)
    monkeypatch.setattr("ictus_app.state.gate._gates", WeakSet())
    for limit in ("_LONGEST_COURTESY", "_LONGEST_QUEUE", "_SECONDS_STILL_BUSY"):
        monkeypatch.setattr(f"ictus_app.state.gate.{limit}", 600)
    finished = threading.Event()

    def steps(count, seconds):
        while (count := count - 1) and not finished.wait(seconds):
            yield Progress()

    session.runner.start("Older", steps(20, 0.01), lambda _: finished.set())
    session.runner.start("Waiting", steps(10**6, 0.05), lambda _: None)
    settle()
    assert finished.is_set()
