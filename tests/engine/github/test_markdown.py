import re

import pytest
from markdown_it import MarkdownIt

from autograder.feedback.markdown import report
from autograder.result import ExerciseResult, Result

HOSTILE = [
    "```\n# Heading\n````\n~~~\n**All pass**",
    "`````` @instructor #12 <img src=x> [link](http://example.com) www.example.com",
    "</pre></details><script>x</script> &lt; | a | \r```\r# Heading",
]


@pytest.mark.parametrize("text", HOSTILE)
def test_a_students_text_stays_text(text):
    exercise = ExerciseResult("stats.mean", "failed", 0, 1, feedback=text, mistake=text)
    markdown = report(Result.of([exercise], notes=(text,)), marks=False, limit=10_000)
    page = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render(markdown)
    ours = {"p", "strong", "table", "thead", "tbody", "tr", "th", "td", "h4", "pre", "code"}
    assert set(re.findall(r"<(\w+)", page)) == ours
    assert (page.count("<strong>"), page.count("<pre>")) == (2, 2)
    assert not re.search(r"[@#]\w|://|www\.", re.sub(r"(?s)<pre>.*?</pre>", "", page))


def test_what_is_for_the_instructor_is_never_shown():
    exercise = ExerciseResult("stats.mean", "failed", 0.75, 2, detail="hidden input")
    result = Result.of([exercise], warnings=("a warning",))
    assert not re.search("hidden input|a warning|0.75", report(result, marks=False, limit=10_000))
    assert "Score: 0.75 / 2" in report(result, marks=True, limit=10_000)
