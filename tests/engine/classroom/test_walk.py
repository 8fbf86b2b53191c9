"""Follows docs/teaching.md: saves each of its files, and runs each of its commands."""

import json
import re
import shlex
import signal
import subprocess
import sys
from functools import partial
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener

from tests.engine import commands
from tests.engine.classroom.classes import marks, table
from tests.engine.study.test_walk import INSTALL

PAGE = Path(__file__).parents[3] / "docs/teaching.md"
QUESTION = "averages.why_median"
# So that pip reads the course's package and its pins, but changes and fetches nothing.
REHEARSAL = ["--dry-run", "--no-deps", "--no-index", "--no-build-isolation"]


def follow(words, folder):
    """Runs one command, and gives what it printed."""
    if words[:3] == ["autograder", "class", "review"]:
        return mark_everything_right(words, folder)
    if words[0] == "pip":
        pip = [sys.executable, "-m", *(word for word in words if word != "-e"), *REHEARSAL]
        done = subprocess.run(pip, cwd=folder, capture_output=True, text=True)
    else:
        assert words[0] == "autograder"
        done = commands.run(*words[1:], cwd=folder)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def mark_everything_right(words, folder):
    command = [sys.executable, "-P", "-m", *words]
    heed_ctrl_c = partial(
        signal.signal, signal.SIGINT, signal.SIG_DFL
    )  # a background job ignores it
    with subprocess.Popen(
        command, cwd=folder, stdout=subprocess.PIPE, text=True, preexec_fn=heed_ctrl_c
    ) as app:
        try:
            address = next(line.split()[1] for line in app.stdout if line.startswith("Open "))

            def ask(path, body=None):
                data = json.dumps(body).encode() if body else None
                request = Request(
                    f"{address}api/{path}", data, {"Content-Type": "application/json"}
                )
                with build_opener(ProxyHandler({})).open(request) as reply:
                    return json.load(reply)

            for _ in range(2):
                shown = ask(f"question?id={QUESTION}&window=one")
                do = {"action": "SetMark", "question": QUESTION, "items": ["right"]}
                do |= {"handle": shown["handle"], "key": shown["key"]}
                ask("change", {"marker": "", "window": "one", "seen": shown["seen"], "do": do})
            app.send_signal(signal.SIGINT)
            printed, _ = app.communicate(timeout=60)
            assert app.returncode == 0
            return printed
        finally:
            app.kill()


def test_the_walk_ends_with_returned_marks(tmp_path):
    (folder := tmp_path / "clone").mkdir()
    printed = {}
    (*_, install), *steps = re.findall(r"(?s)(.*?)```(\w+)\n(.*?)```", PAGE.read_text())
    assert install == INSTALL[1]  # which the students' walk runs
    for prose, language, block in steps:
        if language != "sh":
            name = re.search(r"(?:Save this as|Add this to the end of) `(.+?)`", prose)[1]
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            with (folder / name).open("a") as stream:
                stream.write(block)
            continue
        for words in map(shlex.split, block.splitlines()):
            if words[0] == "cd":
                folder = (folder / words[1]).resolve()
            else:
                printed[words[2]] = follow(words, folder)

    assert "1 unmatched" in printed["grade"]
    assert "was 1 day late, 10% off, and is now on time" in printed["extend"]
    found = marks(out := folder / "results")
    assert (found["student-01"], found["student-03"]) == (("graded", "3"), ("missing", "0"))
    assert 2 < float(found["student-02"][1]) < 3
    assert {page.stem for page in (out / "feedback").iterdir()} == found.keys()
    assert [row["status"] for row in table(out / "totals.csv")] == ["complete"] * 3
    assert "sorted" not in (tmp_path / "students/exercises/averages.py").read_text()
