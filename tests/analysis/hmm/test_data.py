from dataclasses import replace
from pathlib import Path

import pytest

from ictus.errors import IctusError, ReadError
from ictus.hmm.dataset import Dataset
from ictus.hmm.extraction import Recipe, extract
from ictus.hmm.files import load_sequences
from ictus.jobs import finish
from ictus.reading import read_bytes
from support.rhythms import typed

SONG = """**kern	**text	**stress
*M3/4	*	*
*k[b-]	*	*
*F:	*	*
{4c	The	0
=1	=1	=1
4.f	riv-	1
8g	.	.
4b-}	-er	0
=2	=2	=2
{4a	runs	1
4r	.	.
4a	a-	0
=3	=3	=3
2f}	-way	1
==	==	==
*-	*-	*-
"""


def spelt(dataset):
    return [" ".join(dataset.alphabet.spell(sequence)) for sequence in dataset.sequences]


def cut(*viewpoints, text=SONG, **recipe):
    scores = read_bytes(text.encode(), Path("song.krn"))
    return finish(extract(scores, Recipe(viewpoints, **recipe), "Song"))


@pytest.mark.parametrize(
    ("viewpoint", "expected"),
    [
        ("duration", "1 3/2 1/2 1 2 1 2"),
        ("position", "@2 @0 @3/2 @2 @0 @2 @0"),
        ("pitch", "C4 F4 G4 Bb4 A4 A4 F4"),
        ("degree", "5 1 2 4 3 3 1"),
        ("interval", "_ +3 +1 +2 -1 0 -2"),
        ("semitones", "_ +5 +2 +3 -1 0 -4"),
        ("contour", "_ up up up down same down"),
        ("stress", "x- xx -- x- xx x- xx"),
    ],
)
def test_viewpoints(viewpoint, expected):
    assert spelt(cut(viewpoint)) == [expected]


@pytest.mark.parametrize(
    ("recipe", "expected"),
    [
        ({"unit": "phrase"}, ["C4 F4 G4 Bb4", "A4 A4 F4"]),
        ({"unit": "bar"}, ["C4", "F4 G4 Bb4", "A4 A4", "F4"]),
        ({"unit": "ending", "last": 2}, ["G4 Bb4", "A4 F4"]),
        ({"unit": "syllables", "last": 2}, ["F4 G4 Bb4", "A4 F4"]),
    ],
)
def test_units(recipe, expected):
    assert spelt(cut("pitch", **recipe)) == expected


def test_without_phrase_marks_a_rest_ends_a_phrase():
    unmarked = SONG.replace("{", "").replace("}", "")
    assert spelt(cut("pitch", text=unmarked, unit="phrase")) == ["C4 F4 G4 Bb4 A4", "A4 F4"]


def test_stress_comes_from_accented_words():
    text = "**kern\t**text\n4c\tDó-\n4d\t-mi-\n4e\t-nus\n*-\t*-\n"
    assert spelt(cut("stress", text=text)) == ["xx x- x-"]


def test_a_symbol_combines_viewpoints_in_the_papers_order():
    dataset = cut("pitch", "interval", "stress", unit="ending", last=4)
    assert spelt(dataset) == ["x-|_|C4 xx|+3|F4 --|+1|G4 x-|+2|Bb4"]
    assert dataset.left_out == ("phrases of fewer than 4 notes (1)",)
    assert dataset.origins[0].syllables == ("The", "riv", "", "-er")


def test_what_cannot_be_used_is_named():
    assert spelt(cut("pitch", where=("Meter = 3/4",)))
    with pytest.raises(IctusError, match="pieces without meter=2/4"):
        cut("pitch", where=("meter=2/4",))
    with pytest.raises(IctusError, match="parts with no words"):
        cut("stress", text="**kern\n4c\n*-\n")
    with pytest.raises(IctusError, match="1,001 different symbols"):
        Dataset.of([[str(number) for number in range(1001)]])


def load(tmp_path, name, content, **options):
    (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return finish(load_sequences([tmp_path / name], **options))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", "a b é\nb a\n"),
        ("a.TXT", "\ufeffa  b\te\u0301 \r\n\r\nb a"),
        ("a.txt", "a b é\rb a\r".encode("utf-16")),
        ("a.txt", "a b é\nb a\n".encode("cp1252")),
        ("a.csv", "a,b,é\nb,a\n"),
        ("a.csv", "a;b;é\r\n;;\r\nb;a;\r\n"),
        ("a.csv", "a b é\nb a\n"),
        ("a.csv", "My tunes\nName,Sequence\none,a b é\ntwo,b a\n"),
        ("a.tsv", "id\tsymbol\n1\ta\n1\tb\n1\té\n2\tb\n2\ta\n"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    assert spelt(load(tmp_path, name, content)) == ["a b é", "b a"]


def test_columns_and_numbers_can_have_musical_meaning(tmp_path):
    dataset = load(tmp_path, "a.csv", "piece,pitch,duration\nx,C4,1\nx,D4,1/2\n")
    assert (spelt(dataset), dataset.alphabet.viewpoints) == (["1|C4 1/2|D4"], ("duration", "pitch"))
    assert spelt(load(tmp_path, "a.txt", "3 1 0.5", lengths_in="eighths")) == ["3/2 1/2 1/4"]


def test_a_number_is_one_symbol_however_it_is_spelt(tmp_path):
    rows = ["piece;position;duration", "x;0;1,5", "x;@1.5;3/2", "x;3,0;0.333333333", "x;10/3;2.0"]
    assert spelt(load(tmp_path, "a.csv", "\n".join(rows))) == ["@0|3/2 @3/2|3/2 @3|1/3 @10/3|2"]
    assert spelt(load(tmp_path, "a.csv", "piece,duration\nx,long\nx,short")) == ["long short"]


def test_lines_of_words_that_seldom_recur_have_no_title(tmp_path):
    text = "\n".join(f"the word{line} verb{line}" for line in range(6))
    assert len(load(tmp_path, "a.txt", text).sequences) == 6


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", " \n", "no sequences"),
        ("a.txt", "a,b,c\nb,c\n", "spaces between"),
        ("a.txt", "\nMy a songs\n" + "a b\n" * 5, "line 2: this looks like a title"),
        ("a.csv", "piece,duration\nx,1\nx,#DIV/0!\n", "row 3: '#DIV/0!' is not a number"),
        ("a.csv", "x,y\n" + "".join(f"a,b{n},c{n}\n" for n in range(5)), "looks like a heading"),
        ("a.csv", "first,second\n" + "a,b\n" * 5, "row 1: this looks like a heading"),
        ("a.csv", "".join(f"song{n},a,b\n" for n in range(6)), "first column looks like names"),
        ("a.csv", "symbol,x\na,1\n", "add a column 'sequence'"),
        ("a.csv", "id,symbol\n1,a\n1,\n", "row 3: a cell is empty"),
    ],
)
def test_doubtful_files_are_refused(tmp_path, name, content, message):
    with pytest.raises(ReadError, match=message):
        load(tmp_path, name, content)


@pytest.mark.parametrize(
    "text",
    [
        "id,piece,symbol\n1,A,a\n2,A,b\n3,B,b\n4,B,b\n",
        "piece,symbol\nA,a\nB,b\nA,b\nB,b\n",
    ],
)
def test_rows_are_grouped_by_their_piece_wherever_they_stand(tmp_path, text):
    (tmp_path / "notes.csv").write_text(text)
    data = finish(load_sequences([tmp_path / "notes.csv"]))
    assert [*map(data.alphabet.spell, data.sequences)] == [["a", "b"], ["b", "b"]]


def test_two_columns_that_group_differently_are_refused(tmp_path):
    (tmp_path / "notes.csv").write_text("id,piece,symbol\n1,A,a\n2,A,b\n1,B,b\n2,B,b\n")
    with pytest.raises(IctusError, match="add a column 'sequence'"):
        finish(load_sequences([tmp_path / "notes.csv"]))


def test_sequences_stop_where_the_beats_are_unsure():
    score = typed("0 1 2 4 5 8 10")
    bar = 4 * score.ticks_per_quarter
    data = finish(extract([replace(score, unsure=((bar, 2 * bar),))], Recipe(), "Take"))
    assert [*map(data.alphabet.spell, data.sequences)] == [["1", "1", "2"], ["2", "2"]]
    assert data.left_out == ("notes where the beats are unsure (2)",)


def test_a_part_in_a_meter_of_its_own_gives_durations_but_no_positions():
    kern = "**kern\t**kern\n*M6/8\t*M3/4\n4.C\t2.c\n4.D\t.\n=\t=\n2.E\t2.d\n*-\t*-\n"
    scores = read_bytes(kern.encode(), Path("a.krn"))
    (odd,) = [len(part.onsets) for part in scores[0].parts if part.other_meter]
    assert len(finish(extract(scores, Recipe(), "Both")).sequences) == 2
    data = finish(extract(scores, Recipe(("position",)), "One"))
    assert [*map(len, data.sequences)] == [5 - odd]
    assert data.left_out == (f"notes in a meter of their part's own ({odd})",)
