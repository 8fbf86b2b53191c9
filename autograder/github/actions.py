"""Talking to the GitHub Actions runner, whose logs must hold nothing hidden."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout

from autograder.errors import GraderFault, InputError
from autograder.sandbox.host.launch import NoSandbox
from autograder.text import printable


def _append(variable: str, text: str) -> None:
    if path := os.environ.get(variable):
        with open(path, "a", encoding="utf-8") as file:
            file.write(text + "\n")


def set_flag(name: str) -> None:
    _append("GITHUB_OUTPUT", f"{name}=true")


def add_summary(markdown: str) -> None:
    _append("GITHUB_STEP_SUMMARY", markdown)


def annotate(message: str, **place: object) -> None:
    def escape(value: object, special: str) -> str:
        return "".join(f"%{ord(c):02X}" if c in special else c for c in printable(str(value)))

    properties = [f"{key}=" + escape(value, "%\n:,") for key, value in place.items() if value]
    print(f"::error {','.join(properties)}::" + escape(message, "%\n"), flush=True)


@contextmanager
def commands_stopped() -> Iterator[None]:
    """Stop the runner from obeying any workflow command that the block prints."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}", flush=True)
    try:
        yield
    finally:
        print(f"::{token}::", flush=True)


@contextmanager
def output_hidden() -> Iterator[None]:
    """Keep out of the log what hidden tests print, and the values in a faulty one's error."""
    with (
        open(os.devnull, "w", encoding="utf-8", errors="ignore") as nowhere,
        redirect_stdout(nowhere),
        redirect_stderr(nowhere),
    ):
        try:
            yield
        except (InputError, NoSandbox):
            raise
        except Exception:
            raise GraderFault(
                "A test, the reference or the grader failed. The cause is kept out of this log, "
                "since it may show a hidden test. To see it, run `autograder verify` on your own "
                "machine, and then `autograder grade` on this work."
            ) from None
