"""`python -m tests.lessons.syllabus` rewrites the README's syllabus from course/*.toml."""

import re
from pathlib import Path

from autograder.course import Course
from autograder.site.pages import routes

ROOT = Path(__file__).parents[2]
PLACE = re.compile(r"(?<=<!-- syllabus -->\n).*(?=<!-- end of syllabus -->)", re.DOTALL)


def syllabus(course):
    modules = list(course.modules.values())
    numbers = {module.name: number for number, module in enumerate(modules, 1)}

    def numbered(names):
        return ", ".join(str(numbers[name]) for name in names if name in numbers)

    lines = [f"There are {len(course.exercises)} exercises, in {len(modules)} modules.", ""]
    lines += ["| | Lesson | Covers | Needs |", "| --- | --- | --- | --- |"]
    for module in modules:
        lesson = f"[{module.title}](docs/lessons/{module.name}.md)"
        cells = [str(numbers[module.name]), lesson, module.covers, numbered(module.needs)]
        lines.append(f"| {' | '.join(cells)} |")
    lines += ["", "| A shorter route | Modules |", "| --- | --- |"]
    lines += [f"| {route} | {numbered(names)} |" for route, names in routes(modules).items()]
    return "\n".join(["", *lines, "", ""])


if __name__ == "__main__":
    readme = ROOT / "README.md"
    text = PLACE.sub(lambda _: syllabus(Course.find(ROOT)), readme.read_text(encoding="utf-8"))
    readme.write_text(text, encoding="utf-8")
