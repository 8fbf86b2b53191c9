"""Model-written classes, made from a course's solutions, alternatives and mistakes."""

import random
import re
from pathlib import Path
from typing import NamedTuple

from autograder.authoring import variants
from autograder.course import Course

CLASS_SIZE = 30
# Moves each fraction that a function gives its test by a few units in the last place, as another
# order of the same arithmetic would. Each student has their own factor.
_ROUNDING = """
import functools as _functools
import numpy as _numpy

_calls = []

def _moved(value):
    if type(value) is tuple:
        return tuple(map(_moved, value))
    if isinstance(value, float):
        return value * {factor!r} if value % 1 else value
    if isinstance(value, _numpy.ndarray) and value.dtype == float:
        return _numpy.where(value % 1, value * {factor!r}, value)
    return value

def _own_rounding(function):
    @_functools.wraps(function)
    def rounded(*args, **kwargs):
        _calls.append(function)
        try:
            value = function(*args, **kwargs)
        finally:
            _calls.pop()
        return value if _calls else _moved(value)
    return rounded
"""


class Kind(NamedTuple):
    # Whether the alternatives are used besides the solutions.
    is_mixed: bool = False
    # Mistakes are written against the solutions' helpers, so a class with any is not mixed.
    wrong_share: float = 0.0
    # Whether each student has a rounding of their own, so that no two give the same fractions.
    all_differ: bool = False


CLASSES = {
    "like-the-solutions": Kind(),
    "three-styles": Kind(is_mixed=True),
    "all-different": Kind(is_mixed=True, all_differ=True),
    "fifth-wrong": Kind(wrong_share=0.2),
}


def write_class(course: Course, folder: Path, kind: Kind, rounds_its_own_way: bool = True) -> None:
    styles = [variants.solutions(course)]
    if kind.is_mixed:
        others = variants.alternatives(course)
        styles += [work for _, work in others if work.sources.keys() >= course.modules.keys()]
    catalogue = {module: variants.mistakes(course, module) for module in course.modules}
    for number in range(CLASS_SIZE):
        rng = random.Random(number)
        wrong = rng.sample(list(course.exercises), round(kind.wrong_share * len(course.exercises)))
        (student := folder / f"student-{number:02}").mkdir(parents=True)
        for name, module in course.modules.items():
            slips = [
                rng.choice([m for m in catalogue[name] if m.exercise.id == id]).code
                for id in wrong
                if course.exercises[id].module == name
            ]
            text = styles[number % len(styles)].sources[name].text
            if kind.all_differ and rounds_its_own_way:
                names = [exercise.definition for exercise in module.exercises]
                text = _with_own_rounding(text, names, number)
            text = "\n".join([text, *slips, f"# {student.name}\n"])
            (student / f"{name}.py").write_text(text, encoding="utf-8")


def _with_own_rounding(text: str, functions: list[str], number: int) -> str:
    definition = re.compile(rf"^(?=def (?:{'|'.join(functions)})\()", re.MULTILINE)
    factor = 1 - (number + 1) * 2.0**-51
    return _ROUNDING.format(factor=factor) + definition.sub("@_own_rounding\n", text)
