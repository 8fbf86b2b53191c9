"""The checks that a release must pass: the course is sound, and its tests work without it."""

import os
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.authoring import variants
from autograder.authoring.proved import Proofs
from autograder.authoring.verify import verify_course
from autograder.course import Course, files
from autograder.errors import InputError
from autograder.pool import core_count
from autograder.progress import progress, say
from autograder.result import Result
from autograder.sandbox.host.launch import IMITATION

_ONLY_RELEASED = (
    "They may use only released files: not tests/conftest.py, nor anything in tests/hidden/."
)


def require_ready(course: Course, modules: Sequence[str], release: files.Files) -> None:
    """Raise `InputError` with all that is wrong, unless the release is fit to give out."""
    proofs, complaints = Proofs(course, modules), list[str]()
    stock = proofs.of_stock()
    if changed := [module for module in modules if not proofs.is_sound(module)]:
        say(f"Verifying {', '.join(changed)}.", err=True)
        # The course's own code is trusted, so this works on any system.
        for _, findings in verify_course(course, changed, IMITATION, stock=stock):
            complaints += findings.complaints
    if not complaints:
        # No seed bears on the visible tests, and a stock module's proof included this run.
        complaints += visible_failures(course, [m for m in modules if m not in stock], release)
    if complaints:
        listed = "\n".join("  - " + complaint.replace("\n", "\n    ") for complaint in complaints)
        raise InputError(f"Nothing was released, because the course is not ready:\n{listed}")


def visible_failures(course: Course, modules: Sequence[str], release: files.Files) -> list[str]:
    """Run `check` on the solutions of these modules, in a copy of the release, by its engine."""
    # `verify` has run an imported notebook's visible tests, with only the files that students get.
    if not (modules := [module for module in modules if not course.modules[module].notebook]):
        return []
    given = {name: text for name, text in release.items() if not name.startswith("notebooks/")}
    for name, source in variants.solutions(course).sources.items():
        if (stub := files.STUB.format(module=name)) in given or name not in course.modules:
            given[stub] = source.text.encode()
    jobs = min(core_count(), len(modules))
    with (
        TemporaryDirectory(prefix="autograder-") as scratch,
        ThreadPoolExecutor(jobs) as threads,
        progress("Running the visible tests inside the release"),
    ):
        files.write_files(Path(scratch), given)
        found = threads.map(partial(_check, scratch), [modules[n::jobs] for n in range(jobs)])
        return list(dict.fromkeys(chain.from_iterable(found)))


def _check(folder: str, modules: Sequence[str]) -> list[str]:
    env = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
    command = [sys.executable, "-m", "autograder", "check", "--json", *modules]
    done = subprocess.run(command, cwd=folder, env=env, capture_output=True)
    if not done.stdout.strip():
        reason = done.stderr.decode(errors="replace").replace(folder + os.sep, "").strip()
        return [f"The visible tests cannot run in the release. {_ONLY_RELEASED}\n{reason}"]
    return [
        f"{exercise.id}: the solution fails the visible tests in the release. {_ONLY_RELEASED}\n"
        + exercise.feedback
        for exercise in Result.from_json(done.stdout.splitlines()[-1]).exercises
        if exercise.status != "passed"
    ]
