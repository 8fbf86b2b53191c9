"""A class in a few lines, for the terminal."""

from collections import Counter, defaultdict
from pathlib import Path

from autograder.classroom.sheet import Sheet, median, number
from autograder.text import printable

_LISTED = 20
_NAMED = 8


def summarise(sheet: Sheet, before: dict[str, float | None] | None, written: list[Path]) -> str:
    counts = Counter(mark.status for mark in sheet.marks)
    counts["late"] = sum(mark.days_late > 0 for mark in sheet.marks)
    lines = [f"{sheet.title}: " + ", ".join(f"{n} {what}" for what, n in counts.items() if n)]
    if scores := sheet.scores():
        lines.append(
            f"Out of {number(sheet.max_score)}: mean {number(sum(scores) / len(scores))}, "
            f"median {number(median(scores))}, from {number(scores[0])} to {number(scores[-1])}"
        )
    if sheet.partial:
        lines.append("With --only these are not the assignment's marks, so there is no upload.")
    sections = {
        "Commonest mistakes": [
            f"{len(m.marks)} x {m.exercise}: {m.advice}" for m in sheet.mistakes()[:3]
        ],
        "Needs a look": sheet.notes + _attention(sheet),
        "Marks that moved": [] if before is None else _moved(sheet, before) or ["none"],
        "Written": [f"{path}{'/' if path.is_dir() else ''}" for path in written],
    }
    for heading, items in sections.items():
        if items:
            lines += ["", f"{heading}:", *(f"  {' '.join(item.split())}" for item in items)]
    return "\n".join(printable(line, 500) for line in lines)


def _attention(sheet: Sheet) -> list[str]:
    ids: dict[str, list[str]] = defaultdict(list)
    for mark in sorted(sheet.marks, key=lambda mark: mark.status == "graded"):
        if mark.notes:
            ids[f"({mark.status}): {' '.join(mark.notes)}"].append(mark.entry.id)
    lines = []
    for note, found in ids.items():
        others = f" and {len(found) - _NAMED} more" if len(found) > _NAMED else ""
        lines.append(f"{', '.join(found[:_NAMED])}{others} {note}")
    if len(lines) > _LISTED:
        lines[_LISTED:] = [f"and {len(lines) - _LISTED} more, in the report"]
    return lines


def _moved(sheet: Sheet, before: dict[str, float | None]) -> list[str]:
    now = {mark.entry.id: mark.score for mark in sheet.marks}
    return [
        f"{id}: {number(before.get(id), 4) or 'no mark'} -> {number(now.get(id), 4) or 'no mark'}"
        for id in now | before
        if before.get(id) != now.get(id)
    ]
