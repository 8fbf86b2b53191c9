"""Shows how far a long job has got: on standard error, and only if that is a terminal."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, TypeVar

from autograder.text import printable

if TYPE_CHECKING:
    from rich.progress import Progress

T = TypeVar("T")
# The display that is on the screen, if any. A step inside another step adds a line to it.
_on_screen: list["Progress"] = []


@contextmanager
def progress(label: str, total: int | None = None) -> Iterator[Callable[[], None]]:
    """Show a bar while the block runs, and give it a function to call as each item is done."""
    if not sys.stderr.isatty():
        yield lambda: None
        return
    with ExitStack() as stack:
        if not _on_screen:
            _on_screen.append(stack.enter_context(_new_display()))
            stack.callback(_on_screen.clear)
        display = _on_screen[0]
        task = display.add_task(label, total=total)
        stack.callback(display.remove_task, task)
        yield lambda: display.advance(task)


def track(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the items, with a bar that counts them."""
    with progress(label, len(items) if isinstance(items, Sized) else total) as advance:
        for item in items:
            yield item
            advance()


def say(text: str, err: bool = False, colour: str | None = None) -> None:
    """Print a line above any bars. A plain `click.echo` would write across them."""
    import click  # which the Python of a site does not have

    click.echo(click.style(text, colour) if colour else text, sys.stderr if err else sys.stdout)


def tell(*lines: str, err: bool = False) -> None:
    """Print lines that may hold users' text."""
    for line in lines:
        say(printable(line), err)


def _new_display() -> "Progress":
    from rich import progress as bars  # slow to import, so only a terminal pays for it
    from rich.console import Console

    return bars.Progress(
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn("{task.completed:.0f} of {task.total}"),
        bars.TimeElapsedColumn(),
        console=Console(file=sys.stderr, soft_wrap=True),
        transient=True,
        refresh_per_second=4,
        # What is printed meanwhile goes above the bars, unless it is meant for a pipe or a file.
        redirect_stdout=sys.stdout.isatty(),
    )
