"""The syllabus is sound, and the README has the present one."""

from autograder.course import Course
from tests.lessons.syllabus import PLACE, ROOT, syllabus

COURSE = Course.find(ROOT)


def test_a_module_needs_only_earlier_ones():
    order = list(COURSE.modules)
    for place, module in enumerate(COURSE.modules.values()):
        assert set(module.needs) <= set(order[:place]), module.name


def test_the_readme_has_the_syllabus():
    for found in PLACE.findall((ROOT / "README.md").read_text(encoding="utf-8")):
        assert found == syllabus(COURSE), "Run `python -m tests.lessons.syllabus`."
