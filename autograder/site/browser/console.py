"""A Python prompt for trying things out, which knows the learner's functions."""

import ast
import doctest
import io
import sys
import traceback
from functools import partial
from typing import Any

import numpy as np

from autograder.course import Course
from autograder.sandbox.worker import scratch
from autograder.sandbox.worker.loader import Loader, describe_error
from autograder.site.browser.processes import InlineProcess
from autograder.source.source import Source
from autograder.timeout import TooSlow

_LONGEST = 10_000


class Console:
    def __init__(self, course: Course) -> None:
        data = scratch.copy_data(str(course.root / scratch.DATA))
        self._task = InlineProcess(course.settings.limits, data)
        self._names: dict[str, Any] = {"np": np}
        self._loaded: object = None

    def run(self, code: str, module: str, sources: dict[str, Source]) -> str:
        """Run some lines, with or without their `>>>`, and return what they print."""
        self._task.allowance += 1
        self._task.cause = None
        return str(self._task.run(partial(self._run, code, module, sources)))[:_LONGEST]

    def _run(self, code: str, module: str, sources: dict[str, Source]) -> str:
        sys.stdout = sys.stderr = output = io.StringIO()
        try:
            if self._loaded != (module, sources):
                self._loaded = module, sources
                self._names |= vars(Loader(sources).load(module))
            if examples := doctest.DocTestParser().get_examples(code):
                code = "".join(example.source for example in examples)
            for statement in ast.parse(code, "<console>").body:
                exec(compile(ast.Interactive([statement]), "<console>", "single"), self._names)
        except TooSlow:
            return f"{output.getvalue()[: _LONGEST // 2]}\nIt ran out of time, and was stopped."
        except BaseException as error:
            frames = traceback.extract_tb(error.__traceback__)
            for frame in [f for f in frames if f.filename.startswith("exercises")][-1:]:
                print(f"{frame.filename}, line {frame.lineno}, in {frame.name}", file=output)
            print(describe_error(error), file=output)
        return output.getvalue()
