import pytest

from autograder.authoring.verify import verify_course
from autograder.course import Course
from autograder.sandbox.host.launch import SANDBOX
from tests.engine.grading.answers import RIGHT


def complaints(course, **options):
    ((_, findings),) = verify_course(course, ["stats"], SANDBOX, **options)
    return "\n".join(findings.complaints)


def test_the_toy_course_is_sound(cli):
    done = cli("verify")
    assert done.returncode == 0 and "5 exercises" in done.stdout


@pytest.mark.parametrize(
    ("file", "old", "new", "remedy"),
    [
        (
            "tests/hidden/test_stats.py",
            "7654321.0, 1234567.0, 31337.0",
            "1.0",
            "caps_values passes",
        ),
        (
            "tests/hidden/test_stats.py",
            'agree("deviations", x)',
            'agree("deviations", x[:1])',
            "earns points",
        ),
        ("tests/hidden/test_stats.py", "class TestDeviations", "class Off", "add TestDeviations"),
        ("tests/visible/test_stats.py", "6]), 3.0)", "6]), 3.0000001, tol=1e-12)", "too tight"),
        ("tests/alternatives/loops/stats.py", "sum(x) /", "sum(x) //", "alternative in loops/"),
        ("solutions/stats.py", "the average of x", "the mean of x", "verify --fix"),
        ("course/stats.toml", '"average"]', '"average", "fsum"]', "bans fsum in silence"),
        ("course/stats.toml", '"scipy"]', '"scipy", "sklearn"]', "bans sklearn in silence"),
        ("pyproject.toml", "examples = 8", 'examples = 8\nwithout = ["math"]', "in pyproject.toml"),
        ("tests/mistakes/stats.py", "small values", "little values", "recordings/stats.json"),
    ],
)
def test_each_fault_is_found_with_its_remedy(course, file, old, new, remedy):
    path = course.root / file
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    assert remedy in complaints(Course.find(course.root))


def test_fix_regenerates_a_stub(course):
    stub = course.stub("stats").read_text()
    course.stub("stats").write_text(stub.replace("average of", "old words for"))
    assert complaints(course, fix=True) == ""
    assert course.stub("stats").read_text() == stub


@pytest.mark.parametrize("work", [RIGHT, "def helper(x):\n    return 1\n", "def mean(x:\n"])
def test_fix_keeps_a_filled_in_stub(course, work):
    course.stub("stats").write_text(work)
    assert complaints(course, fix=True) == ""
    assert course.stub("stats").read_text() == work


def test_a_surviving_mutant_is_listed_until_it_is_explained(course):
    solution = course.solution("stats")
    solution.write_text(solution.read_text().replace("return np.as", "return +np.as"))
    name = "deviations: return np.asarray(x, dtype=float) - np.mean(x, dtype=float)"
    assert f'"{name}" survives' in complaints(course, mutants=True)
    (course.root / "tests/mutants").mkdir()
    (course.root / "tests/mutants/stats.toml").write_text(f'[equivalent]\n"{name}" = "+x is x"')
    assert complaints(course, mutants=True) == ""
