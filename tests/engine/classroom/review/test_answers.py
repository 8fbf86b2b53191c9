"""What a marker is shown of untidy, model-written hand-ins."""

import json
import shutil

import pytest

from autograder.authoring.cells import make_notebook
from autograder.course import Course
from tests.engine.classroom.classes import RIGHT, WRONG, stats, write
from tests.engine.classroom.review.marked import (
    BASE,
    SVG,
    TOKEN,
    WHY,
    cell,
    notebook,
    open_window,
    pdf,
    picture,
    run_in,
    shows,
)

BLANK = 'why = """Write your answer here."""\n'


def from_the_release(course, code, *added):
    cells = json.loads(make_notebook(course, course.modules["stats"], False))["cells"]
    cells = [one for one in cells if "def " not in "".join(one["source"])]
    return notebook(cells[0], *added, *cells[1:], cell("code", code))


def work(course, version):
    """Each version changes the part that is easiest to miss."""
    png, code = picture(version), cell("code", RIGHT)
    printed = {"output_type": "stream", "text": [f"printed {version}\n"]}
    error = {"output_type": "error", "traceback": [f"\x1b[0;31mKeyError\x1b[0m: {version}"]}
    table = shows("text/html", f"<style>td {{}}</style><table><tr><td>{version}</td></tr></table>")
    named = {"metadata": {"nbgrader": {"grade_id": "why"}}}
    pasted = {"attachments": {"a b.png": shows("image/png", png)["data"]}}
    exercise = (RIGHT, WRONG)[version]
    return {
        "heading/stats.ipynb": notebook(
            code,
            cell("markdown", "## Notes\n\nNot this.\n\n## Why\n\nFirst."),
            cell("markdown", f"### Step 2\n\nSecond {version}.\n\n```\n# a comment\n```\n\nThird."),
            cell("markdown", "## Other\nNor this."),
        ),
        "next-cell/stats.ipynb": notebook(
            cell("code", 'why = "See below."'),
            cell("code", "draw()", outputs=[shows("image/png", png)]),
            cell("markdown", "It falls."),
            code,
            cell("markdown", "Not this."),
        ),
        "outputs/stats.ipynb": notebook(
            code,
            cell("markdown", "# My own heading", **named),
            cell("code", "show()", outputs=[printed, error, table, shows("image/svg+xml", SVG)]),
        ),
        "pasted/stats.ipynb": notebook(
            code, cell("markdown", "## Why\n![](attachment:a%20b.png)", **pasted)
        ),
        "apart/stats.py": RIGHT,
        "apart/why.ipynb": notebook(cell("markdown", f"Only words {version}.")),
        "scan/stats.py": f'{RIGHT}why = "See the scan."\n',
        "scan/homework1.pdf": pdf(1 + version),
        "numbered/stats.py": RIGHT,
        "numbered/why.png": picture(9),
        "numbered/why2.png": png,
        "mentioned/stats.py": RIGHT,
        "mentioned/why.md": "![](figures/a.png)",
        "mentioned/figures/a.png": png,
        "mentioned/sums.xlsx": b"PK",
        "variable/stats.py": f'{exercise}why = """\n    With $\\beta$.\n    """\n',
        "wide/stats.py": exercise,
        "wide/why.txt": "Café\r\nau lait".encode("utf-16"),
        "filed/stats.py": exercise,
        "filed/docs/why.md": "Put away.",
        "filed/docs/lessons/why.md": "The course's own.",
        "blank/stats.py": exercise + BLANK,
        "blank/README.md": f"Mine {version}",
        "comment/stats.py": f"{exercise}{BLANK}\n# An aside.\n",
        "inside/stats.py": stats(f"# Within.\n    return sum(x) / len(x) + {version}") + BLANK,
        "namesake/stats.py": f"{exercise}{BLANK}x = [1, 2, 90]\n",  # also a parameter's name
        "released/stats.ipynb": from_the_release(course, exercise),
        "choice/stats.ipynb": notebook(
            cell("code", exercise), cell("markdown", "# Summaries", **named)
        ),
        "misplaced/stats.ipynb": from_the_release(course, exercise, cell("markdown", "Up here.")),
    }


@pytest.fixture(scope="module")
def versions(graded, tmp_path_factory):
    """A window onto the class as it first handed in, and one as it handed in again."""
    root = shutil.copytree(graded, tmp_path_factory.mktemp("untidy") / "course")
    course, windows = Course.find(root), []
    for version in (0, 1):
        write(root / "untidy", work(course, version))
        run_in(root, "grade", "untidy", "--out=untidy-results")
        windows.append(open_window(root, root / "untidy-results"))
    return windows


def contents(parts):
    return ["\n".join(part["lines"]) or part["kind"] for part in parts]


@pytest.mark.parametrize(
    ("student", "shown"),
    [
        (
            "heading",
            ["## Why\n\nFirst.", "### Step 2\n\nSecond 0.\n\n```\n# a comment\n```\n\nThird."],
        ),
        ("next-cell", ["See below.", "draw()", "picture", "It falls."]),
        ("apart", ["Only words 0."]),
        ("scan", ["See the scan."]),
        ("numbered", ["picture", "picture"]),
        ("mentioned", ["![](figures/a.png)", "picture"]),
    ],
)
def test_the_whole_answer_is_shown_and_a_change_to_any_part_is_noticed(versions, student, shown):
    first, second = (window.answer(student) for window in versions)
    assert contents(first["parts"]) == shown
    assert first["key"] != second["key"]


def test_outputs_are_shown_as_jupyter_shows_them(versions):
    first, second = (window.answer("outputs") for window in versions)
    heading, code, printed, error, table, drawing = first["parts"]
    assert heading["html"] == "<h1>My own heading</h1>\n"
    assert 'class="hl-' in code["coloured"][0]
    assert contents([printed, error, drawing]) == ["printed 0", "KeyError: 0", "picture"]
    assert table["html"] == "<table><tbody><tr><td>0</td></tr></tbody></table>"
    assert first["key"] != second["key"]
    sent = versions[0].client.get(f"{BASE}/{TOKEN}/attachments/{drawing['attachment']}")
    assert sent.mimetype == "image/svg+xml"
    assert sent.headers["Content-Security-Policy"].startswith("sandbox; default-src 'none'")


@pytest.mark.parametrize("student", ["pasted", "mentioned"])
def test_a_picture_is_in_its_place_in_the_text(versions, student):
    text, image = versions[0].answer(student)["parts"]
    assert f'src="attachments/{image["attachment"]}"' in text["html"]


@pytest.mark.parametrize(
    ("student", "shown"),
    [
        ("variable", ["With $\\beta$."]),
        ("wide", ["Café\nau lait"]),
        ("filed", ["Put away."]),
        ("blank", []),
        ("comment", ["# An aside."]),
        ("inside", ["    # Within."]),
        ("namesake", ["x = [1, 2, 90]"]),
        ("released", []),
        ("choice", ["# Summaries"]),
        ("misplaced", ["Up here."]),
    ],
)
def test_only_what_the_student_added_is_the_answer(versions, student, shown):
    first, second = (window.answer(student) for window in versions)
    assert contents(first["parts"]) == shown
    assert not first["stray"]
    assert first["key"] == second["key"], "work on an exercise is no new answer"


@pytest.mark.parametrize(
    ("student", "stray"),
    [("scan", {"PDF": 1}), ("heading", {"text": 2}), ("mentioned", {"file": 1})],
)
def test_the_screen_says_that_there_is_more(versions, student, stray):
    answer = versions[0].answer(student)
    assert answer["stray"] == stray
    more = versions[0].get("more", id=WHY, handle=answer["handle"])
    assert [part["kind"] for part in more["stray"]] == [k for k in stray for _ in range(stray[k])]
    assert any("def mean(x):" in text for text in contents(more["all"]))
    assert "homework1" not in json.dumps(more), "a file's name may be the student's"


def test_a_pdf_is_drawn_and_a_damaged_one_can_still_be_downloaded(versions):
    window = versions[1]
    (scan,) = window.get("more", id=WHY, handle=window.answer("scan")["handle"])["stray"]
    pages = window.get("pages", id=scan["attachment"])["pages"]
    address = f"{BASE}/{TOKEN}/attachments"
    assert [window.client.get(f"{address}/{page}").data[:2] for page in pages] == [b"\xff\xd8"] * 2
    write(window.store.out, {"attachments/damaged.pdf": b"%PDF"})
    assert window.get("pages", id="damaged.pdf")["pages"] == []
    sent = window.client.get(f"{address}/damaged.pdf?as=Answer 1.pdf")
    assert sent.headers["Content-Disposition"] == 'attachment; filename="Answer 1.pdf"'
