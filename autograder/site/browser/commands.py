"""What the page asks of Python. `work` is the text of each file in exercises/, by name."""

import base64
import json
import shutil
import signal
import tempfile
from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from autograder.advice.judge import AdvisingJudge
from autograder.course import Course
from autograder.course.files import write_files
from autograder.errors import AutograderError, GraderFault
from autograder.intake.reader import read_submission
from autograder.result import Result
from autograder.sandbox.host.launch import IMITATION
from autograder.site.browser import processes
from autograder.site.browser.console import Console
from autograder.source.program import Program
from autograder.study.checker import Checker, own_work
from autograder.study.reset import reset

FileTexts = dict[str, str]
_NOT_HERE = (
    "Its hidden tests do not work in a browser, where the course's own solution fails them too. "
    "Download your work, and run `autograder grade` on it in a local copy."
)


class Commands:
    """Answers the page. `root` holds the release in public/, and any hidden tests in hidden/."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._course = Course.find(root / "public")
        self._judges: dict[bool, AdvisingJudge] = {}

    def _judge(self, hidden: bool) -> AdvisingJudge:
        if hidden not in self._judges:
            course = Course.find(self._root / "hidden") if hidden else self._course
            self._judges[hidden] = AdvisingJudge(course, IMITATION, hidden=hidden)
        return self._judges[hidden]

    @cached_property
    def _console(self) -> Console:
        return Console(self._course)

    def _write(self, course: Course, work: FileTexts) -> None:
        shutil.rmtree(course.root / "exercises", ignore_errors=True)
        files = {name: text.encode(errors="replace") for name, text in work.items()}
        write_files(course.root / "exercises", files)

    def prepare(self, target: str) -> None:
        """Draw an exercise's cases while the learner is still typing."""
        self._judge(False).prepare(self._course.select([target]))

    def check(self, work: FileTexts, targets: list[str], hidden: bool = False) -> Result:
        judge = self._judge(hidden)
        self._write(judge.course, work)
        try:
            return Checker(judge, judge.course.select(targets)).check().for_student()
        except GraderFault as fault:  # the build has tried only the visible tests
            raise (GraderFault(_NOT_HERE) if hidden else fault) from None

    def reset(self, work: FileTexts, targets: list[str]) -> str:
        """Return a module's text, with these exercises back at their stubs."""
        self._write(self._course, work)
        reset(self._course, exercises := self._course.select(targets))
        return self._course.stub(exercises[0].module).read_text(encoding="utf-8")

    def run(self, work: FileTexts, module: str, code: str) -> str:
        self._write(self._course, work)
        return self._console.run(code, module, own_work(self._course).used_by(module))

    def read(self, files: dict[str, str]) -> dict[str, Any]:
        """Find the work in some files, given in Base64, as `grade` would."""
        with tempfile.TemporaryDirectory() as folder:
            contents = {Path(name).name: base64.b64decode(data) for name, data in files.items()}
            write_files(Path(folder), contents)
            found = read_submission(Path(folder), self._course)
        # A module in which nothing is started must not replace the learner's work on it.
        program, modules = Program(found.sources, self._course.modules), self._course.modules
        work, notes = {}, list(found.notes)
        for name, source in found.sources.items():
            file = f"{name.replace('.', '/')}.py"
            if name not in modules or any(map(program.started, modules[name].exercises)):
                work[file] = source.text
            elif source.text != self._course.contracts[name].text:
                notes.append(f"{file} was left out, because no exercise in it is started.")
        return {"work": work, "notes": notes}


def start(root: str, clock: Callable[[], float], alive: Callable[[], None]) -> Callable[[str], str]:
    """Return the function that answers a request in JSON. The caller sends SIGINT as a tick."""
    processes.install(clock)
    signal.signal(signal.SIGINT, lambda _, frame: alive() if processes.tick(frame) else None)
    commands = Commands(Path(root))

    def answer(request: str) -> str:
        name, arguments = json.loads(request)
        try:
            reply = {"value": getattr(commands, name)(**arguments)}
        except AutograderError as error:
            reply = {"error": str(error)}
        return msgspec.json.encode(reply).decode()

    return answer
