"""The course's solutions, loaded in this process."""

from types import ModuleType

from autograder.course import Course
from autograder.course.contract import read_text
from autograder.course.files import SOLUTION
from autograder.course.stubs import without_inputs
from autograder.errors import GraderFault
from autograder.sandbox.host.local import LocalWorker
from autograder.sandbox.host.remote import Remote
from autograder.sandbox.worker.loader import Loader
from autograder.source.source import Source


def solution_sources(course: Course) -> dict[str, Source]:
    return {
        path.stem: Source(f"solutions/{path.name}", read_text(course.root, SOLUTION, path.stem))
        for path in sorted((course.root / "solutions").glob("*.py"))
        if path.stem != "__init__"
    }


def for_a_worker(source: Source) -> Source:
    """Leave out of a solution its `@inputs`, which only the judge can run."""
    return Source(source.file, without_inputs(source.text, source.file))


def load_solution(sources: dict[str, Source], module: str) -> ModuleType:
    """Load a module's solution. Unlike a student's module, all of it must load."""
    if module not in sources:
        raise GraderFault(f"The course has no solutions/{module}.py.")
    loader = Loader(sources, package="_reference")
    solution = loader.load(module)
    for name, line, why in loader.skipped:
        raise GraderFault(f"The reference is broken: {sources[name].where(line)}: {why}")
    return solution


def local_remote(
    course: Course, name: str, module: ModuleType, sources: dict[str, Source], debug: bool = False
) -> Remote:
    """Make a `Remote` for trusted code that is loaded in this process."""
    return Remote(LocalWorker(course, name, module, sources, debug), course.contracts[name])
