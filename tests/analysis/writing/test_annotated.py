import re
from pathlib import Path

import pytest
from lxml import etree

from ictus.errors import IctusError
from ictus.reading import read, read_bytes
from ictus.reading.musicxml import partwise_tree
from ictus.writing import score_bytes
from ictus.writing.annotated import AddedSpine, coloured_musicxml, kern_with_spines
from support.random_scores import notes_by_part, onsets_by_part, random_score

# Each line, and what the added spine must have there.
DUET = [
    ("!!!OTL: Voilà déjà", None),
    ("**kern\t**kern\t**text", "**bits"),
    ("*M2/4\t*M2/4\t*", "*"),
    ("=1-\t=1-\t=1-", "=1-"),
    ("*\t*^\t*", "*"),
    (".\t8qd\t.\t.", "."),
    ("2C\t8c\t2g\tlà", "0.0000"),
    ("!\t!\t! a remark\t!", "!"),
    ("", None),
    (".\t[4.d\t.\t.", "0.5000"),
    ("*\t*v\t*v\t*", "*"),
    ("=2\t=2\t=2", "=2"),
    ("4r\t4d]\t.", "."),
    ("!! on the whole", None),
    ("4C\t4r\t.", "3.0000"),
    ("==\t==\t==", "=="),
    ("*-\t*-\t*-", "*-"),
    ("!!!END: fin", None),
]


def onset_spine(score, name="bits"):
    """Each onset's value is its time in quarters, which a reader of the result can check."""
    onsets = score.rhythm().onsets.tolist()
    return AddedSpine(name, {tick: tick / score.ticks_per_quarter for tick in onsets})


@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    ("encoding", "mark"),
    [
        ("utf-8", ""),
        ("utf-8", "\ufeff"),
        ("cp1252", ""),
        ("utf-16-le", "\ufeff"),
        ("utf-16-be", "\ufeff"),
    ],
)
def test_only_the_spine_is_added_in_any_encoding(encoding, mark, ending):
    data = (mark + ending.join(line for line, _ in DUET)).encode(encoding)
    (score,) = read_bytes(data, Path("duet.krn"))
    expected = ending.join(f"{line}\t{added}" if added else line for line, added in DUET)
    assert kern_with_spines(score, [onset_spine(score)], data) == (mark + expected).encode(encoding)


def test_other_pieces_of_the_file_are_left_alone():
    first, second = b"**kern\n*M2/4\n2c\n*-\n", b"**kern\n*M2/4\n4c  \n4d\n*-\n"
    score = read_bytes(first + second, Path("two.krn"))[1]
    spines = [onset_spine(score, "Violin 1\t(é)"), AddedSpine("none", {0: float("nan")})]
    assert kern_with_spines(score, spines, first + second) == first + (
        b"**kern\t**Violin-1\t**none\n*M2/4\t*\t*\n4c\t0.0000\t.  \n4d\t1.0000\t.\n*-\t*-\t*-\n"
    )


@pytest.mark.parametrize("name", ["joplin/mapleleaf.krn", "quartets/mozart/k155-01.krn"])
def test_taking_the_spine_away_gives_back_the_real_file(shared, name):
    path = shared / "corpora" / name
    (score,) = read(path)
    result = kern_with_spines(score, [onset_spine(score)])
    added = re.compile(rb"^((?!!!)[^\r\n]*)\t([^\t\r\n]*)", re.MULTILINE)
    assert added.sub(rb"\1", result) == path.read_bytes()
    values = [
        float(field)
        for _, field in added.findall(result)
        if field[-1:].isdigit() and field[:1] != b"="
    ]
    assert values == pytest.approx([float(time) for time in score.rhythm().quarters()], abs=1e-4)
    assert notes_by_part(read_bytes(result, path)[0]) == notes_by_part(score)


def test_a_score_from_another_format_gets_the_spine_beside_its_transcription():
    score = random_score(3)
    result = kern_with_spines(score, [onset_spine(score)])
    fields = [line.split("\t")[-1] for line in result.decode().splitlines()]
    values = [float(field) for field in fields if re.fullmatch(r"-?[0-9]+\.[0-9]+", field)]
    assert values == pytest.approx([float(time) for time in score.rhythm().quarters()], abs=1e-4)
    assert onsets_by_part(read_bytes(result, Path("a.krn"))[0]) == onsets_by_part(score)


def test_a_file_that_has_changed_is_refused(tmp_path):
    path = tmp_path / "tune.krn"
    path.write_text("**kern\n*M2/4\n2c\n*-\n")
    (score,) = read(path)
    path.write_text("**kern\n*M2/4\n4r\n4c\n*-\n")
    with pytest.raises(IctusError, match="has changed since it was read"):
        kern_with_spines(score, [onset_spine(score)])


@pytest.mark.parametrize("original", [True, False])
def test_a_note_and_its_tied_continuation_take_their_colour(original):
    data = b"**kern\n*M2/4\n=1\n4c\n[4d\n=2\n4d]\n4e\n*-\n"
    (score,) = read_bytes(data, Path("tune.krn"))
    if original:
        data = score_bytes(score, ".musicxml")
        (score,) = read_bytes(data, Path("tune.musicxml"))
    result = coloured_musicxml(score, {(0, score.ticks_per_quarter): "#d03c3f"}, data)
    colours = [note.get("color") for note in etree.fromstring(result).iter("note")]
    assert colours == [None, "#D03C3F", "#D03C3F", None]


def test_a_real_song_changes_only_in_its_colours(shared):
    path = shared / "corpora/lieder/Gounod,_Charles/lc5079391.mxl"
    (score,) = read(path)
    colours = {(0, onset): "#123456" for onset in score.parts[0].onsets.tolist()}
    coloured, voice = coloured_musicxml(score, colours), score.parts[0]
    with partwise_tree(coloured) as result, partwise_tree(path.read_bytes()) as original:
        assert len(result.xpath("//note[@color='#123456']")) == len(voice.notes) + len(voice.ties)
        for tree in (result, original):
            etree.strip_attributes(tree, "color")
        assert etree.tostring(result) == etree.tostring(original)
