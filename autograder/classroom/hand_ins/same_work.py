"""Telling whether a student's work is what an earlier run graded, whichever engine read it."""

import re
from collections.abc import Collection

from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.people import Roll
from autograder.classroom.gradebook.records import Entry, Override, Run
from autograder.classroom.hand_ins.download import Download
from autograder.classroom.hand_ins.matching import Match
from autograder.errors import NoMark
from autograder.intake.codefile import MAX_SOURCE_KB, read_text
from autograder.intake.files import File
from autograder.intake.notebook import is_notebook, read_cells


def identity(entry: Entry) -> str:
    """Return a key that stays the same for as long as the student's files do."""
    return entry.old_work or entry.files or entry.work or ""


def is_for_this_work(override: Override, entry: Entry) -> bool:
    if override.files:
        return override.files == entry.files
    return override.work in (entry.work, entry.old_work)


def link_old_work(
    book: Gradebook, run: Run, earlier: Run, download: Download, matches: list[Match]
) -> Run:
    """Fill in `old_work`. Format 1 kept no digest of the files, only the text that it read."""
    olds = Roll(earlier).pair(run.entries)
    entries = []
    for entry, match in zip(run.entries, matches, strict=True):
        old, old_work = olds.get(entry.id), ""
        if old and old.files:
            old_work = old.old_work if old.files == entry.files else ""
        elif old and old.work and match.hand_in:
            try:
                same = _holds(download.files(match.hand_in), book.work(old.work).values())
            except NoMark:  # only this engine may refuse it, so the earlier mark is protected
                same = True
            old_work = old.work if same else ""
        entries.append(replace(entry, old_work=old_work))
    return replace(run, entries=entries)


def _holds(files: list[File], texts: Collection[str]) -> bool:
    """Whether each text is one of these scripts, or is made of lines of these notebooks."""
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
