"""What the gradebook stores. A new field has a default, and any other change is a new format."""

from typing import ClassVar

from msgspec import Struct

# What a decision about the whole term is logged under.
TERM = "(term)"


class Record(Struct, frozen=True, omit_defaults=True):
    """One dated row of a log. Each kind has a table of its own, which is made when first used."""

    table: ClassVar[str]


class Receipt(Struct, frozen=True, omit_defaults=True):
    """What a download says about one hand-in."""

    # What it is called there, and the id that it would be listed under if it were nobody's.
    label: str = ""
    id: str = ""
    # A key that stays the same for as long as its code files do.
    files: str = ""
    # When each module was handed in, as written; under "" if that holds for them all.
    times: dict[str, str] = {}
    # Times that `times` outranked, by where each came from.
    other_times: dict[str, str] = {}
    # Canvas calls the work late, which costs a day until its time is known.
    late_in_canvas: bool = False
    # What Canvas and Moodle know it by, for sending feedback back.
    canvas_file: str = ""
    moodle_folder: str = ""


class LmsRow(Struct, frozen=True, omit_defaults=True):
    """What an LMS says about one student. Each new export or manifest replaces it."""

    canvas_id: str = ""
    participant: str = ""
    # The student's row in an export, by heading.
    cells: dict[str, str] = {}
    # The student's own deadline, as written.
    due: str = ""
    excused: bool = False
    # The time of the student's latest hand-in in Canvas, when the work was pulled.
    handed_in: str = ""


class Entry(Struct, frozen=True, omit_defaults=True):
    """One student in one run."""

    id: str
    name: str = ""
    # Other ids that the student has had, or would have without the roster.
    aliases: tuple[str, ...] = ()
    # The student's group on the roster, whether or not it shares its work.
    group: str = ""
    # The group that handed the work in together. Its members share `work` and `result`.
    team: str = ""
    status: str = "graded"
    notes: tuple[str, ...] = ()
    hand_in: Receipt = Receipt()
    lms: LmsRow = LmsRow()
    # The keys of the student's code, of its result, and of its answers as cut out for review.
    work: str | None = None
    result: str | None = None
    answers: str = ""
    # The version of the engine that gave the result.
    engine: str = ""
    # A new engine's lower marking of the same work, which waits for `class confirm`.
    proposed: "Entry | None" = None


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
    # Whether it covers an assignment's work without being that assignment, and so has no upload.
    trial: bool = False
    # A digest of the assignment's title, folder and deadline, which shows a swap of names.
    settings: str = ""
    canvas_points: dict[str, str] = {}
    # The versions of Python, the libraries and the engine.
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
        """The name that the run and its reports are logged under."""
        return " ".join([self.assignment, *self.targets]) if self.narrowed else self.assignment

    @property
    def ledger(self) -> str:
        """The name that decisions about it are logged under, which its trials share."""
        return self.assignment or self.key

    @property
    def modules(self) -> set[str]:
        return {target.partition(".")[0] for target in self.targets}


class Decision(Record, frozen=True, kw_only=True):
    """Something that the instructor entered about one student. A later one replaces it."""

    what: ClassVar[str]
    student: str
    reason: str

    @property
    def value(self) -> str | None:
        """What was decided, as text. None withdraws the decision before it."""
        raise NotImplementedError


class Override(Decision, frozen=True, kw_only=True):
    table, what = "overrides", "override"
    # None for the whole mark.
    exercise: str | None
    score: float | None
    # The points that `score` was out of, all that was being graded, and the student's files.
    out_of: float
    targets: tuple[str, ...]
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
    """Excuses a student from one assignment or, if logged under TERM, from the course."""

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


class Acceptance(Decision, frozen=True, kw_only=True):
    """The instructor has looked at one piece of held work, and its tests' result counts."""

    table, what = "acceptances", "acceptance"
    work: str
    accepted: bool

    @property
    def value(self) -> str | None:
        return "the tests' result" if self.accepted else None


class Owner(Record, frozen=True):
    """Whose a hand-in is, whatever it is called."""

    table = "matches"
    label: str
    # Empty to leave the hand-in out; None withdraws the match.
    students: tuple[str, ...] | None
    reason: str


class Rename(Record, frozen=True):
    """An assignment or a module took another name, and the rows logged so far went with it.

    With the same name twice, it says that an assignment was not renamed.
    """

    table = "renames"
    old: str
    new: str
    # The last row of each table at the time.
    last_rows: dict[str, int]
    # Whether it is of a module, an exercise or a question.
    of_module: bool = False
    # Whether version 0.2.0 guessed it, and whether this row takes such a guess back.
    guessed: bool = False
    undone: bool = False


class GroupWork(Record, frozen=True):
    """Whether one member hands in for each group, where the settings do not say."""

    table = "group_work"
    shared: bool
    # Whether version 0.2.0 guessed it.
    guessed: bool = False


class Converted(Record, frozen=True):
    """The gradebook was brought up from an older format."""

    table = "conversions"
    format: int


class OtherGradebooks(Record, frozen=True):
    """The folders of other gradebooks that the term's totals take in."""

    table = "other_gradebooks"
    folders: tuple[str, ...]


class Pushed(Record, frozen=True):
    """What `canvas push` has sent to one student. Only the latest row for each counts."""

    table = "canvas_pushes"
    # The assignment's page, and Canvas's number for the student.
    address: str
    user: int
    # The grade, and a digest of the feedback, that are known to have arrived.
    grade: str = ""
    feedback: str = ""
    # Logged before they are sent, so these may or may not have arrived.
    next_grade: str = ""
    next_feedback: str = ""
    # Canvas's number for the file that holds `next_feedback`.
    file: int = 0


class MarkBasis(Struct, frozen=True, omit_defaults=True):
    """What one mark rested on, so that a later report can say why it moved."""

    status: str
    work: str = ""
    result: str | None = None
    engine: str = ""
    # The most free late days that it has had.
    free_days: int = 0
    # Each in words, or None if it is not known.
    lateness: str | None = ""
    decisions: str = ""
    by_hand: str = ""


class Reported(Record, frozen=True):
    """The marks last written out."""

    table = "reports"
    scores: dict[str, float | None]
    bases: dict[str, MarkBasis]
    max_score: float
    tools: dict[str, str] = {}
    # A digest of all that the files show.
    stamp: str = ""
    # A digest of the Moodle worksheet that was filled in.
    worksheet: str = ""
    # Digests of the comments written into it, to tell them from any that a person has edited.
    # None if they are not known.
    comments: tuple[str, ...] | None = ()
