"""The lessons quote the solutions' figures, and use only Markdown that travels well."""

import importlib
import re
from pathlib import Path

import pytest

from autograder.course import Course
from tests.lessons import figures

COURSE = Course.find(Path(__file__).parents[2])
MATHS = re.compile(r"\$\$.+?\$\$|\$[^$\n]+\$")
# GitHub reads Markdown first: it eats a backslash before punctuation, and may find emphasis,
# a link or a tag. It also refuses \operatorname.
MANGLED = re.compile(r"\\[^a-zA-Z]|[*<>|`~]|[^a-zA-Z0-9]_|\]\(|\\operatorname")
every_module = pytest.mark.parametrize("module", COURSE.modules)


def lesson(module):
    return COURSE.lesson(module).read_text(encoding="utf-8")


def faults(module, text):
    """The sentences that the text lacks, and the figures in it that nothing checks."""
    text = " ".join(text.split())
    missing = []
    for sentence in getattr(figures, module)(importlib.import_module(f"solutions.{module}")):
        text, found = re.subn(re.escape(sentence) + r"(?!\.?\d)", "", text, count=1)
        if not found:
            missing.append(sentence)
    return missing + re.findall(r"\d[\d.,]*\d", text)


@every_module
def test_figures_are_the_solutions(module):
    assert faults(module, lesson(module)) == []


@pytest.mark.parametrize("wrong", ["0.0245", "0.02441", "0.2", "0.0244 or 0.5"])
def test_a_changed_or_added_figure_is_noticed(wrong):
    assert faults("bayes", lesson("bayes").replace("0.0244", wrong))


@every_module
def test_mathematics_survives_markdown(module):
    text = lesson(module)
    assert "$" not in MATHS.sub("", text)
    for found in MATHS.finditer(text):
        maths, before, after = found[0], text[: found.start()], text[found.end() :]
        assert not MANGLED.search(maths), maths
        if maths.startswith("$$"):
            assert before.endswith("\n\n") and after.startswith("\n\n"), maths
        else:
            assert before[-1].isspace() and after[0] in " \n.,:;?", maths
            assert " " not in (maths[1], maths[-2]), maths


@every_module
def test_a_lesson_links_only_to_its_picture(module):
    assert re.findall(r"\]\((.*?)\)", lesson(module)) == [f"pictures/{module}.png"]


def test_the_index_lists_every_lesson_in_order():
    assert re.findall(r"\]\((\w+)\.md\)", lesson("README")) == list(COURSE.modules)
