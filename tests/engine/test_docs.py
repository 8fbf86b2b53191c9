"""The manual agrees with the product: its links lead somewhere, and it names what exists."""

import re
from pathlib import Path

import click
import pytest

from autograder import testing
from autograder.cli import autograder
from autograder.course.assignments import Assignment, LatePolicy, Term
from autograder.course.settings import Limits, Settings

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
TEXTS = {page: page.read_text(encoding="utf-8") for page in PAGES}
MANUAL = "\n".join(TEXTS.values())
FENCED = re.compile(r"(?ms)^ *```(\w*)\n(.*?)^ *```$")
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.+)", FENCED.sub("", page.read_text(encoding="utf-8")))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def subcommands(command):
    if not isinstance(command, click.Group):
        return {}
    context = click.Context(command)
    return {name: command.get_command(context, name) for name in command.list_commands(context)}


@each_page
def test_links_lead_somewhere(page):
    prose = re.sub(r"`[^`]+`", "", FENCED.sub("", TEXTS[page]))
    for path, anchor in re.findall(r"\]\((?!\w+:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    assert not re.search(r"(?m)^(<{7}|>{7}) ", TEXTS[page])


def test_every_page_is_in_the_readme_and_every_page_that_the_product_names_exists():
    pages = {f"docs/{page.name}" for page in ROOT.glob("docs/*.md")}
    assert set(re.findall(r"docs/\w+\.md", TEXTS[ROOT / "README.md"])) == pages
    for pattern in ("autograder/**/*.py", "autograder/*/templates/*.md*", ".github/*/*.yml"):
        for path in ROOT.glob(pattern):
            assert set(re.findall(r"docs/\w+\.md", path.read_text("utf-8"))) <= pages, path


@each_page
def test_commands_and_their_options_exist(page):
    blocks = [text for kind, text in FENCED.findall(TEXTS[page]) if kind == "sh"]
    spans = re.findall(r"`((?:autograder|class) [^`]+)`", FENCED.sub("", TEXTS[page]))
    lines = re.findall(r"\bautograder [^#&\n]+", "\n".join(blocks))
    for line in lines + spans:
        command, words = autograder, line.removeprefix("autograder").split()
        while words and words[0].isalpha() and (found := subcommands(command)):
            assert words[0] in found, line
            command = found[words.pop(0)]
        options = {name for p in command.params for name in p.opts + p.secondary_opts}
        assert {word for word in words if word.startswith("--")} <= options | {"--help"}, line


def test_every_command_setting_and_check_is_in_the_manual():
    commands = subcommands(autograder)
    names = [*commands, *subcommands(commands["class"]), *testing.__all__]
    for table in (Settings, Limits, Assignment, LatePolicy, Term):
        names += table.__struct_fields__
    code = [text for _, text in FENCED.findall(MANUAL)]
    code += re.findall(r"`([^`]+)`", FENCED.sub("", MANUAL))
    assert set(names) - set(re.findall(r"\w+", " ".join(code))) == set()
