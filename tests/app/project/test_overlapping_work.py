"""Saving, opening and recovering while other things go on."""

import os
import threading

import pytest
from PySide6.QtWidgets import QMessageBox

from ictus.jobs import as_job
from ictus_app.project import commands, keeper
from ictus_app.project.recovery import RecoveryCopy
from ictus_app.state.document import Remark
from support.projects import Button, answer, save


@pytest.fixture
def slow_save(monkeypatch):
    """Saves wait until this is set."""
    gate, project_bytes = threading.Event(), keeper.project_bytes
    monkeypatch.setattr(keeper, "project_bytes", lambda *a: gate.wait(20) and project_bytes(*a))
    yield gate
    gate.set()


def remark(session, text):
    session.library.set_remarks([Remark(0, 1, text)], "Remark")


def questions(window):
    return [box.text() for box in window.findChildren(QMessageBox) if box.isVisible()]


def test_a_cancelled_save_writes_nothing_and_says_so(worked, settle, folder, slow_save):
    (path := folder / "a.ictus").write_text("old")
    worked.keeper.save(path, worked.close_without_asking)
    worked.progress.cancel_button.click()
    slow_save.set()
    settle()
    assert (path.read_text(), worked.keeper.path, worked.isVisible()) == ("old", None, True)
    assert worked.statusBar().currentMessage() == "Did not save a.ictus"


def test_a_save_cancelled_too_late_counts(worked, session, settle, folder, slow_save):
    worked.keeper.save(folder / "a.ictus")
    slow_save.set()
    session.runner.tasks[-1].wait()
    worked.progress.cancel_button.click()
    settle()
    assert (worked.keeper.path, worked.keeper.is_unsaved) == (folder / "a.ictus", False)


def test_a_slow_save_does_not_lend_its_name_to_the_next_project(worked, settle, folder, slow_save):
    worked.keeper.save(folder / "a.ictus")
    slow_save.set()
    worked.keeper.start_afresh()
    settle()
    assert (worked.keeper.path, worked.keeper.is_unsaved) == (None, False)
    assert "héllo" in (folder / "a.ictus").read_text("utf-8")


def test_work_done_during_the_last_save_is_asked_about(worked, session, settle, folder, slow_save):
    worked.keeper.path = folder / "a.ictus"
    worked.close()
    answer(worked, Button.Save)
    remark(session, "meanwhile")
    slow_save.set()
    settle()
    assert worked.isVisible() and questions(worked)


def test_work_done_while_a_project_opens_is_asked_about(worked, session, settle, folder):
    other, mine = (save(worked, settle, folder / name) for name in ("b.ictus", "a.ictus"))
    worked.open_paths([other])
    remark(session, "meanwhile")
    settle()
    answer(worked, Button.Save)
    settle()
    assert "meanwhile" in mine.read_text("utf-8") and worked.keeper.path == other


def test_old_jobs_do_not_land_in_a_new_project_but_exports_finish(window, session, settle):
    gate, landed = threading.Event(), []
    for title in ("Training", "Exporting"):
        session.runner.start(title, as_job(lambda t=title: gate.wait(20) and t), landed.append)
    window.project.start_afresh()
    gate.set()
    settle()
    assert landed == ["Exporting"]


def test_the_project_that_was_chosen_last_opens(worked, settle, folder):
    paths = [save(worked, settle, folder / name) for name in ("a.ictus", "b.ictus", "c.ictus")]
    for path in paths[:2]:
        worked.open_paths([path])
    settle()
    assert worked.keeper.path == paths[1]


def test_hiding_a_part_is_a_change_to_a_project(worked, session, settle, folder):
    save(worked, settle, folder / "a.ictus")
    session.hide_parts(frozenset({1}))
    assert worked.keeper.is_unsaved


def test_another_windows_save_is_not_replaced_unasked(worked, session, settle, folder):
    path = save(worked, settle, folder / "a.ictus")
    path.write_text("theirs")
    os.utime(path, (path.stat().st_mtime + 5,) * 2)
    worked.project.save()
    settle()
    assert path.read_text() == "theirs"
    answer(worked, Button.Yes)
    settle()
    assert "héllo" in path.read_text("utf-8") and not worked.keeper.was_saved_elsewhere


def test_a_damaged_recovery_copy_does_not_hide_the_next(worked, session, settle, folder):
    sound, damaged = RecoveryCopy(), RecoveryCopy()
    sound.path.parent.mkdir(parents=True, exist_ok=True)
    sound.path.write_bytes(save(worked, settle, folder / "a.ictus").read_bytes())
    os.utime(sound.path, (1e9, 1e9))
    damaged.path.write_text('{"format": "ictus-pro')
    worked.keeper.start_afresh()
    worked.project.offer_recovery()
    answer(worked, Button.Yes)
    settle()
    assert "damaged" in session.faults[0] and damaged.path.exists()
    worked.fault_box.accept()
    answer(worked, Button.Yes)
    settle()
    assert session.document.remarks[0].text == "héllo 春"


def test_scores_dropped_with_a_project_join_it(worked, session, settle, folder):
    (extra := folder / "extra.krn").write_text("!!!OTL: Extra\n**kern\n*M4/4\n1c\n*-\n")
    worked.open_paths([extra, save(worked, settle, folder / "a.ictus")])
    settle()
    titles = [document.score.title for document in session.library.documents]
    assert titles == ["Kinds of syncopation", "Extra"]


def test_a_second_save_follows_a_slow_one_while_the_window_goes_on(
    worked, session, settle, folder, slow_save
):
    worked.keeper.save(path := folder / "a.ictus")
    remark(session, "meanwhile")
    worked.project.save()
    assert not path.exists()
    slow_save.set()
    settle()
    assert "meanwhile" in path.read_text("utf-8") and not worked.keeper.is_unsaved
    assert not questions(worked)


def test_closing_during_a_save_waits_for_it_and_asks_nothing(worked, settle, folder, slow_save):
    worked.keeper.save(path := folder / "a.ictus")
    worked.close()
    assert worked.isVisible() and not questions(worked)
    slow_save.set()
    settle()
    assert not worked.isVisible() and "héllo" in path.read_text("utf-8")


def test_a_slow_recovery_copy_holds_nothing_up_and_is_not_left_behind(worked, settle, slow_save):
    worked.keeper.copy_timer.timeout.emit()
    worked.keeper.start_afresh()
    assert any(task.thread.is_alive() for task in worked.session.runner.tasks)
    slow_save.set()
    settle()
    assert not worked.keeper.recovery.path.exists()


@pytest.mark.parametrize("leave", [lambda w: w.project.start_afresh(), lambda w: w.close()])
def test_save_as_during_the_save_before_leaving_keeps_the_work(
    worked, settle, folder, slow_save, monkeypatch, leave
):
    worked.keeper.path = folder / "a.ictus"
    leave(worked)
    answer(worked, Button.Save)
    monkeypatch.setattr(commands, "ask_save_path", lambda *_: folder / "b.ictus")
    worked.project.save_as()
    slow_save.set()
    settle()
    assert all("héllo" in (folder / name).read_text("utf-8") for name in ("a.ictus", "b.ictus"))
    assert worked.isVisible() and worked.session.document


def test_new_waits_for_every_save_and_is_asked_about_once(
    worked, session, settle, folder, slow_save
):
    worked.keeper.save(path := folder / "a.ictus")
    remark(session, "meanwhile")
    for command in (worked.project.save, worked.project.save, worked.project.start_afresh):
        command()
    slow_save.set()
    settle()
    assert "meanwhile" in path.read_text("utf-8") and not session.document
    slow_save.clear()
    worked.keeper.save(folder / "b.ictus")
    worked.keeper.note_edit()
    worked.close()
    worked.close()
    slow_save.set()
    settle()
    assert len(questions(worked)) == 1


def test_closing_during_an_export_asks_first(window, session):
    written = threading.Event()
    session.runner.start("Exporting", as_job(lambda: written.wait(20)), print)
    window.close()
    assert questions(window) == ["A file is still being written."]
    answer(window, Button.Cancel)
    assert window.isVisible()
    window.close()
    written.set()
    answer(window, Button.Close)
    assert not window.isVisible()
