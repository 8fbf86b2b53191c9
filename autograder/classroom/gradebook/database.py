"""The SQLite record of a class. Rows are only ever added, and marks are derived from them."""

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from autograder.classroom.gradebook.folder import FILE, first_output, replacing
from autograder.classroom.gradebook.records import (
    Entry,
    Extension,
    Override,
    Record,
    Rename,
    Reported,
    Run,
)
from autograder.errors import GraderFault, InputError
from autograder.progress import progress, say, tell
from autograder.result import Result

FORMAT = 3
_APPLICATION = int.from_bytes(b"AGgb")
_COMMIT_SECONDS = 0.5
_LOG = "id INTEGER PRIMARY KEY, added TEXT NOT NULL, assignment TEXT NOT NULL, data TEXT NOT NULL"
_TABLES = {
    "work": "key TEXT PRIMARY KEY, data TEXT NOT NULL",
    "results": "key TEXT PRIMARY KEY, held INTEGER NOT NULL, data TEXT NOT NULL",
    **{kind.table: _LOG for kind in (Run, Override, Extension, Reported)},
}
# The stored fields that hold ids of modules, exercises or questions: as a value, or as keys.
_ID_FIELDS = re.compile(
    r"(derived|(exercises|questions)\.id|.*\.(about|agreements|arguments|exercise|mistakes|overrides|points"
    r"|put_right|question|raised|targets)|by_hand\.scores)"
)
R = TypeVar("R", bound=Record)


class GradebookBusy(InputError):
    """Another program has the gradebook open."""


class Held(Struct, frozen=True):
    """Why there is no result."""

    state: str
    reason: str
    # What the tests gave, if it is only in doubt. `class accept` makes it count.
    result: Result | None = None


class LogRow(NamedTuple, Generic[R]):
    id: int
    # When it was logged, in UTC, as ISO 8601.
    added: str
    assignment: str
    record: R


class Gradebook:
    """An open gradebook: results by their key, and a dated log for each kind of record."""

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
        path = "CASE WHEN held THEN '$.result.reusable' ELSE '$.reusable' END"
        query = f"SELECT key, json_extract(data, {path}) FROM results"
        query += " WHERE key BETWEEN ? AND ? ORDER BY rowid"
        found = self._db.execute(query, [inputs, f"{inputs}/~"]).fetchall()
        if found and not again and found[-1][1] != 0:
            return str(found[-1][0])
        return f"{inputs}/{len(found)}" if found else inputs

    def result(self, key: str) -> Result | Held:
        query = "SELECT rowid, held, data FROM results WHERE key = ?"
        id, held, data = self._db.execute(query, [key]).fetchone()
        data = self._with_new_ids("results", id, data)
        return msgspec.json.decode(data, type=Held) if held else Result.from_json(data)

    def outcome_of(self, entry: Entry) -> Result | Held | None:
        return self.result(entry.result) if entry.result else None

    def result_of(self, entry: Entry) -> Result | None:
        """Return a student's result, unless there is none or their work is held."""
        return found if isinstance(found := self.outcome_of(entry), Result) else None

    def has_work(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM work WHERE key = ?", [key]).fetchone())

    def work(self, key: str) -> dict[str, str]:
        """Return the text of each file."""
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
        query = "SELECT rowid, data FROM derived WHERE key = ?"
        row = "derived" in _tables(self._db) and self._db.execute(query, [key]).fetchone()
        return self._with_new_ids("derived", *row) if row else None

    def add(self, assignment: str, *records: Record) -> None:
        """Log all of the records or none. One that repeats the row before it is left out."""
        self.insert(assignment, *records)
        self._db.commit()

    def insert(self, assignment: str, *records: Record) -> None:
        """Log the records as part of a longer transaction."""
        if not self._db.in_transaction:
            self._db.execute("BEGIN")
        added = datetime.now(UTC).isoformat(timespec="seconds")
        for record in records:
            table, data = record.table, _json(record)
            _make_table(self._db, table, _LOG)
            # A row from before a rename is about other work, even if it reads the same.
            renamed = max((rename.last_rows.get(table, 0) for rename in self._renames), default=0)
            last = f"SELECT assignment, data FROM {table} WHERE id > ? ORDER BY id DESC LIMIT 1"
            if self._db.execute(last, [renamed]).fetchone() != (assignment, data):
                row = added, assignment, data
                self._db.execute(f"INSERT INTO {table} VALUES (NULL, ?, ?, ?)", row)
            if isinstance(record, Rename):
                vars(self).pop("_renames", None)

    def log(self, kind: type[R], assignment: str | None = None) -> Iterator[LogRow[R]]:
        """Yield the rows of one kind, newest first, each under its assignment's present name."""
        for id, name in self._index(kind):
            if assignment in (None, name):
                query = f"SELECT added, assignment, data FROM {kind.table} WHERE id = ?"
                added, logged_as, data = self._db.execute(query, [id]).fetchone()
                record = msgspec.json.decode(self._with_new_ids(kind.table, id, data), type=kind)
                if isinstance(record, Run) and record.assignment == logged_as != name:
                    record = replace(record, assignment=name)
                yield LogRow(id, added, name, record)

    def records(self, kind: type[R], assignment: str | None = None) -> list[R]:
        """Return the records of one kind, oldest first, so that in a dict the latest counts."""
        return [row.record for row in self.log(kind, assignment)][::-1]

    def latest(self, kind: type[R], assignment: str | None) -> R | None:
        return next((row.record for row in self.log(kind, assignment)), None)

    def assignments(self) -> list[str]:
        """Return the key of everything that was graded, the latest first."""
        return list(dict.fromkeys(name for _, name in self._index(Run)))

    def runs(self) -> dict[str, Run]:
        """Return the latest run under each of those keys."""
        return {key: run for key in self.assignments() if (run := self.latest(Run, key))}

    def last_rows(self) -> dict[str, int]:
        return {
            table: self._db.execute(f"SELECT ifnull(max(rowid), 0) FROM {table}").fetchone()[0]
            for table in _tables(self._db)
        }

    @cached_property
    def _renames(self) -> list[Rename]:
        """The renames in force, oldest first."""
        found: list[Rename] = []
        if Rename.table in _tables(self._db):
            for (data,) in self._db.execute(f"SELECT data FROM {Rename.table} ORDER BY id"):
                new = msgspec.json.decode(data, type=Rename)
                if new.undone:
                    found = [
                        r for r in found if not r.guessed or (r.old, r.new) != (new.old, new.new)
                    ]
                else:
                    found.append(new)
        return found

    def _index(self, kind: type[Record]) -> list[tuple[int, str]]:
        if kind.table not in _tables(self._db):
            return []
        query = f"SELECT id, assignment FROM {kind.table} ORDER BY id DESC"
        rows: list[tuple[int, str]] = self._db.execute(query).fetchall()
        for rename in self._renames:
            last = rename.last_rows.get(kind.table, 0)
            rows = [(id, _new_key(key, rename) if id <= last else key) for id, key in rows]
        return rows

    def _with_new_ids(self, table: str, id: int, data: str) -> str:
        """Return a row's JSON, with the renames of modules that were made since it was stored."""
        for rename in self._renames:
            if rename.of_module and id <= rename.last_rows.get(table, 0):
                data = _json(_renamed(msgspec.json.decode(data), rename, table))
        return data


def _new_key(key: str, rename: Rename) -> str:
    if rename.of_module and key.startswith(" "):  # a run with no assignment goes by its targets
        return " ".join(_new_id(target, rename) for target in key.split(" "))
    return rename.new if key == rename.old and not rename.of_module else key


def _new_id(id: str, rename: Rename) -> str:
    return rename.new + id.removeprefix(rename.old) if f"{id}.".startswith(f"{rename.old}.") else id


def _renamed(data: Any, rename: Rename, field: str, parent: str = "") -> Any:
    if isinstance(data, list):
        return [_renamed(item, rename, field, parent) for item in data]
    holds_ids = _ID_FIELDS.fullmatch(f"{parent}.{field}" if parent else field)
    if isinstance(data, dict):
        renamed = {}
        for key, value in data.items():
            is_id = holds_ids and "." in key  # and not a field that has the module's name
            renamed[_new_id(key, rename) if is_id else key] = _renamed(value, rename, key, field)
        return renamed
    return _new_id(data, rename) if holds_ids and isinstance(data, str) else data


def _json(record: object) -> str:
    return msgspec.json.encode(record).decode()


@contextmanager
def open_gradebook(folder: Path, wait: bool = True) -> Iterator[Gradebook]:
    """Open and lock a folder's gradebook, and `wait` if another program has it open."""
    path = folder / FILE
    if not path.exists():
        path.touch(mode=0o600)
    try:
        if (connection := _lock(path)) is None:
            if not wait:
                raise GradebookBusy(
                    f"Another run is using {folder}. Try again when it has finished."
                )
            say("Another run is using this gradebook. Waiting for it to finish.", err=True)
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
    """Take SQLite's own lock, which ends with the process, or return None if it is held."""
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
        db.execute(f"PRAGMA user_version = {FORMAT}")
        for table, columns in _TABLES.items():
            _make_table(db, table, columns)
    if db.execute("PRAGMA application_id").fetchone() != (_APPLICATION,):
        raise InputError(f"{path} is not a gradebook of this program.")
    if (found := db.execute("PRAGMA user_version").fetchone()[0]) > FORMAT:
        raise InputError(f"{path} has gradebook format {found}; upgrade to read it.")
    lines = []
    if found < FORMAT:
        from autograder.classroom.gradebook.conversion import convert

        with replacing(copy := path.with_name(f"{FILE}.format-{found}")) as stream:
            stream.write(db.serialize())
        for table in (tables := _tables(db)):
            db.execute(f"DROP TRIGGER IF EXISTS no_update_of_{table}")
            db.execute(f"DROP TRIGGER IF EXISTS no_delete_of_{table}")
        lines = [f"The gradebook now has format {FORMAT}. The older one is kept as {copy}."]
        with progress("Converting the gradebook"):
            lines += convert(db, Gradebook(db, path.parent), tables, found)
        for table in tables:
            _make_table(db, table, _TABLES.get(table, _LOG))
        db.execute(f"PRAGMA user_version = {FORMAT}")
    db.commit()
    tell(*lines, err=True)


def _tables(db: sqlite3.Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]


def _make_table(db: sqlite3.Connection, table: str, columns: str) -> None:
    db.execute(f"CREATE TABLE IF NOT EXISTS {table} ({columns})")
    for change in ("update", "delete"):
        db.execute(
            f"CREATE TRIGGER IF NOT EXISTS no_{change}_of_{table} BEFORE {change} ON {table} "
            "BEGIN SELECT RAISE(ABORT, 'rows are only ever added'); END"
        )
