"""From the bytes of a MusicXML or compressed .mxl file to a partwise tree, safely."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TypeAlias

from lxml import etree

from ictus.courtesy import giving_way, uninterrupted
from ictus.errors import ReadError
from ictus.reading import limits
from ictus.text import decode

Element: TypeAlias = etree._Element

_CONTAINER = "META-INF/container.xml"
_DECLARED = re.compile(rb"\s*<\?xml[^>]{0,80}encoding=[\"']([A-Za-z0-9_-]{1,40})")
_POSITION = re.compile(r", line \d+, column \d+.*", re.DOTALL)
# zipfile reports a damaged, encrypted or unusual archive in all these ways.
_ZIP_FAULTS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, OSError, ValueError)


@contextmanager
def partwise_tree(data: bytes) -> Iterator[Element]:
    """The ``score-partwise`` element. A note's ``source`` is its index in ``iter("note")``.

    Afterwards its bars are emptied in turn: freed all at once, they would hold up a window.
    """
    if data.startswith(b"PK"):
        data = _unpack(data)
    if len(data) > limits.MEGABYTE:
        limits.check(data.count(b"</note>"), limits.MAX_NOTES, "notes and rests")
        parts = max(1, data.count(b"</score-part>"))
        limits.check(data.count(b"<measure ") // parts, limits.MAX_BARS, "bars")
    root = _parse(data)
    if root.tag.startswith("{"):
        for element in root.iter("{*}*"):
            element.tag = etree.QName(element).localname
    if root.tag == "score-timewise":
        _make_partwise(root)
    if root.tag != "score-partwise":
        raise ReadError(f"this is not a MusicXML score: it starts with <{root.tag[:40]}>")
    try:
        yield root
    finally:
        with uninterrupted():
            for measure in giving_way(root.iterfind("part/measure")):
                measure.clear()


def _parse(data: bytes) -> Element:
    declared = _DECLARED.match(data)
    text = decode(data, declared[1].decode()) if declared else decode(data)
    if "<!ENTITY" in text:
        raise ReadError("the file defines XML entities, which Ictus never follows")
    parser = etree.XMLParser(
        encoding="utf-8",
        resolve_entities=False,
        load_dtd=False,
        no_network=True,
        remove_blank_text=True,
        remove_comments=True,
        remove_pis=True,
    )
    body = text.lstrip()
    try:
        return etree.fromstring(body.encode(errors="replace"), parser)
    except etree.XMLSyntaxError as error:
        line = (error.lineno or 1) + text.count("\n", 0, len(text) - len(body))
        cause = " ".join(_POSITION.sub("", str(error.msg)).split())
        raise ReadError(f"broken XML: {cause}", f"line {line}") from None


def _unpack(data: bytes) -> bytes:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            return _member(archive, _score_name(archive), limits.MAX_FILE_BYTES)
    except _ZIP_FAULTS as error:
        raise ReadError(f"the compressed file is damaged: {error}") from None


def _member(archive: zipfile.ZipFile, name: str, limit: int) -> bytes:
    entry = archive.getinfo(name)
    limits.check_size(entry.file_size, limit, "the unpacked file")
    # Only deflate, which the format prescribes, can be stopped at the size that it declares.
    if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ReadError("the file is compressed in a way that MusicXML does not allow")
    with archive.open(entry) as member:
        return member.read(entry.file_size + 1)


def _score_name(archive: zipfile.ZipFile) -> str:
    names = archive.namelist()
    if _CONTAINER in names:
        for rootfile in _parse(_member(archive, _CONTAINER, limits.MEGABYTE)).iter("{*}rootfile"):
            if (name := rootfile.get("full-path", "")) in names:
                return name
    # Archivers often mangle a name that has accents, so that the container's does not match.
    scores = [
        name
        for name in names
        if name.lower().endswith((".xml", ".musicxml"))
        and not name.startswith(("META-INF/", "__MACOSX/"))
    ]
    if len(scores) != 1:
        raise ReadError("the compressed file does not name a MusicXML score that it holds")
    return scores[0]


def _make_partwise(root: Element) -> None:
    root.tag = "score-partwise"
    parts: dict[str | None, Element] = {}
    for measure in root.findall("measure"):
        for share in measure.findall("part"):
            name = share.get("id")
            if name not in parts:
                parts[name] = etree.SubElement(root, "part", id=name or "")
            share.tag = "measure"
            share.attrib.clear()
            share.attrib.update(dict(measure.attrib))
            parts[name].append(share)
        root.remove(measure)
