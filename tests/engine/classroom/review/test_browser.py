import signal
import threading

import pytest
from werkzeug.serving import make_server

from autograder.review.app import make_app
from tests.engine.classroom.classes import RIGHT, rows, stats, table, write
from tests.engine.classroom.review.marked import (
    IDS,
    WHY,
    cell,
    notebook,
    pdf,
    picture,
    run_in,
    shows,
)
from tests.engine.waiting import wait_for

pytestmark = pytest.mark.browser
MARKUP = "</script><svg onload=document.title=1>{{7*7}}"
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=30_000)


@pytest.fixture
def visit(browser):
    """Opens a window. The test fails if a page has an error, or asks another site for anything."""
    context, problems = browser.new_context(), []

    def visit(address):
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on("console", lambda m: "Content Security" in m.text and problems.append(m.text))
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
    first.click("text=Show it as typed")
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
    expect(second.locator("section > pre")).to_contain_text(MARKUP)
    press(second, "g")
    second.keyboard.type(f"{MARKUP}\n")
    expect(second.locator(".given")).to_contain_text("Given to 9 answers")
    first.click("nav >> text=History")
    expect(first.locator("tbody")).to_contain_text("for 9 answers")
    for page in (first, second):
        assert page.title() == "Week 1"
        assert page.locator("svg, main script").count() == 0
    feedback = out / "feedback" / "student-00.html"
    wait_for(
        lambda: "onload" in feedback.read_text().partition("Failed")[0] and len(marked(out)) == 2
    )
    assert "<svg onload" not in feedback.read_text()


def marked(out):
    return [id for id, row in rows(out).items() if row["status"] == "graded"]


@pytest.fixture
def at(window, visit):
    """Serves `window`'s app, and opens a page of it. `window` then plays another marker."""
    server = make_server("127.0.0.1", 0, None, threaded=True)
    server.app = make_app(window.store, "token", server.server_port)
    thread = threading.Thread(target=server.serve_forever, args=[0.05])
    thread.start()

    def at(*path):
        window.store.refresh()
        handles = window.store.now.handles
        steps = "/".join(handles.get(step, step) for step in path)
        return visit(f"http://127.0.0.1:{server.server_port}/token/#{steps}")

    yield at
    server.shutdown()
    thread.join()
    server.server_close()


def settle(page):
    expect(page.locator("#status")).to_contain_text("Saved")


def test_mathematics_outputs_pictures_and_pdfs_are_read_on_screen(at, regrade, course, out):
    (course.root / "class/student-20/stats.py").unlink()
    cells = [
        cell("code", RIGHT),
        cell("markdown", r"## Why" + "\n" + r"As $\frac{1}{n} \sum x_i$ shows. See the scan."),
        cell("code", "draw()", outputs=[shows("image/png", picture(0))]),
    ]
    regrade({"student-20/stats.ipynb": notebook(*cells), "student-20/homework1.pdf": pdf(2)})
    page = at("question", WHY, "student-20")
    top, bottom = (part.bounding_box() for part in page.locator("mfrac > *").all())
    assert top["y"] + top["height"] <= bottom["y"]
    assert "frac" not in page.inner_text(".answer")
    expect(page.locator(".picture img")).to_have_js_property("naturalWidth", 200)
    press(page, "r", "1")
    settle(page)
    turned = page.locator(".picture canvas")
    assert [turned.bounding_box()[side] for side in ("width", "height")] == [100, 200]
    press(page, "e")
    assert turned.bounding_box()["width"] > 1000
    press(page, "Escape")

    expect(page.locator(".stray")).to_contain_text("1 PDF")
    press(page, "m")
    expect(page.locator(".rest .file").first.locator("img")).to_have_count(2)
    expect(page.locator(".rest .file img").first).to_have_js_property("naturalWidth", 2000)
    colours = "all => new Set(all.map((one) => getComputedStyle(one).color)).size"
    assert page.locator(".rest .code span").evaluate_all(colours) > 3
    with page.expect_download() as download:
        page.locator(".file a").first.click()
    assert download.value.suggested_filename == f"{page.inner_text('section > h2')} {WHY}.pdf"

    press(page, "l", "l", "Enter")
    page.keyboard.type("Say why $n-1$ will not do.\n")
    expect(page.locator(".note math")).to_have_count(1)
    page.click("text=Write the reports now")
    expect(page.locator("#message")).to_contain_text("Wrote the reports")
    assert (out / "feedback/student-20.html").read_text().count("<math") == 2


@pytest.mark.parametrize("has_heard", [False, True])
def test_the_second_window_is_told_and_the_first_mark_stands(at, window, has_heard):
    page = at("question", WHY, "student-20")
    if not has_heard:
        page.route("**/api/overview*", lambda route: route.abort())
    window.mark("student-20", "right")
    if has_heard:
        expect(page.locator(".news")).to_contain_text("marker-1 has marked this answer")
    press(page, "1")
    expect(page.locator("#errors")).to_contain_text("marker-1")
    assert len(window.history()) == 2
    page.unroute("**/api/overview*")
    page.click("text=Let me change it")
    press(page, "2")
    wait_for(lambda: window.answer("student-20")["items"] == ["wrong"])


def test_typed_text_is_never_lost(at, window):
    page = at("question", WHY, "student-20")
    page.on("dialog", lambda dialog: dialog.accept())
    press(page, "c")
    page.keyboard.type("Half a thought")
    for away in (".item >> nth=0", "text=Next to mark", "text=Following →"):
        page.click(away)
        if "item" not in away:
            page.click("#unsent a")
        expect(page.locator("textarea")).to_have_value("Half a thought")
    settle(page)
    page.reload()
    page.press("textarea", "Escape")
    page.route("**/api/change", lambda route: route.abort())
    page.press("textarea", "Enter")
    expect(page.locator("#errors")).to_contain_text("Not saved")
    expect(page.locator("textarea")).to_have_value("Half a thought")
    page.unroute("**/api/change")
    page.press("textarea", "Enter")
    expect(page.locator(".note")).to_contain_text("Half a thought")
    page.click(".note >> text=Edit")
    page.fill("textarea", "A whole thought")
    page.press("textarea", "Enter")
    expect(page.locator(".note")).to_contain_text("A whole thought")
    assert page.inner_text("#unsent") == ""


def test_a_rewording_does_not_put_back_the_points_that_another_has_changed(at, window):
    page = at("question", WHY, "student-20")
    page.get_by_label("Edit Right").click()
    page.fill("[name=text]", "Well argued")
    page.click("h1")
    window.do("SetItem", question=WHY, id="right", text="Right", points=1.5)
    expect(page.locator(".item").first).to_contain_text("+1.5")
    page.click(".rubric >> text=Save")
    expect(page.locator("#errors")).to_contain_text("marker-1 changed it first")
    expect(page.locator("[name=text]")).to_have_value("Well argued")
    assert window.answer("student-20")["rubric"][0]["points"] == 1.5
    page.fill(".rubric [name=points]", "1.5")
    page.click(".rubric >> text=Save")
    expect(page.locator(".item").first).to_contain_text("Well argued")


def test_keys_act_in_order_on_a_slow_link(at, window):
    page, held = at("question", WHY, "student-20"), []
    page.route("**/api/question*after*", held.append, times=1)
    press(
        page,
        "Enter",
        "p",
        "1",
        ".",
        "5",
        "Enter",
        "c",
        *"Too az",
        "Backspace",
        "Enter",
        "Enter",
        "2",
    )
    page.wait_for_timeout(100)
    held[0].continue_()
    expect(page.locator("nav")).to_contain_text("2/30")
    said = [change["what"].split(" for ")[0] for change in window.history()[2::-1]]
    assert said == [f"{WHY}: {what}" for what in ("1.5", "“Too a”", "“Wrong, or not answered”")]


def test_z_undoes_what_is_on_the_screen_and_a_double_click_counts_once(at, window):
    page = at("question", WHY, "student-20")
    page.dblclick(".item >> nth=0")
    press(page, "ArrowRight", "2", "ArrowRight", "1", "z", "z")
    expect(page.locator("#errors")).to_contain_text("no change to this answer")
    expect(page.locator("nav")).to_contain_text("2/30")
    page.click("text=Dismiss")
    page.click("nav >> text=History")
    page.dblclick("tr:has-text('Wrong, or not') >> button")
    expect(page.locator("nav")).to_contain_text("1/30")
    press(page, "z")
    expect(page.locator("#message")).to_contain_text("z undoes nothing")
    assert page.inner_text("#errors") == ""
    assert window.answer("student-20")["items"] == ["right"]


def test_every_comment_can_be_found_and_taken_back(at, window, regrade):
    window.comment("student-00", "On the old code.", "stats.mean")
    window.give("student-00", text="To all six.", score=1)
    regrade({"student-00/stats.py": RIGHT})
    page = at("comments")
    expect(page.locator("tbody tr")).to_contain_text(["5 answers", "On the old code."])
    page.click("tbody a >> nth=1")
    expect(page.locator(".note")).to_contain_text("on an earlier version")
    page.click(".note >> text=Remove")
    page.click("nav >> text=Comments")
    expect(page.locator("tbody tr")).to_have_count(1)
    page.click("text=Take back")
    expect(page.locator("main")).to_contain_text("There are none.")


def test_a_long_rubric_a_used_item_an_override_and_a_final_assignment(at, window, course):
    for number in range(25):
        window.do("SetItem", question=WHY, text=f"Item {number}", points=0.1)
    window.mark("student-20", "right")
    page, asked = at("question", WHY, "student-20"), []
    page.on("dialog", lambda dialog: (asked.append(dialog.message), dialog.dismiss()))
    page.locator(".item").last.scroll_into_view_if_needed()
    expect(page.get_by_text("Next to mark", exact=True)).to_be_in_viewport(ratio=1)
    page.get_by_label("Edit Right").click()
    page.click("text=Delete")
    assert asked == ["Delete “Right”? It will be taken off 1 answer."]
    assert window.answer("student-20")["items"] == ["right"]

    lines = "".join(f"{id},why,1\n" for id in IDS)
    write(course.root, {"m.csv": f"id,question,score\n{lines}"})
    run_in(course.root, "review", "--import=m.csv")
    run_in(course.root, "override", "student-20", "0.5", "--exercise", WHY, "--reason=Agreed.")
    run_in(course.root, "finalise")
    page = at("question", WHY, "student-20")
    expect(page.locator(".score")).to_have_text("0.5 / 2")
    expect(page.locator(".override")).to_contain_text("Agreed.")
    expect(page.locator("#final")).to_contain_text("can only be read")
    press(page, "2", "c", "z")
    assert page.locator("main form, .item:enabled, #errors p").count() == 0


def test_a_pair_can_be_printed_with_its_score_times_and_names(at, window, regrade):
    odd = "t = 0\n    for k, v in enumerate(sorted(x), 1):\n        t += (v - t) / k\n    return t"
    regrade({f"{id}/stats.py": stats(odd) for id in ("student-01", "student-20")})
    page = at("pairs")
    page.click("tbody a")
    summary = page.locator("section").first
    expect(summary).to_contain_text("Their score is")
    expect(summary).to_contain_text("24 Oct 2026")
    assert "tudent" not in page.inner_text("main")
    page.click("text=Show their names")
    expect(summary).to_contain_text("Student 20 student-20")
    page.emulate_media(media="print")
    expect(page.locator("header")).to_be_hidden()
    expect(page.locator(".marked").first).to_have_css("print-color-adjust", "exact")
    expect(page.locator(".marked").first).to_have_css("font-weight", "700")


def test_a_slip_of_the_hand_gives_no_wrong_mark(at):
    page = at("question", WHY, "student-20")
    page.fill("#marker", "marker-2")
    press(page, "Enter", "1", "2")  # "Wrong" corrects "Right"
    expect(page.locator(".score")).to_have_text("0 / 2")
    expect(page.locator("[aria-pressed=true]")).to_have_count(1)
    expect(page.locator("#marker")).to_have_value("marker-2")
    settle(page)
    press(page, "p", *"0,2", "Enter")
    expect(page.locator(".score")).to_have_text("0.2 / 2")
    settle(page)
    for typed in ("3", "1x"):
        page.fill("[name=points]", typed)
        press(page, "Enter")
        expect(page.locator("[name=points]:invalid")).to_have_count(1)
    expect(page.locator(".score")).to_have_text("0.2 / 2")
