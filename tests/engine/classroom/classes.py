"""Small classes for the toy course, and ways to read what `class grade` wrote."""

import csv
import sqlite3
import zipfile
from contextlib import closing


def stats(body="return sum(x) / len(x)", top=""):
    """The module `stats`: `mean` is worth 2 points and `deviations` 1."""
    return (
        f"import numpy as np\n{top}\n\n"
        f"def mean(x):\n    if len(x) == 0:\n        raise ValueError\n    {body}\n\n\n"
        "def deviations(x):\n    return np.asarray(x) - np.sum(x) / len(x)\n"
    )


RIGHT = stats()  # 3 points
WRONG = stats("return (min(x) + max(x)) / 2")  # 1 point, and a named mistake
NOTHING = stats("return None")  # 1 point, since `mean` earns nothing
# Fails only a hidden test, and tries to show its input.
LEAKY = stats("assert max(x) < 1e6, x\n    return sum(x) / len(x)")
WEEK = """
[tool.autograder.assignments.week]
title = "Week 1"
modules = ["stats"]
deadline = "2026-10-23 17:00"
time_zone = "Europe/London"
late = { percent_per_day = 10 }
"""


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return folder


def zipped(path, files):
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return path


def distinct(folder, count):
    """A class in which no two submissions are the same, and every third is wrong."""
    work = {n: f"{RIGHT if n % 3 else WRONG}# {n}\n" for n in range(count)}
    return write(folder, {f"student-{n:03}/stats.py": text for n, text in work.items()})


def table(path):
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def rows(out):
    return {row["id"]: row for row in table(out / "grades.csv")}


def marks(out):
    return {id: (row["status"], row["score"]) for id, row in rows(out).items()}


def scores(out):
    return {id: row["score"] for id, row in rows(out).items()}


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def contents(out):
    """All that the gradebook holds, but for when each row was added."""
    with closing(sqlite3.connect(out / "gradebook.sqlite")) as db:
        assert db.execute("PRAGMA integrity_check").fetchone() == ("ok",)
        found = {t: sorted(db.execute(f"SELECT * FROM {t}")) for t in ("work", "results")}
        for log in ("runs", "overrides", "extensions", "reports"):
            found[log] = db.execute(f"SELECT id, assignment, data FROM {log}").fetchall()
    return found


def pages(out):
    return {p.relative_to(out): p.read_bytes() for p in out.rglob("*") if p.suffix == ".html"}
