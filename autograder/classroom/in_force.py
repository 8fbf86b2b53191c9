"""Which of the instructor's overrides and extensions hold for a run, and which go unused."""

from collections import Counter
from collections.abc import Collection, Iterable
from typing import NamedTuple

from autograder.classroom.gradebook import Extension, Gradebook, Override, Run

Decision = Override | Extension


class _Subject(NamedTuple):
    """What a decision is about. A later one on the same subject replaces it."""

    assignment: str
    student: str
    what: str
    # Only for a whole mark, which means nothing once other things are graded.
    targets: tuple[str, ...]


def in_force(
    book: Gradebook, run: Run, assignments: Collection[str]
) -> tuple[dict[str, list[Decision]], list[str]]:
    """Each student's decisions, and a note on each that seems meant for this run but is unused."""
    owners = _owners(run)
    latest: dict[_Subject, Decision] = {}
    decisions: list[tuple[str, Decision]] = [*book.log(Override), *book.log(Extension)]
    for assignment, decision in decisions:
        student = owners.get(decision.student, decision.student)
        latest.setdefault(_subject(assignment, student, decision), decision)

    held: dict[str, list[Decision]] = {entry.id: [] for entry in run.entries}
    notes = []
    for subject, decision in latest.items():
        if (decision.score if isinstance(decision, Override) else decision.until) is None:
            continue  # withdrawn
        here = subject._replace(assignment=run.assignment, targets=subject.targets and run.targets)
        if subject == here and subject.student in held:
            held[subject.student].append(decision)
        elif subject == here or here not in latest:
            # Another assignment keeps its decisions, unless it has been renamed or had no name.
            elsewhere = subject.assignment != run.assignment and subject.assignment in assignments
            if not elsewhere and _modules(decision.targets) & _modules(run.targets):
                why = _why_unused(subject, here)
                notes.append(f"{subject.student}: {subject.what} is not applied, since {why}.")
    return held, notes


def _owners(run: Run) -> dict[str, str]:
    """An id changes when a roster is added, so a decision may be under an earlier one."""
    uses = Counter(alias for entry in run.entries for alias in entry.aliases)
    aliases = {a: entry.id for entry in run.entries for a in entry.aliases if uses[a] == 1}
    return aliases | {entry.id: entry.id for entry in run.entries}


def _subject(assignment: str, student: str, decision: Decision) -> _Subject:
    if isinstance(decision, Extension):
        return _Subject(assignment, student, "the extension", ())
    if decision.exercise:
        return _Subject(assignment, student, f"the override of {decision.exercise}", ())
    return _Subject(assignment, student, "the override of the whole mark", decision.targets)


def _modules(targets: Iterable[str]) -> set[str]:
    return {target.partition(".")[0] for target in targets}


def _why_unused(subject: _Subject, here: _Subject) -> str:
    if subject == here:
        return "nobody has that id now"
    if subject.assignment == here.assignment:
        return f"it was made for {', '.join(subject.targets)}"
    if subject.assignment:
        return f"it was made for the assignment {subject.assignment}, which the settings lack"
    return "it was made with no assignment"
