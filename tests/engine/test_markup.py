from pathlib import Path

import pytest
from bs4 import BeautifulSoup

from autograder import markup

LESSONS = sorted((Path(__file__).parents[2] / "docs" / "lessons").glob("*.md"))


def page(text, *addresses):
    return BeautifulSoup(markup.markdown(text, *addresses), "html.parser")


def test_every_formula_of_the_lessons_is_rendered():
    pages = {lesson.name: page(lesson.read_text(encoding="utf-8")) for lesson in LESSONS}
    assert sum(len(one.select("math")) for one in pages.values()) > 500
    assert [(name, c.text) for name, one in pages.items() for c in one.select(".latex")] == []


@pytest.mark.parametrize(
    "text",
    [
        r"So $ \bar x = a*b*c $.",
        "We have\n$$\na\n=\nb\n- c\n$$\nas wanted.",
        "| p |\n| - |\n| $P(A|B)$ |",
        "<div>$x_1 < x_2$</div>",
        r"\(x^2\)",
        r"\\(x^2\\)",
        r"\[x^2\]",
        "\\begin{align}\na &= b \\\\\n&= c \\tag{2}\n\\end{align}",
        r"\begin{eqnarray} a &=& b \\ &=& c \end{eqnarray}",
        r"$$\begin{split} a &= \mbox{b} \cr &= c \end{split}$$",
        r"$$a = b \\ c = d$$",
        "```math\nx^2\n```",
    ],
)
def test_mathematics_is_found_as_jupyter_finds_it(text):
    shown = page(text)
    assert len(shown.select("math")) == 1
    assert not shown.select(".latex, em, h1, li")
    assert not set("$\\") & set(shown.text)


@pytest.mark.parametrize(
    ("text", "kept"),
    [
        ("It costs $5, or $10 with tax.", "$5, or $10"),
        (r"From \$a to \$b", "$a to $b"),
        ("`$a` and `b$`", "$a and b$"),
        ("```python\nprint('$a$')\n```", "'$a$'"),
        ("    $a$ = 1", "$a$ = 1"),
        (r"$\nosuch{x}$", r"\nosuch{x}"),
        (r"$\frac{1}{2$", r"\frac{1}{2"),
        (r"$\def\a#1{#1#1}\a{x}$", r"\def\a#1"),
        ("```math\n" + "{" * 3001 + "\n```", "{" * 3001),
        ("So 2*x*(y)**2 + z**2 is **right**", "2*x*(y)**2 + z**2 is right"),
        ("It holds if a<b and c>d.", "It holds if a<b and c>d."),
        ("0<p or q>1", "0<p or q>1"),
        ("Set it in __init__ first.", "Set it in __init__ first."),
        ("<my answer> is 3", "<my answer> is 3"),
        ("<script>alert(1)</script>", "<script>alert(1)</script>"),
    ],
)
def test_what_is_not_rendered_is_shown_as_typed(text, kept):
    shown = page(text)
    assert kept in shown.text
    assert not shown.select("math, script")


def test_a_percent_sign_hides_nothing():
    assert page(r"$50% + 2\% = \text{#y}$").math.text == "50%+2%=#y"
    assert page("$$a = %\nb + 5 %\n$$").math.text == "a=b+5%"


def test_real_tags_are_still_rendered():
    shown = page('<details open><b>a</b><br /><img\n  width = 9 alt="b"></details>')
    assert [tag.name for tag in shown.find_all()] == ["details", "b", "br", "img"]


def test_nothing_runs_is_fetched_or_takes_the_look_of_the_page():
    text = (
        '<img src="https://example.invalid/a.png" onerror="a()"> ![b](b.png) [c](javascript:a())'
        '<a href="data:text/html,a" id="main" class="note" style="position: fixed">d</a>'
        '<form action="a"><input autofocus></form><a title="$x$">e</a>'
        '<math style="background: url(a)" href="a"><mi>f</mi></math>'
    )
    for html in (markup.markdown(text), markup.inert(text)):
        tags = BeautifulSoup(html, "html.parser").find_all()
        assert {tag.name for tag in tags} <= {"p", "img", "a", "math", "mi"}
        assert {key for tag in tags for key in tag.attrs if tag[key]} <= {"alt", "rel", "title"}


def test_the_caller_says_where_links_and_pictures_lead():
    known = {"attachment:a.png": "files/1.png", "pca.md": "pca.html"}
    shown = page("![](attachment:a.png) [b](pca.md) [c](https://example.invalid/)", known.get)
    assert shown.img["src"] == "files/1.png"
    assert [a["href"] for a in shown.select("a")] == ["pca.html", "https://example.invalid/"]


def test_code_is_coloured_line_by_line():
    code = '\ndef f():\r\n    """a\n    <b>"""\n'
    lines = [BeautifulSoup(line, "html.parser") for line in markup.code_lines(code)]
    assert [line.text.strip() for line in lines] == ["", "def f():", '"""a', '<b>"""', ""]
    assert lines[1].select_one(".hl-k").text == "def"
    assert page("```python\ndef f(): pass\n```").select_one("pre .hl-k")
