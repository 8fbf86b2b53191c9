"""The lessons quote the solutions' figures, and use only Markdown that travels well."""

import doctest
import importlib
import re
from pathlib import Path

import pytest

from autograder.course import Course
from autograder.course.stubs import REGION
from tests.lessons import figures

COURSE = Course.find(Path(__file__).parents[2])
MATHS = re.compile(r"\$\$.+?\$\$|\$[^$\n]+\$")
# GitHub reads Markdown first: it eats a backslash before punctuation, and may find emphasis,
# a link or a tag. It also refuses \operatorname.
MANGLED = re.compile(r"\\[^a-zA-Z]|[*<>|`~]|[^a-zA-Z0-9]_|\]\(|\\operatorname")
CODE = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
FOLDED = re.compile(r"\n\n<details>\n<summary>Answer</summary>\n\n.+?\n\n</details>\n", re.DOTALL)
every_module = pytest.mark.parametrize("module", COURSE.modules)


def lesson(module):
    return COURSE.lesson(module).read_text(encoding="utf-8")


def faults(module, text):
    """The sentences that the text lacks, and the figures in it that nothing checks."""
    text = " ".join(CODE.sub("", text).split())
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
def test_a_lesson_links_only_to_its_diagram_and_its_picture(module):
    links = re.findall(r"\]\((.*?)\)", lesson(module))
    assert links == [f"diagrams/{module}.png", f"pictures/{module}.png"]


@every_module
def test_a_lesson_has_questions_with_folded_answers(module):
    text = lesson(module)
    assert len(FOLDED.findall(text)) == text.count("<details>") >= 3


def test_a_second_medical_test_is_independent_only_given_the_illness():
    claims = re.findall(r"independent of the first.{18}", " ".join(lesson("bayes").split()))
    assert claims == ["independent of the first given the illness"]


@every_module
def test_a_lesson_shows_what_numpy_prints(module):
    session = "\n".join(code for kind, code in CODE.findall(lesson(module)) if kind == "pycon")
    examples = doctest.DocTestParser().get_doctest(session, {}, f"{module}.md", None, 0)
    failed, attempted = doctest.DocTestRunner().run(examples)
    assert attempted and not failed


@every_module
def test_a_stub_points_to_its_lesson(module):
    assert f"docs/lessons/{module}.md" in COURSE.contracts[module].text


@every_module
def test_a_published_solution_says_why_it_works(module):
    regions = REGION.finditer(COURSE.solution(module).read_text(encoding="utf-8"))
    assert [r["code"] for r in regions if r["indent"] and "# " not in r["code"]] == []


def test_the_projects_lesson_measures_a_model(monkeypatch, capsys):
    monkeypatch.chdir(COURSE.root)
    (code,) = (code for kind, code in CODE.findall(lesson("projects")) if kind == "python")
    exec(code.replace("from exercises.", "from solutions."), {})
    assert float(capsys.readouterr().out) >= 0.95


def test_the_index_lists_every_lesson_in_order():
    assert re.findall(r"\]\((\w+)\.md\)", lesson("README")) == list(COURSE.modules)
