import shutil

import pytest

from tests.engine.classroom.classes import LEAKY, RIGHT, WRONG, rows, stats, write

ATTACK = "</pre></script><img src=x onerror=document.title=1>{{7*7}}"


@pytest.fixture(scope="module")
def browser():
    playwright = pytest.importorskip("playwright.sync_api")
    found = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if found is None:
        pytest.skip("needs Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found)


@pytest.fixture
def page(browser):
    """Fails the test if a page has an error, or asks for anything but a page."""
    page, problems = browser.new_page(offline=True), []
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
        assert "href" not in text
        assert not any(other in text.partition("<body>")[2] for other in feedback.keys() - {id})
