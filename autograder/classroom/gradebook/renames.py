"""Renaming an assignment or a module, and stopping where one may have been renamed unsaid."""

from contextlib import suppress

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.folder import assignment_folder, shown_name
from autograder.classroom.gradebook.in_force import KINDS
from autograder.classroom.gradebook.records import TERM, Owner, Record, Rename, Reported, Run
from autograder.classroom.marking.log import Change
from autograder.course import Course
from autograder.course.assignments import Assignment
from autograder.course.key import digest
from autograder.errors import InputError

_TAKEN = (
    "The name {!r} is taken. To swap two names, rename the first to a spare name, the second to "
    "the first, and the spare to the second."
)


def rename(course: Course, book: Gradebook, old: str, new: str, undo: bool) -> None:
    """Log that OLD is now called NEW. If it names an assignment and a module, both may follow."""
    keys = {shown_name(key): key for key in book.assignments()}
    last_rows = book.last_rows()
    # Neither of these is read by the id of an exercise.
    of_module = {
        table: last for table, last in last_rows.items() if table not in ("reports", "renames")
    }
    graded = [{*run.modules, *run.points} for run in book.records(Run)]
    is_module = old != new and any(old.partition(".")[0] in ids for ids in graded)
    if undo:
        if not any((r.old, r.new, r.guessed) == (old, new, True) for r in book.records(Rename)):
            raise InputError(f"No rename of {old} to {new} was guessed. Rename it back instead.")
        book.add(new, Rename(old, new, {}, undone=True))
    elif is_module and not (old in keys and old in course.modules):
        if any({old, new} <= ids for ids in graded):
            raise InputError(_TAKEN.format(new))
        if old.count(".") != new.count(".") or not all(map(str.isidentifier, new.split("."))):
            raise InputError(f"{new!r} is not a name like {old}.")
        book.insert(TERM, Rename(old, new, of_module, of_module=True))
        if old in keys and old not in course.settings.assignments and new not in keys:
            book.insert(new, Rename(old, new, last_rows))
    elif old not in keys:
        raise InputError(
            f"No assignment or module {old!r} was graded. There is: {', '.join(keys)}."
        )
    elif old == new:
        book.add(keys[old], Rename(keys[old], keys[old], last_rows))
    elif not keys[old][:1].strip():  # a run with no assignment gives its entries, and stays
        book.add(new, Rename(keys[old], new, last_rows | {Run.table: 0, Reported.table: 0}))
    elif new in keys or not new.strip():
        raise InputError(_TAKEN.format(new))
    else:
        book.add(new, Rename(old, new, last_rows))
        with suppress(OSError):  # the files are written again in any case
            assignment_folder(book.folder, old).rename(assignment_folder(book.folder, new))


def settings_digest(assignment: Assignment) -> str:
    return digest([assignment.title, assignment.submissions, str(assignment.deadline)])[:16]


def check_names(course: Course, book: Gradebook) -> None:
    """Refuse to go on if marks or entries might be taken for those of other work."""
    named = course.settings.assignments
    runs = {key: run for key, run in book.runs().items() if key and key == run.assignment}
    modules: dict[str, set[str]] = {}
    for name, assignment in named.items():
        with suppress(InputError):  # its modules are not written yet
            modules[name] = {exercise.module for exercise in course.select(assignment.modules)}

    def fits(run: Run, name: str) -> bool:
        return run.modules == modules[name] and run.settings in ("", settings_digest(named[name]))

    for name, run in runs.items():
        gone, own = run.modules - course.modules.keys(), modules.get(name, run.modules)
        if name not in named:
            others = [n for n in modules if n not in runs and (gone or modules[n] & run.modules)]
            doubt = (
                others and f"{name} was graded, but has left the settings, which have {others[0]}"
            )
        else:
            changed = [n for n in modules if n != name and n in runs and not fits(runs[n], n)]
            others = [n for n in changed if fits(run, n) or own != run.modules == modules[n]]
            others += [n for n in modules if modules[n] == run.modules and not own & run.modules]
            doubt = others and f"{name} was graded with the settings that {others[0]} has now"
        old, new = name, others[0] if others else "NEW"
        if not doubt and name in named and _has_entries(book, name):
            if gone:
                old = min(gone)
                doubt = f"{name} has entries for the module {old}, which the course no longer has"
                new = min(own - run.modules) if len(own - run.modules) == 1 else new
            elif not own & run.modules:
                doubt = f"{name} has entries for {', '.join(run.targets)}, but other modules now"
        if doubt and not _keeps_its_name(book, name):
            raise InputError(
                f"{doubt}. If {old} has a new name, say so with `autograder class rename {old} "
                f"{new}`. If not, say so with `autograder class rename {name} {name}`."
            )


def stray_entries(book: Gradebook, run: Run) -> list[str]:
    """Return a note on each run with no assignment whose entries may be meant for this one."""
    return [
        f"What was entered with no assignment does not apply here. To bring it here, run "
        f"`autograder class rename '{shown_name(key)}' {run.assignment}`; to leave it, give the "
        "first of those names twice."
        for key, other in (book.runs() if run.assignment else {}).items()
        if not other.assignment and other.modules & run.modules
        if _has_entries(book, key) and not _keeps_its_name(book, key)
    ]


def _has_entries(book: Gradebook, key: str) -> bool:
    kinds: tuple[type[Record], ...] = (*KINDS, Owner, Change)
    return any(book.latest(kind, key) for kind in kinds)


def _keeps_its_name(book: Gradebook, key: str) -> bool:
    """Return whether the instructor has said so since it was last graded."""
    graded = next(row.id for row in book.log(Run, key) if not row.record.amended)
    said = book.latest(Rename, key)
    return bool(said and said.old == said.new and said.last_rows[Run.table] >= graded)
