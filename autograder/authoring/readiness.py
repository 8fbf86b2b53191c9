"""The checks that a release must pass: the course is sound, and its tests work without it."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec.structs import replace

from autograder.authoring.contents import imported_modules
from autograder.authoring.verify import verify_course
from autograder.course import Course, files, key
from autograder.course.contract import read_text
from autograder.errors import InputError
from autograder.judge.reference import for_a_worker, solution_sources
from autograder.result import Result
from autograder.sandbox.host.launch import IMITATION

# The lesson that `new` wrote in version 0.1.0.
SCAFFOLD = "To count the values that pass a test, look at each in turn"


def require_ready(
    course: Course, modules: Sequence[str], release: files.Files, say: Callable[[str], None]
) -> None:
    """Raise `InputError` with all that is wrong, unless the release is fit to give out."""
    complaints = [*_scaffold_lessons(course, modules), *_verify(course, modules, say)]
    if not complaints:
        say("Running the visible tests inside the release.")
        complaints += _visible_tests(course, modules, release)
    if complaints:
        listed = "\n".join("  - " + complaint.replace("\n", "\n    ") for complaint in complaints)
        raise InputError(f"Nothing was released, because the course is not ready:\n{listed}")


def _scaffold_lessons(course: Course, modules: Sequence[str]) -> Iterator[str]:
    for module in modules:
        if SCAFFOLD in read_text(course.root, files.LESSON, module):
            lesson = files.LESSON.format(module=module)
            yield f"{lesson} is still the example that `new` wrote. Write it, or delete it."


def _verify(course: Course, modules: Sequence[str], say: Callable[[str], None]) -> Iterator[str]:
    """Verify the modules that have changed since a release last found them sound."""
    folder = course.state / "verified"
    digests = {module: _digest(course, module) for module in modules}
    if changed := [module for module in modules if not (folder / digests[module]).exists()]:
        say(f"Verifying {', '.join(changed)}.")
        # The course's own code is trusted, so this works on any system.
        for module, findings in verify_course(course, changed, IMITATION):
            yield from findings.complaints
            if not findings.complaints:
                files.write_files(folder, {digests[module]: b""})


def _digest(course: Course, module: str) -> str:
    """Covers all of the course but for the other modules' own tests, settings and text."""
    shared = ("solutions/", "tests/support/")
    names = [
        name
        for name in files.course_names(course.root)
        if not name.startswith(("docs/", "autograder/"))
        and (files.module_of(name) in (None, module) or name.startswith(shared))
    ]
    names += [files.SETTINGS.format(module=other) for other in imported_modules(course, module)]
    settings = replace(course.settings, released=(), assignments={})
    contents = {
        n: (course.root / n).read_bytes()
        for n in names
        if n != "pyproject.toml" and (course.root / n).is_file()
    }
    return key.digest([module, key.tools(), repr(settings), contents])


def _visible_tests(course: Course, modules: Sequence[str], release: files.Files) -> Iterator[str]:
    """Run `check` in a copy of the release, by its own engine, with the solutions as the work."""
    answers = {
        files.STUB.format(module=name): for_a_worker(source).text.encode()
        for name, source in solution_sources(course).items()
        if name in modules or name not in course.modules
    }
    # `verify` has run an imported notebook's visible tests, with only the files that students get.
    if not (modules := [module for module in modules if not course.modules[module].notebook]):
        return
    with TemporaryDirectory(prefix="autograder-") as scratch:
        given = {name: text for name, text in release.items() if not name.startswith("notebooks/")}
        files.write_files(Path(scratch), given | answers)
        env = {name: value for name, value in os.environ.items() if name != "PYTHONSAFEPATH"}
        command = [sys.executable, "-m", "autograder", "check", "--json"]
        done = subprocess.run(command, cwd=scratch, env=env, capture_output=True)
    advice = (
        "They may use only released files: not tests/conftest.py, nor anything in tests/hidden/."
    )
    if not done.stdout.strip():
        reason = done.stderr.decode(errors="replace").replace(scratch + os.sep, "").strip()
        yield f"The visible tests cannot run in the release. {advice}\n{reason}"
        return
    for exercise in Result.from_json(done.stdout.splitlines()[-1]).exercises:
        if exercise.module in modules and exercise.status != "passed":
            what = f"{exercise.id}: the solution fails the visible tests in the release."
            yield f"{what} {advice}\n{exercise.feedback}"
