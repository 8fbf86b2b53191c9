"""`github collect`: each student's work and its time, as a folder that `class grade` reads."""

import json
import re
import tempfile
from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

import msgspec

from autograder.classroom.gradebook.extensions import extensions_of
from autograder.classroom.gradebook.people import fold
from autograder.classroom.hand_ins.manifest import (
    SET_ASIDE,
    Collected,
    Manifest,
    read_manifest,
    set_aside,
    write_manifest,
)
from autograder.classroom.hand_ins.roster import RosterRow, read_roster
from autograder.classroom.hand_ins.times import read_time
from autograder.course import Course
from autograder.course.assignments import Assignment
from autograder.course.files import write_files
from autograder.errors import InputError, Missing, NoMark
from autograder.github.accounts import Account, list_accounts
from autograder.github.api import GitHub, Pull, Repository, repository_name
from autograder.github.client import BadToken
from autograder.github.history import Tip, branch_tips, pull_tips
from autograder.github.timing import begun_modules, module_times
from autograder.github.work import Downloader, Work
from autograder.intake.reader import as_submission
from autograder.progress import progress, say, tell, track
from autograder.text import printable

FORMAT = 1
RECORD, TIMESTAMP = "submission.json", "timestamp.txt"
# Seconds that it may wait for rate limits, since the instructor runs it and pays nothing.
_PATIENCE = 4 * 3600
_FOLDER_NAME = re.compile(r'(?!\.)[^\x00-\x1f/\\:*?"<>|]{1,100}')


@dataclass(frozen=True)
class CollectOutcome:
    name: str
    text: str
    collected: bool = False
    # Work may exist that was not collected, which the instructor must not take for "missing".
    failed: bool = False


@dataclass(frozen=True)
class _Choice:
    repository: str
    tip: Tip
    work: Work


def collect(
    course: Course,
    repository: str | None,
    roster: Path | None,
    before: str | None,
    out: Path,
    results: Path,
) -> None:
    """Gather the class's work, saying what became of each student's."""
    base = repository_name(repository) if repository else None
    students = read_roster(roster).students if roster else []
    deadline = last_second(before) if before is not None else None
    extended = extensions_of(course, results, deadline) if deadline else []
    collected, failed = 0, []
    with GitHub(_PATIENCE) as github:
        for outcome in Collector(github, course, out, deadline).collect(base, students, extended):
            tell(f"{outcome.name}: {outcome.text}")
            collected += outcome.collected
            if outcome.failed:
                failed.append(outcome.name)
    say(f"Collected {collected} in {out}.")
    if failed:
        raise InputError(f"Not collected, for the reasons above: {', '.join(failed)}.")


def read_deadline(text: str) -> datetime:
    found = re.fullmatch(r"(.*?)(?: +([A-Za-z][\w/+-]*))?", text.strip())
    with suppress(ValueError):
        if found and (due := Assignment(deadline=found[1], time_zone=found[2]).due):
            return due
    raise InputError(
        f"{text!r} is not a date with a time and a time zone. "
        'Write, for example: --before "2026-10-23 17:00 Europe/London"'
    )


def last_second(text: str) -> datetime:
    """Return the last second that is in time. A deadline given to the minute lasts through it."""
    due = read_deadline(text)
    return due if re.search(r":\d\d:\d\d", text) else due.replace(second=59)


class Collector:
    def __init__(self, github: GitHub, course: Course, out: Path, before: datetime | None) -> None:
        if out.exists() and not out.is_dir():
            raise InputError(f"{out} is not a folder.")
        self._github = github
        self._course = course
        self._out = out
        self._before = before
        # The texts of each student's extensions, by folded id.
        self._extensions: dict[str, list[str]] = defaultdict(list)
        asked = [name for module in course.modules.values() for name in module.questions]
        self._downloader = Downloader(github, course, asked)
        # Without one, the folder is from before there were manifests, and keeps its times.
        folders = (record.parent for record in sorted(out.glob(f"[!.]*/{RECORD}")))
        self._manifest = read_manifest(out) or Manifest(
            source="GitHub", hand_ins={folder.name: _collected(folder) for folder in folders}
        )

    def collect(
        self,
        base: str | None,
        roster: Sequence[RosterRow],
        extended: Sequence[tuple[str, str]] = (),
    ) -> Iterator[CollectOutcome]:
        """Gather each account's work. `extended` has extensions besides the roster's, by id."""
        for id, until in [*extended, *((s.id, s.due) for s in roster if s.due)]:
            self._extensions[fold(id)].append(until)
        if base:
            base = self._github.get(f"/repos/{base}", Repository).full_name
        with progress("Listing the forks"):
            accounts, unlisted = list_accounts(self._github, base, roster)
        for fork, refusal in unlisted.items():
            yield CollectOutcome(f"forks of {fork}", f"Not listed. {refusal}", failed=True)
        taken = {fold(name) for s in roster for name in (s.id, *s.aliases)}
        collected: dict[str, str] = {}
        failures = []
        self._clear_failures({fold(name) for a in accounts for name in (a.name, a.login) if name})
        for account in track(accounts, "Collecting"):
            if not account.on_roster and fold(account.name) in taken:
                why = "This login is not in the `github` column, but is an id."
                yield CollectOutcome(account.name, f"Not collected. {why}", failed=True)
                continue
            try:
                choice = self._choose(account, base or "")
                self._write(account, choice)
            except Missing as missing:
                yield CollectOutcome(account.name, str(missing))
            except BadToken:
                raise
            except InputError as error:
                failures.append((account, str(error)))
                self._record_failure(account, str(error))
                yield CollectOutcome(account.name, f"Not collected. {error}", failed=True)
            else:
                collected[account.name] = fold(account.login)
                stranger = bool(roster) and not account.on_roster
                yield CollectOutcome(account.name, self._describe(account, choice, stranger), True)
        yield from self._review_earlier(collected)
        for account, problem in failures:  # again, in case the earlier work was just set aside
            self._record_failure(account, problem)
        if self._manifest.hand_ins:
            write_manifest(self._out, self._manifest)

    def _list(self, folder: Path, present: bool = True) -> None:
        """Update the manifest at once, so that a run which is killed leaves no wrong time."""
        self._manifest.hand_ins.pop(folder.name, None)
        if present:
            self._manifest.hand_ins[folder.name] = _collected(folder)
        write_manifest(self._out, self._manifest)

    def _obstacle(self, account: Account) -> str:
        """Return why nothing may be written under this name, if there is a reason."""
        folder = self._out / account.name
        if not _FOLDER_NAME.fullmatch(account.name):
            return "This id cannot be the name of a folder."
        if folder.exists() and not (folder / RECORD).is_file():
            return f"{folder} is not from `github collect`, so it was left alone."
        return ""

    def _deadline(self, name: str) -> datetime | None:
        """Return the last second that is in time for one student."""
        if self._before is None:
            return None
        zone = self._before.tzinfo or UTC
        try:
            ends = [read_time(text, zone, latest=True) for text in self._extensions[fold(name)]]
        except ValueError as error:
            raise InputError(f"The extension cannot be used: {error}.") from None
        ends = [end.replace(second=end.second or 59) for end in ends]
        return max([self._before, *ends], key=datetime.timestamp)

    def _choose(self, account: Account, base: str) -> _Choice:
        """Choose the pull request's branch, or else the last pushed with an exercise begun."""
        fork, pulls, before = account.fork, account.pulls, self._deadline(account.name)
        if account.repository:
            fork = self._github.get(f"/repos/{repository_name(account.repository)}", Repository)
            pulls = list(self._github.each(f"/repos/{fork.full_name}/pulls", Pull, state="open"))
        if fork:
            repository = fork.full_name
            tips, later = branch_tips(self._github, fork, before)
        elif pulls:
            repository = base
            tips, later = pull_tips(self._github, base, pulls, before)
        else:
            raise Missing("No fork was found." if account.login else "The roster has no login.")

        proposed = {pull.head.ref for pull in pulls if pull.state == "open"}
        tips.sort(key=lambda tip: tip.branch not in proposed)
        untouched = None
        for tip in tips:
            choice = _Choice(repository, tip, self._downloader.work(repository, tip.commit))
            if self._holds_work(choice.work):
                return choice
            untouched = untouched or (choice if tip.branch in proposed and choice.work else None)
        if untouched:
            return untouched
        raise Missing("No work was pushed in time." if later else "No exercise is started.")

    def _holds_work(self, work: Work) -> bool:
        """Return whether anything is begun. A difference may be only a release, merged in."""
        try:
            return any(begun_modules(as_submission(work, self._course), work, self._course))
        except NoMark:
            return any(Path(name).name != "__init__.py" for name in work)

    def _write(self, account: Account, choice: _Choice) -> None:
        folder = self._out / account.name
        if obstacle := self._obstacle(account):
            raise InputError(obstacle)
        earlier = _record(folder)
        same = earlier.get("commit") == choice.tip.commit
        record = {
            "format": FORMAT,
            "github": account.login,
            "repository": choice.repository,
            "commit": choice.tip.commit,
            "times": (same and earlier.get("times")) or self._module_times(choice),
        }
        files = {**choice.work, RECORD: json.dumps(record, indent=2).encode() + b"\n"}
        # GitHub forgets the time when a fork is deleted, but an earlier collection may know it.
        if time := choice.tip.time or (_time(folder) if same else None):
            files[TIMESTAMP] = f"{time.isoformat()}\n".encode()
        there = (path for path in folder.rglob("*") if path.is_file())
        if same and files == {p.relative_to(folder).as_posix(): p.read_bytes() for p in there}:
            self._list(folder)
            return
        self._out.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=self._out, prefix=".") as scratch:
            draft = Path(scratch, "draft")
            write_files(draft, files)
            if folder.exists():
                self._set_aside(folder)
            draft.rename(folder)
        self._list(folder)

    def _record_failure(self, account: Account, problem: str) -> None:
        """Leave the reason for `class grade`, which would otherwise count the work as missing."""
        if self._obstacle(account):
            return
        folder = self._out / account.name
        record = {"format": FORMAT, "github": account.login} | _record(folder)
        folder.mkdir(parents=True, exist_ok=True)
        text = json.dumps(record | {"problem": printable(problem, 500)}, indent=2)
        (folder / RECORD).write_text(f"{text}\n", encoding="utf-8")
        self._list(folder)

    def _clear_failures(self, tried: Collection[str]) -> None:
        """Remove the folders that hold only an earlier failure of those who were tried again."""
        for path in list(self._out.glob(f"[!.]*/{RECORD}")):
            record = _record(path.parent)
            names = {fold(path.parent.name), fold(str(record.get("github", "")))}
            if "problem" in record and "commit" not in record and not names.isdisjoint(tried):
                self._list(path.parent, present=False)
                path.unlink()
                with suppress(OSError):  # the instructor has put the work there
                    path.parent.rmdir()

    def _module_times(self, choice: _Choice) -> dict[str, str]:
        try:
            submission = as_submission(choice.work, self._course)
        except NoMark:
            return {}
        times = module_times(
            self._downloader, choice.repository, choice.tip, submission, self._course
        )
        return {module: time.isoformat() for module, time in times.items()}

    def _describe(self, account: Account, choice: _Choice, stranger: bool) -> str:
        time = _time(self._out / account.name)
        when = time.isoformat() if time else "time unknown"
        where = f"{choice.repository}, {choice.tip.branch}, {choice.tip.commit[:7]}"
        if time and self._before and time > self._before:
            when += "; within an extension"
        return f"{where}, {when}" + ("; not on the roster" if stranger else "")

    def _review_earlier(self, collected: dict[str, str]) -> Iterator[CollectOutcome]:
        """Keep what an earlier run collected, as its fork may be gone, unless it misleads."""
        for folder in sorted(record.parent for record in self._out.glob(f"[!.]*/{RECORD}")):
            if folder.name in collected or "commit" not in _record(folder):
                continue
            time, login = _time(folder), fold(str(_record(folder).get("github", "")))
            late = False
            with suppress(InputError):  # its extension is unclear, which has been reported
                late = bool(time and (due := self._deadline(folder.name)) and time > due)
            if late or (login and login in collected.values()):
                self._set_aside(folder)
                yield CollectOutcome(
                    folder.name, f"What was collected earlier is now in {SET_ASIDE}/."
                )
            else:
                yield CollectOutcome(folder.name, "Kept what was collected earlier.")

    def _set_aside(self, folder: Path) -> None:
        """Move a folder away. After a force-push, it may be the only copy of that commit."""
        commit = re.sub(r"\W", "", str(_record(folder).get("commit", "")))[:12]
        set_aside(folder, f"{folder.name}-{commit}")
        self._list(folder, present=False)


def _collected(folder: Path) -> Collected:
    time = _time(folder)
    record = {name: value for name, value in _record(folder).items() if value}
    with suppress(msgspec.ValidationError):
        return msgspec.convert(record | {"time": time.isoformat() if time else ""}, Collected)
    return Collected()


def _record(folder: Path) -> dict[str, object]:
    with suppress(OSError, ValueError, TypeError):
        return dict(json.loads((folder / RECORD).read_bytes()))
    return {}


def _time(folder: Path) -> datetime | None:
    with suppress(OSError, ValueError):
        time = datetime.fromisoformat((folder / TIMESTAMP).read_text(encoding="utf-8").strip())
        return time if time.tzinfo else None
    return None
