"""The class list: with `id` and `name` columns, or as Canvas and Moodle export it."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path

from msgspec import Struct

from autograder.classroom.export import CANVAS_COLUMNS, MOODLE_COLUMNS, amount
from autograder.classroom.tables import readings
from autograder.errors import InputError

# Headings, without case, spaces or punctuation. The first that a row fills is used.
_IDS = (
    "id studentid idnumber studentnumber studentno sisuserid userid sisloginid username login "
    "emailaddress email identifier"
)
_NAMES = "name fullname studentname student"
_GIVEN, _FAMILY = "firstname givenname forename", "lastname surname familyname"
_GITHUB = "github githubusername githublogin githubuser githubhandle githubaccount githubid"
_REPOSITORY = "repository repo repositoryurl repourl githubrepository githubrepo fork"
# Not "timestamp": on a roster made from a sign-up form, that is when the form was filled in.
_SUBMITTED = "submitted submittedat submittedon submissiontime lastmodifiedsubmission"
_KNOWN = set(f"{_IDS} {_NAMES} {_GIVEN} {_FAMILY} {_GITHUB} {_REPOSITORY} {_SUBMITTED}".split())
# An upload must spell these as the LMS does.
_SPELLINGS = {
    heading.replace(" ", "").casefold(): heading for heading in (*CANVAS_COLUMNS, *MOODLE_COLUMNS)
}
_TITLE_ROWS = 50


class Student(Struct, frozen=True):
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


class Roster(Struct, frozen=True):
    students: list[Student]
    # Canvas's "Points Possible" row.
    points: dict[str, str] = {}


def read_roster(path: Path) -> list[Student]:
    return load_roster(path).students


def load_roster(path: Path) -> Roster:
    headings, rows = _find_table(path)
    keys = [_key(heading) for heading in headings]
    headings = [_SPELLINGS.get(key, heading) for key, heading in zip(keys, headings)]
    canvas = "id" in keys and ("sisloginid" in keys or {"student", "section"} <= set(keys))
    students: dict[int, Student] = {}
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
        if canvas and "Points Possible" in row:
            points = cells
        elif canvas and values.get("student") in ("Student, Test", "Test Student"):
            continue
        elif values and list(map(_key, row[: len(keys)])) != keys and not _is_remark(row):
            students[number] = _student(values, cells, canvas, where)
    if not students:
        raise InputError(f"{path} has headings but no students.")
    return Roster(_distinct(students, path), points)


def fold(text: str) -> str:
    """The form in which ids are compared."""
    return unicodedata.normalize("NFC", text).strip().casefold()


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
    """The row near the top with the most known headings, and the numbered rows under it."""
    most, table = 0, None
    for reading in readings(path):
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
            f"{path} has no row of headings with `id` and `name`. Add one, or use Canvas's "
            "gradebook export or Moodle's grading worksheet, downloaded in English."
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


def _student(values: dict[str, str], cells: dict[str, str], canvas: bool, where: str) -> Student:
    def filled(keys: str) -> list[str]:
        return [values[key] for key in keys.split() if key in values]

    def first(keys: str) -> str:
        return next(iter(filled(keys)), "")

    name = first(_NAMES) or f"{first(_GIVEN)} {first(_FAMILY)}".strip()
    github = re.sub(r"(?i)^(@|(https?://)?(www\.)?github\.com/)|/$", "", first(_GITHUB))
    participant = re.fullmatch(r"Participant ?(\d+)", values.get("identifier", ""))
    if participant:
        del values["identifier"]
        if not amount(maximum := cells.get("Maximum grade", "1")):
            raise InputError(f"{where}: the maximum grade {maximum!r} is not a number of points.")
    ids = filled(_IDS) or ([participant[1]] if participant else filled(_GITHUB) and [github])
    if not ids:
        raise InputError(f"{where} ({name or 'no name'}) has no id.")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", ids[0]):
        raise InputError(f"{where}: a spreadsheet rounded the id to {ids[0]}. Store ids as text.")
    return Student(
        id=ids[0],
        name=name,
        github=github,
        repository=first(_REPOSITORY),
        submitted=first(_SUBMITTED).strip("-"),
        aliases=tuple(ids[1:]),
        canvas_id=values.get("id", "") if canvas else "",
        participant=participant[1] if participant else "",
        cells=cells if canvas or participant else {},
    )


def _distinct(students: dict[int, Student], path: Path) -> list[Student]:
    """One person may be listed twice, as for two sections; two people may not share an id."""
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
    return [s for number, s in students.items() if seen["id", fold(s.id)] == number]


def _identifiers(student: Student) -> Iterable[tuple[str, str]]:
    kinds = {"id": student.id, "GitHub login": student.github, "participant": student.participant}
    return [(kind, value) for kind, value in kinds.items() if value]


def _person(student: Student) -> tuple[str, ...]:
    return student.id, student.name, student.github, student.participant, student.submitted
