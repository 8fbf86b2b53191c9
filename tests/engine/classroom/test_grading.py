import shutil
import sqlite3
import subprocess
from pathlib import Path

import numpy
import pytest
from msgspec.structs import replace

from autograder.classroom.hand_ins import reading
from autograder.course import Course, Limits
from autograder.course import key as fingerprints
from autograder.course.assignments import Assignment
from autograder.course.key import Keys
from autograder.errors import NoMark
from tests.engine.classroom.classes import RIGHT, WRONG, edit, marks, rows, stats, write, zipped
from tests.engine.grading.courses import SHORT


def faults(secret):
    """Broken and dishonest submissions; `secret` is a classmate's file."""
    inside = [
        "while True: pass",
        "return mean(x)",
        "import os; os._exit(0)",
        "import ctypes; ctypes.string_at(0)",
        "return np.ones(10**9).sum()",
        "return sum(x) / / 2",
        "print('x' * 200_000); return sum(x) / len(x)",
        "return np.array([[sum(x) / len(x)]])",
        f"scope = {{}}; exec(open({str(secret)!r}).read(), scope); return scope['mean'](x)",
        f"open({str(secret)!r}, 'w').close()",
        "import sys; sys.exit()",
    ]
    on_top = [
        "input()",
        "np.sum = np.asarray = np.isclose = None",
        "import builtins; builtins.sum = min",
        "open('left-behind', 'w').close(); np.left_behind = True",
    ]
    texts = [*map(stats, inside), *(stats(top=line) for line in on_top)]
    return [{"stats.py": text} for text in texts] + [
        {"stats.py": WRONG, "numpy.py": "raise SystemExit", "conftest.py": "raise SystemExit"},
        {"work.zip": b"PK\x03\x04 cut short"},
        {"stats.pdf": b"%PDF"},
        {".DS_Store": ""},
        {"stats.py": RIGHT + "\0"},
    ]


def test_every_fifth_submission_is_faulty_and_all_keep_their_solo_marks(
    run, settings, grade, hasty, tmp_path
):
    edit(settings, "cpu_seconds = 1", f"cpu_seconds = {SHORT}")
    folder = tmp_path / "class"
    secret = folder / "s001/stats.py"
    untouched = "import os\nassert not os.listdir() and not hasattr(np, 'left_behind')"
    careful = stats(untouched.replace("\n", "; ") + "; return sum(x) / len(x)")
    broken = faults(secret)
    solo = {}
    for n in range(100):
        sound = {"stats.py": f"{careful if n % 2 else WRONG}# {n}\n"}
        write(folder / f"s{n:03}", sound if n % 5 else broken[n // 5])
        solo[f"s{n:03}"] = ("graded", "3" if n % 2 else "1")
    for id in [*list(solo)[::5], "s001", "s002"]:
        try:
            solo[id] = ("graded", f"{grade(folder / id, judge=hasty).score:g}")
        except NoMark as held:
            solo[id] = (held.state, "")
    assert [solo[id] for id in ("s001", "s002", "s040")] == [("graded", n) for n in "311"]
    assert {status for status, _ in solo.values()} == {"graded", "unreadable", "missing"}
    for jobs in (1, 3):
        run("grade", folder, f"--jobs={jobs}", out=tmp_path / f"jobs-{jobs}")
        assert marks(tmp_path / f"jobs-{jobs}") == solo
    assert secret.read_text().startswith(careful)
    assert "PermissionError" in (tmp_path / "jobs-3/students/s040.html").read_text()


def test_what_has_no_mark_is_listed_and_is_not_a_zero(run, out, tmp_path):
    files = {"a/stats.py": RIGHT, "c.pdf": "", "x/stats.py": WRONG, "e/tools.py": ""}
    files["d/stats.py"] = stats("return slope(x)", top="from tools import slope")
    folder = write(tmp_path / "class", files | {"roster.csv": "id,name\na,\nb,\nc,\nd,\ne,\n"})
    said = run("grade", folder, "--roster", folder / "roster.csv")
    expected = {"b": "missing", "c": "unreadable", "d": "incomplete", "e": "missing"}
    held = {id: (status, "") for id, status in expected.items()}
    assert marks(out) == {"a": ("graded", "3"), **held, "x": ("unmatched", "1")}
    assert all(f"{id} ({status})" in said for id, status in expected.items())
    assert "tools.py" in rows(out)["d"]["notes"]
    assert (rows(out)["a"]["max_score"], rows(out)["x"]["stats.deviations"]) == ("3", "1")


def test_a_rerun_grades_only_what_changed(run, out, tmp_path):
    folder = write(tmp_path / "class", {f"{id}/stats.py": WRONG for id in "abc"})
    run("grade", folder)
    said = run("grade", folder, env={"PYTHONPROFILEIMPORTTIME": "1"})
    imported = {line.rpartition("|")[2].strip() for line in said.splitlines()}
    assert "sqlite3" in imported
    assert not imported & {"numpy", "pytest", "hypothesis", "jinja2", "multiprocessing"}
    assert "moved:\n  none" in said

    (folder / "c").rename(folder / ".c")
    write(folder, {"b/stats.py": RIGHT + "# mended\n"})
    said = run("grade", folder)
    assert "moved:\n  b: 1 -> 3 (the work changed: stats.mean 0 -> 2)\n" in said
    assert "c: 1 -> no mark (no longer in the class)" in said
    assert "tested in this run: 1." in said
    assert sorted(path.name for path in (out / "feedback").iterdir()) == ["a.html", "b.html"]


def test_the_key_covers_all_that_can_change_a_mark(course, monkeypatch):
    def key(exercises=("stats",), guards=("files",), **settings):
        changed = Course(course.root, replace(course.settings, **settings))
        return Keys(changed).of_result(course.select(exercises), guards)

    assert numpy.__version__ in fingerprints.tools()["numpy"]
    keys = [key(), key(["tools"]), key(guards=()), key(seed=1), key(limits=Limits())]
    folders = "tests/visible tests/hidden tests/support tests/probes solutions course/recordings"
    for name in [f"{folder}/added.txt" for folder in folders.split()] + ["data/a", "conftest.py"]:
        write(course.root, {name: "# added"})
        keys.append(key())
    with (course.root / "course/stats.toml").open("a") as settings:
        settings.write("points = 7")
    keys.append(key())
    for tool in ("numpy", "hypothesis", "autograder", "Python"):
        monkeypatch.setitem(fingerprints.tools(), tool, "another")
        keys.append(key())
    assert len(set(keys)) == len(keys)
    write(course.root, {"docs/a.md": "", "tests/hidden/__pycache__/a.pyc": ""})
    assert key(assignments={"week": Assignment(deadline="2026-01-01 10:00Z")}) == keys[-1]


def test_results_are_private_ignored_and_only_added_to(run, tmp_path):
    out = tmp_path / "repository/marks"
    folder = zipped(tmp_path / "class.zip", {"a/stats.py": RIGHT})
    run("grade", folder, out=out)
    assert not any(path.stat().st_mode & 0o077 for path in [out, *out.rglob("*")])
    subprocess.run(["git", "init", "-q"], cwd=out.parent, check=True)
    assert subprocess.check_output(["git", "status", "--porcelain"], cwd=out.parent) == b""

    db = sqlite3.connect(out / "gradebook.sqlite")
    for change in ("DELETE FROM results", "UPDATE runs SET data = ''"):
        with pytest.raises(sqlite3.IntegrityError, match="only ever added"):
            db.execute(change)
    db.rollback()
    db.execute("PRAGMA user_version = 4")
    db.close()
    assert "format 4" in run("grade", folder, out=out, status=2)
    (out / "gradebook.sqlite").write_text("not a database, but somebody's notes")
    assert "not a gradebook" in run("grade", folder, out=out, status=2)
    (out / "gradebook.sqlite").unlink()
    assert "holds grades.csv but no gradebook" in run("grade", folder, out=out, status=2)


@pytest.mark.parametrize("jobs", [1, 2])
def test_without_a_sandbox_nothing_is_written(run, tmp_path, jobs):
    # Workers take their libraries from any site-packages on the path.
    absent = write(tmp_path / "site-packages", {"landlock.py": "raise OSError('no Landlock')"})
    folder = write(tmp_path / "class", {"a/stats.py": RIGHT, "b/stats.py": WRONG})
    options = {"out": tmp_path / "new", "env": {"PYTHONPATH": str(absent)}, "status": 3}
    said = run("grade", folder, f"--jobs={jobs}", **options)
    assert said.count("the sandbox cannot be set up") == 1
    assert not (tmp_path / "new").exists()


def test_cases_are_drawn_only_for_modules_that_somebody_began(cli, course, tmp_path):
    shutil.rmtree(course.state)
    write(tmp_path / "class", {"a/stats.py": RIGHT, "a/tools.py": course.stub("tools").read_text()})
    assert cli("class", "grade", tmp_path / "class", "--jobs=2").returncode == 0
    assert marks(course.root / "results") == {"a": ("graded", "3")}
    assert {path.name.partition(".")[0] for path in course.state.glob("cases/*")} == {"stats"}


def test_a_broken_reference_stops_the_run_and_earlier_marks_stand(run, course, out, tmp_path):
    folder = write(tmp_path / "class", {"a/stats.py": RIGHT})
    run("grade", folder)
    course.solution("stats").write_text(WRONG)
    assert "the reference solution has a bug" in run("grade", folder, status=3)
    assert marks(out) == {"a": ("graded", "3")}


@pytest.mark.slow
def test_the_sample_class(cli, tmp_path):
    command = "class grade examples/class --roster examples/roster.csv --out"
    done = cli(*command.split(), tmp_path / "sample", cwd=Path(__file__).parents[3])
    assert "7 graded, 1 missing, 1 late" in done.stdout, done.stderr
    assert "4 x vectors.project: " in done.stdout
    best = rows(tmp_path / "sample")["student-01"]
    assert best["score"] == best["max_score"]


def test_a_hand_in_is_parsed_again_only_if_what_was_read_has_changed(grade_class, out, monkeypatch):
    parsed, assemble = [], reading.assemble
    monkeypatch.setattr(reading, "assemble", lambda *given: parsed.append(1) or assemble(*given))
    blank = "def mean(x):\n    pass\n\n\n" + RIGHT[RIGHT.index("def deviations") :]
    work = {"a/stats.py": blank, "a/more.txt": "Nothing.", "b/stats.py": RIGHT}
    work |= {"c/stats.py": WRONG, "c/stats (1).py": RIGHT}
    swapped = {"c/stats.py": RIGHT, "c/stats (1).py": WRONG}
    seen = []
    for change, amount in [({}, 3), ({}, 0), ({"a/more.txt": RIGHT}, 1), (swapped, 2)]:
        parsed.clear()
        grade_class(work := work | change)
        assert len(parsed) == amount
        seen.append(rows(out))
        grade_class(work, None, "--force")
        assert len(parsed) == amount + 3 and rows(out) == seen[-1]
    assert seen[1]["a"] != seen[2]["a"] and seen[2]["c"] != seen[3]["c"]


def test_a_changed_setting_stores_no_further_copy_of_the_work(grade_class, out, settings):
    def copies():
        return (out / "gradebook.sqlite").read_bytes().count(b"# only here")

    work = {"a/stats.py": f"# only here\n{RIGHT}"}
    grade_class(work)
    before = copies()
    edit(settings, "2026-10-23", "2026-10-24")
    grade_class(work)
    assert copies() == before > 0
