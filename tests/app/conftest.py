import gc

import pytest
from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QApplication

from ictus_app.figures.plot import PlotView
from ictus_app.playback.player import Player
from ictus_app.state import settings
from ictus_app.state.session import Session


@pytest.fixture(autouse=True, scope="module")
def no_collecting_on_job_threads():
    """As in the application, where a widget freed by a job's thread would crash or hang Qt."""
    gc.disable()
    yield
    gc.collect()
    gc.enable()


@pytest.fixture(autouse=True)
def private_settings(tmp_path, monkeypatch):
    """Keep tests away from the user's own settings, recovery files and profiles."""
    for variable in ("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"):
        monkeypatch.setenv(variable, str(tmp_path / ".home"))
    QSettings.setDefaultFormat(QSettings.Format.IniFormat)
    QSettings.setPath(
        QSettings.Format.IniFormat, QSettings.Scope.UserScope, str(tmp_path / ".home")
    )
    yield
    settings.finish_writing()


@pytest.fixture(autouse=True)
def silent_speaker(monkeypatch):
    monkeypatch.setattr("ictus.sound.speaker.BACKENDS", ("NULL",))
    yield
    if Player.shared.cache_info().currsize:
        Player.shared().stop()


@pytest.fixture
def session(qapp):
    """A session whose ``faults`` lists the messages that a user would have been shown."""
    session = Session()
    session.faults = []
    session.failed.connect(session.faults.append)
    yield session
    session.runner.stop()


@pytest.fixture
def settle(qtbot, session):
    """Wait until every job has ended and every plot is drawn."""

    def is_settled():
        plots = (
            plot for top in QApplication.topLevelWidgets() for plot in top.findChildren(PlotView)
        )
        return not (session.runner.tasks or any(plot.is_waiting for plot in plots))

    return lambda: qtbot.waitUntil(is_settled, timeout=120_000)


@pytest.fixture
def window(qtbot, session):
    from ictus_app.window.main_window import MainWindow

    window = MainWindow(session)
    window.resize(1366, 768)
    window.show()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow)
    yield window
    window.close_without_asking()
    window.deleteLater()
