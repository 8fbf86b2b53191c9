"""What a test's function is given, and how the judge learns that a worker was refused something."""

import math
import pickle
import subprocess
import sys
from contextlib import closing

import numpy as np
import pytest

from autograder.sandbox.host.callbacks import call_back
from autograder.sandbox.host.client import Lost, Worker
from autograder.sandbox.host.launch import IMITATION, SANDBOX, NoSandbox, open_launcher
from autograder.sandbox.host.preload import Preloads
from autograder.sandbox.host.remote import Remote
from autograder.sandbox.worker.wire import Codec
from autograder.source.source import Source
from autograder.testing import formula
from tests.engine.grading.courses import solved, write


def answer_of(function, *args):
    """The error and the value that a worker gets when it calls a test's function."""
    answer = call_back(function, Codec().encode([args, {}]), Codec())
    return answer.error, answer.content if answer.error else Codec().decode(answer.content)


def test_a_function_can_take_a_record():
    assert answer_of(lambda pair: pair, ("ann", 3)) == (None, ("ann", 3))


@pytest.mark.parametrize("value", [10**9, -(10**30), [1, 2], (1, 2), {"a": [10**7]}, ["x"] * 2000])
def test_a_function_gets_what_was_passed_and_is_called_once(value):
    seen = []
    assert answer_of(lambda x: seen.append(x), value) == (None, None)
    assert repr(seen) == repr([value])


def test_a_formula_takes_a_list_as_an_array():
    assert answer_of(formula("2 * x"), [1, 2])[1].tolist() == [2, 4]


# Each would take the judge a few seconds or 400 MB, and no more, if it were let through.
@pytest.mark.parametrize(
    ("function", "arguments"),
    [
        (lambda n: sum(range(n)), [4 * 10**8]),
        (lambda n: len([0] * n), [5 * 10**7]),
        (lambda text, n: len(text * n), ["x" * 500, 800_000]),
    ],
)
def test_a_call_that_the_judge_cannot_afford_is_refused(function, arguments):
    assert answer_of(function, *arguments)[0] == "refused"


def test_memory_that_the_judge_has_freed_makes_no_call_affordable():
    blocks = [np.empty(100_000, np.uint8) for _ in range(5000)]
    del blocks[:-1]  # the last one keeps the others from going back to the system
    assert answer_of(lambda n: len(n * [1]), 5 * 10**7)[0] == "refused"
    assert answer_of(lambda n: len(n * [2]), 10**7) == (None, 10**7)


@pytest.fixture(scope="module", params=[SANDBOX, IMITATION], ids=["grade", "check"])
def load(request, shared_course):
    with closing(open_launcher(shared_course, request.param)) as launcher:
        workers = []

        def load(body, top=""):
            while workers:
                workers.pop().stop()
            text = f"import os, socket, subprocess\n{top}\ndef mean(x):\n {body}\n"
            sources = {"stats": Source("stats.py", text)}
            workers.append(Worker(launcher, shared_course, sources, ["stats"]))
            remote = Remote(workers[0], shared_course.contracts["stats"])
            return workers[0], lambda x=0: remote.call("mean", (x,), {})

        yield load
        workers.pop().stop()


@pytest.mark.parametrize(
    ("line", "refusals"),
    [
        ("open(x, 'w')", ["files"]),
        ("socket.socket()", ["network"]),
        ("subprocess.run(['true'])", ["processes"]),
        ("__import__('multiprocessing').Semaphore()", ["processes"]),
        ("open('mine', 'w'); import colorsys, asyncio; asyncio.run(asyncio.sleep(0)); 1 / 0", []),
    ],
)
def test_a_refusal_is_seen_though_the_code_catches_it(load, tmp_path, line, refusals):
    worker, call = load(f"x = {str(tmp_path / 'log')!r}\n try: {line}\n except Exception: return 5")
    assert call() == 5
    assert (worker.take_refusals(), worker.take_refusals()) == (refusals, [])


LOOKING = """
import sys
from autograder.sandbox.worker import refusals

refusals._HARDWARE = sys.argv[1] + "/hardware/"
refusals.listeners.append(print)
refusals.watch(None, imitating=True)
for name, mode in [("hardware/cores", "r"), ("hardware/cores", "w"), ("other", "r")]:
    try:
        open(f"{sys.argv[1]}/{name}", mode)
    except PermissionError:
        print("refused")
"""


def test_a_look_at_the_hardware_is_refused_but_not_reported(tmp_path):
    write(tmp_path, {"hardware/cores": "2", "other": "", "scratch/mine": ""})
    command = [sys.executable, "-c", LOOKING, tmp_path.resolve()]
    printed = subprocess.check_output(command, cwd=tmp_path / "scratch", text=True, timeout=60)
    assert printed.split() == ["refused", "files", "refused", "files", "refused"]


def test_a_refusal_in_loading_stays_and_one_before_a_crash_is_seen(load):
    top = "try: socket.socket()\nexcept OSError: pass"
    worker, call = load("try: subprocess.run(['true'])\n finally: os._exit(1)", top)
    with pytest.raises(Lost):
        call()
    assert worker.take_refusals() == ["network", "processes"]
    assert worker.take_refusals() == ["network"]


def test_threads_can_call_a_test_s_function_with_large_numbers(load):
    top = "from multiprocessing.pool import ThreadPool"
    worker, call = load("return ThreadPool(4).map(x, [n * 10**18 for n in range(1, 50)])", top)
    assert call(lambda n: math.isqrt(n)) == [math.isqrt(n * 10**18) for n in range(1, 50)]
    assert worker.take_refusals() == []


def test_a_refused_call_of_a_test_s_function_is_seen(load):
    worker, call = load("try: return x(5 * 10**7)\n except ValueError: return 0")
    assert call(lambda n: len([0] * n)) == 0
    assert worker.take_refusals() == ["callback"]


def test_running_out_of_memory_is_called_that_whatever_a_library_raises(load):
    worker, call = load("import mmap; return mmap.mmap(-1, 2**34) if x else open('absent')")
    with pytest.raises(Lost, match="memory"):
        call(1)
    assert worker.take_refusals() == ["memory"]
    with pytest.raises(FileNotFoundError):
        load("open('absent')")[1]()


def test_what_the_solution_imports_is_loaded_ahead(tmp_path):
    text = solved("f(x)", "import scipy.special, json\nreturn x", above="import pandas as pd")
    course = write(tmp_path, {"solutions/a.py": text, "solutions/b.py": solved("g(x)", "return x")})
    assert Preloads(course).wanted({"a": "import pytz"}) == {"pandas", "scipy"}
    assert Preloads(course).wanted({"b": "torchlight = 1  # as torch and matplotlib"}) == set()
    assert Preloads(course).wanted({"b": "t = __import__('torch')"}) == {"torch"}
    assert Preloads(course).wanted({"b": "from jax import numpy"}) == {"jax"}


def test_a_refusal_to_grade_crosses_a_pool_unchanged():
    error = NoSandbox("this is not Linux.")
    assert str(pickle.loads(pickle.dumps(error))) == str(error) and "not Linux" in str(error)
