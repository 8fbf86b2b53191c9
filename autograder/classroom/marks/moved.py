"""Listing the marks that moved since the last report, each with its cause."""

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.people import StudentIndex
from autograder.classroom.gradebook.records import MarkBasis, Reported, Run
from autograder.classroom.marks.sheet import Mark, Sheet, count, number
from autograder.result import Result
from autograder.text import at_most

_NAMED = 4


def basis_of(mark: Mark) -> MarkBasis:
    entry, late, by_hand = mark.entry, mark.late, mark.by_hand
    lateness = f"{count(late.days, 'day')} late, {number(100 * late.share_lost)}% off"
    decided = [f"{id or 'mark'} set to {number(o.score)}" for id, o in mark.overrides.items()]
    decided += [f"adjusted by {mark.adjustment:+g}"] if mark.adjustment else []
    return MarkBasis(
        status=mark.status,
        work=entry.hand_in.files,
        result=entry.result,
        engine=entry.engine,
        free_days=late.free_days + late.taken_days,
        lateness=lateness if late.days else "",
        decisions=", ".join(sorted(decided)),
        by_hand=" ".join(map(number, [*by_hand.scores.values(), *by_hand.raised.values()])),
    )


def list_moved(book: Gradebook, run: Run, sheet: Sheet) -> list[str] | None:
    """Return a line for each mark that moved, or None if this is the first report."""
    if (before := book.latest(Reported, run.key)) is None:
        return None
    index, now = StudentIndex(run), {mark.entry.id: mark for mark in sheet.marks}
    # An id may have changed, but never into one that the last report had too.
    owners = {id: index.owner(id) or id for id in before.scores}
    ids = {id: new if new not in before.scores else id for id, new in owners.items()}
    scores = {ids[id]: score for id, score in before.scores.items()}
    bases = {ids.get(id, id): basis for id, basis in before.bases.items()}
    lines = []
    for id in now | scores:
        mark = now.get(id)
        was, score = scores.get(id), mark.score if mark else None
        if was == score:
            continue
        if mark is None:
            why = "no longer in the class"
        elif was is None and mark.status == "missing" and not mark.overrides:
            why = "missing work counts as 0 once the assignment is final"
        elif score is None and id in bases and _is_still_missing(bases[id], mark):
            why = "missing work has no mark until the assignment is final"
        elif id in bases:
            why = "; ".join(_causes(book, bases[id], basis_of(mark), before, run, sheet))
            why += "; its group's mark has lapsed" if mark.by_hand.lapsed else ""
            why += "; earlier work has taken its free late days" if mark.late.taken_days else ""
        else:
            why = "new in the class"
        change = f"{number(was) or 'no mark'} -> {number(score) or 'no mark'}"
        lines.append(f"{id}: {change} ({why or 'the settings changed'})")
    return lines


def _is_still_missing(old: MarkBasis, mark: Mark) -> bool:
    return old.status == mark.status == "missing" and old.decisions == basis_of(mark).decisions


def _causes(
    book: Gradebook, old: MarkBasis, new: MarkBasis, before: Reported, run: Run, sheet: Sheet
) -> list[str]:
    causes = []
    if old.status != new.status:
        causes.append(f"was {old.status}, and is now {new.status}")
    if changes := _exercises_changed(book, old.result, new.result):
        tools = [name for name, version in run.tools.items() if before.tools.get(name) != version]
        if old.work != new.work:
            cause = "the work changed"
        elif old.engine != new.engine:
            cause = "a new engine marked it"
        elif str(old.result).partition("/")[0] == str(new.result).partition("/")[0]:
            cause = "it was tested again"
        elif before.max_score != sheet.max_score:
            cause = "the points changed"
        else:
            cause = "the tests or their settings changed"
            cause += f", or {', '.join(tools[:_NAMED])} did" if tools else ""
        causes.append(f"{cause}: {changes}")
    if old.by_hand != new.by_hand:
        causes.append("marked by hand" if before.max_score == sheet.max_score else "new points")
    if old.decisions != new.decisions:
        causes.append(new.decisions or f"no longer {old.decisions}")
    elif old.lateness not in (None, new.lateness) and old.status == new.status:
        causes.append(f"was {old.lateness or 'on time'}, and is now {new.lateness or 'on time'}")
    return causes


def _exercises_changed(book: Gradebook, old: str | None, new: str | None) -> str:
    if not old or not new or old == new:
        return ""
    results = book.result(old), book.result(new)
    then, now = (
        {e.id: e.score for e in r.exercises} if isinstance(r, Result) else {} for r in results
    )
    changes = [
        f"{id} {number(then.get(id)) or 'none'} -> {number(now.get(id)) or 'none'}"
        for id in (now | then if then and now else ())
        if then.get(id) != now.get(id)
    ]
    return ", ".join(at_most(_NAMED, changes))
