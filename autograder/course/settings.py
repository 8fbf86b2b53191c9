"""The `[tool.autograder]` table of a course's pyproject.toml."""

import tomllib
from pathlib import Path
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from autograder.course.assignments import Assignment, Term
from autograder.errors import InputError
from autograder.source.without import check_bans
from autograder.text import decode

FORMAT = 2
Positive = Annotated[float, Meta(gt=0, lt=1e9)]
T = TypeVar("T")


class Limits(Struct, frozen=True, forbid_unknown_fields=True):
    """What student code may use. Times are for one test, or one top-level statement."""

    cpu_seconds: Positive = 5
    wall_seconds: Positive = 120
    memory_mb: Positive = 1024
    output_kb: Positive = 2
    message_mb: Positive = 4
    scratch_mb: Positive = 16


class Settings(Struct, frozen=True, forbid_unknown_fields=True):
    # Format 1 left some facts to the wording of docstrings. `upgrade` writes them down.
    format: int = 1
    title: str = "Exercises"
    # Draws the hidden cases. The stock course has none, so its hidden cases are public.
    seed: str | int | None = None
    examples: Annotated[int, Meta(gt=0)] = 100
    # The modules that students have; until a release, all of them count.
    released: tuple[str, ...] = ()
    # For a release's README: "pull request", or the instructor's own words.
    hand_in: str = ""
    without: tuple[str, ...] = ()
    # Libraries that are slow to import, such as pandas. Workers start with them loaded.
    libraries: tuple[str, ...] = ()
    twins: dict[str, tuple[str, ...]] = {}
    limits: Limits = Limits()
    assignments: dict[str, Assignment] = {}
    term: Term = Term()

    def __post_init__(self) -> None:
        check_bans(self.without)


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(decode(path.read_bytes()))
    except (OSError, tomllib.TOMLDecodeError) as error:
        raise InputError(f"Cannot read {path}: {error}") from None


def convert(table: object, kind: type[T], origin: object) -> T:
    try:
        return msgspec.convert(table, kind)
    except msgspec.ValidationError as error:
        raise InputError(f"In {origin}: {error}") from None


def read_settings(root: Path) -> Settings | None:
    """Read a folder's settings, or return None if it is not a course."""
    path = root / "pyproject.toml"
    table = read_toml(path).get("tool", {}).get("autograder") if path.is_file() else None
    if table is None:
        return None
    settings = convert(table, Settings, f"[tool.autograder] of {path}")
    if settings.format > FORMAT:
        raise InputError(f"{path} has settings format {settings.format}; upgrade to read it.")
    return settings
