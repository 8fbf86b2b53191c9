"""The manifest at the top of a folder of collected work: its times, and what an LMS knows.

It lies outside every student's folder, so no student can write it. What the instructor enters
or puts on the roster outranks it.
"""

from itertools import chain, count
from pathlib import Path

from msgspec import Struct

from autograder import stored
from autograder.classroom.gradebook.folder import replacing

MANIFEST, FORMAT = "collected.json", 1
SET_ASIDE = ".replaced"


class Collected(Struct, frozen=True, omit_defaults=True):
    """One student's or one group's folder. Times are ISO 8601, with an offset."""

    time: str = ""
    # When each module came, if that is known. These outrank `time`.
    times: dict[str, str] = {}
    # The ids of its owners, if the folder's name is not enough.
    students: tuple[str, ...] = ()
    github: str = ""
    # Why the latest work could not be collected.
    problem: str = ""


class Enrolled(Struct, frozen=True, omit_defaults=True):
    """One student on an LMS's list."""

    id: str
    name: str = ""
    aliases: tuple[str, ...] = ()
    canvas_id: str = ""
    group: str = ""
    # Only if the student's deadline is not that of the class.
    due: str = ""
    excused: bool = False
    # The time of the student's latest hand-in there, by which a later one is noticed.
    handed_in: str = ""


class Manifest(Struct):
    format: int = FORMAT
    # Where the work came from, as the instructor is to be told: "GitHub" or "Canvas".
    source: str = ""
    # By the name of the folder.
    hand_ins: dict[str, Collected] = {}
    # The class, which serves as the roster if no other is given.
    students: list[Enrolled] = []
    # Whether one member hands in for each group, if the source knows.
    groups: bool | None = None
    # The assignment's page in Canvas, and whether a pull from it is still under way.
    address: str = ""
    unfinished: bool = False


def decode_manifest(data: bytes, folder: Path) -> Manifest:
    remedy = "Remove it, and collect the work again."
    return stored.from_json(data, Manifest, FORMAT, folder / MANIFEST, remedy)


def read_manifest(folder: Path) -> Manifest | None:
    path = folder / MANIFEST
    return decode_manifest(path.read_bytes(), folder) if path.is_file() else None


def set_aside(folder: Path, name: str) -> None:
    """Move collected work to a free name, since it may hold the instructor's corrections."""
    (home := folder.parent / SET_ASIDE).mkdir(exist_ok=True)
    places = chain([home / name], (home / f"{name}-{n}" for n in count(2)))
    folder.rename(next(place for place in places if not place.exists()))


def write_manifest(folder: Path, manifest: Manifest) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    with replacing(folder / MANIFEST) as stream:
        stream.write(stored.to_json(manifest))
