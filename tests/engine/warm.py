"""Imported once by the process that commands are forked from. It does what each would repeat."""

import atexit
import importlib
import os
import pkgutil
import shutil
import sys
import tempfile
from contextlib import suppress

import jinja2
from _pytest.config import default_plugins

import autograder

# The path that `python -P` has. The test process adds to its own, which would change cache keys.
PATH = [folder for folder in sys.path if folder]
# These bring large libraries that few commands use, or run only inside a worker.
_LEFT_OUT = ("cluster", "nbgrader", "worker", "__main__")

for found in pkgutil.walk_packages(autograder.__path__, "autograder."):
    if set(found.name.split(".")).isdisjoint(_LEFT_OUT):
        with suppress(ImportError):  # of an extra, which a command that needs it will report
            importlib.import_module(found.name)
for plugin in default_plugins:
    importlib.import_module(f"_pytest.{plugin}")

# Each template is compiled by the first command that needs it, and kept for the others.
_templates, _owner = tempfile.mkdtemp(prefix="templates-"), os.getpid()
_start_environment = jinja2.Environment.__init__


def _start_with_a_cache(self, *args, **kwargs):
    _start_environment(self, *args, **kwargs)
    self.bytecode_cache = self.bytecode_cache or jinja2.FileSystemBytecodeCache(_templates)


jinja2.Environment.__init__ = _start_with_a_cache


@atexit.register
def _remove_templates():
    if os.getpid() == _owner:
        shutil.rmtree(_templates, ignore_errors=True)
