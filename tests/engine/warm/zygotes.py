"""A server that is started as a zygote is, and from which zygotes are forked."""

import sys
from contextlib import contextmanager

from autograder.sandbox.worker import harmless, libraries, zygote
from tests.engine.warm import server


@contextmanager
def _without_the_engine():
    engine = sys.path.pop()
    yield
    sys.path.append(engine)


def serve():
    with _without_the_engine():
        libraries.load(["landlock", "multiprocessing.context", "pyseccomp"])
    server.serve()


def load(wanted):
    """Do once what each zygote with these libraries would do."""
    with _without_the_engine():
        harmless.patch_libraries()
        libraries.load(wanted, zygote._SPARE_AXES)
    harmless.patch_libraries = libraries.load = lambda *_: None


def run():
    sys.modules["numpy.random"].seed()
    for name in [name for name in sys.modules if name.partition(".")[0] == "tests"]:
        del sys.modules[name]
    zygote.main()
