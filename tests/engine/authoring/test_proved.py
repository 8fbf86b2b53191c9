"""What `release` need not prove again, and that it still finds what `verify` would."""

import json
import shutil
from contextlib import closing

import pytest
from msgspec.structs import replace

from autograder.authoring import proved, readiness, variants
from autograder.authoring.release import release
from autograder.authoring.rules import Rules
from autograder.authoring.stock import RECORD, StockRecord, digest
from autograder.authoring.verify import verify_course
from autograder.course import Course
from autograder.errors import InputError
from autograder.judge import trivial
from autograder.judge.suites import Suites
from autograder.sandbox.host.launch import IMITATION, NO_SANDBOX, SANDBOX
from tests.engine.authoring import prove_stock


@pytest.fixture(scope="module")
def toy_proofs(shared_course, tmp_path_factory):
    """A file of stock proofs for the toy course's `stats`, made as the real one is."""
    folder = tmp_path_factory.mktemp("proofs")
    shutil.copytree(shared_course.root, folder / "course")
    (path := folder / "proofs.json").write_text("{}")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(proved, "STOCK_PROOFS", path)
        ((_, findings),) = prove_stock.record(Course.find(folder / "course"), ["stats"])
    assert not findings.complaints
    return path


@pytest.fixture
def stock(course, toy_proofs, monkeypatch):
    """Gives the stock proofs that hold for the course as it now is."""
    monkeypatch.setattr(proved, "STOCK_PROOFS", toy_proofs)
    return lambda: proved.Proofs(Course.find(course.root), ["stats"]).of_stock()


def edit(course, file, old, new):
    path = course.root / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def verify(course, target="stats", guards=IMITATION, **options):
    ((_, findings),) = verify_course(Course.find(course.root), [target], guards, **options)
    return findings


def is_sound(course):
    return proved.Proofs(Course.find(course.root), ["stats"]).is_sound("stats")


@pytest.mark.parametrize(
    "file",
    [
        "solutions/stats.py",
        "tests/visible/test_stats.py",
        "tests/hidden/test_stats.py",
        "tests/mistakes/stats.py",
        "tests/probes/stats.py",
        "tests/alternatives/loops/stats.py",
        "tests/conftest.py",
        "course/stats.toml",
        "course/recordings/stats.json",
        "data/new.csv",
    ],
)
def test_any_edit_voids_a_stock_proof(course, stock, file):
    assert list(stock()) == ["stats"]
    (course.root / file).parent.mkdir(exist_ok=True)
    with (course.root / file).open("a") as stream:
        stream.write("\n")
    assert not stock()


def test_so_does_a_setting_a_library_or_an_edited_engine_but_not_the_seed(
    course, stock, monkeypatch
):
    seeded = Course(course.root, replace(course.settings, seed="another"))
    assert proved.Proofs(seeded, ["stats"]).of_stock()
    fewer = Course(course.root, replace(course.settings, examples=3))
    assert not proved.Proofs(fewer, ["stats"]).of_stock()
    with monkeypatch.context() as patch:
        patch.setitem(proved.tools(), "numpy", "numpy-1.0.dist-info")
        assert not stock()
    (course.root / "autograder").mkdir()
    (course.root / "autograder/marks.py").write_bytes(b"given")
    assert not stock()  # as in a clone, where nothing shows what has been edited
    given = {"autograder/marks.py": digest(b"given")}
    with_one_more = given | {"autograder/deleted.py": digest(b"")}
    (course.root / RECORD).write_bytes(StockRecord(digests=with_one_more).to_json())
    assert not stock()
    (course.root / RECORD).write_bytes(StockRecord(digests=given).to_json())
    assert stock()
    (course.root / "autograder/marks.py").write_bytes(b"edited")
    assert not stock()


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("tests/hidden/test_stats.py", "7654321.0, 1234567.0, 31337.0", "1.0"),
        ("tests/hidden/test_stats.py", 'agree("deviations", x)', 'agree("deviations", x[:1])'),
        ("tests/alternatives/loops/stats.py", "sum(x) /", "sum(x) //"),
    ],
)
def test_unlucky_cases_get_the_complaints_of_a_whole_proof(course, stock, file, old, new):
    proofs = stock()
    edit(course, file, old, new)  # which stands for a seed that draws such cases
    assert verify(course, stock=proofs).complaints == verify(course).complaints != []


def test_a_constant_that_is_cleared_in_process_earns_nothing_in_a_worker(judge):
    rules = Rules(judge, judge.course.select(["stats"]), {})
    cleared = 0
    for exercise in rules.functions:
        for _, code in variants.constants(exercise):
            if not rules.may_earn(exercise, code):
                cleared += 1
                assert judge.grade(rules.with_code(code), [exercise], advises=False).score == 0
    assert cleared > 5
    mean = judge.course.exercises["stats.mean"]
    assert rules.may_earn(mean, "def mean(x): return sum(x) / len(x)")


def test_the_bars_are_those_of_the_plain_path(shared_course):
    def bars(is_plain):
        with closing(Suites(shared_course, is_plain=is_plain)) as suites, suites.session.active():
            return [trivial.bar_for(suites, exercise) for exercise in shared_course.select()]

    assert bars(False) == bars(True)


def test_a_release_of_stock_still_looks_for_leaks(course, stock, tmp_path):
    lesson = course.lesson("stats")
    original = lesson.read_text()
    lesson.write_text(original + course.solution("stats").read_text())
    assert stock()
    with pytest.raises(InputError, match="something private"):
        release(course, tmp_path / "out", ["stats"], check=readiness.require_ready)
    lesson.write_text(original)
    assert release(course, tmp_path / "out", ["stats"], check=readiness.require_ready).committed
    assert is_sound(course)


def test_only_a_whole_proof_with_the_course_s_seed_spares_the_release(course):
    for options in ({"target": "stats.mean"}, {"seed": "other"}, {"guards": NO_SANDBOX}):
        assert not verify(course, **options).complaints and not is_sound(course)
    assert not verify(course, guards=SANDBOX).complaints and is_sound(course)
    edit(course, "exercises/stats.py", "the average of x", "the mean of x")
    assert not is_sound(course)


def test_the_stock_proofs_are_of_the_modules_as_they_are():
    """If this fails, run `python -m tests.engine.authoring.prove_stock`."""
    course = Course.find(prove_stock.ROOT)
    proofs = json.loads(proved.STOCK_PROOFS.read_text())
    keys = proved.Proofs(course, course.modules).content_keys
    assert {module: proof["key"] for module, proof in proofs.items()} == keys
    pins = (course.root / "constraints.txt").read_text().replace("==", "-")
    assert all(library in pins for proof in proofs.values() for library in proof["libraries"])
