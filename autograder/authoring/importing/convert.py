"""Finding the notebooks to import, and putting together each module's files."""

import keyword
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from xml.etree import ElementTree

import tomlkit

from autograder.authoring.importing.autotests import AUTOTEST, expand_autotests
from autograder.authoring.importing.lesson import prompt_for, title_of, write_lesson
from autograder.authoring.importing.solution import Solution, write_solution
from autograder.authoring.importing.source import Cell, parse_cell, read_cells, without_regions
from autograder.authoring.importing.suites import Test, find_tests, write_suite
from autograder.authoring.scaffold import check_module_name
from autograder.course import Course, files
from autograder.course.modules import LAST
from autograder.errors import GraderFault, InputError
from autograder.judge.suites import Suites
from autograder.judge.trivial import bar_for
from autograder.source.imports import LIBRARIES

_MODULE_FILES = (
    files.SOLUTION,
    files.STUB,
    files.SETTINGS,
    files.VISIBLE,
    files.HIDDEN,
    files.LESSON,
)
_PARTIAL_CREDIT = re.compile(r"(?m)^(\w*(?:score|credit|points|grade|mark)\w*|[\d.]+)\s*\Z")


@dataclass
class Draft:
    """One module on its way. `remarks` lists what could not be carried over as it was."""

    name: str
    folder: Path
    cells: list[Cell]
    remarks: list[str] = field(default_factory=list)
    files: dict[str, bytes] = field(default_factory=dict)
    # The test cells that cannot run here, and so are marked by hand.
    by_hand: list[Cell] = field(default_factory=list)

    def give_up(self, cell: Cell, why: str) -> None:
        self.by_hand.append(cell)
        points = f" Its points ({cell.points:g}) are now marked by hand." * bool(cell.points)
        self.remarks.append(f"The test {cell.name} {why}.{points}")


def import_notebooks(course: Course, path: Path, name: str | None = None) -> list[Draft]:
    """Add a module for each source notebook at `path`. Nothing is written if one is refused."""
    if not course.has_solutions:
        raise InputError(
            "This course has no solutions/ folder. Import into an instructor's course."
        )
    drafts = _drafts(path, name)
    order = int(max((m.order for m in course.modules.values() if m.order < LAST), default=0))
    for draft in drafts:
        check_module_name(draft.name)
        for kind in _MODULE_FILES:
            if (taken := course.path(kind, draft.name)).exists():
                raise InputError(f"{taken} already exists. Choose another name with --name.")
        _parse(draft, course)
    for number, draft in enumerate(drafts, order + 1):
        tests = [test for test in find_tests(draft.cells) if test.cell not in draft.by_hand]
        # Each round drops the tests that fail on the solution, so it ends.
        while failing := _failing(course, draft, _write(course, draft, tests, number)):
            for test, why in failing.items():
                draft.give_up(test.cell, f"does not pass on the solution here ({why})")
            tests = [test for test in tests if test not in failing]
        _allow_weak_tests(Course.find(course.root), draft)
    return drafts


def _drafts(path: Path, name: str | None) -> list[Draft]:
    """A notebook with nothing to grade automatically joins another of its assignment."""
    if not path.exists():
        raise InputError(f"{path} does not exist.")
    path = path / "source" if (path / "source").is_dir() else path
    found = (
        [path] if path.is_file() else sorted([*path.glob("*.ipynb"), *path.glob("[!.]*/*.ipynb")])
    )
    folders = dict.fromkeys(notebook.parent for notebook in found)
    drafts: list[Draft] = []
    for folder in folders:
        first, waiting = len(drafts), []
        for notebook in (n for n in found if n.parent == folder and not n.name.startswith(".")):
            waiting += read_cells(notebook)
            if {"solution", "test"} <= {cell.kind for cell in waiting if cell.is_code}:
                stem = f"{folder.name}_{notebook.stem}" if len(folders) > 1 else notebook.stem
                drafts.append(Draft(_as_name(stem), folder, waiting))
                waiting = []
        if waiting and len(drafts) > first:
            drafts[-1].cells += waiting
        elif drafts and any(cell.points for cell in waiting):
            drafts[-1].remarks.append(
                f"{folder} has nothing to grade automatically, and was left out."
            )
    if not drafts:
        raise InputError(
            f"{path} has no notebook with both an autograded answer and a test. Name one in "
            "nbgrader's source/ folder; one with only manual answers comes with its folder."
        )
    if name and len(drafts) > 1:
        raise InputError("--name is for one module. Import these notebooks one at a time.")
    drafts[0].name = name or drafts[0].name
    if len({draft.name for draft in drafts}) < len(drafts):
        raise InputError(
            "Two notebooks would get one name. Import them one at a time, with --name."
        )
    return drafts


def _as_name(stem: str) -> str:
    name = re.sub(r"[^a-z0-9]+", "_", stem.lower()).strip("_")[:36]
    is_taken = name in LIBRARIES or keyword.iskeyword(name) or re.match(r"\d|test|$", name)
    return f"nb_{name}" if is_taken else name


def _parse(draft: Draft, course: Course) -> None:
    answers = [cell for cell in draft.cells if cell.kind == "solution" and cell.is_code]
    if all(re.search(r"YOUR CODE HERE\s+raise NotImpl", cell.text) for cell in answers):
        raise InputError(
            f"{draft.name} has no solutions in it. Name the one in nbgrader's source/."
        )
    expand_autotests(draft.cells, draft.folder)
    _take_data(draft, course)
    for cell in (cell for cell in draft.cells if cell.is_code and cell.kind != "by hand"):
        try:
            parse_cell(cell)
        except SyntaxError as error:
            if cell.kind == "solution":
                raise InputError(f"The answer {cell.name} is not Python: {error.msg}.") from None
            draft.remarks += [f"{cell.name} is not Python, and is not run."] * (cell.kind != "test")
        if re.search(r"(?m)^\s*[%!](?!matplotlib|%?time\b)\S", cell.text):
            draft.remarks.append(f"{cell.name}: its magics and shell commands are not run.")
        if cell.kind == "test" and _PARTIAL_CREDIT.search(cell.text):
            draft.remarks.append(f"The test {cell.name} gives all its points or none, not a part.")
    for test in find_tests(draft.cells):
        if AUTOTEST.search(test.cell.text):
            draft.give_up(test.cell, "has an AUTOTEST whose value cannot be written down")
        elif not test.exercise:
            draft.give_up(test.cell, "uses no answer's function or variable")
    if not any(test.cell not in draft.by_hand for test in find_tests(draft.cells)):
        raise InputError(
            " ".join([f"No test of {draft.name} can be carried over.", *draft.remarks])
        )
    draft.remarks += _left_behind(draft)


def _take_data(draft: Draft, course: Course) -> None:
    """Move each file that the code names to data/, or to private data if only hidden tests do."""
    code = [cell for cell in draft.cells if cell.is_code]
    for name in files.list_names(draft.folder, "."):
        quoted = re.compile(rf"""(["'])(?:\./)?{re.escape(name)}\1""")
        if name.endswith((".py", ".ipynb")) or not any(quoted.search(c.text) for c in code):
            continue
        is_public = any(quoted.search(without_regions(c.text, "HIDDEN TESTS")) for c in code)
        new = (files.DATA if is_public else files.PRIVATE_DATA) + name.removeprefix(files.DATA)
        content = (draft.folder / name).read_bytes()
        if (course.root / new).exists() and (course.root / new).read_bytes() != content:
            raise InputError(f"The course already has a different {new}. Rename one of them.")
        draft.files[new] = content
        for cell in code:
            cell.text = quoted.sub(lambda found, new=new: f"{found[1]}{new}{found[1]}", cell.text)  # type: ignore[misc]
        if new != name:
            draft.remarks.append(f"{name} is now {new}, and code must open it by that name.")


def _left_behind(draft: Draft) -> Iterator[str]:
    if models := [
        cell.name
        for cell in draft.cells
        if cell.kind == "by hand" or (cell.kind == "solution" and not cell.is_code)
    ]:
        yield f"The model answers of {', '.join(models)} are not copied."
    if schemes := [cell.name for cell in draft.cells if "BEGIN MARK SCHEME" in cell.text]:
        yield f"The mark schemes of {', '.join(schemes)} are not copied. Put them in rubrics/."
    text = "\n".join(cell.text for cell in draft.cells if not cell.is_code)
    kept = {Path(name).name for name in draft.files}
    names = [Path(name) for name in files.list_names(draft.folder, ".")]
    left = [n for n in names if n.suffix != ".ipynb" and n.name not in kept and n.name not in text]
    if left:
        yield f"These files beside it are not copied: {', '.join(map(str, left[:10]))}."


def _write(course: Course, draft: Draft, tests: list[Test], order: int) -> list[Test]:
    name, title = draft.name, title_of(draft.cells, draft.name)
    solution = write_solution(draft.cells, title, {n for test in tests for n in test.names})
    draft.remarks += [remark for remark in solution.remarks if remark not in draft.remarks]
    classes = set(re.findall(r"(?m)^class (\w+)", solution.text))
    texts = {
        files.SOLUTION: solution.text,
        files.SETTINGS: _settings(draft, tests, solution, title, order),
        files.VISIBLE: write_suite(name, tests, False, classes),
        files.HIDDEN: write_suite(name, tests, True, classes),
    }
    for kind, text in texts.items():
        draft.files[kind.format(module=name)] = text.encode()
        course.path(kind, name).unlink(missing_ok=True)
    draft.files |= write_lesson(name, title, draft.cells, draft.folder)
    draft.files = {path: content for path, content in draft.files.items() if content}
    files.write_files(course.root, draft.files)
    return tests


def _settings(draft: Draft, tests: list[Test], solution: Solution, title: str, order: int) -> str:
    exercises: dict[str, dict[str, object]] = {}
    for name, members in solution.exercises.items():
        own = [test for test in tests if test.exercise == name]
        exercises[name] = {"points": sum(test.cell.points for test in own), "marking": "tests"}
        exercises[name] |= {"members": members} if members else {}
        if not any(test.is_hidden for test in own):
            exercises[name]["allow_trivial"] = True
    questions = {}
    for cell in draft.cells:
        if cell.points and (
            cell.kind in ("by hand", "task") or cell in draft.by_hand or not cell.is_code
        ):
            is_test = cell.kind == "test"
            prompt = (
                f"Mark what the test {cell.name} checked."
                if is_test
                else prompt_for(cell, draft.cells)
            )
            name = f"{cell.name}-by-hand" if cell.name in exercises else cell.name
            text = tomlkit.string(prompt, multiline="\n" in prompt)
            questions[name] = {"points": cell.points, "prompt": text}
    table = {"title": title, "order": order, "exercises": exercises}
    return tomlkit.dumps(table | {"questions": questions} if questions else table)


def _allow_weak_tests(course: Course, draft: Draft) -> None:
    """Keep the marks as nbgrader gives them where hidden tests are too few, and say so."""
    path = course.path(files.SETTINGS, draft.name)
    settings: Any = tomlkit.parse(path.read_text(encoding="utf-8"))
    with closing(Suites(course)) as suites, suppress(GraderFault):  # which `verify` then reports
        for exercise in course.modules[draft.name].exercises:
            if not exercise.allow_trivial and bar_for(suites, exercise).is_hollow:
                settings["exercises"][exercise.name]["allow_trivial"] = True
                draft.remarks.append(
                    f"{exercise.name}: a constant passes its hidden tests, as it did in nbgrader, "
                    "so it has allow_trivial = true. Give it more cases."
                )
    path.write_text(tomlkit.dumps(settings), encoding="utf-8", newline="\n")


def _failing(course: Course, draft: Draft, tests: list[Test]) -> dict[Test, str]:
    """Run the suites on the solution, with plain pytest, and return the tests that fail."""
    suites = [course.suite(draft.name, hidden) for hidden in (False, True)]
    command = [sys.executable, "-P", "-m", "pytest", "-p", "autograder.judge.plugin"]
    command += ["--import-mode=importlib", "-pno:cacheprovider", "--submission=solutions"]
    with TemporaryDirectory() as scratch:
        report = Path(scratch, "report.xml")
        command += [f"--junitxml={report}", *(str(suite) for suite in suites if suite.exists())]
        subprocess.run(command, cwd=course.root, capture_output=True, stdin=subprocess.DEVNULL)
        cases = ElementTree.parse(report).iter("testcase") if report.exists() else iter(())
        reasons = {
            case.get("name"): (failure.text or "").strip().split("\n")[-1].strip()[:200]
            for case in cases
            if (failure := case.find("failure")) is not None
        }
    return {test: reasons[test.function] for test in tests if test.function in reasons}
