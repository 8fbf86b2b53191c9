"""A class in a few lines, for the terminal."""

from collections import Counter
from pathlib import Path
from statistics import median

from autograder.classroom.marks.sheet import Sheet, number
from autograder.text import at_most, printable

_LISTED = 20
_NAMED = 8


def summarise(sheet: Sheet, moved: list[str] | None, written: list[Path], checks: list[str]) -> str:
    counts = Counter(mark.status for mark in sheet.marks)
    counts["late"] = sum(mark.late.days > 0 for mark in sheet.marks)
    lines = [f"{sheet.title}: " + ", ".join(f"{n} {what}" for what, n in counts.items() if n)]
    if scores := sheet.scores():
        lines.append(
            f"Out of {number(sheet.max_score)}: mean {number(sum(scores) / len(scores), 2)}, "
            f"median {number(median(scores), 2)}, from {number(scores[0])} to {number(scores[-1])}"
        )
    if sheet.partial:
        lines.append("These are not the assignment's own marks, so there is no upload.")
    if sheet.final:
        lines.append(f"These marks were made final on {sheet.final}.")
    sections = {
        "Most of the class agrees against the solution": [
            f"{id}: {len(ids)} of the {begun} who began it fail alike. Check the solution."
            for id, (ids, begun) in sheet.agreements.items()
        ],
        "Commonest mistakes": [
            f"{len(m.marks)} x {m.exercise}: {m.advice}" for m in sheet.mistakes()[:3]
        ],
        "Needs a look": sheet.notes + _attention(sheet),
        "Marks that moved": [] if moved is None else moved or ["none"],
        "Before you upload": checks,
        "Written": [f"{path}{'/' if path.is_dir() else ''}" for path in written],
    }
    return as_text(lines, sections)


def as_text(lines: list[str], sections: dict[str, list[str]]) -> str:
    for heading, items in sections.items():
        if items:
            lines += ["", f"{heading}:", *(f"  {' '.join(item.split())}" for item in items)]
    return "\n".join(printable(line, 1000) for line in lines)


def _attention(sheet: Sheet) -> list[str]:
    lines = []
    for (status, note), marks in sheet.to_look_at().items():
        ids = ", ".join(mark.entry.id for mark in marks[:_NAMED])
        others = f" and {len(marks) - _NAMED} more" if len(marks) > _NAMED else ""
        lines.append(f"{ids}{others} ({status}): {note}")
    return shortened(lines)


def shortened(lines: list[str]) -> list[str]:
    return at_most(_LISTED, lines, "and {} more, on the page")
