"""The checks that a release must pass: the course is sound, and its tests work without it."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

from autograder.authoring.verify import verify_course
from autograder.course import Course, files, store
from autograder.course.key import Keys, digest
from autograder.errors import InputError
from autograder.judge.reference import for_a_worker, solution_sources
from autograder.result import Result
from autograder.sandbox.host.launch import IMITATION


def require_ready(
    course: Course, modules: Sequence[str], release: files.Files, say: Callable[[str], None]
) -> None:
    """Raise `InputError` with all that is wrong, unless the release is fit to give out."""
    complaints = list(_verify(course, modules, say))
    if not complaints:
        say("Running the visible tests inside the release.")
        complaints += _visible_tests(course, modules, release)
    if complaints:
        listed = "\n".join("  - " + complaint.replace("\n", "\n    ") for complaint in complaints)
        raise InputError(f"Nothing was released, because the course is not ready:\n{listed}")


def _verify(course: Course, modules: Sequence[str], say: Callable[[str], None]) -> Iterator[str]:
    """Verify the modules that have changed since a release last found them sound."""
    folder = course.state / "verified"
    keys = _proof_keys(course, modules)
    if changed := [m for m in modules if not store.load(folder / m, keys[m], bool)]:
        say(f"Verifying {', '.join(changed)}.")
        # The course's own code is trusted, so this works on any system.
        for module, findings in verify_course(course, changed, IMITATION):
            yield from findings.complaints
            if not findings.complaints:
                store.save(folder / module, keys[module], True)


def _proof_keys(course: Course, modules: Sequence[str]) -> dict[str, str]:
    """Add to each module's key its stub, mistakes and alternatives, and its callers' solutions."""
    keys, names = Keys(course), files.course_names(course.root)
    proof = [name for name in names if name.startswith(("tests/", "exercises/"))]
    solutions = files.read_files(course.root, "solutions")

    def own(module: str) -> list[files.Files]:
        return [files.read_files(course.root, n) for n in proof if files.module_of(n) == module]

    return {module: digest([keys.of(module), own(module), solutions]) for module in modules}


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
