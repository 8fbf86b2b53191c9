"""The toy course's site in Chromium, from a plain static server and under a sub-path."""

import json
import shutil
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from autograder.course import Course
from autograder.site.build import build
from tests.engine.site.test_contents import SEED, unpacked, with_settings

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="needs npm on PATH")
RIGHT = "if len(x) == 0: raise ValueError\n    return float(np.sum(x, dtype=float)) / len(x)"


@pytest.fixture(scope="module")
def site(browser, shared_course, tmp_path_factory):
    """Serves the site of a private course. One of its exercises needs 64-bit integers."""
    root = tmp_path_factory.mktemp("site")
    course = Course.find(shutil.copytree(shared_course.root, root / "course"))
    path = course.solution("stats")
    scale = "return np.array(2**20) * 2**20 / 2**40 * (np.asarray(x, dtype=float) - np.mean(x))  #"
    path.write_text(path.read_text().replace("return np.asarray", scale))
    course = with_settings(course, f'seed = "{SEED}"\nreleased = ["stats"]')
    local = build(course, root / "www" / "toy", False)
    requests = []

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            requests.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root / "www")) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        server.address = f"http://127.0.0.1:{server.server_port}/toy/"
        server.folder, server.local, server.requests = root / "www" / "toy", local, requests
        yield server
        server.shutdown()


@pytest.fixture
def visit(browser, site):
    """Opens a tab. The test fails if a page has an error, or asks another host for anything."""
    context, problems = browser.new_context(color_scheme="dark"), []
    context.set_default_timeout(120_000)
    context.on("weberror", lambda error: problems.append(error.error))
    context.on("request", lambda r: site.address[:-4] in r.url or problems.append(r.url))

    def visit(place="#/stats", python=True):
        page = context.new_page()
        if not python:
            page.route("**/worker.js", lambda route: route.fulfill(content_type="text/javascript"))
        page.goto(site.address + place)
        page.wait_for_selector("main:not([hidden])")
        return page

    yield visit
    context.close()
    assert not problems


def tab_to(page, label):
    if page.locator(".cm-focused").count():
        page.keyboard.press("Escape")
    for _ in range(40):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.innerText").startswith(label):
            return page.keyboard.press("Enter")
    pytest.fail(f"{label} cannot be reached by keyboard")


def check(page):
    page.keyboard.press("Control+Enter")
    page.wait_for_selector("#exercise-pane:not(.busy) #verdict h2")
    return page.inner_text("#verdict")


def write(page, text):
    """Use the editor's own Select All: `fill` may type before it has seen the selection."""
    page.focus(".cm-content")
    page.keyboard.press("Control+a")
    page.keyboard.insert_text(text)


def write_mean(page, body):
    write(page, f"import os, sys, time\nimport numpy as np\ndef mean(x):\n    {body}")


def test_a_newcomer_passes_and_hands_in_by_keyboard(visit, site, grade, tmp_path):
    page = visit("")
    tab_to(page, "Start with Summaries")
    expect(page.locator("#lesson math")).to_be_visible()
    tab_to(page, "mean")
    page.keyboard.type("return sum(x) / size")
    assert "NameError" in check(page)
    expect(page.locator(".failing")).to_have_text("return sum(x) / size")
    tab_to(page, "Hint")
    expect(page.locator("#hints")).to_have_text("Hint 1 of 2: What do the values add up to?")
    tab_to(page, "Reset")
    expect(page.locator("#verdict")).to_contain_text("back at its stub", timeout=60_000)
    page.keyboard.insert_text(RIGHT)
    assert "passes the visible tests" in check(page)

    site.requests.clear()
    page.reload()
    expect(page.locator("#exercises .passed")).to_have_text("mean")
    page.wait_for_selector("#python.ready")
    assert not [path for path in site.requests if path.endswith((".wasm", "libraries.zip"))]
    tab_to(page, "Python")  # through the editor
    tab_to(page, "Your work")
    with page.expect_download() as download:
        page.keyboard.press("Enter")
    download.value.save_as(path := tmp_path / "exercises.zip")
    assert [exercise.score for exercise in grade(path).exercises] == [2, 0]

    page.keyboard.press("Escape")
    write_mean(page, "return 'later'")
    page.click("#open-work")
    page.set_input_files("#files", path)
    expect(page.locator("#loaded")).to_have_text("Loaded stats.py.", timeout=60_000)
    expect(page.locator(".cm-content")).to_contain_text("np.sum(x, dtype=float)")
    expect(page.locator("#exercises .passed")).to_have_text("mean")
    page.click("#work summary")
    page.click("#earlier button >> nth=0")
    expect(page.locator(".cm-content")).to_contain_text("return 'later'")


def test_runaway_code_is_stopped_with_its_cause(visit):
    page = visit()
    write_mean(page, RIGHT)
    assert "passes" in check(page)
    write_mean(page, "sum(range(10**15))")
    page.keyboard.press("Control+Enter")
    page.click("#stop")
    expect(page.locator("#verdict")).to_contain_text("You stopped it")
    expect(page.locator("#exercises .passed")).to_have_count(0)
    for body, cause in [
        ("while True: pass", "ran out of time"),
        ("return mean(x)", "RecursionError"),
        ("return np.ones(2 * 10**8)", "more memory than the limit"),
        ("sum(range(10**15))", "ran out of time"),  # which only ending Python can stop
    ]:
        write_mean(page, body)
        assert cause in check(page)
        expect(page.locator(".cm-content")).to_contain_text(body)
    write_mean(page, RIGHT)
    assert "passes" in check(page)


def test_a_lesson_is_read_on_a_phone_before_python_has_loaded(visit, site):
    page = visit(python=False)
    page.set_viewport_size({"width": 360, "height": 700})
    expect(page.locator("#lesson math")).to_be_in_viewport()
    expect(page.locator("#python")).to_have_text("Loading Python…")
    page.click("#panes >> text=Exercises")
    page.click("#exercises >> text=deviations")
    expect(page.locator("#verdict")).to_contain_text("only in a local copy")
    assert list(site.local) == ["stats.deviations"]
    assert page.evaluate("document.documentElement.scrollWidth") == 360


def test_a_check_can_be_stopped_while_python_loads(visit):
    page = visit(python=False)
    page.click("#check")
    page.click("#exercises >> text=deviations")
    page.click("#stop")
    page.click("#exercises >> text=mean")
    expect(page.locator("#verdict")).to_contain_text("You stopped it")


def test_a_second_tab_overwrites_nothing(visit):
    first, second = visit(python=False), visit(python=False)
    write_mean(first, "return 1")
    expect(second.locator(".cm-content")).to_contain_text("return 1")
    # A tab that the browser had put to sleep misses the news.
    second.add_init_script("addEventListener('storage', e => e.stopImmediatePropagation())")
    second.reload()
    second.wait_for_selector("main:not([hidden])")
    write_mean(first, "return 2")
    second.wait_for_function("() => JSON.stringify(localStorage).includes('return 2')")
    write_mean(second, "return 3")
    expect(second.locator("#alert")).to_contain_text("Another tab had changed stats.py")
    second.click("#open-work")
    second.click("#work summary")
    second.click("#earlier button")
    expect(first.locator(".cm-content")).to_contain_text("return 2")


def test_a_file_deleted_by_accident_can_be_brought_back_after_a_reload(visit):
    page = visit(python=False)
    write_mean(page, "return 'mine'" + "  # a long comment" * 40)
    page.keyboard.press("Control+a")
    page.keyboard.press("x")
    page.reload()
    expect(page.locator("#verdict")).to_contain_text("mean is not in your file")
    page.click("#open-work")
    page.click("#work summary")
    page.click("#earlier button >> nth=0")
    expect(page.locator(".cm-content")).to_contain_text("return 'mine'")


def test_lines_that_are_entered_at_once_change_nothing_else(visit):
    page = visit(python=False)
    above = "".join(f"x{number} = 0\n" for number in range(400)) + "def mean(x):\n    "
    stubs = {"stats.py": f"{above}# TODO\n    raise NotImplementedError\n"}
    page.route("**/stubs.json", lambda route: route.fulfill(json=stubs))
    page.reload()
    page.click("#exercises >> text=mean")
    expect(page.locator(".cm-gap")).to_be_attached()
    page.keyboard.insert_text(RIGHT)
    expect(page.locator(".cm-content")).to_contain_text("np.sum")
    saved = page.evaluate("localStorage['autograder 1 /toy/ file stats.py']")
    assert json.loads(saved)["text"] == f"{above}{RIGHT}\n"


def test_work_survives_a_new_version_of_the_course(visit, site):
    page = visit(python=False)
    page.click("#exercises >> text=mean")
    page.keyboard.insert_text("return 'mine'")
    stubs = json.loads(next(site.folder.rglob("stubs.json")).read_text())
    new = stubs["stats.py"].replace("Return", "Give") + "\n\ndef added():\n    pass\n"
    page.route("**/stubs.json", lambda route: route.fulfill(json={"stats.py": new}))
    page.reload()
    for text in ("return 'mine'", "Give each value", "def added"):
        expect(page.locator(".cm-content")).to_contain_text(text)
    expect(page.locator("#alert")).to_contain_text("has changed mean in stats.py")


def test_a_new_import_reaches_a_learner_who_has_added_their_own(visit):
    page = visit(python=False)
    old = '"""Old."""\n\nimport numpy as np\n\n\ndef mean(x):\n    pass\n'
    new = old.replace("Old", "New").replace("as np\n", "as np\nimport math\n")
    mine = {"import numpy": "import os\nimport numpy", "pass": "return 'mine'  # kept"}
    typed, expected = old, new
    for before, after in mine.items():
        typed, expected = typed.replace(before, after), expected.replace(before, after)

    def publish(stub):
        page.route("**/stubs.json", lambda route: route.fulfill(json={"stats.py": stub}))
        page.reload()
        page.wait_for_selector("main:not([hidden])")

    publish(old)
    write(page, typed)
    publish(new)
    assert page.locator(".cm-line").all_text_contents() == expected.split("\n")
    expect(page.locator("#alert")).to_be_empty()


def test_the_built_site_holds_nothing_private(site):
    files = unpacked({str(p): p.read_bytes() for p in site.folder.rglob("*") if p.is_file()})
    assert not [name for name in files if "/solutions/" in name or "/hidden" in name]
    for secret in (SEED.encode(), b"2**20 / 2**40", b"an empty sample has no mean"):
        assert not [name for name, content in files.items() if secret in content]
