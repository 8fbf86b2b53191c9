"""`import`, and the commands that an imported notebook then goes through."""

import json
from importlib.util import find_spec
from pathlib import Path

import nbformat
import pytest

from autograder.authoring.importing.modules import import_notebooks
from autograder.course import Course
from autograder.course.files import read_files, write_files
from autograder.course.key import Keys
from autograder.errors import InputError
from tests.engine import commands
from tests.engine.notebooks import sources
from tests.engine.notebooks.sources import (
    CLIP,
    HALVE,
    TOTAL,
    answer,
    cell,
    check,
    filled,
    notebook,
    prose,
    question,
    raw,
    released,
)

GUIDE = Path(find_spec("nbgrader").origin).parent / "docs" / "source" / "user_guide"


def succeed(*arguments, cwd):
    done = commands.run(*arguments, cwd=cwd)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def scores(work, *only, cwd):
    return [
        e["score"]
        for e in json.loads(succeed("grade", work, *only, "--json", cwd=cwd))["exercises"]
    ]


@pytest.fixture(scope="module")
def imported(tmp_path_factory):
    """A folder that was no course, with one notebook of each tool in it."""
    theirs, root = tmp_path_factory.mktemp("theirs"), tmp_path_factory.mktemp("course")
    files = sources.RAIN_FILES | sources.DICE_FILES
    write_files(theirs, {name: text.encode() for name, text in files.items()})
    said = succeed("import", theirs, cwd=root)
    assert "rain_gauge: 5 points are automatic, and 4 by hand" in said
    assert "Only grading has: unseen.txt" in said and "cannot be forged" in said
    import_notebooks(root, theirs / "lab")
    return Course.find(root)


def test_students_get_the_notebook_as_it_was_written(imported, tmp_path):
    succeed("release", out := tmp_path / "students", cwd=imported.root)
    given = read_files(out, "notebooks")
    assert sorted(given) == [
        "notebooks/lab/dice.ipynb",
        "notebooks/lab/faces.txt",
        "notebooks/week3/Rain gauge.ipynb",
        "notebooks/week3/data/rain.txt",
        "notebooks/week3/gauges.py",
    ]
    cells = nbformat.reads(given["notebooks/week3/Rain gauge.ipynb"], 4).cells
    assert [c.cell_type for c in cells] == [c["cell_type"] for c in sources.RAIN]
    changed = [at for at, c in enumerate(sources.RAIN) if c["source"] != cells[at].source]
    assert changed == [3, 4, 6, 7, 11, 12]
    assert (
        cells[3].source
        == "def clip(x, limit):\n    # YOUR CODE HERE\n    raise NotImplementedError()"
    )
    public = b"".join(
        text for name, text in read_files(out, ".").items() if "autograder/" not in name
    )
    secrets = "min(x, |41.5|wet.sum|answer shows|get heavy|fluffiness|88.125"
    secrets += "|n // 2|7331|40321|is loaded|for the author"
    assert [secret for secret in secrets.split("|") if secret.encode() in public] == []
    assert "ipython" in (out / "pyproject.toml").read_text()
    assert "pull request" not in (out / "README.md").read_text()

    def statuses():
        done = commands.run("check", "--json", cwd=out)
        return [e["status"] for e in json.loads(done.stdout)["exercises"]]

    assert set(statuses()) == {"not_started"}
    work = {
        "notebooks/week3/Rain gauge.ipynb": filled(
            released(imported, "rain_gauge"), clip=CLIP, total=TOTAL
        ),
        "notebooks/lab/dice.ipynb": filled(released(imported, "dice"), halve="def halve(n): ...#"),
    }
    write_files(out, {name: notebook(cells).encode() for name, cells in work.items()})
    assert statuses() == ["passed", "passed", "passed", "failed", "not_started"]
    assert scores(out, cwd=imported.root) == [2, 1, 2, 0, 0]


@pytest.mark.slow
def test_an_otter_notebook_checks_itself_in_jupyter(imported):
    from nbclient import NotebookClient

    cells = filled(released(imported, "dice"), halve=HALVE, roll="roll = 10**7")
    cells.append(cell("grader.check_all()\ngrader.export(pdf=False)"))
    ran = NotebookClient(nbformat.reads(notebook(cells), 4)).execute(
        cwd=imported.root / "notebooks/lab"
    )
    said = [output.text for c in ran.cells for output in c.get("outputs", [])]
    assert said[0] == "q1.a passes its 2 visible tests.\n" and "Failed: q2 - 1" in said[1]
    assert all(words in "".join(said[2:]) for words in (*said[:2], "hand it in"))


@pytest.mark.parametrize(
    ("setting", "words"),
    [
        ("", "open one pull request"),
        ('hand_in = "Upload it to Moodle."', "Upload it to Moodle."),
        ('assignments.week1.submissions = "downloads/week1.zip"', "where your instructor asks"),
    ],
)
def test_a_readme_says_how_the_course_hands_in(course, setting, words):
    from autograder.authoring.contents import student_files

    project = course.root / "pyproject.toml"
    project.write_text(
        project.read_text().replace("[tool.autograder]", f"[tool.autograder]\n{setting}")
    )
    write_files(course.root, {".github/workflows/grade.yml": b""})
    readme = student_files(Course.find(course.root), ["stats"])["README.md"].decode()
    assert words in readme and ("pull request" in readme) == (not setting)


def test_verify_follows_an_edit_to_the_source(hand_in, tmp_path):
    cells = [answer("a", "low = 2"), check("b", 1, "assert low == 2")]
    import_notebooks(tmp_path, hand_in({"ps/ends.ipynb": notebook(cells)}))
    source = tmp_path / "solutions/ps/ends.ipynb"
    source.write_text(notebook([*cells, check("c", 2, "### BEGIN SECRET\nassert low == 3")]))
    assert "out of step" in commands.run("verify", cwd=tmp_path).stdout
    done = commands.run("verify", "--fix", cwd=tmp_path)
    assert done.returncode == 1 and "the solution fails c" in done.stdout
    assert "Students would see '### BEGIN SECRET'" in done.stdout
    assert [e.points for e in Course.find(tmp_path).select()] == [1, 2]
    assert "low == 3" in (tmp_path / "notebooks/ps/ends.ipynb").read_text()


RULES = """
python3:
    setup: "from hashlib import sha1"
    hash: 'sha1({{snippet}}.encode() + b"{{salt}}").hexdigest()'
    dispatch: "type({{snippet}})"
    normalize: "str({{snippet}})"
    check: 'assert {{snippet}} == "{{value}}", "{{message}}"'
    templates:
        default: [{test: "{{snippet}}", fail: "{{snippet}} is wrong"}]
        float: [{test: "round({{snippet}}, 2)", fail: "{{snippet}} is not close"}]
"""
CONFIG = """
import a_hub_that_is_not_here
c.Exchange.token = "a password"
c.ClearHiddenTests.begin_test_delimeter = "GEHEIM AB HIER"
c.ClearHiddenTests.end_test_delimeter = "GEHEIM BIS HIER"
c.ClearSolutions.code_stub = {"python": "pass  # dein Code"}
c.IncludeHeaderFooter.header = "source/header.ipynb"
"""


def test_nbgraders_settings_and_autotests(hand_in, tmp_path):
    cells = [
        answer("third", "third = WHOLE / 3\nword = 'drittel'"),
        check("rounded", 3, "### AUTOTEST third\n### HASHED AUTOTEST word"),
        check("secret", 2, "# GEHEIM AB HIER\nassert third < 0.334\n# GEHEIM BIS HIER"),
    ]
    files = {
        "source/ps/a.ipynb": notebook(cells),
        "source/header.ipynb": notebook([cell("WHOLE = 1")]),
    }
    succeed(
        "import",
        hand_in(files | {"autotests.yml": RULES, "nbgrader_config.py": CONFIG}),
        cwd=tmp_path,
    )
    given = released(Course.find(tmp_path), "a")
    assert [c["source"] for c in given[:2]] == ["WHOLE = 1", "pass  # dein Code"]
    assert '"0.33"' in given[2]["source"] and "drittel" not in given[2]["source"]
    assert given[3]["source"] == ""
    assert b"password" not in b"".join(read_files(tmp_path, ".").values())
    for work, marks in (("0.3349; word = 'drittel'", [3, 0]), ("1 / 3; word = ''", [0, 2])):
        work = notebook(filled(given, third=f"third = {work}"))
        assert scores(hand_in({"a.ipynb": work}), cwd=tmp_path) == marks


def test_otters_function_tests_and_its_seed_for_every_cell(hand_in, tmp_path):
    config = "# ASSIGNMENT CONFIG\ntests: {ok_format: false}\ngenerate: {seed: 5}"
    test = "def test_draw(draw):\n    import random\n    assert draw == random.Random(5).random()"
    solved = cell(
        "import random\n# BEGIN SOLUTION NO PROMPT\ndraw = random.random()\n# END SOLUTION"
    )
    cells = [prose(f"```otter\n{config}\n```"), *question("name: q", "Draw.", solved, cell(test))]
    said = succeed("import", hand_in({"draw.ipynb": notebook(cells)}), cwd=tmp_path)
    assert "1 points are automatic" in said and "no decoy" not in said
    assert released(Course.find(tmp_path), "draw")[2]["source"].strip() == "import random"


def test_an_authors_own_otter_lines_do_not_replace_the_grader(hand_in, tmp_path):
    start = cell("import otter\nimport math\ngrader = otter.Notebook('a.ipynb')")
    asked = question("name: q", "One.", cell("one = 1 # SOLUTION"), cell("assert one == 1"))
    import_notebooks(tmp_path, hand_in({"a.ipynb": notebook([start, *asked])}))
    assert released(Course.find(tmp_path), "a")[1]["source"].strip() == "import math"


@pytest.mark.slow
def test_nbgraders_example_course(tmp_path):
    said = succeed("import", GUIDE, cwd=tmp_path)
    assert "ps1_problem1: 3 points are automatic, and 7 by hand" in said
    for student, total in (("hacker", 3), ("bitdiddle", 1.5)):
        assert (
            sum(scores(GUIDE / "submitted" / student, "--only", "ps1_problem1", cwd=tmp_path))
            == total
        )


TEST = check("b", 1, "assert a")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("{", "cannot be read as a notebook"),
        (notebook([cell("1")]), "has no source notebook"),
        (notebook([answer("a", "### BEGIN SOLUTION\na = 1"), TEST]), "never ended"),
        (
            notebook([answer("a", "# YOUR CODE HERE\nraise NotImplementedError()"), TEST]),
            "no solutions",
        ),
        (notebook([answer("a", "a = 1"), TEST, TEST]), "an id of its own"),
        (notebook([check("b", 1, "### AUTOTEST 1")]), "no autotests.yml"),
        (notebook([raw("# BEGIN QUESTION\nname: q")]), "no # END QUESTION"),
        (notebook(question("name: q\npoints: [1, 2]", "", cell("1"), cell("1"))), "another number"),
    ],
    ids=range(8),
)
def test_what_cannot_be_imported_leaves_nothing_behind(hand_in, tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        import_notebooks(tmp_path, hand_in({"a.ipynb": text}))
    assert not read_files(tmp_path, ".")


def test_a_lone_notebook_brings_only_the_files_that_it_names(hand_in, tmp_path):
    cells = [answer("a", "a = open(f'data/{1}.txt').read()"), TEST]
    folder = hand_in({"a.ipynb": notebook(cells), "data/1.txt": "1", "marks.csv": "private"})
    (found,) = import_notebooks(tmp_path, folder / "a.ipynb")
    assert list(found.reading.public) == ["data/1.txt"]


def test_an_export_of_the_source_is_not_handed_out(hand_in, tmp_path):
    cells = [
        prose("# Sheet\nSee [the notes](sheet.pdf). Hand in sheet.html."),
        answer("a", "# the sheet\nfrom shared import ONE\na = ONE + 76"),
        TEST,
    ]
    kept = {"sheet.csv": "1", "sheet.pdf": "notes", "shared.py": "ONE = 1"}
    copies = ["paired/sheet.py", "Sheet.html", "sheet.ipynb.txt", "other.pdf"]
    files = dict.fromkeys(copies, "a = ONE + 76") | {"old.txt": sources.solution("a = ONE + 76")}
    files |= {"sheet.ipynb": notebook(cells), "other.ipynb": notebook([cell("1")])}
    (found,) = import_notebooks(tmp_path, hand_in(files | kept))
    assert sorted(found.reading.public) == sorted(kept) and not found.reading.private
    assert len(found.reading.remarks) == 5
    assert b"76" not in b"".join(read_files(tmp_path, "notebooks").values())


def test_complaints_name_a_helper_with_a_solution_and_the_cell_at_fault(hand_in, tmp_path):
    cells = [answer("a", "from shared import b\na = b / 0"), TEST, check("part", 3, "b + 1")]
    files = {"Évaluation.ipynb": notebook(cells)}
    folder = hand_in(files | {"shared.py": sources.solution("b = 1")})
    done = commands.run("import", folder, cwd=tmp_path)
    assert done.returncode == 1 and "Students would get shared.py whole" in done.stdout
    assert "evaluation: a cell of the solution fails" in done.stdout
    assert "Cell 1, line 2: a = b / 0" in done.stdout
    assert "evaluation.part: the solution earns 2 of 3" in done.stdout


def test_a_missing_library_and_a_second_import_name_the_next_step(tmp_path, hand_in):
    cells = [cell("import no_such_library"), answer("a", sources.solution("a = 1"))]
    cells += [check("one", 1, "assert a == no_such_library.one"), prose("Plot the errors.")]
    cells += [cell("### Your code here.", "plot", "markdown", task=True, points=2)]
    folder = hand_in({"lab.ipynb": notebook(cells)})
    first, second = (commands.run("import", folder, cwd=tmp_path) for _ in range(2))
    assert "verify --fix" in first.stdout and first.stdout.count("Cell 1") == 1
    assert "verify lab --fix" in second.stderr
    assert Course.find(tmp_path).modules["lab"].questions["plot"].prompt.startswith("Plot the")


def test_an_existing_module_is_never_replaced(course, hand_in):
    with pytest.raises(InputError, match="already exists"):
        import_notebooks(course.root, hand_in(sources.RAIN_FILES), name="stats")


def test_a_module_that_the_earlier_import_made_keeps_working(tmp_path, hand_in):
    code = "def one():\n    return 1\n\n\ndef two():\n    '''Call one.'''\n    {}\n"
    test = (
        "import pytest\nfrom exercises import old\n"
        "from autograder.testing import removed, weight\n\n\nclass TestTwo:\n"
        "    @weight(3)\n    def test_value(self):\n        assert old.two() == 2\n\n"
        "    @weight(1)\n    def test_calls_one(self):\n        with removed('one'):\n"
        "            with pytest.raises(NameError):\n                old.two()\n"
    )
    region = "### BEGIN SOLUTION\n    return 2 * one()\n    ### END SOLUTION"
    files = {
        "pyproject.toml": "[tool.autograder]",
        "course/old.toml": "[exercises.two]\npoints = 4\nmarking = 'tests'\nallow_trivial = true",
        "solutions/old.py": code.format(region),
        "tests/visible/test_old.py": test,
    }
    assert scores(hand_in({"old.py": code.format("return 2")}), cwd=hand_in(files)) == [3]


def test_a_modules_key_covers_its_own_files_and_no_other_assignments(hand_in, tmp_path):
    def key():
        return Keys(Course.find(tmp_path)).of("rain_gauge")

    import_notebooks(tmp_path, hand_in(sources.RAIN_FILES))
    before = key()
    import_notebooks(tmp_path, hand_in(sources.DICE_FILES))
    assert key() == before
    (tmp_path / "solutions/week3/data/rain.txt").write_text("1")
    assert key() != before


@pytest.mark.parametrize("where", ["notebook", "cell"])
def test_metadata_of_the_wrong_kind_is_refused_by_name(tmp_path, where):
    marked = {"nbgrader": True if where == "cell" else {"solution": True}}
    cells = [{"cell_type": "code", "source": "x = 1", "metadata": marked}]
    source = tmp_path / "source" / "week" / "odd.ipynb"
    text = json.dumps({"cells": cells, "metadata": {"kernelspec": None}})
    write_files(source.parent, {source.name: text.encode()})
    with pytest.raises(InputError, match="odd.ipynb"):
        import_notebooks(tmp_path / "course", source)


def test_a_very_deep_folder_beside_a_notebook_is_refused_by_name(hand_in, tmp_path):
    source = hand_in(sources.RAIN_FILES | {"source/week3/" + "a/" * 60 + "note.txt": ""})
    with pytest.raises(InputError, match="week3 are nested past the limit"):
        import_notebooks(tmp_path / "course", source)


def test_a_folder_whose_copy_would_be_too_deep_is_refused_before_writing(hand_in, tmp_path):
    source = hand_in(sources.RAIN_FILES | {"source/week3/" + "a/" * 49 + "note.txt": ""})
    with pytest.raises(InputError, match="nested past the limit"):
        import_notebooks(tmp_path / "course", source)
    assert not (tmp_path / "course").exists()
