"""The outcome of grading one submission: plain data that feeds every outlet."""

from collections.abc import Iterable
from typing import Literal

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from autograder.errors import Doubtful, InputError

FORMAT = 1
Status = Literal["passed", "failed", "not_started", "error", "timeout"]
REFUSED = "was refused {} by the sandbox."
STOPPED = "was stopped in a test, by a limit on time or memory or by a crash."


def warning_about(exercise: str, doubts: Iterable[str]) -> str:
    """Tell the instructor why an exercise's lost marks may be no fault of the student's."""
    advice = "Read it, and change its mark if that is unfair."
    return f"{exercise} {' It '.join(dict.fromkeys(doubts))} {advice}"


class Verdict(Struct, frozen=True):
    """One test."""

    title: str
    hidden: bool
    passed: bool
    # The whole percentage of its cases that were right, if they were counted.
    percent: int | None = None


class Behaviour(Struct, frozen=True):
    """How an answer fails, for grouping it with others. See `feedback.behaviour`."""

    symptom: str
    # Whether the symptom alone tells the cause, as a NameError does.
    is_telling: bool = True
    wrong: int = 0
    cases: int = 0
    # Digests of which cases went wrong, of the first wrong values, and of what the probes saw.
    pattern: str = ""
    outputs: str = ""
    public: str = ""


class ExerciseResult(Struct, frozen=True):
    id: str
    status: Status
    score: float
    max_score: float
    feedback: str = ""
    mistake: str | None = None
    tests: tuple[Verdict, ...] = ()
    # Where to look in the student's work; never learned from a hidden test.
    file: str | None = None
    line: int | None = None
    # What happened in the hidden tests: for the instructor alone.
    detail: str | None = None
    # How the score was reached, in sentences for the student. Empty for full marks.
    working: str = ""
    # The earlier exercises that answered as the reference does, so that this one could be marked.
    put_right: tuple[str, ...] = ()
    # For the instructor alone.
    behaviour: Behaviour | None = None
    # Whether the time for the whole submission was used up before this had its mark.
    was_not_run: bool = False

    @property
    def module(self) -> str:
        return self.id.partition(".")[0]

    @property
    def is_failing(self) -> bool:
        return self.status not in ("passed", "not_started")


class Result(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    score: float
    max_score: float
    exercises: tuple[ExerciseResult, ...]
    # For the student: things that cost nothing, such as a skipped top-level line.
    notes: tuple[str, ...] = ()
    # For the instructor: choices that deserve a look, such as two files for one module.
    warnings: tuple[str, ...] = ()
    # False if it depends on something that no key covers, so that it must not be used again.
    reusable: bool = True
    # Why its scores are no mark until an instructor has looked at the work.
    held: tuple[str, ...] = ()

    @classmethod
    def of(
        cls,
        exercises: list[ExerciseResult],
        notes: tuple[str, ...] = (),
        warnings: tuple[str, ...] = (),
        reusable: bool = True,
        held: tuple[str, ...] = (),
    ) -> "Result":
        return cls(
            score=round(sum(exercise.score for exercise in exercises), 4),
            max_score=round(sum(exercise.max_score for exercise in exercises), 4),
            exercises=tuple(exercises),
            notes=notes,
            warnings=warnings,
            reusable=reusable,
            held=held,
        )

    @classmethod
    def joined(cls, parts: list["Result"]) -> "Result":
        return cls.of(
            [exercise for part in parts for exercise in part.exercises],
            tuple(dict.fromkeys(note for part in parts for note in part.notes)),
            tuple(dict.fromkeys(warning for part in parts for warning in part.warnings)),
            all(part.reusable for part in parts),
            tuple(reason for part in parts for reason in part.held),
        )

    def for_student(self) -> "Result":
        """Return this result without anything that happened inside a hidden test.

        Raises `Doubtful` if the work is held, so that no student is shown its score.
        """
        if self.held:
            raise Doubtful("Your instructor needs to look at this work before it has a mark.")
        exercises = tuple(replace(e, detail=None, behaviour=None) for e in self.exercises)
        return replace(self, exercises=exercises)

    def why_held(self) -> str:
        """Tell the instructor why the work is held, and what its tests gave."""
        return " ".join([*self.held, f"Its tests gave {self.score:g} of {self.max_score:g}."])

    def to_json(self) -> bytes:
        return msgspec.json.encode(self)

    @classmethod
    def from_json(cls, data: bytes | str) -> "Result":
        try:
            result = msgspec.json.decode(data, type=cls)
        except msgspec.MsgspecError as error:
            raise InputError(f"This is not a grading result: {error}") from None
        if result.format > FORMAT:
            raise InputError(f"This result has format {result.format}; upgrade to read it.")
        return result
