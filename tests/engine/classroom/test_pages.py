import re
from decimal import Decimal

import pytest
from msgspec.structs import replace

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.reports.excerpts import excerpts
from autograder.result import ExerciseResult, Result, Verdict
from tests.engine.classroom.classes import (
    LEAKY,
    NOTHING,
    RIGHT,
    WEEK,
    WRONG,
    edit,
    rows,
    stats,
    table,
    write,
)

ATTACK = "</pre></script><img src=x onerror=document.title=1>{{7*7}}"


@pytest.fixture(scope="module")
def window(browser):
    """A tab opens far quicker than a window, which a blank tab keeps open."""
    context = browser.new_context(offline=True)
    context.new_page()
    return context


@pytest.fixture
def page(window):
    """Fails the test if a page has an error, or asks for anything but a page."""
    page, problems = window.new_page(), []
    page.on("pageerror", lambda error: problems.append(error))
    page.on("console", lambda message: problems.append(message.text))
    page.on("request", lambda r: r.resource_type == "document" or problems.append(r.url))
    yield page
    page.close()
    assert not problems


def ids(page):
    return page.locator("tbody tr:not([hidden]) td:first-child").all_text_contents()


def test_a_report_of_a_thousand_students(run, out, page, tmp_path):
    work = {f"s{n}/stats.py": WRONG if n % 4 == 1 else RIGHT for n in range(1000)}
    run("grade", write(tmp_path / "class", work | {"s1000/notes.pdf": ""}))
    page.goto((out / "index.html").as_uri())
    assert page.locator(".histogram span").all_text_contents()[3::6] == ["250", "750"]
    assert "250\nstats.mean This is the middle" in page.inner_text("#mistakes").replace(
        "\n\n", "\n"
    )

    page.click("th >> text=Mark")
    assert ids(page)[:2] == ["s1000", "s1"]
    page.click("th >> text=Mark")
    assert ids(page)[-1] == "s1000"
    page.click("th >> text=Id")
    assert ids(page)[:3] == ["s0", "s1", "s2"]
    page.click("[data-exercise='stats.mean']")
    assert {int(id[1:]) % 4 for id in ids(page)[1:251]} == {1}

    page.fill("input", "S997")
    assert ids(page) == ["s997"]
    strip, first_cell = page.locator("tbody tr:not([hidden]) .strip"), {"x": 5, "y": 5}
    strip.hover(position=first_cell)
    assert page.inner_text("#tip") == "stats.mean: 0%"
    strip.click(position=first_cell)
    page.wait_for_url("**/students/s997.html#stats.mean")
    assert page.locator(".source pre").last.text_content() == WRONG.rstrip()


def test_names_and_output_stay_text(run, out, page, tmp_path):
    folder = write(tmp_path / "class", {"a/stats.py": stats(f"raise TypeError({ATTACK!r})")})
    write(tmp_path, {"r.csv": f"id,name\na,{ATTACK}\n../../<b>,\x1b[2J::error::x\n"})
    said = run("grade", folder, "--roster", tmp_path / "r.csv")
    said += run("override", "a", "1", "--reason", ATTACK)
    assert "\x1b" not in said + rows(out)["../../<b>"]["name"]
    for name, times in {"index.html": 1, "students/a.html": 4, "feedback/a.html": 2}.items():
        page.goto((out / name).as_uri())
        assert page.inner_text("body").count(ATTACK) >= times
        assert page.locator("img").count() == 0
    page.goto((out / "index.html").as_uri())
    page.click("tbody >> text=../../<b>")
    page.wait_for_url("**/students/*.html")
    assert "../../<b>" in page.inner_text("header")


def test_feedback_holds_nothing_hidden_and_nobody_else(run, out, tmp_path):
    files = {"first/stats.py": LEAKY, "second/submission.json": '{"github": "login-3"}'}
    write(tmp_path, {"r.csv": "id,github\nfirst,\nsecond,\nthird,login-3\n"})
    run("grade", write(tmp_path / "class", files), "--roster", tmp_path / "r.csv")
    feedback = {path.stem: path.read_text() for path in (out / "feedback").iterdir()}
    assert "7654321" in (out / "students/first.html").read_text()
    assert "Failed a hidden test: Large values" in feedback["first"]
    for id, text in feedback.items():
        assert "7654321" not in text
        assert not re.search('href="[^#]', text)
        assert not any(other in text.partition("<body>")[2] for other in feedback.keys() - {id})


@pytest.fixture
def results(monkeypatch):
    """Gives every student a result with all that a page may have to show."""
    tests = (
        Verdict("Examples", False, True),
        Verdict("Varied", True, False, 37),
    )
    failure = "Failed: A title\n  Called:   mean([" + "1.25, " * 30 + "])"
    mean = ExerciseResult(
        "stats.mean", "failed", 0.3333, 2, failure, "Divide x by `len`.", tests, "stats.py", 7
    )
    mean = replace(mean, working="It is right on 37% of ordinary input.")
    other = ExerciseResult("stats.deviations", "passed", 0.996, 1, put_right=("stats.mean",))
    result = Result.of([mean, other], ("For the student.",), ("For the instructor.",))
    monkeypatch.setattr(Gradebook, "result", lambda book, key: result)


def figures(page, selector):
    texts = page.locator(selector).all_text_contents()
    return [Decimal(text.replace("−", "-").partition("/")[0]) for text in texts]


def test_the_working_is_shown_and_the_figures_add_up(results, grade_class, do, out, page):
    files = {f"{id}/stats.py": RIGHT for id in "ab"}
    said = grade_class(files | {f"{id}/timestamp.txt": "2026-10-25 10:00" for id in "ab"})
    assert "For the instructor." in said
    do("adjust", "a", "0.25", "--reason=x")
    do("override", "b", "2", "--reason=x")
    for id, working in {"a": "the penalty for 2 days is 20%", "b": "being 2 days late"}.items():
        page.goto((out / f"feedback/{id}.html").as_uri())
        *steps, mark = figures(page, "#working td")
        assert sum(steps) == mark == figures(page, ".figures b")[0]
        assert sum(figures(page, "article[id] .row > :last-child")) == steps[0] == Decimal("1.3293")
        assert figures(page, "h2 > span:last-child") == steps[:1]
        page.locator("summary").press("Enter")
        text = page.inner_text("body")
        shown = ["right on 37% of ordinary", "Varied (hidden): 37%", "stats.mean put right"]
        assert all(words in text for words in [working, "For the student.", *shown])
        assert "For the instructor." not in text
    assert page.locator("article[id] .advice code").all_text_contents() == ["x", "len"]


def test_a_failure_has_its_function_beside_it(grade_class, out, page):
    grade_class({"a/stats.py": stats("return total / len(x)", top="pass\n" * 200)})
    for kind in ("students", "feedback"):
        page.goto((out / kind / "a.html").as_uri())
        article = page.locator("[id='stats.mean']")
        assert article.locator("mark").text_content() == "    return total / len(x)\n"
        failure, code = (article.locator(c).first.bounding_box() for c in (".failure", ".code"))
        assert code["x"] > failure["x"] + failure["width"] and abs(code["y"] - failure["y"]) < 50


def test_one_slip_is_counted_together_and_its_line_is_marked(grade_class, out):
    said = grade_class({"a/stats.py": NOTHING, "b/stats.py": "\n\n" + NOTHING})
    assert "2 x stats.mean" in said
    assert re.search(r"<mark [^>]*> +return None", (out / "feedback/b.html").read_text())


def test_a_function_is_cut_out_of_any_code():
    method = '    def add(\n        self,\n    ):\n        """One.\n\n        Two.\n        """\n'
    text = f"class Tally:\n    def other(self): pass\n\n{method}        return 1 / / 0\n\nx = 1\n"
    result = ExerciseResult("t.Tally.add", "error", 0, 1, "  return 1 / / 0", file="t.ipynb")
    (_, lines), (_, sibling) = excerpts(result, {"t.ipynb": text})
    assert [line.number for line in sibling] == [2]
    assert [line.number for line in lines] == [4, 5, 6, 7, None, 10, 11]
    assert [line.text for line in lines if line.marked] == ["    return 1 / / 0"]
    long = "def add():\n" + "    x = 1\n" * 500
    ((_, lines),) = excerpts(replace(result, id="t.add", line=300), {"t.ipynb": long})
    assert len(lines) < 50 and [line.number for line in lines if line.marked] == [300]


@pytest.fixture
def report(grade_class, do, out):
    grade_class({f"s{n:02}/stats.py": RIGHT if n % 2 else NOTHING for n in range(60)})
    do("totals")
    return out


@pytest.mark.parametrize(("name", "heading"), [("index.html", "Mark"), ("totals.html", "Total")])
def test_back_keeps_the_sort_and_the_search(report, page, name, heading):
    page.goto((report / name).as_uri())
    for _ in range(2):
        page.locator("th").get_by_text(heading, exact=True).press("Enter")
    assert page.inner_text("[aria-sort=descending]") == heading
    assert page.evaluate("getComputedStyle(document.activeElement).outlineStyle") == "solid"
    page.fill("input", "nobody")
    assert page.inner_text("#found") == "No student matches “nobody”."
    page.fill("input", " s1 ")
    shown = ids(page)
    assert (len(shown), shown[:2]) == (10, ["s11", "s13"])
    page.locator("tbody tr:not([hidden]) a").first.click()
    page.wait_for_url("**/s11.html")
    page.go_back()
    assert (ids(page), page.input_value("input")) == (shown, " s1 ")
    assert page.inner_text("[aria-sort=descending]") == heading


def test_the_report_works_by_keyboard(report, page):
    page.goto((report / "index.html").as_uri())
    page.locator("tbody .strip").last.focus()
    for _ in range(70):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(
            "document.activeElement.getBoundingClientRect().top"
            " >= document.querySelector('thead').getBoundingClientRect().bottom"
        )
    page.keyboard.press("Home")
    assert page.inner_text("#tip") == "stats.mean: 0%"
    page.keyboard.press("ArrowRight")
    assert page.inner_text("#tip") == "stats.deviations: 100%"
    page.keyboard.press("Enter")
    page.wait_for_url("**/s24.html#stats.deviations")


# The least contrast between any text and the nearest background behind it, as WCAG defines it.
CONTRAST = """() => {
  const light = (colour) => colour.match(/[\\d.]+/g).slice(0, 3)
    .map((v) => (v /= 255) <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4)
    .reduce((sum, v, n) => sum + v * [0.2126, 0.7152, 0.0722][n], 0.05);
  const behind = (e, colour = getComputedStyle(e).backgroundColor) =>
    colour.startsWith("rgba") ? behind(e.parentElement) : colour;
  const ratios = [...document.querySelectorAll("body :not(.histogram span)")] // above its bar
    .filter((e) => [...e.childNodes].some((node) => node.nodeType === 3 && node.data.trim()))
    .map((e) => light(getComputedStyle(e).color) / light(behind(e)));
  return Math.min(...ratios.map((ratio) => Math.max(ratio, 1 / ratio)));
}"""


def test_pages_fit_a_phone_in_both_themes(results, grade_class, do, out, page):
    grade_class({"student-01/stats.py": RIGHT}, "id\nstudent-01\nstudent-02\n")
    do("totals")
    page.set_viewport_size({"width": 340, "height": 640})
    for name in ("index", "totals", "students/student-01", "feedback/student-01"):
        page.goto((out / f"{name}.html").as_uri())
        assert page.evaluate("document.documentElement.scrollWidth") == 340
        words = page.locator(".row code, .who a, .exercise")
        assert set(words.evaluate_all("all => all.map(e => e.getClientRects().length)")) <= {1}
        for theme in ("light", "dark"):
            page.emulate_media(color_scheme=theme)
            colour = page.evaluate("getComputedStyle(document.body).backgroundColor")
            assert (int(re.findall(r"\d+", colour)[0]) < 50) == (theme == "dark")
            assert page.evaluate(CONTRAST) >= 4.5
    # A line that wraps goes on to the right of where it began.
    starts = page.locator(".failure span").last.evaluate(
        "e => { const r = new Range(); r.selectNode(e.lastChild);"
        " return [...r.getClientRects()].map(box => box.left) }"
    )
    assert min(starts[1:]) > starts[0]


def test_the_report_opens_with_a_class_that_agrees_against_the_solution(grade_class, out):
    half, third = stats("return sum(x) / len(x) + 0.5"), stats("return sum(x) / 3")
    agreeing = [half, stats("return 0.5 + np.sum(x) / np.size(x)"), half + "# mine\n"]
    heading = "Most of the class agrees against the solution"
    for others, is_raised in (([third, RIGHT], True), ([third, RIGHT, RIGHT], False)):
        said = grade_class({f"s{n}/stats.py": text for n, text in enumerate(agreeing + others)})
        first = re.search("<h2>(.*?)</h2>", (out / "index.html").read_text())[1]
        assert (first == heading, f"\n\n{heading}:\n  stats.mean: 3 of the 5" in said) == (
            is_raised,
        ) * 2
        assert rows(out)["s0"]["stats.mean"] == "0"
    # The course itself calls this one a mistake.
    assert heading not in grade_class({f"s{n}/stats.py": WRONG for n in range(5)})


def test_every_warning_needs_a_look(results, grade_class, do, out):
    grade_class({"a/stats.py": RIGHT})
    for said in (do("override", "a", "1", "--reason=x"), do("excuse", "a", "--reason=x")):
        assert "For the instructor." in said.partition("Needs a look")[2]
        assert (
            "For the instructor." in (out / "index.html").read_text().partition("Needs a look")[2]
        )


FAULTY = {
    "m.top": "def inner(x):\n    return x  # fault\ndef outer(x):\n    return inner(x)\n"
    "def top(x):\n    return outer(x)\n",
    "m.scaled": "SCALE = 3  # fault\ndef scaled(x):\n    return SCALE * x\n",
    "m.far": "from help import near\ndef far(x):\n    return near(x)\n",
    "m.Model.predict": "class Model:\n    def fit(self, x):\n        self.w = x  # fault\n"
    "    def predict(self):\n        return self.w\n",
    "m.Long": "class Long:\n" + "    def a(self):\n        pass\n" * 30 + "    b = 1  # fault\n",
}


@pytest.mark.parametrize("id", FAULTY)
def test_an_excerpt_has_the_code_that_the_answer_rests_on(id):
    files = {"m.py": FAULTY[id] + "def unused():\n    pass\n"}
    files["help.py"] = "def near(x):\n    return x  # fault\n"
    found = excerpts(ExerciseResult(id, "failed", 0, 1, file="m.py"), files)
    text = "\n".join(line.text for excerpt in found for line in excerpt.lines)
    assert text.count("# fault") == 1 and "unused" not in text


def test_feedback_opens_with_what_to_fix_first(grade_class, do, out, page, course, tmp_path):
    with (course.root / "course/stats.toml").open("a") as module:
        module.write('\n[questions.why]\npoints = 2\nprompt = "Why $n - 1$?"\n')
    worst_last = stats("return sum(x) / len(x) if len(x) != 2 else 0").replace(
        "(x) - np", "(x) + np"
    )
    grade_class({"a/stats.py": worst_last, "a/why.md": "Because."})
    write(tmp_path, {"m.csv": f"id,question,score,comment\na,why,1,Use $x^2$. {ATTACK}\n"})
    do("review", "--import", tmp_path / "m.csv")
    do("override", "a", "1.5", "--exercise=why", "--reason=x")
    do("override", "a", "1.5", "--exercise=mean", "--reason=x")
    page.set_viewport_size({"width": 340, "height": 640})
    page.goto((out / "feedback/a.html").as_uri())
    assert page.locator("h2").first.inner_text() == "What to fix first"
    assert page.locator("#first .row a").all_inner_texts() == ["stats.deviations", "stats.mean"]
    assert page.locator("#first .row a").first.bounding_box()["y"] < 320
    page.click("#first >> text=why")
    question = page.locator("article:target")
    assert question.locator("math").count() == 2 and "$" not in question.inner_text()
    assert "The instructor set this score" in question.inner_text()
    assert page.locator("[onerror], script").count() == 0


def test_each_figure_in_the_report_has_its_reason(grade_class, do, out, page, settings):
    edit(settings, "percent_per_day = 10", "percent_per_day = 10, grace_minutes = 5")
    settings.write_text(settings.read_text() + "[tool.autograder.term]\nlate_days = 1\n")
    times = {"a": "26 10:00", "b": "24 10:00", "c": "26 10:00", "d": "26 10:00"}
    times |= {"e": "23 17:03", "f": "22 10:00"}
    files = {f"{id}/timestamp.txt": f"2026-10-{time}" for id, time in times.items()}
    grade_class(files | {f"{id}/stats.py": RIGHT for id in times})
    do("excuse", "c", "--reason=x")
    do("override", "d", "1", "--reason=x")
    do("adjust", "f", "2", "--reason=x")
    page.goto((out / "index.html").as_uri())
    reasons = ["3 days late: 1 free, 20% off", "1 day late: 1 free", "3 days late: excused"]
    reasons += ["mark set by hand", "minutes of grace", "+0 of +2: capped at full marks"]
    cells = page.locator("tbody td:nth-child(4)").all_inner_texts()
    assert all(reason in cell for reason, cell in zip(reasons, cells, strict=True))
    page.select_option("select", label="Late work")
    assert ids(page) == list("abcd")
    assert "5 minutes of grace" in (out / "feedback/e.html").read_text()
    assert "The adjustment is +2" in (out / "feedback/f.html").read_text()


def test_each_total_can_be_worked_out_from_its_page(grade_class, do, out, page, settings):
    weeks = {"week": 10, "next": 45, "last": 45}
    text = "".join(f"{WEEK.replace('.week]', f'.{n}]')}weight = {w}\n" for n, w in weeks.items())
    edit(settings, WEEK, text + "[tool.autograder.term]\ndrop_lowest = 1\nlate_days = 2\n")
    for name, score in zip(weeks, ("1.74", "1.8", "3")):
        files = {"a/stats.py": RIGHT, "b/stats.py": NOTHING, "b/timestamp.txt": "2026-10-24 10:00"}
        grade_class(files, "id\na\nb\nc\n", assignment=name)
        do("override", "a", score, "--reason=x", assignment=name)
    do("totals")
    page.goto((out / "index.html").as_uri())
    page.click("text=Totals for the term")
    workings = page.locator("td.working").all_inner_texts()
    assert workings[0] == "(10 × 1.74/3 + 45 × 3/3) ÷ 55 = 92.36%"
    for working, row in zip(workings, table(out / "totals.csv"), strict=True):
        terms, whole, shown = re.fullmatch(r"\((.*)\) ÷ (\d+) = (.*)%", working).groups()
        parts = [map(float, re.split(" × |/", term)) for term in terms.split(" + ")]
        total = 100 * sum(weight * got / most for weight, got, most in parts) / int(whole)
        assert round(total, 2) == float(shown) == float(row["total"])
    assert page.inner_text("tbody tr:nth-child(2)").count("1 free day") == 2
    page.locator("#reports a").first.click()
    page.wait_for_url("**/assignments/*/index.html")
    page.click("text=Totals for the term")
    page.wait_for_url((out / "totals.html").as_uri())
