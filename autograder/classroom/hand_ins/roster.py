"""The class list: with `id` and `name` columns, or as an LMS exports it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from autograder.classroom.gradebook.people import fold
from autograder.classroom.gradebook.records import Record
from autograder.classroom.hand_ins.manifest import Enrolled, Manifest
from autograder.classroom.hand_ins.tables import possible_tables
from autograder.classroom.hand_ins.times import with_one_order
from autograder.classroom.lms.formats import CANVAS_COLUMNS, MOODLE_COLUMNS, moodle_number
from autograder.errors import InputError

# Headings, without case, spaces or punctuation. The first that a row fills is used.
_IDS = (
    "id studentid idnumber studentnumber studentno sid orgdefinedid sisuserid userid sisloginid "
    "username login loginid emailaddress email canvasuserid identifier"
)
_NAMES = "name fullname studentname student"
_GIVEN, _FAMILY = "firstname givenname forename", "lastname surname familyname"
_GITHUB = "github githubusername githublogin githubuser githubhandle githubaccount githubid"
_REPOSITORY = "repository repo repositoryurl repourl githubrepository githubrepo fork"
# Not "timestamp": on a roster made from a sign-up form, that is when the form was filled in.
_SUBMITTED = "submitted submittedat submittedon submissiontime lastmodifiedsubmission"
_GROUP, _DUE = "team teamname group groupname", "extension extendeduntil duedate"
_KNOWN = set(f"{_IDS} {_NAMES} {_GIVEN} {_FAMILY} {_GITHUB} {_REPOSITORY} {_SUBMITTED}".split())
_KNOWN |= set(f"{_GROUP} {_DUE}".split())
_EXTENSION = re.compile(r"(?i)Extension granted until:? *(.*?)(?: - |$)")
# An upload must spell these as the LMS does.
_SPELLINGS = {
    heading.replace(" ", "").casefold(): heading for heading in (*CANVAS_COLUMNS, *MOODLE_COLUMNS)
}
_TITLE_ROWS = 50
_IN_ENGLISH = "Choose English as your language in Moodle, then download and upload the worksheet."


class RosterRow(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str = ""
    github: str = ""
    repository: str = ""
    submitted: str = ""
    # What else a submission may be named after, such as a login or an email address.
    aliases: tuple[str, ...] = ()
    canvas_id: str = ""
    # The N of Moodle's "Participant N", which is particular to one assignment.
    participant: str = ""
    # An LMS's own row, by heading, to be filled in for the upload.
    cells: dict[str, str] = {}
    group: str = ""
    # The student's own deadline, as written.
    due: str = ""
    # Whether Moodle has the work as a draft.
    draft: bool = False
    # What a manifest says of the student.
    enrolled: Enrolled | None = None


class Roster(Struct, frozen=True):
    students: list[RosterRow]
    # Canvas's "Points Possible" row.
    canvas_points: dict[str, str] = {}
    # For the instructor.
    notes: tuple[str, ...] = ()

    def ids(self) -> set[str]:
        """Return all the ids and logins, folded."""
        return {fold(id) for student in self.students for id in (student.id, *student.aliases)}


class KeptRoster(Record, frozen=True):
    """The roster that an assignment was last given, for regrades that are given none."""

    table = "rosters"
    name: str
    roster: Roster
    # By id, for a Moodle worksheet: a digest of the files that its time of hand-in is about.
    files: dict[str, str] = {}
    # By id, for a roster rebuilt from an old run: the disputes, whose grounds it may have lost.
    disputes: dict[str, str] = {}


def read_roster(path: Path) -> Roster:
    headings, rows = _find_table(path)
    keys = [_key(heading) for heading in headings]
    headings = [_SPELLINGS.get(key, heading) for key, heading in zip(keys, headings)]
    canvas = "id" in keys and ("sisloginid" in keys or {"student", "section"} <= set(keys))
    students: dict[int, RosterRow] = {}
    points: dict[str, str] = {}
    for number, raw in rows:
        row = [_tidy(cell) for cell in raw]
        where = f"Row {number} of {path}"
        if any(row[len(headings) :]):
            raise InputError(f"{where} has more cells than headings. Put names in quotes.")
        if any(re.search(r"[\r\n].*[,;\t]", cell) for k, cell in zip(keys, raw) if k in _KNOWN):
            raise InputError(f"{where} runs into the next row. Is a closing quote missing?")
        cells = dict(zip(headings, raw + [""] * len(headings)))
        values = _values(keys, row, where)
        if _is_translated_worksheet(headings, row):
            raise InputError(f"{path} is a Moodle worksheet in another language. {_IN_ENGLISH}")
        if canvas and "Points Possible" in row:
            points = cells
        elif canvas and values.get("student") in ("Student, Test", "Test Student"):
            continue
        elif values and list(map(_key, row[: len(keys)])) != keys and not _is_remark(row):
            students[number] = _student(values, cells, canvas, where)
    if not students:
        raise InputError(f"{path} has headings but no students.")
    return Roster(_with_one_date_order(_distinct(students, path)), points)


def with_manifest(roster: Roster, manifest: Manifest) -> Roster:
    """Add what a manifest knows of each student. The roster's own list and groups outrank it."""
    listed = {fold(id): e for e in manifest.students for id in (*e.aliases, e.id)}
    by_number = {e.canvas_id: e for e in manifest.students if e.canvas_id}
    has_groups = any(student.group for student in roster.students)
    students, notes = [], []
    for s in roster.students or [RosterRow(e.id, e.name) for e in manifest.students]:
        found = by_number.get(s.canvas_id), *(listed.get(fold(id)) for id in (s.id, *s.aliases))
        if e := next(filter(None, found), None):
            if has_groups and e.group and fold(e.group) != fold(s.group):
                notes.append(
                    f"{s.id}: {manifest.source} has the group {e.group}, but the roster's "
                    f"({s.group or 'none'}) counts."
                )
            aliases = tuple(
                id for id in dict.fromkeys([*s.aliases, e.id, *e.aliases]) if id != s.id
            )
            group, number = s.group if has_groups else e.group, s.canvas_id or e.canvas_id
            s = replace(s, aliases=aliases, group=group, canvas_id=number, enrolled=e)
        students.append(s)
    return replace(roster, students=students, notes=tuple(notes))


def with_groups(roster: Roster, path: Path) -> Roster:
    """Take each student's group from another file, which is the class list if there is no other."""
    listed = read_roster(path)
    roster = roster if roster.students else listed
    members = [student for student in listed.students if student.group]
    if not members:
        raise InputError(f"{path} has no `group` column, or nobody in a group.")
    groups: dict[str, set[str]] = {}
    for member in members:
        for id in (member.id, *member.aliases):
            groups.setdefault(fold(id), set()).add(member.group)
    students = []
    for student in roster.students:
        found = set().union(*(groups.get(fold(id), ()) for id in (student.id, *student.aliases)))
        if len(found) > 1:
            raise InputError(f"In {path}, {student.id} is in {' and '.join(sorted(found))}.")
        students.append(replace(student, group=min(found, default="")))
    if not any(student.group for student in students):
        raise InputError(f"None of the ids in {path} is on the roster.")
    return replace(roster, students=students)


def _is_translated_worksheet(headings: list[str], row: list[str]) -> bool:
    """Recognise a worksheet by rows like "Participant 7" and headings that end in brackets."""
    is_participant = re.fullmatch(r"\D+\d+", "".join(row[:1]))
    if len(headings) < 7 or "Identifier" in headings or not is_participant:
        return False
    bracketed = sum(bool(re.search(r"[(（]\D+[)）]$", heading)) for heading in headings)
    return bracketed >= 2 and not {"name", "student"} & set(map(_key, headings))


def _with_one_date_order(students: list[RosterRow]) -> list[RosterRow]:
    times = with_one_order([time for s in students for time in (s.submitted, s.due)])
    return [replace(s, submitted=t, due=d) for s, t, d in zip(students, times[::2], times[1::2])]


def _key(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading).casefold()


def _tidy(cell: str) -> str:
    text = " ".join(re.sub("[\u200b\ufeff]", "", unicodedata.normalize("NFC", cell)).split())
    # Two ways to make a spreadsheet keep leading zeros, and a whole number saved as a float.
    return re.sub(r"""^(?:="(.*)"|'(\d+)|(\d+)\.0)$""", r"\1\2\3", text)


def _is_remark(row: list[str]) -> bool:
    first, *others = filter(None, row)
    counts = all(re.fullmatch(r"[\d.,]+( students)?", cell) for cell in others)
    return counts and bool(re.match(r"(?i)# |```|\W+$|(grand )?totals?(:|$| )", first))


def _find_table(path: Path) -> tuple[list[str], Iterator[tuple[int, list[str]]]]:
    """Return the early row with the most known headings, and the numbered rows under it."""
    most, table = 0, None
    for reading in possible_tables(path):
        rows = enumerate(reading, 1)
        for _, row in islice(rows, _TITLE_ROWS):
            known = _KNOWN & set(map(_key, row))
            # A lone known word among other cells is more likely a title than a heading.
            if known & set(f"{_IDS} {_GITHUB}".split()) and (len(known) > 1 or _is_list(row)):
                if len(known) > most:
                    most, table = len(known), ([cell.strip() for cell in row], rows)
                break
    if table is None:
        raise InputError(
            f"{path} has no row of headings with `id` and `name`. Add one, or use your LMS's "
            f"export. Is it Moodle's worksheet in another language? {_IN_ENGLISH}"
        )
    return table


def _is_list(row: list[str]) -> bool:
    return _key(row[0]) in _KNOWN and not row[0].strip().endswith(":")


def _values(keys: list[str], row: list[str], where: str) -> dict[str, str]:
    values: dict[str, str] = {}
    for key, cell in zip(keys, row):
        if key in _KNOWN and cell and values.setdefault(key, cell) != cell:
            raise InputError(f"{where} has two `{key}` columns that disagree. Remove one.")
    return values


def _student(values: dict[str, str], cells: dict[str, str], canvas: bool, where: str) -> RosterRow:
    def filled(keys: str) -> list[str]:
        return [values[key] for key in keys.split() if key in values]

    def first(keys: str) -> str:
        return next(iter(filled(keys)), "")

    name = first(_NAMES) or f"{first(_GIVEN)} {first(_FAMILY)}".strip()
    github = re.sub(r"(?i)^(@|(https?://)?(www\.)?github\.com/)|/$", "", first(_GITHUB))
    participant = re.fullmatch(r"Participant ?(\d+)", values.get("identifier", ""))
    if participant:
        del values["identifier"]
        if not moodle_number(maximum := cells.get("Maximum grade", "1")):
            raise InputError(f"{where}: the maximum grade {maximum!r} is not a number of points.")
    # Brightspace puts # before each id.
    ids = [id.removeprefix("#") for id in filled(_IDS) if id != "#"]
    ids = ids or ([participant[1]] if participant else filled(_GITHUB) and [github])
    if not ids:
        raise InputError(f"{where} ({name or 'no name'}) has no id.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", ids[0]):
        raise InputError(f"{where}: a spreadsheet rounded the id to {ids[0]}. Store ids as text.")
    status = _tidy(cells.get("Status", "")) if participant else ""
    extension = _EXTENSION.search(status)
    return RosterRow(
        id=ids[0],
        name=name,
        github=github,
        repository=first(_REPOSITORY),
        submitted=first(_SUBMITTED).strip("-"),
        aliases=tuple(ids[1:]),
        canvas_id=values.get("id", "") if canvas else "",
        participant=participant[1] if participant else "",
        cells=cells if canvas or participant else {},
        group=unicodedata.normalize("NFKC", first(_GROUP)).strip("-."),
        due=extension[1] if extension else first(_DUE).strip("-"),
        draft=status.casefold().startswith("draft"),
    )


def _distinct(students: dict[int, RosterRow], path: Path) -> list[RosterRow]:
    """Return each person once, and refuse two people who share an id."""
    seen: dict[tuple[str, str], int] = {}
    for number, student in students.items():
        for kind, value in _identifiers(student):
            earlier = seen.setdefault((kind, fold(value)), number)
            other = students[earlier]
            if _person(other) != _person(student):
                raise InputError(
                    f"In {path}, the {kind} {value} is repeated, in rows {earlier} "
                    f"({other.name or other.id}) and {number} ({student.name or student.id}), "
                    "which differ. Correct or remove one of them."
                )
    # Somebody who is listed in two groups, as for two tutorials, hands in for neither.
    for student in list(students.values()):
        first = seen["id", fold(student.id)]
        if students[first].group != student.group:
            students[first] = replace(students[first], group="")
    return [s for number, s in students.items() if seen["id", fold(s.id)] == number]


def _identifiers(student: RosterRow) -> Iterable[tuple[str, str]]:
    kinds = {"id": student.id, "GitHub login": student.github, "participant": student.participant}
    return [(kind, value) for kind, value in kinds.items() if value]


def _person(student: RosterRow) -> tuple[str, ...]:
    s = student
    return s.id, s.name, s.github, s.participant, s.submitted, s.due
