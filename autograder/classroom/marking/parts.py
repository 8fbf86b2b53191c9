"""An answer as it is stored and shown: pieces of code, prose and attached files."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import msgspec
from msgspec import Struct

from autograder.classroom.gradebook.database import Gradebook
from autograder.classroom.gradebook.records import Entry, Run
from autograder.course.key import digest, tools

# Stored beside a module's answers: what the student filed under no question, and the whole hand-in.
STRAY, ALL = "{}.(stray)", "{}.(all)"


class AnswerPart(Struct, frozen=True, omit_defaults=True):
    text: str = ""
    # Where code begins in the student's work. Prose has no file.
    file: str = ""
    line: int = 1
    # The name of a picture or a document among the attachments.
    attachment: str = ""
    # What the student called the file that it is.
    name: str = ""
    # "text" or "html" for what a notebook's cell put out. Other prose is Markdown.
    output: str = ""


class Answer(Struct, frozen=True, omit_defaults=True):
    parts: list[AnswerPart] = []
    # Changes when the answer does, and not when it moves or when the rest of the work changes.
    key: str = "none"
    # See `tokens.letters`.
    letters: str = ""
    # Nothing was filed under the question's name, so the parts are whatever the student added.
    whole: bool = False

    @classmethod
    def of(
        cls, parts: list[AnswerPart], letters: str = "", also: Iterable[AnswerPart] = ()
    ) -> "Answer":
        """Make an answer whose key also changes with the parts in `also`."""
        # It starts with a letter, so that no spreadsheet takes it for a number.
        key = "v" + digest([(part.text, part.attachment) for part in [*parts, *also]])[:15]
        return cls(parts, key, letters)

    def has_line(self, part: int, line: int) -> bool:
        """Whether it has this line. Mending a test cell can take one away, and keep the key."""
        return 0 <= part < len(self.parts) and 0 <= line <= self.parts[part].text.count("\n")


def without_spaces(text: str) -> str:
    return "".join(text.split())


@cache
def version() -> str:
    """Return a digest of the code that stored answers, groups and pairs depend on."""
    own = [path.read_bytes() for path in sorted(Path(__file__).parent.glob("*.py"))]
    return digest([tools()["autograder"], *own])


def load_answers(book: Gradebook, entry: Entry) -> dict[str, Answer]:
    """Return a student's answers, by the id of the exercise or question."""
    return msgspec.json.decode(book.kept(entry.answers) or "{}", type=dict[str, Answer])


def hand_ins(run: Run) -> list[list[Entry]]:
    """Return the students of each piece of work: one student, or a team."""
    found: dict[tuple[str, str], list[Entry]] = {}
    for entry in run.entries:
        if entry.answers:
            together = (entry.team, entry.answers) if entry.team else ("", entry.id)
            found.setdefault(together, []).append(entry)
    return list(found.values())
