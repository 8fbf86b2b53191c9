"""Finding an exercise's lines in a module's text, even if that has syntax errors."""

import ast
import re

from autograder.course import Exercise
from autograder.source.blocks import is_stand_in, split


def places(lines: list[str], name: str, within: range | None = None) -> list[range]:
    """Find each definition of a name at the top level, or among a class's lines."""
    indent = "[ \t]+" if within else "\ufeff?"
    header = re.compile(rf"({indent})(?:(?:def|class) +{name}\b|{name} *(?::[^=]+)?=(?!=))")
    statements = split("\n".join(lines).encode(errors="replace").decode()).statements
    statements += [m for s in statements if isinstance(s, ast.ClassDef) for m in s.body]
    # A sound statement's end is known. That of a class may lie past its last sound method.
    ends = {s.lineno - 1: s.end_lineno or 0 for s in statements if not is_stand_in(s)}
    found: list[range] = []
    inside = 0
    for number in within[1:] if within else range(len(lines)):
        if number >= inside and (match := header.match(lines[number])):
            start = number
            while start and lines[start - 1].lstrip().startswith("@"):
                start -= 1
            found.append(range(start, _end(lines, max(number + 1, ends.get(number, 0)), match[1])))
        inside = max(inside, ends.get(number, 0), found[-1].stop if found else 0)
    return found


def _end(lines: list[str], end: int, indent: str) -> int:
    """Go on from `end` to the last line that is indented further than the definition."""
    depth = len(indent.lstrip("\ufeff").expandtabs(4))
    for number in range(end, len(lines)):
        line = lines[number].expandtabs(4)
        code = line.lstrip()
        if code and (len(line) - len(code) > depth or code[0] in ")]}"):
            end = number + 1
        elif code and code[0] != "#":
            break
    return end


def parts_of(lines: list[str], exercise: Exercise) -> dict[str, list[range]]:
    """Find the lines of each thing that an exercise asks for: its definition, or its methods."""
    whole = places(lines, exercise.definition)
    if not (exercise.members and whole):
        return {exercise.definition: whole}
    return {member: places(lines, member, whole[-1]) for member in exercise.members}
