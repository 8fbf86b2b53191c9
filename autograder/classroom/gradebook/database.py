"""The SQLite record of a class. Rows are only ever added, and marks are derived from them."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from autograder.classroom.gradebook.folder import FILE, first_output
from autograder.classroom.gradebook.records import (
    Extension,
    Override,
    Record,
    Rename,
    Reported,
    Run,
)
from autograder.errors import GraderFault, InputError
from autograder.result import Result

FORMAT = 2
_APPLICATION = int.from_bytes(b"AGgb")
_COMMIT_SECONDS = 0.5
_LOG = "id INTEGER PRIMARY KEY, added TEXT NOT NULL, assignment TEXT NOT NULL, data TEXT NOT NULL"
_TABLES = {
    "work": "key TEXT PRIMARY KEY, data TEXT NOT NULL",
    "results": "key TEXT PRIMARY KEY, held INTEGER NOT NULL, data TEXT NOT NULL",
    **{kind.table: _LOG for kind in (Run, Override, Extension, Reported)},
}
R = TypeVar("R", bound=Record)


class Held(Struct, frozen=True):
    """Why there is no result."""

    state: str
    reason: str


class Row(NamedTuple, Generic[R]):
    id: int
    # When it was logged, in UTC, as ISO 8601.
    added: str
    assignment: str
    record: R


class Gradebook:
    def __init__(self, connection: sqlite3.Connection, folder: Path) -> None:
        self.folder = folder
        self._db = connection
        self._committed = time.monotonic()

    def has_result(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM results WHERE key = ?", [key]).fetchone())

    def key_for(self, inputs: str, again: bool) -> str:
        """Return the key of the result of record for these inputs, or a free one for a new test.

        A result is never replaced, so a second one for the same inputs goes under INPUTS/1.
        """
        query = "SELECT key, json_extract(data, '$.reusable') FROM results"
        query += " WHERE key BETWEEN ? AND ? ORDER BY rowid"
        found = self._db.execute(query, [inputs, f"{inputs}/~"]).fetchall()
        if found and not again and found[-1][1] != 0:
            return str(found[-1][0])
        return f"{inputs}/{len(found)}" if found else inputs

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

    def keep(self, key: str, data: str) -> None:
        """Store something that was worked out from the work, so that it is worked out only once."""
        _make_table(self._db, "derived", _TABLES["work"])
        self._db.execute("INSERT OR IGNORE INTO derived VALUES (?, ?)", [key, data])

    def kept(self, key: str) -> str | None:
        query = "SELECT data FROM derived WHERE key = ?"
        row = "derived" in _tables(self._db) and self._db.execute(query, [key]).fetchone()
        return str(row[0]) if row else None

    def add(self, assignment: str, *records: Record) -> None:
        """Log all of the records or none. One that repeats the row before it is left out."""
        if not self._db.in_transaction:
            self._db.execute("BEGIN")
        added = datetime.now(UTC).isoformat(timespec="seconds")
        for record in records:
            table, data = record.table, _json(record)
            _make_table(self._db, table, _LOG)
            last = f"SELECT assignment = ? AND data = ? FROM {table} ORDER BY id DESC LIMIT 1"
            if self._db.execute(last, [assignment, data]).fetchone() != (1,):
                row = added, assignment, data
                self._db.execute(f"INSERT INTO {table} VALUES (NULL, ?, ?, ?)", row)
        self._db.commit()

    def log(self, kind: type[R], assignment: str | None = None) -> Iterator[Row[R]]:
        """Yield the rows of one kind, newest first, each under its assignment's present name."""
        for id, name in self._index(kind):
            if assignment in (None, name):
                query = f"SELECT added, assignment, data FROM {kind.table} WHERE id = ?"
                added, logged_as, data = self._db.execute(query, [id]).fetchone()
                record = msgspec.json.decode(data, type=kind)
                if kind is Run and name != logged_as:
                    record = replace(record, assignment=name)
                yield Row(id, added, name, record)

    def latest(self, kind: type[R], assignment: str | None) -> R | None:
        return next((row.record for row in self.log(kind, assignment)), None)

    def assignments(self) -> list[str]:
        """Return the key of everything that was graded, the latest first."""
        return list(dict.fromkeys(name for _, name in self._index(Run)))

    def rename(self, old: str, new: str) -> None:
        last_rows = {
            table: self._db.execute(f"SELECT ifnull(max(rowid), 0) FROM {table}").fetchone()[0]
            for table in _tables(self._db)
        }
        self.add(new, Rename(old, new, last_rows))

    def _index(self, kind: type[Record]) -> list[tuple[int, str]]:
        if kind.table not in _tables(self._db):
            return []
        query = f"SELECT id, assignment FROM {kind.table} ORDER BY id DESC"
        rows: list[tuple[int, str]] = self._db.execute(query).fetchall()
        for *_, rename in [] if kind is Rename else reversed(list(self.log(Rename))):
            last = rename.last_rows.get(kind.table, 0)
            rows = [(id, rename.new if n == rename.old and id <= last else n) for id, n in rows]
        return rows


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
                yield Gradebook(connection, folder)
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
    """Make a new gradebook, or bring an old one up to date, in a single transaction."""
    if not _tables(db):
        if output := first_output(path.parent):
            raise InputError(
                f"{path} is empty, though {output} is beside it, so its overrides and extensions "
                "are lost. Put it back from a backup, or start again with another --out."
            )
        db.execute(f"PRAGMA application_id = {_APPLICATION}")
        for table, columns in _TABLES.items():
            _make_table(db, table, columns)
    if db.execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
        raise InputError(f"{path} is not a gradebook of this program.")
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(f"{path} has gradebook format {found}; upgrade to read it.")
    # Format 2 only adds fields and tables. Its number keeps out a program that would ignore them.
    if found < FORMAT:
        db.execute(f"PRAGMA user_version = {FORMAT}")
    db.commit()


def _tables(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def _make_table(db: sqlite3.Connection, table: str, columns: str) -> None:
    db.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
    for change in ("update", "delete"):
        db.execute(
            f"CREATE TRIGGER IF NOT EXISTS no_{change}_of_{table} BEFORE {change} ON {table} "
            "BEGIN SELECT RAISE(ABORT, 'rows are only ever added'); END"
        )
