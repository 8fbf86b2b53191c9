"""The SQLite record of a class. Rows are only ever added, and marks are derived from them."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import msgspec
from msgspec import Struct

from autograder.errors import GraderFault, InputError
from autograder.result import Result

FORMAT = 1
FILE = "gradebook.sqlite"
_APPLICATION = int.from_bytes(b"AGgb")
_COMMIT_SECONDS = 0.5
_LOG = "id INTEGER PRIMARY KEY, added TEXT NOT NULL, assignment TEXT NOT NULL, data TEXT NOT NULL"
_TABLES = {
    "work": "key TEXT PRIMARY KEY, data TEXT NOT NULL",
    "results": "key TEXT PRIMARY KEY, held INTEGER NOT NULL, data TEXT NOT NULL",
    "runs": _LOG,
    "overrides": _LOG,
    "extensions": _LOG,
    "reports": _LOG,
}
T = TypeVar("T")


class Held(Struct, frozen=True):
    """Why there is no result."""

    state: str
    reason: str


class Entry(Struct, frozen=True, omit_defaults=True):
    """One student in one run."""

    id: str
    name: str = ""
    status: str = "graded"
    # The keys of the student's code and of its result.
    work: str | None = None
    result: str | None = None
    # When each module was handed in, as written; under "" if that holds for them all.
    times: dict[str, str] = {}
    marked_late: bool = False
    notes: tuple[str, ...] = ()
    # Other ids that the student has had, or would have without the roster.
    aliases: tuple[str, ...] = ()
    canvas_id: str = ""
    cells: dict[str, str] = {}


class Run(Struct, frozen=True):
    """The class, as one complete `class grade` found it."""

    assignment: str
    points: dict[str, float]
    entries: list[Entry]
    # What was graded: a module's name if all of it was, and otherwise exercise ids.
    targets: tuple[str, ...]
    # Whether --only chose those, so that the marks are not the assignment's own.
    narrowed: bool = False
    canvas_points: dict[str, str] = {}

    @property
    def key(self) -> str:
        """What it and its reports are logged under."""
        return " ".join([self.assignment, *self.targets]) if self.narrowed else self.assignment


class Override(Struct, frozen=True):
    student: str
    # None for the whole mark.
    exercise: str | None
    # None withdraws an earlier override.
    score: float | None
    reason: str
    # What it was made for.
    targets: tuple[str, ...]
    work: str | None


class Extension(Struct, frozen=True):
    student: str
    until: str | None
    reason: str
    targets: tuple[str, ...]


class Reported(Struct, frozen=True):
    """The marks last written out. They serve only to list the marks that move."""

    scores: dict[str, float | None]


_LOGS: dict[object, str] = {
    Run: "runs",
    Override: "overrides",
    Extension: "extensions",
    Reported: "reports",
}


class Gradebook:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._committed = time.monotonic()

    def has_result(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM results WHERE key = ?", [key]).fetchone())

    def result(self, key: str) -> Result | Held:
        query = "SELECT held, data FROM results WHERE key = ?"
        held, data = self._db.execute(query, [key]).fetchone()
        return msgspec.json.decode(data, type=Held) if held else Result.from_json(data)

    def work(self, key: str) -> dict[str, str]:
        """The text of each file."""
        (data,) = self._db.execute("SELECT data FROM work WHERE key = ?", [key]).fetchone()
        return msgspec.json.decode(data, type=dict[str, str])

    def add_result(self, key: str, result: Result | Held, work: str, files: dict[str, str]) -> None:
        self._db.execute("INSERT OR IGNORE INTO work VALUES (?, ?)", [work, _json(files)])
        row = key, isinstance(result, Held), _json(result)
        self._db.execute("INSERT OR IGNORE INTO results VALUES (?, ?, ?)", row)
        # Waiting for the disk after each would cost more than grading a small submission.
        if time.monotonic() - self._committed > _COMMIT_SECONDS:
            self._db.commit()
            self._committed = time.monotonic()

    def add(self, assignment: str, record: Run | Override | Extension | Reported) -> None:
        """Log a record, unless it repeats the one before it."""
        table, data = _LOGS[type(record)], _json(record)
        last = f"SELECT assignment = ? AND data = ? FROM {table} ORDER BY id DESC LIMIT 1"
        if self._db.execute(last, [assignment, data]).fetchone() != (1,):
            row = datetime.now(UTC).isoformat(timespec="seconds"), assignment, data
            self._db.execute(f"INSERT INTO {table} VALUES (NULL, ?, ?, ?)", row)
        self._db.commit()

    def log(self, kind: type[T], assignment: str | None = None) -> Iterator[tuple[str, T]]:
        """Records with their assignment, newest first."""
        query = (
            f"SELECT assignment, data FROM {_LOGS[kind]} WHERE assignment = ifnull(?, assignment)"
        )
        for name, data in self._db.execute(f"{query} ORDER BY id DESC", [assignment]):
            yield name, msgspec.json.decode(data, type=kind)

    def latest(self, kind: type[T], assignment: str | None) -> T | None:
        return next((record for _, record in self.log(kind, assignment)), None)


def _json(record: object) -> str:
    return msgspec.json.encode(record).decode()


@contextmanager
def open_gradebook(folder: Path, on_wait: Callable[[], None] = lambda: None) -> Iterator[Gradebook]:
    """Whoever has it open has the folder to themselves; anyone else waits here."""
    path = folder / FILE
    if not path.exists():
        path.touch(mode=0o600)
    try:
        if (connection := _lock(path)) is None:
            on_wait()
            while (connection := _lock(path)) is None:
                time.sleep(0.2)
        try:
            _set_up(connection, path)
            try:
                yield Gradebook(connection)
            except (KeyboardInterrupt, GraderFault):
                connection.commit()  # the results so far are sound
                raise
            connection.commit()
        finally:
            connection.close()
    except sqlite3.Error as error:
        if getattr(error, "sqlite_errorname", "") in ("SQLITE_NOTADB", "SQLITE_CORRUPT"):
            raise InputError(f"{path} is damaged, or is not a gradebook: {error}.") from None
        raise GraderFault(
            f"Cannot write {path}: {error}. Is the disk full? Earlier marks stand, "
            "and the next run resumes."
        ) from None


def _lock(path: Path) -> sqlite3.Connection | None:
    """SQLite's own lock, which ends with the process however that ends."""
    connection = sqlite3.connect(path, timeout=0)
    try:
        connection.execute("BEGIN EXCLUSIVE")
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    except sqlite3.Error as error:
        connection.close()
        if error.sqlite_errorname.startswith("SQLITE_BUSY"):
            return None
        raise
    return connection


def _set_up(db: sqlite3.Connection, path: Path) -> None:
    if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
        db.execute(f"PRAGMA application_id = {_APPLICATION}")
        db.execute(f"PRAGMA user_version = {FORMAT}")
        for table, columns in _TABLES.items():
            db.execute(f"CREATE TABLE {table} ({columns})")
            for change in ("UPDATE", "DELETE"):
                db.execute(
                    f"CREATE TRIGGER no_{change.lower()}_of_{table} BEFORE {change} ON {table} "
                    "BEGIN SELECT RAISE(ABORT, 'rows are only ever added'); END"
                )
    if db.execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
        raise InputError(f"{path} is not a gradebook of this program.")
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(f"{path} has gradebook format {found}; upgrade to read it.")
    db.commit()
