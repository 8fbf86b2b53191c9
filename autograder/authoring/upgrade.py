"""`upgrade`: bringing a course to the installed version, and keeping the instructor's edits."""

import re
import shutil
import tomllib
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import tomlkit

from autograder.authoring import git
from autograder.authoring.declarations import Declarations, declare
from autograder.authoring.installation import stock_folder
from autograder.authoring.mentions import files_used_by
from autograder.authoring.project import plain_name
from autograder.authoring.side_rules import with_side_rules
from autograder.authoring.stock import (
    PROJECT,
    RECORD,
    StockRecord,
    digest,
    read_record,
    record_of,
    settings_in,
    stock_files,
    value_digest,
)
from autograder.course import Course
from autograder.course.files import DATA, PRIVATE_DATA, list_names, module_of, write_files
from autograder.course.settings import FORMAT
from autograder.errors import InputError
from autograder.text import decode

_SAMPLE = "examples/class"


@dataclass
class UpgradeReport:
    version: str
    changed: list[str] = field(default_factory=list)
    # The stock modules that now have their new version.
    taken: list[str] = field(default_factory=list)
    # Stock modules that stay as they were, each with the reason; and those that the course lacks.
    kept: dict[str, str] = field(default_factory=dict)
    offered: list[str] = field(default_factory=list)
    # Edited files that have a new version too: merged, left alone, or saved and replaced.
    merged: list[str] = field(default_factory=list)
    left_alone: list[str] = field(default_factory=list)
    saved: list[str] = field(default_factory=list)
    given_side_rules: list[str] = field(default_factory=list)
    declarations: Declarations = field(default_factory=Declarations)


def saved_folder(course: Course) -> Path:
    return course.state / "before-upgrade"


def upgrade(course: Course, take: Collection[str] = ()) -> UpgradeReport:
    """Upgrade the working tree, and commit nothing. `take` names stock modules to take anyway."""
    if not course.has_solutions:
        raise InputError("This is a student's copy. Upgrade the instructor's repository.")
    if course.root == stock_folder():
        raise InputError(
            "This course is running its own copy of the engine, so there is nothing newer to take. "
            "Install the new version in another environment, and run its `autograder upgrade`."
        )
    return _Upgrade(course, take).run()


class _Upgrade:
    def __init__(self, course: Course, take: Collection[str]) -> None:
        self.course = course
        self.new = stock_files()
        self.record = record_of(self.new)
        self.found = read_record(course.root)
        self.old = self.found or StockRecord()
        self.take = take
        self.stock_modules = list(Course.find(stock_folder()).modules)
        self.done = UpgradeReport(self.record.version)
        # The new content of each file that changes, or None if it goes.
        self.changes: dict[str, bytes | None] = {}
        if unknown := set(take) - set(self.stock_modules):
            raise InputError(f"The stock course has no module named {min(unknown)}.")
        if _numbers(self.old.version) > _numbers(self.record.version):
            raise InputError(
                f"This course has version {self.old.version}, which is later than ours."
            )

    def run(self) -> UpgradeReport:
        taken = self.done.taken = list(filter(self._takes, self.stock_modules))
        for name in sorted(
            {*self.new, *self.old.digests, *list_names(self.course.root, "autograder")}
        ):
            self._plan_file(name, taken)
        self._plan_data(taken)
        if self.course.settings.format < FORMAT:
            staying = [module for module in self.course.modules if module not in taken]
            self.done.declarations = declare(self.course, staying)
        if self.old.version in ("", "0.1.0"):
            for module in (m for m in self.course.modules if m not in taken):
                if changes := with_side_rules(self.course, module, surely_old=bool(self.found)):
                    self.changes |= changes
                    self.done.given_side_rules.append(module)
        self.changes[PROJECT] = self._project()
        self._write()
        return self.done

    def _current(self, name: str) -> bytes | None:
        path = self.course.root / name
        return path.read_bytes() if path.is_file() else None

    def _is_edited(self, name: str) -> bool:
        """Whether a file was changed, added or deleted, and is not the new version already."""
        found = None if (content := self._current(name)) is None else digest(content)
        is_new = found is not None and found == self.record.digests.get(name)
        return not is_new and found != self.old.digests.get(name)

    def _takes(self, module: str) -> bool:
        """Decide whether a stock module gets its new version. Its files only work as a set."""
        names = [n for n in {*self.new, *self.old.digests} if module_of(n) == module]
        settings = self.course.settings
        # An assignment of the stock course's sample class has no marks to protect.
        assigned = (a.modules for a in settings.assignments.values() if a.submissions != _SAMPLE)
        if module in self.take:
            return True
        if module not in self.course.modules:
            if self.found and self.old.digests.keys().isdisjoint(names):
                self.done.offered.append(module)
            return False
        if all(self.old.digests.get(name) == self.record.digests.get(name) for name in names):
            return False
        if any(self._is_edited(n) for n in names if not n.startswith(("docs/", "exercises/"))):
            self.done.kept[module] = "edited"
        elif module in settings.released or any(module in modules for modules in assigned):
            self.done.kept[module] = "students have it"
        return module not in self.done.kept

    def _plan_file(self, name: str, taken: list[str]) -> None:
        module, new = module_of(name), self.new.get(name)
        is_engine = name.startswith("autograder/")
        if module and module not in taken and not is_engine:
            self._keep_old_digest(name)
        elif name == PROJECT or not (self.found or module or (is_engine and self._has_engine())):
            pass  # a course that `init` did not make is given no stock files
        elif name.startswith((DATA, PRIVATE_DATA)) and name not in self.old.digests:
            del self.record.digests[name]  # it comes with a module that uses it
        elif not self._is_edited(name):
            self.changes[name] = new
        elif is_engine or (module in self.take and not name.startswith("exercises/")):
            self.changes[name] = new
            if self._current(name) is not None:
                self.done.saved.append(name)
        elif self.old.digests.get(name) != self.record.digests.get(name):
            self._merge(name)

    def _has_engine(self) -> bool:
        return (self.course.root / "autograder").is_dir()

    def _keep_old_digest(self, name: str) -> None:
        """Remember what a file that stays came from, for the next upgrade."""
        self.record.digests.pop(name, None)
        if name in self.old.digests:
            self.record.digests[name] = self.old.digests[name]

    def _merge(self, name: str) -> None:
        """Merge the new version of an edited file into it, if git has the one it started from."""
        current, new = self._current(name), self.new.get(name)
        if current is not None and new is not None and not name.startswith("exercises/"):
            with suppress(InputError, KeyError), TemporaryDirectory() as scratch:
                base = git.git(self.course.root, "cat-file", "blob", self.old.digests[name])
                versions = {"ours": current.replace(b"\r\n", b"\n"), "base": base, "new": new}
                write_files(Path(scratch), versions)
                self.changes[name] = git.git(Path(scratch), "merge-file", "--stdout", *versions)
                self.done.merged.append(name)
                return
            self.done.left_alone.append(name)
        self._keep_old_digest(name)

    def _plan_data(self, taken: list[str]) -> None:
        absent = [name for name in self.new if self._current(name) is None]
        data = [name for name in absent if name.startswith(DATA)]
        private = [name for name in absent if name.startswith(PRIVATE_DATA)]
        users = [name for name in self.new if module_of(name) in taken]
        for user in users:
            hidden = private if PRIVATE_DATA.encode() in self.new[user] else []
            for name in files_used_by(user, self.new[user], data) + hidden:
                if name not in users:
                    users.append(name)
                    self.changes[name] = self.new[name]
                    self.record.digests[name] = digest(self.new[name])

    def _project(self) -> bytes:
        """Take each new value whose old one was not edited. The instructor's libraries are kept."""
        text = decode(self._current(PROJECT) or b"")
        document = tomlkit.parse(text)
        ours = dict(settings_in(tomllib.loads(text)))
        new = dict(settings_in(tomllib.loads(self.new[PROJECT].decode())))
        for key in [*new, *(key for key in ours if key not in new)] if self.found else []:
            was = self.old.settings.get(" ".join(key))
            if ours.get(key) == new.get(key) or was == self.record.settings.get(" ".join(key)):
                continue
            if (value_digest(ours[key]) if key in ours else None) == was:
                _set(document, key, new.get(key))
            elif "dependencies" in "".join(key) and key in ours and key in new:
                _set(document, key, list(_with_others(new[key], ours[key])))
            elif key in ours and key in new:
                self.done.left_alone.append(f"{'.'.join(key)} in {PROJECT}")
        _set(document, ("tool", "autograder", "format"), FORMAT)
        return tomlkit.dumps(document).encode()

    def _write(self) -> None:
        """Write the changes. The record goes last, so an interrupted upgrade can be rerun."""
        root = self.course.root
        write_files(
            saved_folder(self.course), {n: self._current(n) or b"" for n in self.done.saved}
        )
        if not self.found:  # it holds only what the course was given
            given = {n: d for n, d in self.record.digests.items() if self.changes.get(n)}
            self.record = StockRecord(version=self.record.version, digests=given)
        changes = self.changes | {RECORD: self.record.to_json()}
        changes = {name: new for name, new in changes.items() if new != self._current(name)}
        for name in (name for name, new in changes.items() if new is None):
            (root / name).unlink()
        write_files(root, {name: new for name, new in changes.items() if new is not None})
        for folder in sorted((root / "autograder").glob("**/"), reverse=True):
            if {path.name for path in folder.iterdir()} <= {"__pycache__"}:
                shutil.rmtree(folder)
        self.done.changed = sorted(changes)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)]


def _set(table: Any, key: tuple[str, ...], value: object) -> None:
    for name in key[:-1]:
        table = table.setdefault(name, {})
    if value is None:
        del table[key[-1]]
    elif isinstance(value, list) and len(str(value)) > 80 and isinstance(value[0], str):
        table[key[-1]] = value
        table[key[-1]].multiline(True)
    else:
        table[key[-1]] = value


def _with_others(new: list[str], ours: list[str]) -> Iterator[str]:
    """Yield the new requirements, and then those of ours that are for other libraries."""
    yield from new
    yield from (item for item in ours if plain_name(item) not in map(plain_name, new))
