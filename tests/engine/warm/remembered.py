"""Slow functions that give test after test the same answer, and so are called only once."""

import ssl
import sys
from functools import cache, lru_cache
from importlib import metadata

import httpx

from autograder.authoring import scan, setup_cell
from autograder.authoring.contents import student_engine
from autograder.course import key

_packages_distributions = metadata.packages_distributions
_packages_on = cache(lambda path: _packages_distributions())
_default_context = cache(ssl.create_default_context)
# Each release is searched for secrets, and most of a small one is the engine.
_tokens = lru_cache(2000)(scan._tokens)


def install(patch):
    patch(ssl, "create_default_context", _default_context)
    patch(metadata, "packages_distributions", lambda: _packages_on(tuple(sys.path)))
    patch(scan, "_tokens", _tokens)


def fill():
    """Call them before commands are forked."""
    httpx.Client().close()
    key.tools()
    setup_cell._engine()
    metadata.packages_distributions()
    for content in student_engine().values():
        text = content.decode(errors="replace")
        scan._tokens(text), scan._tokens(scan._LINE_PREFIX.sub("", text))
