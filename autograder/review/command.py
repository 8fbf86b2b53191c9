"""The steps of `class review`."""

from getpass import getuser
from pathlib import Path

import click

from autograder.classroom.commands import reporting
from autograder.course import Course
from autograder.errors import InputError
from autograder.progress import progress, tell
from autograder.review import exchange
from autograder.review.store import Store
from autograder.text import printable


def review(
    course: Course,
    *,
    marker: str | None,
    names: bool,
    port: int,
    export: Path | None,
    source: Path | None,
    out: Path,
    assignment: str | None,
    nbgrader: Path | None,
) -> None:
    """Take in or write out a marking file, or else serve the app until it is stopped."""
    if not (export or source):
        try:
            from autograder.review.app import serve
        except ImportError:
            raise InputError("The app needs more libraries: pip install flask pypdfium2") from None
    with reporting(course, out, assignment, nbgrader, changes=bool(source)) as recorder:
        book, marker = recorder.book, printable(marker or getuser())
        with progress("Reading the answers"):
            store = Store(course, book, recorder.run, marker, names)
        if source:
            tell(exchange.import_marks(store, book, source))
        if export:
            tell(exchange.export_marks(store.now, export))
    if not (export or source):
        serve(store, port, lambda address: click.echo(f"\nOpen {address}\nCtrl-C stops the app."))
        with reporting(course, store.out, store.now.run.key, nbgrader, changes=False):
            pass
