"""Writing down the side rules of a module from version 0.1.0, where they were always on."""

import ast
import re

import tomlkit

from autograder.authoring.contents import solution_text
from autograder.authoring.proof import SIDE_RULES
from autograder.course import Course, files
from autograder.course.stubs import parse
from autograder.text import decode

# Version 0.1.0 required all of these. Few modules that are written later have them all.
_OLD_FORM = (files.SETTINGS, files.VISIBLE, files.HIDDEN, files.MISTAKES, files.RECORDING)


def with_side_rules(course: Course, module: str, surely_old: bool) -> files.Files:
    """Return a module's files that change. If it is not `surely_old`, its form has to show it."""
    needed = _OLD_FORM[:3] if surely_old else _OLD_FORM
    if not all(course.path(kind, module).is_file() for kind in needed):
        return {}
    settings = tomlkit.parse(decode(course.path(files.SETTINGS, module).read_bytes()))
    if "side_rules" in settings:
        return {}
    contract = course.contracts[module]
    takes_a_generator = re.search(r"\brng\b|\b[Gg]enerator\b", contract.text)
    settings["side_rules"] = rules = ["arguments", "rng"] if takes_a_generator else ["arguments"]
    changes = {files.SETTINGS.format(module=module): tomlkit.dumps(settings).encode()}

    def is_stated(signs: str) -> bool:
        texts = (contract.docstrings(e.definition) for e in course.modules[module].exercises)
        return all(re.search(signs, "\n".join([contract.docstring, *t]), re.I) for t in texts)

    wordings = (SIDE_RULES[rule] for rule in rules)
    if silent := [sentence for signs, sentence in wordings if not is_stated(signs)]:
        solution = _with_sentence(solution_text(course, module), " ".join(silent))
        changes[files.SOLUTION.format(module=module)] = solution.encode()
    return changes


def _with_sentence(solution: str, sentence: str) -> str:
    """Add a paragraph to a module's docstring."""
    tree = parse(solution, "the solution")
    if ast.get_docstring(tree) is None:
        return f'"""{sentence}"""\n\n{solution}'
    old = ast.get_source_segment(solution, tree.body[0]) or ""
    if old.endswith(('"""', "'''")):
        return solution.replace(old, f"{old[:-3].rstrip()}\n\n{sentence}\n{old[-3:]}", 1)
    return solution.replace(old, f"{old[:-1]} {sentence}{old[-1]}", 1)
