"""What the class report shows of the marking by hand."""

from bs4 import BeautifulSoup

from tests.engine.classroom.review.marked import WHY, run_in


def test_the_heat_map_has_a_column_for_each_question(window, course, out):
    window.mark("student-20", "right")
    window.mark("student-21", "wrong")
    run_in(course.root, "report")
    page = BeautifulSoup((out / "assignments/week/index.html").read_text(), "html.parser")
    assert page.select("[data-exercise]")[-1]["data-exercise"] == WHY
    values = [strip["data-values"] for strip in page.select("tbody .strip")]
    assert values[20:23] == ["100,100,100", "100,100,0", "100,100,-2"]
    assert page.select_one(".average .strip")["data-values"].endswith(",50")
    assert page.select_one(".hardest code").text == WHY
