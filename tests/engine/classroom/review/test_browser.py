import shutil
import signal

import pytest

from tests.engine.classroom.classes import rows, stats, table, wait_for
from tests.engine.classroom.review.marked import IDS, WHY

MARKUP = "</div></script><img src=x onerror=document.title=1>{{7*7}}"
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect


@pytest.fixture(scope="module")
def browser():
    if (found := shutil.which("chromium") or shutil.which("google-chrome")) is None:
        pytest.skip("needs Chromium on PATH")
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=found)


@pytest.fixture
def visit(browser):
    """Opens a window. The test fails if a page has an error, or asks another site for anything."""
    context, problems = browser.new_context(), []

    def visit(address):
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("request", lambda r: r.url.startswith(address.split("#")[0]) or problems.append(r))
        page.goto(address)
        page.wait_for_selector("main section")
        return page

    yield visit
    context.close()
    assert not problems


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def test_thirty_answers_take_two_keys_each_and_survive_a_kill(serve, visit, run, out):
    process, address = serve("--marker=marker-1")
    page, wanted = visit(address), {}
    for _ in range(10):
        number = int(page.inner_text(".prose").split("number ")[1].partition(".")[0])
        wanted[IDS[number]] = "0"
        press(page, "2", "Enter")
        expect(page.locator(".prose")).not_to_contain_text(f"number {number}.")
    press(page, *["1", "Enter"] * 20)  # faster than the answers can appear
    expect(page.locator("nav")).to_contain_text("30/30")
    expect(page.locator("#status")).to_contain_text("Saved")
    process.kill()
    process.wait()
    press(page, "2")
    expect(page.locator("#errors")).to_contain_text("Not saved")

    process, address = serve()
    assert {id: row[WHY] for id, row in rows(out).items()} == dict.fromkeys(IDS, "2") | wanted
    assert len(table(out / "canvas.csv")) == 1 + 30
    page = visit(f"{address}#history")
    assert page.inner_text("tbody").count("marker-1") == 1 + 30
    page.locator("tbody button").first.click()
    expect(page.locator("nav")).to_contain_text("29/30")
    process.send_signal(signal.SIGINT)
    assert process.wait(60) == 0
    assert [row["status"] for row in rows(out).values()].count("unmarked") == 1


def test_two_windows_and_markup(serve, visit, regrade, course, out):
    roster = course.root / "roster.csv"
    roster.write_text(roster.read_text().replace("Student 0", f"{MARKUP} 0"))
    code = stats(f"raise TypeError({MARKUP!r})")
    regrade({f"{id}/why.md": MARKUP for id in IDS} | {f"{id}/stats.py": code for id in IDS[:9]})
    _, address = serve("--names")
    first, second = visit(address), visit(address)
    assert first.inner_text("h2") != second.inner_text("h2")

    first.fill("#marker", MARKUP)
    first.click(".gutter")
    first.keyboard.type(f"{MARKUP}\n")
    expect(first.locator(".note")).to_contain_text(MARKUP)
    press(first, "1")
    expect(second.locator("nav")).to_contain_text("1/30")
    press(second, "2", "c", "ArrowDown", "Enter")  # the first window's comment, used again
    expect(second.locator(".note")).to_contain_text(MARKUP)
    second.click("text=Add an item")
    second.keyboard.type(MARKUP)
    press(second, "Tab", "1", "Enter")
    expect(first.locator(".rubric")).to_contain_text(MARKUP)

    second.click("nav >> text=Groups")
    second.click("tbody a")
    expect(second.locator("pre")).to_contain_text(MARKUP)
    press(second, "g")
    second.keyboard.type(f"{MARKUP}\n")
    expect(second.locator(".given")).to_contain_text("Given to 9 answers")
    first.click("nav >> text=History")
    expect(first.locator("tbody")).to_contain_text("for 9 answers")
    for page in (first, second):
        assert page.title() == "Week 1"
        assert page.locator("main img, header img").count() == 0
    feedback = out / "feedback" / "student-00.html"
    wait_for(
        lambda: "onerror" in feedback.read_text().partition("Failed")[0] and len(marked(out)) == 2
    )
    assert "<img" not in feedback.read_text()


def marked(out):
    return [id for id, row in rows(out).items() if row["status"] == "graded"]
