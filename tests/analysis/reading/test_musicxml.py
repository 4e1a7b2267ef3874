import io
import zipfile
from pathlib import Path

import pytest

from ictus.errors import ReadError
from ictus.reading import limits, read_bytes
from ictus.reading.musicxml import partwise_tree
from ictus.score import Key, Mark
from support.texts import (
    attributes,
    beats,
    durations,
    musicxml,
    musicxml_text,
    note,
    onsets,
    pitches,
    words,
)

START, STOP = '<tie type="start"/>', '<tie type="stop"/>'
SIMPLE = musicxml_text([attributes() + note(1) + note(1)])


def move(tag, duration):
    return f"<{tag}><duration>{duration}</duration></{tag}>"


def tuplet(value, actual, normal):
    counts = f"<actual-notes>{actual}</actual-notes><normal-notes>{normal}</normal-notes>"
    return f"<type>{value}</type><time-modification>{counts}</time-modification>"


def packed(members):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return data.getvalue()


def test_cue_notes_grace_notes_and_chord_symbols_are_no_onsets():
    chord = "<harmony><root><root-step>C</root-step></root><kind>major</kind></harmony>"
    bar = attributes() + chord + note(1, before="<cue/>") + note(0, before="<grace/>") + note(1)
    assert onsets(musicxml([bar])) == "1"


def test_a_note_tied_from_a_grace_note_is_struck():
    bar = attributes() + note(1) + note(0, more=START, before="<grace/>") + note(1, more=STOP)
    assert onsets(musicxml([bar])) == "0 1"


def test_divisions_may_change_anywhere():
    change = "<attributes><divisions>{}</divisions></attributes>".format
    bars = [attributes() + note(1) + change(3) + note(1) + note(2), change(0.5) + note(1)]
    assert onsets(musicxml(bars)) == "0 1 4/3 2"


def test_a_tie_that_never_stops_swallows_nothing():
    score = musicxml([attributes() + note(1, more=START) + note(1), note(2)])
    assert (onsets(score), durations(score)) == ("0 1 2", "1 1 2")


def test_a_tie_may_cross_staves():
    bar = note(1, more=f"{START}<staff>1</staff>") + note(1, more=f"{STOP}<staff>2</staff>")
    score = musicxml([attributes() + bar])
    assert (durations(score, 0), onsets(score, 1)) == ("2", "")


def test_a_tie_reaches_into_both_endings():
    ending = '<barline location="left"><ending number="{}" type="start"/></barline>'.format
    repeat = '<barline><repeat direction="backward"/></barline>'
    bars = [
        attributes() + note(2, more=START),
        ending(1) + note(2, more=STOP) + repeat,
        ending(2) + note(1, more=STOP) + note(1),
    ]
    score = musicxml(bars)
    assert (onsets(score), durations(score)) == ("0 5", "4 1")


@pytest.mark.parametrize("back", [483, 480])
def test_a_backup_over_rounded_tuplets_reaches_the_true_place(back):
    seven = note(69, more=tuplet("16th", 7, 4)) * 7
    score = musicxml([attributes(480) + note(480) + seven + move("backup", back) + note(480, "E4")])
    assert onsets(score) == "0 1 8/7 9/7 10/7 11/7 12/7 13/7"
    assert score.warnings == ()


def test_a_rounded_forward_lands_on_its_triplet():
    bar = attributes(256) + move("forward", 171) + note(85, more=tuplet("eighth", 3, 2)) + note(256)
    assert onsets(musicxml([bar])) == "2/3 1"


def test_a_fault_in_one_part_stays_in_its_bar():
    score = musicxml(
        [attributes() + note(2), note(3), note(1), note(2)],
        [attributes() + note(2), note(2), note(2), note(1) + note(1)],
    )
    assert beats(score, 1) == [1, 1, 1, 1, 2]
    assert score.bars.irregular.tolist() == [False, True, False, False]


def test_surplus_rests_and_empty_measures_keep_the_meter():
    score = musicxml(
        [attributes() + note(2), "", note(2)], [attributes() + note(2, "") * 2, "", note(2)]
    )
    assert (onsets(score), score.warnings) == ("0 4", ())


def test_a_part_in_six_eight_shares_the_bars_of_one_in_two_four():
    voice = [attributes(2) + note(2, more="<type>quarter</type>") * 2] * 2
    piano = [attributes(2, "6/8") + note(1, more="<type>eighth</type>") * 6] * 2
    score = musicxml(voice, piano)
    assert (onsets(score, 0), onsets(score, 1)[:17]) == ("0 1 2 3", "0 1/3 2/3 1 4/3 5")


def test_a_part_that_omits_a_change_of_meter_is_not_stretched():
    quarter = note(1, more="<type>quarter</type>")
    first = attributes() + quarter * 2
    score = musicxml([first, attributes(1, "3/4") + quarter * 3], [first, quarter * 3])
    assert onsets(score, 1) == "0 1 2 3 4"


@pytest.mark.parametrize(
    ("time", "meter"),
    [
        ("<beats>3+2</beats><beat-type>8</beat-type>", "3+2/8"),
        (
            "<beats>2</beats><beat-type>4</beat-type><beats>3</beats><beat-type>8</beat-type>",
            "4+3/8",
        ),
        ("<senza-misura/>", "None"),
    ],
)
def test_signatures(time, meter):
    score = musicxml([f"<attributes><time>{time}</time></attributes>{note(1)}"])
    assert str(score.bars.meter(0)) == meter


def test_pitch_is_as_it_sounds():
    clarinet = (
        "<key><fifths>2</fifths><mode>major</mode></key>"
        "<transpose><diatonic>-1</diatonic><chromatic>-2</chromatic></transpose>"
    )
    score = musicxml([attributes(more=clarinet) + note(2, "C5")])
    assert (pitches(score), score.parts[0].notes["step"].tolist()) == ([70], [34])
    assert score.keys == (Key(0, 0, 0, "major"),)


def test_words_tempo_marks_and_titles():
    def lyric(text, kind, verse=1):
        return f'<lyric number="{verse}"><syllabic>{kind}</syllabic><text>{text}</text></lyric>'

    tempo = (
        "<direction><direction-type><metronome><beat-unit>quarter</beat-unit><beat-unit-dot/>"
        "<per-minute>c. 60</per-minute></metronome></direction-type></direction>"
    )
    first = note(1, more=lyric("1. Mor", "begin") + lyric("A", "begin", 2))
    second = note(1, more="<notations><fermata/></notations>" + lyric("gen", "end"))
    head = (
        "<work><work-title>Lieder</work-title></work><movement-title>Früh</movement-title>"
        '<identification><creator type="composer">Anon.</creator></identification>'
    )
    score = musicxml([attributes() + tempo + first + second], head=head)
    assert words(score) == [("Mor", True), ("gen", False)]
    assert score.parts[0].notes["marks"].tolist() == [0, Mark.FERMATA]
    assert (score.tempos, score.parts[0].name) == (((0, 90),), "Voice")
    assert (score.title, score.metadata["composer"]) == ("Lieder: Früh", "Anon.")


def test_title_and_composer_fall_back_on_the_printed_page():
    place = 'font-size="{}" justify="{}" default-y="{}"'
    words = f"<credit><credit-words {place}>{{}}</credit-words></credit>".format
    head = "<defaults><page-layout><page-height>1000</page-height></page-layout></defaults>"
    head += words(9, "right", 20, "Page 1") + words(12, "right", 800, "Anon.")
    score = musicxml([note(1)], head=head + words(24, "center", 900, "A Rag"))
    assert (score.title, score.metadata["composer"]) == ("A Rag", "Anon.")


def test_a_source_is_the_index_of_its_note():
    data = musicxml_text([attributes() + note(1, "") + note(1, "E4")], [note(2, "G4")]).encode()
    with partwise_tree(data) as root:
        steps = [each.findtext("pitch/step") for each in root.iter("note")]
    parts = read_bytes(data, Path("a.xml"))[0].parts
    assert [steps[part.notes["source"][0]] for part in parts] == ["E", "G"]


def test_a_declared_encoding_is_followed():
    text = musicxml_text([note(1)], head="<movement-title>Píseň česká</movement-title>")
    data = text.replace("UTF-8", "ISO-8859-2").encode("iso-8859-2")
    assert read_bytes(data, Path("a.xml"))[0].title == "Píseň česká"


def test_entities_and_external_files_are_never_read(tmp_path):
    (tmp_path / "other.dtd").write_text('<!ENTITY title "leaked">')
    address = (tmp_path / "other.dtd").as_uri()
    text = musicxml_text([note(1)], head="<movement-title>A&title;</movement-title>")
    outside = text.replace("\n", f'<!DOCTYPE score-partwise SYSTEM "{address}">', 1)
    assert read_bytes(outside.encode(), Path("a.xml"))[0].title == "A"
    inside = text.replace("\n", f'<!DOCTYPE a [<!ENTITY title SYSTEM "{address}">]>', 1)
    with pytest.raises(ReadError, match="entities"):
        read_bytes(inside.encode(), Path("a.xml"))


def test_an_archive_needs_no_container_and_is_not_unpacked_past_the_limit(monkeypatch):
    assert onsets(read_bytes(packed({"a.xml": SIMPLE}), Path("a.mxl"))[0]) == "0 1"
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", limits.MEGABYTE)
    with pytest.raises(ReadError, match="the unpacked file is over 1 MB"):
        read_bytes(packed({"a.xml": SIMPLE + " " * limits.MEGABYTE}), Path("a.mxl"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (SIMPLE[:-30].encode(), "line 3: broken XML"),
        (b"<html/>", "not a MusicXML score"),
        (SIMPLE.replace("<duration>1", "<duration>x").encode(), r"line 3 \(bar 1\): <duration>"),
        (SIMPLE.replace("<divisions>1", "<divisions>0").encode(), "<divisions> must be above"),
        (packed({"a.xml": SIMPLE})[:-30], "damaged"),
        (packed({"a.txt": ""}), "does not name a MusicXML score"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_faults_name_place_and_cause(data, message):
    with pytest.raises(ReadError, match=message):
        read_bytes(data, Path("a.mxl"))
