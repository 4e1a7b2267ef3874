from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent

from ictus_app.examples import examples
from ictus_app.figures.style import Style
from ictus_app.window.manual import Manual, manual_pages
from ictus_app.window.theme import choose_theme

EXAMPLE = examples()["Kinds of syncopation"]


@pytest.mark.parametrize("title", examples())
def test_every_example_opens_with_its_heatmap(window, settle, session, title):
    window.open_paths([examples()[title]])
    settle()
    assert not session.faults
    assert (window.tabs.front.overview.heatmap.cells >= 0).any()


def test_the_empty_window_offers_an_example(window, settle, session):
    window.tabs.front.empty.buttons["Open an Example"].click()
    settle()
    assert session.score.source.path.stem == "maple_leaf_rag"


def test_a_dropped_file_opens_once_and_is_remembered(window, settle, session):
    files = QMimeData()
    files.setUrls([QUrl.fromLocalFile(EXAMPLE)])
    held = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    for _ in range(2):
        window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, files, *held))
        settle()
    assert len(session.library.documents) == 1
    session.library.close(session.document)
    window.menus.recent.aboutToShow.emit()
    window.menus.recent.actions()[0].trigger()
    settle()
    assert session.score.title == "Kinds of syncopation"


def test_an_edited_file_is_read_afresh(window, settle, session, tmp_path):
    path = tmp_path / "tune.krn"
    for notes in ("2c", "4c\n4d"):
        path.write_text(f"**kern\n*M2/4\n{notes}\n*-\n")
        window.open_paths([path])
        settle()
    assert len(session.analysis.lines[0]) == 2


def test_a_bad_file_is_named_and_open_work_is_untouched(window, settle, session, tmp_path):
    window.open_paths([EXAMPLE])
    settle()
    before = session.analysis
    (tmp_path / "bad.krn").write_text("**kern\t**kern\n4c\t4d\n4e\n*-\t*-\n")
    window.open_paths([tmp_path / "bad.krn", tmp_path / "absent.mid"])
    settle()
    assert "bad.krn: line 3" in window.fault_box.text()
    assert "absent.mid" in window.fault_box.text()
    assert session.analysis is before


def test_the_dark_theme_reaches_the_figures(window, settle, qapp):
    window.open_paths([EXAMPLE])
    settle()
    try:
        choose_theme("dark")
        qapp.processEvents()
        corner = window.tabs.front.grid.viewport().grab().toImage().pixelColor(1, 1)
    finally:
        choose_theme("light")
    assert corner == Style(dark=True).paper


def test_the_manual_shows_each_page(window):
    manual = Manual(window)
    assert manual.contents.count() == len(manual_pages()) > 0
    for row, heading in enumerate(manual_pages()):
        manual.contents.setCurrentRow(row)
        assert manual.page.toPlainText().startswith(heading)


def test_a_saved_grammar_opens_in_the_lab(window, settle, session):
    window.open_paths([Path(__file__).parents[2] / "fixtures" / "format-1" / "cadence.ictus-hmm"])
    settle()
    assert (window.tabs.front_name, session.faults) == ("lab", [])
    assert window.tabs.front.lab.grammar


def test_a_later_fault_keeps_all_the_earlier_ones_and_a_flood_is_counted(window):
    window.show_fault("\n".join(f"fault {number}" for number in range(30)))
    window.show_fault("another")
    assert window.fault_box.detailedText().splitlines()[-2:] == ["fault 29", "another"]
    window.show_fault("\n".join(f"fault {number}" for number in range(5000)))
    assert window.fault_box.detailedText().endswith("and 3,001 more")
    window.fault_box.accept()
    window.show_fault("afresh")
    assert window.fault_box.text() == "afresh"
