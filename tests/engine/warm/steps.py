"""What the servers load, so that no process that is forked from them has to."""

import _imp
import gc
import importlib
import marshal
import pkgutil
import sys
from contextlib import suppress
from importlib.machinery import SourceFileLoader
from pathlib import Path

from tests.engine.warm import python, server  # noqa: F401 (jobs need it)

_LIBRARIES = """click hypothesis.strategies msgpack msgspec numpy.random psutil pytest rich.console
rich.syntax rich.table tomlkit unittest.mock"""
# These bring large libraries that few commands use, or run only inside a worker.
_LEFT_OUT = ("cluster", "nbgrader", "worker", "__main__")


def leave_out_a_grammar():
    """jsonschema spends over a second on this optional one, for formats that no notebook has."""
    sys.modules.setdefault("rfc3987_syntax", None)


def serve_libraries():
    """Be the first server, which has none of the engine: a release brings its own."""
    gc.disable()
    leave_out_a_grammar()
    load(*_LIBRARIES.split())
    for plugin in importlib.import_module("_pytest.config").default_plugins:
        importlib.import_module(f"_pytest.{plugin}")
    _keep_the_engines_code()
    server.serve()


def _keep_the_engines_code():
    """Spare a release or a notebook compiling its copy of a file, if that is byte for byte ours."""
    known, compile_source = {}, SourceFileLoader.source_to_code
    for path in Path(__file__).parents[3].glob("autograder/**/*.py"):
        known[path.read_bytes()] = marshal.dumps(SourceFileLoader("_", str(path)).get_code("_"))

    def source_to_code(self, data, path, *more, **options):
        if not (isinstance(data, bytes) and data in known):
            return compile_source(self, data, path, *more, **options)
        _imp._fix_co_filename(code := marshal.loads(known[data]), str(path))
        return code

    SourceFileLoader.source_to_code = source_to_code


def load_engine(folder, *zygote):
    import jinja2

    import autograder
    from tests.engine.warm import processes, remembered

    for found in pkgutil.walk_packages(autograder.__path__, "autograder."):
        if set(found.name.split(".")).isdisjoint(_LEFT_OUT):
            with suppress(ImportError):  # of an extra, which a command that needs it will report
                importlib.import_module(found.name)
    processes.use(folder, *zygote)
    processes.take_over()
    remembered.fill()

    # Each template is compiled by the first command that needs it, and kept for the others.
    start = jinja2.Environment.__init__

    def start_with_a_cache(self, *args, **kwargs):
        start(self, *args, **kwargs)
        self.bytecode_cache = self.bytecode_cache or jinja2.FileSystemBytecodeCache(folder)

    jinja2.Environment.__init__ = start_with_a_cache


def load_nbgrader():
    from alembic.script import ScriptDirectory
    from nbgrader import api, dbutil

    from tests.engine.warm import processes

    load("nbgrader.apps")
    processes.fork_kernels()
    # nbgrader would run `alembic heads` for each new database, which takes two seconds.
    head = ScriptDirectory(dbutil.ALEMBIC_DIR).get_current_head()
    api.get_alembic_version = lambda: head


def load(*names):
    for name in names:
        importlib.import_module(name)
