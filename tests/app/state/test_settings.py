import threading

import pytest
from PySide6.QtCore import QByteArray

from ictus_app.state import settings


@pytest.mark.parametrize("value", [[], ["one, é"], ["a", "b"], 300, "a, b", QByteArray(b"\0\xff")])
def test_a_value_is_recalled_before_and_after_a_slow_disk_takes_it(qapp, monkeypatch, value):
    disk, write = threading.Event(), settings._write
    monkeypatch.setattr(settings, "_write", lambda *entry: disk.wait(20) and write(*entry))
    settings.keep("key", value)
    assert settings.recall("key", type(value)()) == value
    disk.set()
    settings.finish_writing()
    assert settings.recall("key", type(value)()) == value
