"""Telling whether a student's work is what an earlier run graded, whichever engine read it."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.people import StudentIndex
from autograder.classroom.gradebook.records import Run
from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.entries import with_receipt
from autograder.classroom.hand_ins.matching import Match
from autograder.errors import NoMark
from autograder.intake.codefile import MAX_SOURCE_KB, read_text
from autograder.intake.files import File
from autograder.intake.notebook import is_notebook, read_cells


def link_old_work(
    book: Gradebook, run: Run, earlier: Run, download: Download, matches: list[Match]
) -> Run:
    """Keep the key of work that is known only by its stored text, while the files match that."""
    olds = StudentIndex(earlier).pair(run.entries)
    entries = []
    for entry, match in zip(run.entries, matches, strict=True):
        key = olds[entry.id].hand_in.files if entry.id in olds else ""
        if match.hand_in and book.has_work(key):
            try:
                same = _holds(download.files(match.hand_in), book.work(key).values())
            except NoMark:  # only this engine may refuse it, so the earlier mark is protected
                same = True
            entry = with_receipt(entry, files=key) if same else entry
        entries.append(entry)
    return replace(run, entries=entries)


def _holds(files: list[File], texts: Collection[str]) -> bool:
    """Return whether each text is one of these scripts, or is made of these notebooks' lines."""
    scripts, lines = set(), {"", "pass"}  # what format 1 put in place of a magic
    for file in files:
        if is_notebook(file.path):
            cells, _ = read_cells(file.read(), file.label, MAX_SOURCE_KB)
            lines |= _lines("\n".join(cells))
        elif file.path.suffix.lower() == ".py":
            scripts.add(read_text(file.read(), file.label))
    return all(text in scripts or _lines(text) <= lines for text in texts)


def _lines(text: str) -> set[str]:
    return {line.strip() for line in re.sub("%time +", "", text).splitlines()}
