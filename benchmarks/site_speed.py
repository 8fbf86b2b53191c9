"""The site in Chromium: its first check against bare Pyodide, later ones, and its size."""

import gzip
import shutil
import statistics
import sys
import threading
import time
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import psutil
from playwright.sync_api import Page, sync_playwright

from autograder.authoring import variants
from autograder.course import Course
from autograder.site.build import build
from autograder.site.tools import WHEELS, SiteTools, run_tool
from benchmarks.measure import ROOT, report

# Pyodide as its own docs start it, with the same wheel of NumPy.
BARE = """
import { loadPyodide } from "./pyodide.mjs";
const pyodide = await loadPyodide({ packages: [new URL("%s", location).href] });
pyodide.runPython("import numpy");
postMessage("ready");
"""
START_BARE = (
    "() => new Promise(done => new Worker('bare/worker.js', {type: 'module'}).onmessage = done)"
)


def run(scratch: Path, rounds: int) -> None:
    course = Course.find(ROOT)
    build(course, scratch / "site", True)
    measure(course, scratch, rounds)


def measure(course: Course, scratch: Path, rounds: int) -> None:
    _write_bare(scratch / "bare")
    fetched: set[str] = set()

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *arguments: object) -> None:
            fetched.add(self.path)

    server = ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=scratch))
    threading.Thread(target=server.serve_forever, daemon=True).start()
    home, ratios = f"http://127.0.0.1:{server.server_port}/", []
    with server, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"))
        for _ in range(rounds):
            bare, page = browser.new_page(), browser.new_page()  # each has an empty cache
            page.set_default_timeout(300_000)
            start = time.perf_counter()
            bare.goto(home)
            bare.evaluate(START_BARE)
            theirs, start = time.perf_counter() - start, time.perf_counter()
            bare.close()
            page.goto(f"{home}site/#/arrays")
            page.click("#exercises button")
            page.keyboard.insert_text("return images")
            _check(page)
            ratios.append((ours := time.perf_counter() - start) / theirs)
            report("bare Pyodide; our first verdict", f"{theirs:.1f} s; {ours:.1f} s")
        report("first verdict / bare Pyodide", f"median {statistics.median(ratios):.2f}")
        paths = [scratch / path[1:] for path in fetched if path.startswith("/site/")]
        size = sum(len(gzip.compress(path.read_bytes())) for path in paths if path.is_file())
        report("downloaded by then, compressed", f"{size / 1e6:.1f} MB")
        later = _later_checks(course, page, home)
        for kind, seconds in zip(("by the clock", "of CPU time"), zip(*later)):
            median = statistics.median(seconds)
            report(
                f"{len(later)} later checks, {kind}",
                f"median {median:.2f} s, longest {max(seconds):.2f} s",
            )
        server.shutdown()


def _write_bare(folder: Path) -> None:
    tools = SiteTools().folder
    shutil.copytree(tools / "node_modules" / "pyodide", folder)
    pins = (tools / "wheels.txt").read_text().split()
    numpy = next(pin for pin in pins if pin.startswith("numpy"))
    run_tool(sys.executable, "-m", "pip", "download", *WHEELS, numpy, cwd=folder)
    (folder / "worker.js").write_text(BARE % next(folder.glob("numpy*.whl")).name)


def _browser_cpu() -> float:
    children = psutil.Process().children(recursive=True)
    return sum(
        sum(c.cpu_times()[:2]) for c in children if "--type=renderer" in " ".join(c.cmdline())
    )


def _check(page: Page) -> tuple[float, float]:
    """Return the seconds that a check takes by the clock, and of the page's CPU time."""
    cpu, start = _browser_cpu(), time.perf_counter()
    page.keyboard.press("Control+Enter")
    page.wait_for_function("() => document.querySelector('#exercise-pane:not(.busy) #verdict h2')")
    return time.perf_counter() - start, _browser_cpu() - cpu


def _later_checks(course: Course, page: Page, home: str) -> list[tuple[float, float]]:
    """In each module, check one catalogued mistake, and then its solution."""
    seconds = []
    for name, module in course.modules.items():
        page.goto(f"{home}site/#/{name}")
        page.wait_for_function("title => document.title.startsWith(title)", arg=module.title)
        right = variants.solutions(course).sources[name].text
        for mistake in variants.mistakes(course, name)[:1]:
            choice = page.locator("#exercises").get_by_text(mistake.exercise.name, exact=True)
            for text in (f"{right}\n{mistake.code}", right):
                page.focus(".cm-content")
                page.keyboard.press("Control+a")
                page.keyboard.insert_text(text)
                choice.click()
                if choice.get_attribute("class") != "local":
                    seconds.append(_check(page))
    return seconds
