"""`class review` in Chromium: the time from a key to the next answer, as the class grows."""

import shutil
import statistics
import subprocess
import time
from pathlib import Path

from benchmarks.measure import AUTOGRADER, measure, report
from benchmarks.scaling import TOY

ANSWERS = 100
QUESTION = '\n[questions.why]\npoints = 2\nprompt = "Why divide by n?"\n'
# Presses Enter, and gives the milliseconds until another answer has been painted.
NEXT = """() => new Promise((done) => {
  const [start, label] = [performance.now(), document.querySelector("h2").textContent];
  const wait = () => requestAnimationFrame(() =>
    document.querySelector("h2").textContent === label ? wait() : done(performance.now() - start));
  document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "Enter", bubbles: true }));
  wait();
})"""


def make_course(folder: Path, size: int) -> Path:
    """Grade a class, and mark all but the answers that will be timed."""
    course = shutil.copytree(TOY, folder)
    with (course / "course" / "stats.toml").open("a") as settings:
        settings.write(QUESTION)
    for number in range(size):
        (student := course / "class" / f"student-{number:04}").mkdir(parents=True)
        shutil.copy(course / "solutions" / "stats.py", student)
        (student / "why.md").write_text(f"Reason {number}. " * 50)
    rows = [f"student-{number:04},why,1\n" for number in range(size - ANSWERS - 1)]
    (course / "marks.csv").write_text("".join(["id,question,score\n", *rows]))
    measure([*AUTOGRADER, "class", "grade", "class", "--only=stats"], course)
    measure([*AUTOGRADER, "class", "review", "--import=marks.csv"], course)
    return course


def run(scratch: Path, rounds: int) -> None:
    from playwright.sync_api import sync_playwright

    with sync_playwright() as driver:
        page = driver.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        for size in (ANSWERS + 1, 1000):
            course, start = make_course(scratch / str(size), size), time.perf_counter()
            command = [*AUTOGRADER, "class", "review"]
            with subprocess.Popen(command, cwd=course, stdout=subprocess.PIPE, text=True) as app:
                try:
                    page.goto(next(line for line in app.stdout if line.startswith("Open "))[5:-1])
                    page.wait_for_selector(".rubric")
                    ready, times = time.perf_counter() - start, []
                    for _ in range(ANSWERS):
                        page.keyboard.press("1")
                        times.append(page.evaluate(NEXT))
                    page.wait_for_selector("#status >> text=Saved")
                finally:
                    app.terminate()
                    app.communicate()
            median, slowest = statistics.median(times), max(times)
            report(f"{size} students: start", f"{ready:.1f} s")
            report("  next answer", f"median {median:.0f} ms, slowest {slowest:.0f} ms")
