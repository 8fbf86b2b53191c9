"""A marked value is planted in private places, and reached in many ways. No student gets it."""

import base64
import json
import lzma
import re
import struct
import sys
import textwrap
from contextlib import suppress

import numpy as np
import pytest

from autograder.advice.judge import AdvisingJudge
from autograder.authoring.cells import make_notebook
from autograder.authoring.generated import check_recordings
from autograder.authoring.release import release
from autograder.course.files import read_files
from autograder.course.stubs import make_stub
from autograder.errors import InputError
from autograder.judge.script import CODEC
from tests.engine.grading.courses import solved, work, write

MARK = 918273645
FORMS = [str(MARK).encode(), *(struct.pack(o + k, MARK) for o in "<>" for k in "id")]
HEADER = """\
import functools
import random
from pathlib import Path

import numpy as np

from autograder.testing import inputs
"""
OPEN = "int(Path('tests', 'hid' + 'den', 'da' + 'ta', 'ex' + 'am.txt').read_text())"
# For each way: the code above the exercise, and an expression in its `@inputs` that gives MARK.
FROM_A_FILE = {
    "parts": ("", "int(open('/'.join(['tests', 'hid' + 'den', 'data', 'ex' + 'am.txt'])).read())"),
    "pathlib": ("", "int(next(Path('tests').rglob('*m.txt')).read_text())"),
    "numpy": ("", "int(np.loadtxt(Path('tests', 'hidden', 'data') / ('ex' + 'am.txt')))"),
    "link": ("", "int(Path('da' + 'ta', 'li' + 'nk.txt').read_text())"),
    "on_import": (f"NUMBER = {OPEN}", "NUMBER"),
    "cached": (f"@functools.cache\ndef _read():\n    return {OPEN}", "_read()"),
    "default": (f"def _read(value={OPEN}):\n    return value", "_read()"),
    "support": ("from tests.support.rows import read", "read()"),
}
FROM_A_POOL = {
    "parameter": ("x = [MARK] * 9", "x[0]"),
    "alias": ("POOL = [MARK] * 9\nOTHER = POOL", "OTHER[0]"),
    "chained": ("POOL = OTHER = [MARK] * 9", "POOL[0]"),
    "comprehension": (
        "POOL = [MARK for _ in range(9)]\nSQUARES = [POOL for POOL in (1,)]",
        "POOL[0]",
    ),
    "loop": ("POOL = []\nfor n in [MARK] * 9:\n    POOL.append(n)\n    POOL.sort()", "POOL[0]"),
    "filled": ("POOL = {}\ndef _fill():\n    POOL['a'] = MARK\n_fill()", "POOL['a']"),
    "shuffled": ("POOL = [MARK] * 9\nrandom.shuffle(POOL)\nassert len(POOL) == 9", "POOL[0]"),
    "guarded": ("try:\n    POOL = np.full(9, MARK)\nexcept OSError:\n    pass", "int(POOL[0])"),
    "argument": ("def _pick(pool=(MARK, 1, 2, 3)):\n    return pool[0]", "_pick()"),
    "decorator": (
        "def _on(f):\n    return lambda: [MARK, 1, 2, 3][0]\n@_on\ndef _f(): ...",
        "_f()",
    ),
    "attribute": ("POOL = [MARK] * 9\nclass Given:\n    POOL = 1\n    two = POOL + 1", "POOL[0]"),
    "documented": ("POOL = [MARK] * 9\ndef _f():\n    'From POOL.'\n    return POOL[0]", "_f()"),
    "mutual": ("def _f(n=1): return _g(n)\ndef _g(n): return _f(0) if n else int('MARK')", "_f()"),
    "region": ("### BEGIN SOLUTION\nPOOL = [MARK] * 9\n### END SOLUTION", "POOL[0]"),
    "scalar": ("NUMBER = MARK", "NUMBER"),
    "inline": ("", "[MARK, 1, 2, 3][0]"),
    "text": ("", "'case-MARK'.upper()"),
    "helper_module": ("from ._pools import POOL", "POOL[0]"),
    "helper_function": ("from . import _pools", "_pools.first()"),
}
LABELS = {
    "renamed": "from autograder.testing import inputs as cases\nPOOL = [MARK] * 9\n@cases({})",
    "dotted": "from autograder import testing\nPOOL = [MARK] * 9\n@testing.inputs({})",
    "shared": "POOL = [MARK] * 9\ndraw = inputs({})\n@draw",
}
ANSWERS = {
    "in_body": ("return (x + MARK) % 7", ""),
    "in_helper": ("return _k(x)", "def _k(x, k=MARK):\n    return (x + k) % 7"),
    "in_constant": ("return (x + _K) % 7", "_K = MARK"),
}
DRAW = "lambda rng: ({}, rng.normal())"


def module(above, body="return [x, 2 * y]"):
    return f'"""M."""\n{HEADER}{solved("f(x, y)", body, above=above)}'.replace("MARK", str(MARK))


def drawn(above, value):
    return module(f"{above}\n@inputs({DRAW.format(value)})")


def answered(body, helper):
    region = f"### BEGIN SOLUTION\n{helper}\n### END SOLUTION\n" if helper else ""
    return module(f"{region}@inputs({DRAW.format('int(rng.integers(99))')})", body + " + y")


MODULES = {
    **{name: drawn(*way) for name, way in (FROM_A_FILE | FROM_A_POOL).items()},
    **{name: module(above.format(DRAW.format("POOL[0]"))) for name, above in LABELS.items()},
    **{name: answered(*way) for name, way in ANSWERS.items()},
    "filtered": module(
        "from hypothesis import strategies as st\n"
        "@inputs(st.integers().filter(lambda n: n % 7), st.floats(-9, 9).map(lambda y: y + 1))"
    ),
    "public": drawn("SIZE = 5\nSHAPE = (2, 3)", "int(Path('data/open.txt').read_text()) + SIZE"),
}
OTHERS = {
    "tests/hidden/data/exam.txt": str(MARK),
    "data/open.txt": "7",
    "solutions/_pools.py": f"POOL = [{MARK}]\ndef first():\n    return POOL[0]\n",
    "tests/support/rows.py": "import functools\nfrom pathlib import Path\n"
    f"@functools.cache\ndef read():\n    return {OPEN}\n",
}


def decoded(content):
    """Yield some bytes, and all that is packed inside them."""
    yield content
    for text in re.findall(rb"[A-Za-z0-9+/]{12,}={0,2}", content):
        with suppress(ValueError, lzma.LZMAError):
            yield (packed := base64.b64decode(text))
            yield from decoded(lzma.decompress(packed))


def is_marked(content):
    return any(form in part for part in decoded(content) for form in FORMS)


@pytest.fixture(scope="module")
def judge(tmp_path_factory):
    files = {f"solutions/m_{name}.py": text for name, text in MODULES.items()}
    course = write(tmp_path_factory.mktemp("secrets"), files | OTHERS)
    (course.root / "data/link.txt").symlink_to(course.root / "tests/hidden/data/exam.txt")
    with AdvisingJudge(course) as judge:
        judge.prepare(course.select())  # so that whatever can be cached has been
        for each in course.modules.values():
            assert list(check_recordings(judge, each, fix=True)) == []
        yield judge


@pytest.mark.parametrize("name", [*FROM_A_FILE, *FROM_A_POOL, *LABELS])
def test_the_instructor_sees_the_value_and_the_student_does_not(judge, name):
    exercises = judge.course.select([f"m_{name}"])
    talker = "def f(x, y):\n    print(x)\n    raise KeyError(x)"
    result = judge.grade(work(**{f"m_{name}": talker}), exercises)
    assert not is_marked(result.for_student().to_json())
    assert not is_marked(make_stub(MODULES[name]).encode())
    assert not judge.probes.inputs(exercises[0])
    assert not is_marked(make_notebook(judge.course, judge.course.modules[f"m_{name}"], False))
    # The value is really in the hidden cases.
    right = f"def f(x, y):\n    assert '{MARK}' in str(x)\n    return [x, 2 * y]"
    assert judge.grade(work(**{f"m_{name}": right}), exercises).score == 1


@pytest.mark.parametrize("notebooks", [False, pytest.param(True, marks=pytest.mark.slow)])
def test_no_file_of_a_release_has_the_value(judge, tmp_path, notebooks):
    release(judge.course, tmp_path, notebooks=notebooks)
    files = {n: data for n, data in read_files(tmp_path, ".").items() if "autograder/" not in n}
    assert len([name for name in files if name.endswith(".ipynb")]) == len(MODULES) * notebooks
    assert [name for name, content in files.items() if is_marked(content)] == []
    for name in ("public", "filtered", *ANSWERS):
        assert json.loads(files[f"course/recordings/m_{name}.json"])["exercises"]["f"]["inputs"]


def test_the_search_finds_the_value_in_a_recording_and_in_a_notebook():
    for value in (MARK, float(MARK), np.full(3, MARK), [str(MARK), "abcdefgh"]):
        recording = json.dumps([base64.b64encode(CODEC.encode([value, 1.5])).decode()]).encode()
        assert is_marked(recording) and is_marked(base64.b64encode(lzma.compress(recording)))


@pytest.mark.parametrize(
    "above",
    [
        "def _rows(): return np.sqrt(np.arange(900))\n@inputs(lambda r: r.choice(_rows(), 3))",
        "@inputs(lambda r: r.choice(np.random.default_rng(5).normal(size=900), 3))",
        "import sys\nsys.path.append('tests/hidden')\nimport exam_rows\n"
        "@inputs(lambda r: r.choice(exam_rows.ROWS, 3))",
    ],
)
def test_a_pool_that_is_computed_gives_no_probes(tmp_path, monkeypatch, above):
    monkeypatch.setattr(sys, "path", list(sys.path))
    files = {"tests/hidden/exam_rows.py": "ROWS = range(900)"}
    files["solutions/m.py"] = HEADER + solved("f(x)", "return 2 * x", above=above)
    with AdvisingJudge(write(tmp_path, files)) as judge:
        judge.prepare(judge.course.select())
        assert judge.probes.inputs(judge.course.exercises["m.f"]) == []


def test_a_written_probe_may_not_read_a_private_file(tmp_path):
    probes = "from pathlib import Path\nfrom autograder.testing import student\n"
    probes += f"PROBES = {{'f': [lambda: student.f({OPEN}, 1)]}}"
    files = {"solutions/m.py": MODULES["public"], "tests/probes/m.py": probes}
    course = write(tmp_path, files | OTHERS)
    with AdvisingJudge(course) as judge, pytest.raises(InputError, match=r"exam\.txt"):
        list(check_recordings(judge, course.modules["m"], fix=True))
    assert not course.recording("m").exists()


@pytest.mark.parametrize("draw", ["st.sampled_from(POOL)", "lambda rng: rng.choice(A.POOL)"])
def test_a_pool_in_a_class_is_left_out_unless_the_class_uses_it(draw):
    def stub(body):
        method = solved("f(self, x)", body, above=f"POOL = [{MARK}]\n@inputs({draw})")
        return make_stub(f"{HEADER}class A:{textwrap.indent(chr(10) + method, '    ')}")

    assert "POOL" not in stub("return x") and "POOL" in stub("return x in self.POOL")


def test_inputs_that_cannot_be_left_out_are_refused():
    with pytest.raises(InputError, match="only as a decorator"):
        make_stub(module("") + "f = inputs(lambda rng: 1)(f)\n")
