"""What the page shows: the syllabus, and each module's lesson, stub and hints."""

import posixpath
from collections.abc import Collection, Sequence
from html import escape
from typing import Any
from urllib.parse import quote, unquote

import msgspec

from autograder import markup
from autograder.course import Course, Module
from autograder.course.files import LESSON, STUB, Files, module_of
from autograder.study.solution import answer_code, published
from autograder.text import decode

_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp")


def syllabus(course: Course, modules: Sequence[Module], local: dict[str, str]) -> dict[str, Any]:
    names = [module.name for module in modules]
    listed = [
        {
            "name": module.name,
            "title": module.title,
            "covers": module.covers,
            "needs": [name for name in module.needs if name in names],
            "questions": list(module.questions),
            "exercises": [
                {
                    "id": exercise.id,
                    "name": exercise.name,
                    "definition": exercise.definition,
                    "members": exercise.members,
                    "local": local.get(exercise.id),
                }
                for exercise in module.exercises
            ],
        }
        for module in modules
    ]
    ways = list(routes(modules).items())
    return {"title": course.settings.title, "modules": listed, "routes": ways}


def routes(modules: Sequence[Module]) -> dict[str, list[str]]:
    """Return each route's modules in course order: those that name it, and all that they need.

    A module that is needed but is not among these is left out.
    """
    needs = {module.name: module.needs for module in modules}
    found = {}
    for route in dict.fromkeys(route for module in modules for route in module.routes):
        pending = [module.name for module in modules if route in module.routes]
        reached = set()
        while pending:
            reached.add(name := pending.pop())
            pending += [other for other in needs.get(name, ()) if other not in reached]
        found[route] = [name for name in needs if name in reached]
    return found


def module_files(
    course: Course, module: Module, release: Files, names: Collection[str], with_solutions: bool
) -> Files:
    """Return a module's page as JSON, and the lesson's pictures. Both come from the release."""
    lesson, pictures = LESSON.format(module=module.name), Files()

    def address(written: str) -> str | None:
        path = posixpath.join(posixpath.dirname(lesson), unquote(written.partition("#")[0]))
        name = posixpath.normpath(path)
        if name in release and name.lower().endswith(_PICTURES):
            pictures[name] = release[name]
            return f"./{{site}}/{quote(name)}"
        if name == LESSON.format(module="README"):
            return "#/"
        return f"#/{module_of(name)}" if module_of(name) in names else None

    if lesson in release:
        html = markup.markdown(decode(release[lesson]), address)
    else:
        about = course.contracts[module.name].docstring.partition("\n")[2]
        html = f"<h1>{escape(module.title)}</h1>{markup.markdown(about)}"
    answers = {}
    for exercise in module.exercises if with_solutions and not module.beside else ():
        code = answer_code(course, exercise, published(course, module.name))
        answers[exercise.id] = "\n".join(markup.code_lines(code))
    page = {
        "lesson": html,
        "hints": {exercise.id: exercise.hints for exercise in module.exercises},
        "solutions": answers,
    }
    return {f"{module.name}.page.json": msgspec.json.encode(page), **pictures}


def stubs(release: Files, names: Collection[str]) -> bytes:
    """Return the blank exercises/ folder as JSON."""
    paths = {f"{name}.py": STUB.format(module=name) for name in ["__init__", *names]}
    texts = {name: decode(release[path]) for name, path in paths.items() if path in release}
    return msgspec.json.encode(texts)
