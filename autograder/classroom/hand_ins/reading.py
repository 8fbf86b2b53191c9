"""Reading each hand-in of a class: its code, its answers, and when it came."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

import msgspec
from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Entry
from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.entries import new_entry, with_receipt
from autograder.classroom.hand_ins.labels import HandIn
from autograder.classroom.hand_ins.matching import Match
from autograder.classroom.hand_ins.times import timestamp
from autograder.classroom.marking.answers import AnswerStore
from autograder.course import Course, Exercise
from autograder.course.files import list_names
from autograder.course.key import Keys, digest, tools
from autograder.errors import NoMark
from autograder.intake.files import File
from autograder.intake.reader import assemble
from autograder.source.source import Submission
from autograder.text import printable

# Each file that was read to make a submission: its place in the list, and a digest of its bytes.
_Reads = list[tuple[int, str]]


class HandInReader:
    """Reads hand-ins. Parsing is most of that, so an unchanged one is parsed only `again`."""

    def __init__(
        self,
        course: Course,
        exercises: Sequence[Exercise],
        download: Download,
        book: Gradebook,
        keys: Keys,
        again: bool,
    ) -> None:
        self._course, self._download, self._book, self._again = course, download, book, again
        self._graded = {exercise.module for exercise in exercises}
        self._answers = AnswerStore(course, exercises, book)
        lessons = list_names(course.root, "docs/lessons")
        self._context = digest(
            [tools(), repr(course.settings), keys.files, lessons, sorted(self._graded)]
        )

    def read(self, match: Match) -> tuple[Entry, Submission | None]:
        """Return a student's entry, and their code unless there is none to grade."""
        entry, hand_in, download = new_entry(match), match.hand_in, self._download
        if hand_in is None:
            return entry, None
        entry = with_receipt(entry, files=download.digest(hand_in))
        if hand_in.problem:
            source = download.manifest.source or "GitHub"
            note = printable(
                f"The latest work was not collected from {source}. {hand_in.problem}", 600
            )
            entry = replace(entry, notes=(note, *entry.notes))
        # Work that may exist is never counted as missing.
        problem = match.problem or ("unreadable" if hand_in.problem else None)
        try:
            submission, handed_in = self._assemble(hand_in, entry.hand_in.files)
        except NoMark as held:
            notes = entry.notes if hand_in.problem else (printable(str(held)), *entry.notes)
            return replace(entry, status=problem or held.state, notes=notes), None
        files = {name: source.file for name, source in submission.sources.items()}
        if not (modules := sorted(self._graded & files.keys())):
            note = f"It holds nothing for this assignment, only {', '.join(files.values())}."
            return replace(entry, status=problem or "missing", notes=(note, *entry.notes)), None
        sources = download.times(hand_in, {module: files[module] for module in modules})
        if match.student.submitted:
            sources = {"the roster": {"": printable(match.student.submitted, 80)}} | sources
        entry = replace(entry, answers=self._answers.keep(submission, handed_in))
        return _with_times(entry, sources), submission

    def _assemble(self, hand_in: HandIn, code: str) -> tuple[Submission, list[File]]:
        """Return a hand-in's code and its files. `code` is `Download.digest` of it."""
        files = self._download.files(hand_in)
        key = digest([self._context, code, [ascii(str(file.path)) for file in files]])
        if not self._again and (kept := self._book.kept(key)):
            earlier, stored = msgspec.json.decode(kept, type=tuple[_Reads, str])
            with suppress(NoMark):
                if all(digest([files[place].read()]) == then for place, then in earlier):
                    text = self._book.kept(stored) or ""
                    return msgspec.json.decode(text, type=Submission), files
            files = self._download.files(hand_in)  # or those reads would count towards its limit
        reads: _Reads = []

        def read(place: int) -> bytes:
            reads.append((place, "unreadable"))
            data = files[place].read()
            reads[-1] = place, digest([data])
            return data

        watched = [File(file.path, partial(read, place)) for place, file in enumerate(files)]
        submission = assemble(watched, self._course, self._graded)
        # The code has a row of its own, or each edit of the course would add a copy of the class.
        stored = digest([submission, list(self._course.modules)])
        self._book.keep(stored, msgspec.json.encode(submission).decode())
        self._book.keep(key, msgspec.json.encode((reads, stored)).decode())
        return submission, files


def _with_times(entry: Entry, sources: dict[str, dict[str, str]]) -> Entry:
    if not sources:
        return entry
    best = next(iter(sources))
    if list(sources) == ["timestamp.txt", "submission.json"]:
        # Either could be the student's own, and nobody forges a later time.
        best = max(sources, key=lambda source: max(map(timestamp, sources[source].values())))
    others = {s: max(times.values(), key=timestamp) for s, times in sources.items() if s != best}
    return with_receipt(entry, times=sources[best], other_times=others)
