"""One kern piece, line by line. A line lasts until the first of its sounding notes ends."""

import re
from itertools import islice

from ictus.courtesy import give_way
from ictus.errors import IctusError, ReadError
from ictus.meter import Meter
from ictus.prose import count
from ictus.reading import limits
from ictus.reading.draft import POLYMETER, Draft
from ictus.reading.kern import records
from ictus.reading.kern.chords import WHOLE_CHORD, ChordTies
from ictus.reading.kern.spines import MANIPULATORS, Spine, Track, rearrange, share_staves, top_down
from ictus.reading.kern.tokens import (
    FIELD_SHIFT,
    LINE_SHIFT,
    MAX_FIELDS,
    read_barline,
    read_plain_note,
    read_token,
)
from ictus.reading.staff import MARKS, Note, Staff, TiedNote
from ictus.reading.values import LETTERS, MODE_BY_PREFIX, SEMITONES, WHOLE, bar_length
from ictus.score import Mark, Score, Syllable

_METER = re.compile(r"\*M([0-9]{1,3}(?:\+[0-9]{1,3})*)/([0-9]{1,3})(?:%([0-9]{1,2}))?(?![0-9])")
_TEMPO = re.compile(r"\*MM([0-9]+(?:\.[0-9]+)?)")
_KEY = re.compile(r"\*([A-Ga-g])([#-]{0,2}):([a-z]{3})?")
_NUMBERED = re.compile(r"\*(staff|part)([0-9]{1,4})")
_ENDING = re.compile(r"(.*[^0-9])[1-9]")
_PHRASE_START, _PHRASE_END = Mark.PHRASE_START.value, Mark.PHRASE_END.value
_LYRIC_KINDS = ("**text", "**silbe")
_STRESSES = {"1": True, "2": True, "+": True, "0": False, "-": False}


class PieceReader:
    def __init__(self, piece: records.Piece) -> None:
        self.piece = piece
        self.draft = Draft()
        self.chord_ties = ChordTies(self.draft.tied)
        self.tracks: list[Track] = []
        self.spines: list[Spine] = []
        self.kern: list[tuple[int, int, Spine]] = []  # field, its part of a source, spine
        self.sung: list[tuple[int, int | None, Staff]] = []  # lyric field, stress field, staff
        self.last_notes: dict[Staff, Note] = {}
        self.pending_marks: dict[Staff, int] = {}
        self.now = self.bar_start = self.index = 0
        self.bar_rest_start = -1  # of the latest whole-bar rest
        self.bar_has_hidden_rest = False
        self.meter: Meter | None = None
        self.key: tuple[int, int | None, str] = (0, None, "")
        self.section = ""
        self.labels: dict[int, bool] = {}  # where sections start, and whether each is an ending
        self.disagreement = ""  # the place in this bar where spines first fell out of step
        self.latest_onset = 0  # of a note that was out of step

    def read(self) -> Score:
        try:
            comments = self._read_lines()
        except IctusError as error:
            cause = error.cause if isinstance(error, ReadError) else str(error)
            place = error.place if isinstance(error, ReadError) else ""
            raise ReadError(cause, place or self._place()) from None
        draft = self.draft
        draft.metadata = records.metadata(comments)
        draft.staves = top_down(self.tracks, draft.metadata.get("title", ""))
        if not draft.staves:
            raise ReadError("there is no **kern spine", f"line {self.piece.numbers[0]}")
        for time, is_ending in self.labels.items():
            if line := draft.barlines.get(time):
                line.opens_ending = is_ending
                line.opens_section |= not is_ending
        if self.spines:
            draft.warnings.append("The file stops without closing its spines: it may be cut short.")
        return draft.finish(max([self.now, *(spine.end for spine in self.spines)]))

    def _place(self) -> str:
        line = self.draft.barlines.get(self.bar_start)
        bar = f" (bar {line.number})" if line and line.number is not None else ""
        return f"line {self.piece.numbers[self.index]}{bar}"

    def _read_lines(self) -> list[str]:
        comments = []
        width, solo = 0, None
        for index, line in enumerate(self.piece.lines):
            self.index = index
            first = line[0]
            if first == "!":
                comments.append(line)
                continue
            # Most lines of a folk song are one plain note, which needs none of the checks.
            if solo and (plain := read_plain_note(line)) and solo.end == self.now:
                now, (length, pitch, step) = self.now, plain
                note = [now, length, pitch, step, 0, (index + 1) << LINE_SHIFT | 1 << FIELD_SHIFT]
                solo.track.staff.notes.append(note)
                self.last_notes[solo.track.staff] = note
                solo.start, solo.resting = now, False
                solo.end = self.now = now + length
                continue
            fields = line.split("\t")
            if len(fields) != width:
                self._start(fields)
            if first == "=":
                self._barline(fields)
            elif first == "*":
                self._interpretations(fields)
            else:
                self._notes(fields)
            width = len(self.spines)
            waiting = self.pending_marks or self.draft.tremolos.open
            solo = self.kern[0][2] if width == 1 and self.kern and not waiting else None
        if self.disagreement:
            self._settle_disagreement()
        return comments

    def _start(self, fields: list[str]) -> None:
        if self.spines:
            cause = f"{count(len(fields), 'field')}, {len(self.spines)} expected"
            raise ReadError(cause, f"line {self.piece.numbers[self.index]}")
        if self.tracks:
            raise ReadError("there is more after every spine has ended with *-")
        if not fields[0].startswith("**"):
            raise ReadError("only comments may come before the **kern line")
        if " **" in fields[0]:
            raise ReadError("spines must be separated by tabs, not spaces")
        limits.check(len(fields), MAX_FIELDS, "spines")
        limits.check(fields.count("**kern"), limits.MAX_STAVES, "staves")
        self.tracks = [Track("") for _ in fields]
        self.spines = [Spine(track) for track in self.tracks]

    def _notes(self, fields: list[str]) -> None:
        now, tremolos = self.now, self.draft.tremolos
        line = (self.index + 1) << LINE_SHIFT
        following, moves, graced = None, False, False
        for index, field, spine in self.kern:
            text = fields[index]
            if text != ".":
                length, heads, marks, tied_grace, is_tied_chord, lacks_pitch = read_token(text)
                staff = spine.track.staff
                if marks:
                    self._phrase(staff, marks, silent=not heads)
                if not length:
                    graced = graced or spine.end <= now
                    if tied_grace:
                        self.draft.tied_graces.add((staff, now))
                else:
                    onset = now if spine.end == now else self._out_of_step(spine)
                    moves = True
                    spine.start, spine.end, spine.resting = onset, onset + length, not heads
                    if heads:
                        if self.pending_marks:
                            marks |= self.pending_marks.pop(staff, 0)
                        source = line | field
                        notes = [
                            [onset, own, pitch, step, marks, source | subtoken]
                            for own, pitch, step, _, subtoken in heads
                        ]
                        if is_tied_chord:
                            if self.chord_ties.add(staff, heads, notes, onset):
                                self._warn(WHOLE_CHORD)
                        elif heads[0].tie:
                            self.draft.tied.append(TiedNote(notes[0], staff, heads[0].tie))
                        else:
                            staff.notes += notes
                        self.last_notes[staff] = notes[-1]
                        if lacks_pitch:
                            self._warn("A value with no pitch is read as an unpitched note")
                        # @@16@@ alternates a note with the next, which may repeat the sign.
                        if not (tremolos.open and tremolos.stop(spine, notes)) and "@@" in text:
                            tremolos.start(spine, notes)
                    else:
                        if onset == self.bar_start and self._is_bar_rest(text, length):
                            self.bar_rest_start = onset
                        if "yy" in text:
                            self._hidden_rest(spine)
            end = spine.end
            if end > now and (following is None or end < following):
                following = end
        if self.sung:
            self._syllables(fields)
        if moves and following and not graced:
            self.now = following

    def _is_bar_rest(self, text: str, length: int) -> bool:
        return "rr" in text or length in (WHOLE, self.meter and bar_length(self.meter))

    def _hidden_rest(self, spine: Spine) -> None:
        if spine.hidden_end != spine.start:
            spine.hidden_start = spine.start
        spine.hidden_end = spine.end
        self.bar_has_hidden_rest = True

    def _out_of_step(self, spine: Spine) -> int:
        """When a token starts, if its line and its spine's own durations differ on that."""
        if spine.end < self.now:
            self._warn("A gap in a spine is read as a rest")
            return self.now
        self._warn("A note is on too early a line, and is placed by its spine's durations")
        self.disagreement = self.disagreement or self._place()
        self.latest_onset = max(self.latest_onset, spine.end)
        return spine.end

    def _warn(self, fault: str) -> None:
        self.draft.warn(fault, self.piece.numbers[self.index])

    def _settle_disagreement(self) -> None:
        """Misplaced lines do no harm if every spine's durations still add up to the same."""
        ends = {spine.end for _, _, spine in self.kern}
        if len(ends) != 1 or max(ends) <= self.latest_onset:
            raise ReadError("spine durations disagree", self.disagreement)
        self.now, self.disagreement = max(ends), ""

    def _phrase(self, staff: Staff, marks: int, *, silent: bool) -> None:
        """A phrase that opens or closes on a rest does so at the nearest note inside it."""
        if marks & _PHRASE_END and silent and staff in self.last_notes:
            self.last_notes[staff][MARKS] |= _PHRASE_END
        if marks & _PHRASE_START:
            if silent:
                self.pending_marks[staff] = _PHRASE_START
            if self.now == self.bar_start:
                self.draft.barline(self.now).may_be_upbeat = True

    def _syllables(self, fields: list[str]) -> None:
        for index, stress, staff in self.sung:
            token = fields[index]
            text = records.plain(token).strip("-_| ")
            if text and token != ".":
                stressed = None if stress is None else _STRESSES.get(fields[stress])
                staff.lyrics.append(Syllable(self.now, text, token[0] != "-", stressed))

    def _barline(self, fields: list[str]) -> None:
        give_way()
        for index, _, _ in self.kern:
            if fields[index][0] not in "=.":
                raise ReadError(f"'{fields[index][:20]}' is on the same line as a barline")
        self._close_bar()
        line = self.draft.barline(self.now)
        self.bar_start = self.now
        number, opens_section = read_barline(fields[0])
        if number is not None:
            line.number = number
        if opens_section:
            line.opens_section = True

    def _close_bar(self) -> None:
        if self.disagreement:
            self._settle_disagreement()
        if self.bar_rest_start == self.bar_start:
            self.draft.barline(self.bar_start).only_bar_rests = all(
                spine.resting and spine.start == self.bar_start for _, _, spine in self.kern
            )
        shown_until = self._shown_until() if self.bar_has_hidden_rest else None
        for _, _, spine in self.kern:
            if spine.end != self.now:
                self._close_ragged_bar()
                break
        if shown_until is not None:
            self.bar_has_hidden_rest = False
            if shown_until < self.now:
                self.draft.hidden_tails[self.now] = shown_until

    def _shown_until(self) -> int:
        """The end of the last note or visible rest in any spine."""
        ends = (s.hidden_start if s.hidden_end == s.end else s.end for _, _, s in self.kern)
        return max(ends, default=self.now)

    def _close_ragged_bar(self) -> None:
        """Spines reach the barline at different times: let all start the next bar together.

        A note may run over a barline, as in early music, if its spine then waits for it.
        """
        after = self._next_fields("!=*")
        aligned = len(after) == len(self.spines)
        ending = [s for i, _, s in self.kern if not aligned or after[i] != "." or s.end < self.now]
        if all(spine.end == self.now for spine in ending):
            return
        full = self.bar_start + bar_length(self.meter) if self.meter else None
        # A rest from the start of the bar means "rest for the bar", whatever its value.
        ends = [
            spine.end
            for spine in ending
            if not spine.resting or (spine.end == full and spine.start > self.bar_start)
        ]
        if any(not spine.resting and spine.end != max(self.now, *ends) for spine in ending):
            self._warn("The spines end a bar at different times")
        self.now = max([self.now, *ends])
        for spine in ending:
            spine.end = self.now

    def _next_fields(self, skipped: str) -> list[str]:
        lines = self.piece.lines
        for index in islice(range(self.index + 1, len(lines)), 200):
            if lines[index][0] not in skipped:
                return lines[index].split("\t")
        return []

    def _interpretations(self, fields: list[str]) -> None:
        changed = False
        # From left to right, so that the top staff has the last word.
        for spine, token in zip(self.spines, fields, strict=True):
            if token[0] != "*":
                raise ReadError(f"'{token[:20]}' is on a line of interpretations, without a *")
            if token[:2] == "**":
                spine.track.kind, changed = token, True
            elif token in MANIPULATORS:
                changed = True
            elif spine.track.kind == "**kern" and token != "*":
                self._interpret(spine.track, token)
        if len(fields) > 1 and len(set(filter(_METER.match, fields))) > 1:
            self.draft.warnings.append(POLYMETER)
        if not MANIPULATORS.isdisjoint(fields):
            if set(fields) == {"*-"}:
                self._close_bar()
                self.spines = []
            else:
                following = len(self._next_fields("!"))
                self.spines = rearrange(self.spines, fields, self.tracks, self.now, following)
        if "*staff" in self.piece.lines[self.index]:
            share_staves(self.tracks)
            changed = True
        if changed:
            self._find_fields()

    def _find_fields(self) -> None:
        self.kern = []
        lyrics: dict[Staff, int] = {}
        stresses: dict[Staff, int] = {}
        for index, spine in enumerate(self.spines):
            kind = spine.track.kind
            if kind == "**kern":
                self.kern.append((index, (index + 1) << FIELD_SHIFT, spine))
            elif self.kern and (kind in _LYRIC_KINDS or kind == "**stress"):
                # Words belong to the staff on their left, and further spines are further verses.
                found = lyrics if kind in _LYRIC_KINDS else stresses
                found.setdefault(self.kern[-1][2].track.staff, index)
        self.sung = [(index, stresses.get(staff), staff) for staff, index in lyrics.items()]

    def _interpret(self, track: Track, token: str) -> None:
        if token[1] == "I":
            track.name(token)
        elif token[1] == "M":
            self._meter_or_tempo(track.staff, token)
        elif token[1] == ">":
            self._section(token[2:])
        elif token.startswith("*k["):
            sharps = max(-7, min(7, token.count("#") - token.count("-")))
            named = self.key[1:] if self.now in self.draft.keys or sharps == self.key[0] else ()
            self.key = self.draft.keys[self.now] = (sharps, *(named or (None, "")))
        elif key := _KEY.match(token):
            natural = SEMITONES[LETTERS.index(key[1].upper())]
            tonic = (natural + key[2].count("#") - key[2].count("-")) % 12
            mode = MODE_BY_PREFIX.get(key[3], "major" if key[1].isupper() else "minor")
            self.key = self.draft.keys[self.now] = (self.key[0], tonic, mode)
        elif numbered := _NUMBERED.match(token):
            if numbered[1] == "part":
                track.part_number = track.part_number or int(numbered[2])
            else:
                track.staff_number = track.staff_number or int(numbered[2])

    def _meter_or_tempo(self, staff: Staff, token: str) -> None:
        if token.startswith("*MM"):
            if tempo := _TEMPO.match(token):
                self.draft.set_tempo(self.now, float(tempo[1]))
            return
        self.meter = None
        if written := _METER.match(token):
            # 0 is a breve and 00 a long; 3/3%2 counts three notes of two thirds of a whole.
            beats, unit = written[1], int(written[2])
            wholes = int(written[3] or 1) if unit else 1 << len(written[2])
            self.meter = self.draft.meter(beats, unit or 1, wholes)
        self.draft.meters[self.now] = staff.meters[self.now] = self.meter

    def _section(self, label: str) -> None:
        """Endings are labelled after their section, as A1 and A2 after A, or in words."""
        if "[" in label:
            return
        numbered = _ENDING.fullmatch(label)
        is_ending = "ending" in label.lower() or bool(numbered and numbered[1] == self.section)
        self.labels[self.now] = is_ending
        if not is_ending:
            self.section = label
