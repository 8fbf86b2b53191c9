"""`solution`: the course's answer to an exercise, beside the student's own."""

import re
import textwrap

from rich.console import Console
from rich.table import Table
from rich.text import Text

from autograder.course import Course, Exercise, files
from autograder.course.contract import read_text
from autograder.course.stubs import REGION, without_inputs
from autograder.errors import InputError
from autograder.source.program import Program
from autograder.source.source import Source
from autograder.source.uses import reach
from autograder.study.places import places
from autograder.text import printable

_DOCSTRING = re.compile(r'(?<=:\n)[ \t]+r?""".*?"""[ \t]*\n', re.DOTALL)
_LONGEST = 20_000


def published(course: Course, module: str) -> Source:
    """Read a module's solution, from the course or from what its instructor has published."""
    if notebook := course.modules[module].notebook:
        place = f"solutions/{notebook}" if course.has_solutions else f"published/{module}.py"
        raise InputError(
            f"{module} is a notebook. Once you have its solutions, they are in {place}."
        )
    if text := read_text(course.root, files.SOLUTION, module):
        return Source(module, as_published(text, module))
    if text := read_text(course.root, files.PUBLISHED, module):
        return Source(module, text)
    raise InputError(f"The solutions of {module} have not been published. Try `autograder hint`.")


def print_beside(
    console: Console, course: Course, exercise: Exercise, mine: Source | None, theirs: Source
) -> None:
    """Print two answers side by side or, if the terminal is too narrow, one above the other."""
    answers = {
        "Your answer": (mine and answer_code(course, exercise, mine)) or "(not written)",
        "The course's solution": answer_code(course, exercise, theirs) or "(not published)",
    }
    console.print(exercise.id, style="bold")
    if sum(max(map(len, code.split("\n"))) + 4 for code in answers.values()) <= console.width:
        table = Table(*answers, box=None, padding=(0, 4, 0, 0))
        table.add_row(*map(Text, answers.values()))
        console.print(table)
    else:
        for heading, code in answers.items():
            console.print(heading, style="bold")
            console.print(Text(textwrap.indent(code, "  ")), soft_wrap=True)
    console.print()


def answer_code(course: Course, exercise: Exercise, source: Source) -> str:
    """Cut out an exercise's code and its helpers, without their docstrings."""
    if exercise.is_whole:
        return printable(source.text.expandtabs(4).rstrip(), _LONGEST)
    lines, module = source.text.split("\n"), exercise.module
    # The helpers of the class's other methods would give those exercises away.
    others = {m for e in course.modules[module].exercises for m in e.members} - {*exercise.members}
    reached = reach(Program({module: source}, course.modules), exercise, others).definitions
    helpers = {name for home, name in reached if home == module}
    helpers -= {other.definition for other in course.modules[module].exercises}
    given = course.contracts[module].text.split("\n")
    helpers -= {name for name in helpers if places(given, name)} - dict(exercise.starter).keys()
    found = [places(lines, part) for part in dict.fromkeys([*exercise.parts, *sorted(helpers)])]
    texts = ["\n".join(lines[part[-1].start : part[-1].stop]) + "\n" for part in found if part]
    code = "\n".join(textwrap.dedent(_DOCSTRING.sub("", text)) for text in texts)
    return printable(code.expandtabs(4).rstrip(), _LONGEST)


def as_published(solution: str, origin: object) -> str:
    """Leave out of a solution its markers, and `@inputs`, which draws the hidden cases."""
    text = without_inputs(solution, origin, keep_lines=False)
    text = REGION.sub(lambda region: region["code"], text)
    return re.sub(r"\n{4,}", "\n\n\n", text)
