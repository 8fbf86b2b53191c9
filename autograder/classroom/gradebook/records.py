"""What the gradebook stores. A stored field is never removed, and a new one has a default."""

from typing import ClassVar

from msgspec import Struct

# What a decision about the whole term is logged under.
TERM = "(term)"


class Record(Struct, frozen=True, omit_defaults=True):
    """One dated row of a log. Each kind has a table of its own, which is made when first used."""

    table: ClassVar[str]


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
    # Canvas calls the work late. Format 1 set this, and charged nothing for it.
    marked_late: bool = False
    notes: tuple[str, ...] = ()
    # Other ids that the student has had, or would have without the roster.
    aliases: tuple[str, ...] = ()
    canvas_id: str = ""
    # The student's row in an LMS's export, by heading.
    cells: dict[str, str] = {}
    # The group that handed the work in together. Its members share `work` and `result`.
    team: str = ""
    # The student's group on the roster, whether or not it shares its work.
    group: str = ""
    # What the hand-in is called in the download, and a digest of its code files as they came.
    label: str = ""
    files: str = ""
    # The id that the hand-in would be listed under if it were nobody's, unless that is `id`.
    hand_in_id: str = ""
    # The `work` that these same files had in a run of format 1.
    old_work: str = ""
    # The version of the engine that gave the result.
    engine: str = ""
    # Times that `times` outranked, by where each came from.
    other_times: dict[str, str] = {}
    # Canvas calls the work late, which costs a day until its time is known.
    late_in_canvas: bool = False
    # The student's own deadline in the LMS, as written.
    due: str = ""
    # What Canvas and Moodle know the hand-in by, for sending feedback back.
    canvas_file: str = ""
    participant: str = ""
    moodle_folder: str = ""
    # The key of the work as cut into answers, for review.
    answers: str = ""
    # A new engine's lower marking of the same work, which waits for `class confirm`.
    proposed: "Entry | None" = None

    @property
    def due_in_moodle(self) -> str:
        """Every worksheet has it afresh. Another roster's is logged, and can then be replaced."""
        return self.due if self.participant and self.cells else ""


class Run(Record, frozen=True):
    """The class, as one complete `class grade` found it."""

    table = "runs"
    assignment: str
    points: dict[str, float]
    entries: list[Entry]
    # What was graded: a module's name if all of it was, and otherwise exercise ids.
    targets: tuple[str, ...]
    # Whether --only chose those, so that the marks are not the assignment's own.
    narrowed: bool = False
    canvas_points: dict[str, str] = {}
    # The versions of Python, the libraries and the engine. Format 1 has none.
    tools: dict[str, str] = {}
    has_roster: bool = False
    # The labels of all the hand-ins in the download.
    labels: tuple[str, ...] = ()
    # For the instructor, about the class as a whole.
    notes: tuple[str, ...] = ()
    # Whether an entry by hand made it out of an earlier run, so that nothing was graded.
    amended: bool = False

    @property
    def key(self) -> str:
        """What it and its reports are logged under."""
        return " ".join([self.assignment, *self.targets]) if self.narrowed else self.assignment


class Decision(Record, frozen=True, kw_only=True):
    """Something that the instructor entered about one student. A later one replaces it."""

    what: ClassVar[str]
    student: str
    reason: str
    # What was being graded when it was made.
    targets: tuple[str, ...]

    @property
    def value(self) -> str | None:
        """What was decided, as text. None withdraws the decision before it."""
        raise NotImplementedError


class Override(Decision, frozen=True, kw_only=True):
    table, what = "overrides", "override"
    # None for the whole mark.
    exercise: str | None
    score: float | None
    work: str | None
    # The points that `score` was out of. Format 1 has none.
    out_of: float | None = None
    files: str = ""
    # The grade that the LMS had, which this is known to replace.
    in_lms: str = ""

    @property
    def value(self) -> str | None:
        return None if self.score is None else f"{self.score:g} for {self.exercise or 'the mark'}"


class Adjustment(Decision, frozen=True, kw_only=True):
    """Points added to a mark, or taken from it, after the late penalty."""

    table, what = "adjustments", "adjustment"
    points: float | None

    @property
    def value(self) -> str | None:
        return None if self.points is None else f"{self.points:+g}"


class Extension(Decision, frozen=True, kw_only=True):
    table, what = "extensions", "extension"
    until: str | None
    from_roster: bool = False

    @property
    def value(self) -> str | None:
        return self.until


class Time(Decision, frozen=True, kw_only=True):
    """When the work was handed in."""

    table, what = "times", "time"
    time: str | None
    from_roster: bool = False
    files: str = ""

    @property
    def value(self) -> str | None:
        return self.time


class Excusal(Decision, frozen=True, kw_only=True):
    """From one assignment or, if logged under TERM, from the course."""

    table, what = "excusals", "excusal"
    excused: bool
    # Whether it is an EX in Canvas's export.
    from_roster: bool = False

    @property
    def value(self) -> str | None:
        return "excused" if self.excused else None


class Confirmation(Decision, frozen=True, kw_only=True):
    """A new engine's lower mark was accepted."""

    table, what = "confirmations", "confirmation"

    @property
    def value(self) -> str:
        return "the new engine's mark"


class Owner(Record, frozen=True):
    """Whose a hand-in is, whatever it is called."""

    table = "matches"
    label: str
    # Empty to leave the hand-in out; None withdraws the match.
    students: tuple[str, ...] | None
    reason: str
    # What was being graded when it was made.
    targets: tuple[str, ...] = ()


class Rename(Record, frozen=True):
    """An assignment took another name, and the rows logged so far went with it."""

    table = "renames"
    old: str
    new: str
    # The last row of each table at the time.
    last_rows: dict[str, int]


class OtherGradebooks(Record, frozen=True):
    """The folders of other gradebooks that the term's totals take in."""

    table = "other_gradebooks"
    folders: tuple[str, ...]


class Basis(Struct, frozen=True, omit_defaults=True):
    """What one mark rested on, so that a later report can say why it moved."""

    status: str
    work: str = ""
    result: str | None = None
    engine: str = ""
    # Each in words.
    lateness: str = ""
    decisions: str = ""
    by_hand: str = ""


class Reported(Record, frozen=True):
    """The marks last written out."""

    table = "reports"
    scores: dict[str, float | None]
    bases: dict[str, Basis] = {}
    tools: dict[str, str] = {}
    max_score: float | None = None
    # A digest of the Moodle worksheet that was filled in.
    worksheet: str = ""
    # Digests of the comments written into it, to tell them from any that a person has edited.
    comments: tuple[str, ...] = ()
