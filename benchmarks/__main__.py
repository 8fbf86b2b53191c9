"""`python -m benchmarks [PART ...]`, on Linux, from the repository's folder."""

import importlib
import tempfile
from pathlib import Path

import click

PARTS = (
    "advice",
    "whole_course",
    "small_assignment",
    "beside",
    "scaling",
    "term",
    "watching",
    "editing",
    "endless",
    "first_run",
    "marks",
    "memory",
    "reading",
    "review",
    "similarity",
    "site_speed",
    "site_verdicts",
)


@click.command()
@click.argument("parts", nargs=-1, type=click.Choice(PARTS))
@click.option("--rounds", default=3, show_default=True, help="Medians are over this many.")
def main(parts: tuple[str, ...], rounds: int) -> None:
    for name in parts or PARTS:
        part = importlib.import_module(f"benchmarks.{name}")
        click.echo(part.__doc__)
        with tempfile.TemporaryDirectory() as scratch:
            part.run(Path(scratch), rounds)


main()
