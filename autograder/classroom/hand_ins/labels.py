"""Reading whose a file or folder is from the name that an LMS gave it."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from autograder.classroom.hand_ins.times import timestamp
from autograder.intake.files import is_archive

_CANVAS = re.compile(r"(?P<late>_LATE|_late)?_(?P<id>\d+)_(?:\d+_(?P<file>.+)|(?:text|link)\.html)")
_ANONYMOUS = re.compile(r"(?P<late>LATE_)?(?P<id>anon_[^_]+)_(?P<number>\d+_)?(?P<file>.+)")
_MOODLE = re.compile(r"(?P<name>.*?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<file>.*)")
_BLACKBOARD = re.compile(
    r"(?P<head>.+_.+?)_attempt_(\d{4}-\d\d-\d\d)-(\d\d)-(\d\d)-(\d\d)(?:_(?P<file>.+)|\.txt)"
)
_BRIGHTSPACE = re.compile(
    r"(?P<id>\d+)-\d+ ?- (?P<name>.+?) ?- (?P<date>(?:(?! - ).)*?\d{4}.*?) "
    r"(?P<hour>\d\d?)[:_.]?(?P<minute>\d\d)(?P<half> ?[AaPp][Mm])?(?: ?- (?P<file>.+))?"
)
_AUTOLAB = re.compile(r"(?P<id>[^@]+@[^@_]+)_(?P<attempt>\d+)_(?P<file>.+)")
# What a browser or an editor adds to the name of a file of code.
_ADDED_ENDING = re.compile(r"(?i)(?<=\.py)\.txt$|(?<=\.ipynb)\.(txt|json)$")
# Lying beside the submissions, these are somebody's only if the roster says so.
_PAPERWORK = (".csv", ".xlsx", ".md", ".txt", ".toml", ".json", ".ini", ".db", ".log", ".yml")
Kind = Literal["plain", "canvas", "moodle", "blackboard", "brightspace", "gradescope", "autolab"]
# Whether the roster has a student with this id or login.
IsKnown = Callable[[str], bool]


class Submitter(NamedTuple):
    id: str
    email: str
    name: str


@dataclass
class HandIn:
    """Everything that one person, or one group, uploaded."""

    label: str
    id: str
    kind: Kind = "plain"
    name: str = ""
    marked_late: bool = False
    paperwork: bool = False
    # From the manifest, or else from a submission.json, which could be the student's own.
    github: str = ""
    module_times: dict[str, str] = field(default_factory=dict)
    # Whether those times are known to be a collector's.
    collected: bool = False
    # Why the latest work could not be collected.
    problem: str = ""
    # Its top-level files and folders, each with the name that the student gave it, if any.
    parts: dict[str, str] = field(default_factory=dict)
    # When the LMS says that it was handed in.
    time: str = ""
    # Where the LMS keeps every attempt: a number for each part, higher for a later one.
    attempts: dict[str, float] = field(default_factory=dict)
    # Where the LMS lists who handed it in.
    submitters: tuple[Submitter, ...] = ()
    # The download's name for one of its files, which Canvas takes back as feedback.
    canvas_file: str = ""
    # The folder that Moodle takes back as feedback. Older versions end it with an underscore.
    moodle_folder: str = ""

    def add(self, other: "HandIn") -> None:
        """Take in more of the same person's files."""
        if max(other.attempts.values(), default=0) >= max(self.attempts.values(), default=0):
            self.time = other.time
        self.parts |= other.parts
        self.attempts |= other.attempts
        self.paperwork &= other.paperwork
        self.marked_late |= other.marked_late
        self.canvas_file = min(self.canvas_file, other.canvas_file, key=_suits_feedback)


def _suits_feedback(name: str) -> tuple[bool, bool]:
    return not name, not name.lower().endswith((".py", ".ipynb", ".zip"))


def read_label(
    part: str, name: str, is_folder: bool, modules: Collection[str], known: IsKnown
) -> HandIn:
    """Read one top-level file or folder. `part` is as stored, and `name` is the same as text."""
    if hand_in := from_lms(part, name, is_folder, known):
        return hand_in
    saved = Path(_ADDED_ENDING.sub("", name))
    stem, suffix = (name, "") if is_folder else (saved.stem, saved.suffix.lower())
    stem = stem.removesuffix(".tar") if is_archive(name) else stem
    if suffix in (".py", ".ipynb") and (found := _loose(stem, modules)):
        own_name = found["module"] + (found["copy"] or "") + suffix
        return HandIn(found["id"], found["id"], parts={part: own_name})
    parts = {part: "" if is_folder or is_archive(name) else name}
    paperwork = suffix in _PAPERWORK or name == "index.html"
    return HandIn(name, stem, paperwork=paperwork, parts=parts)


def from_lms(
    part: str, name: str, is_folder: bool = False, known: IsKnown = lambda id: False
) -> HandIn | None:
    if found := _MOODLE.fullmatch(name):
        id, parts = found["id"] or found["name"], {part: found["file"]}
        label = f"{found['name']}_{id}" if found["id"] else id
        ending = "_" if found["file"] or name.endswith("_") else ""
        folder = moodle_folder(found["name"], id, ending) if found["id"] else ""
        return HandIn(label, id, "moodle", found["name"], parts=parts, moodle_folder=folder)
    if found := _BRIGHTSPACE.fullmatch(name):
        time = f"{found['date']} {found['hour']}:{found['minute']}{found['half'] or ''}"
        label = f"{found['id']} - {found['name']}"
        hand_in = HandIn(label, found["id"], "brightspace", found["name"])
        return _attempt(hand_in, part, found["file"] or "", time)
    if is_folder:
        return None
    if found := _BLACKBOARD.fullmatch(name):
        # The title and the username may both hold underscores.
        pieces = found["head"].split("_")
        endings = ("_".join(pieces[start:]) for start in range(1, len(pieces)))
        id = next(filter(known, endings), pieces[-1])
        time = "{} {}:{}:{}".format(*found.group(2, 3, 4, 5))
        hand_in = HandIn(found["head"], id, "blackboard")
        # A text file that only describes the attempt is not part of the work.
        return _attempt(hand_in, part, found["file"], time) if found["file"] else hand_in
    if found := _AUTOLAB.fullmatch(name):
        parts, attempts = {part: found["file"]}, {part: float(found["attempt"])}
        return HandIn(found["id"], found["id"], "autolab", parts=parts, attempts=attempts)
    if found := _ANONYMOUS.fullmatch(name):
        id, late, file = found["id"], bool(found["late"]), name if found["number"] else ""
        return HandIn(id, id, marked_late=late, parts={part: found["file"]}, canvas_file=file)
    return _canvas(part, name, known)


def moodle_folder(name: str, number: str, ending: str) -> str:
    """Name a folder of feedback. Moodle goes by the number, which follows the first underscore."""
    name = re.sub(r'[_/\\:*?"<>|]|^\.', " ", name).strip() or "Participant"
    return f"{name}_{number}_assignsubmission_file{ending}"


def _attempt(hand_in: HandIn, part: str, own_name: str, time: str) -> HandIn:
    hand_in.parts, hand_in.time, hand_in.attempts = {part: own_name}, time, {part: timestamp(time)}
    return hand_in


def _canvas(part: str, name: str, known: IsKnown) -> HandIn | None:
    """Read a name from Canvas. A group's may end in a number, as in team_1_101_5_pca.py."""
    readings = []
    for start in (found.start() for found in re.finditer("(?<!_LATE)(?<!_late)_", name)):
        found, who = _CANVAS.fullmatch(name, start), name[:start]
        if found and who and (not who.replace("_", "").isdigit() or known(found["id"])):
            hand_in = HandIn(f"{who}_{found['id']}", found["id"], "canvas", who)
            hand_in.marked_late, hand_in.parts = bool(found["late"]), {part: found["file"] or name}
            hand_in.canvas_file = _without_numbers(who) + name[start:] if found["file"] else ""
            readings.append(hand_in)
    # An id has more digits than a group's number, as a rule.
    return min(readings, key=lambda h: (not known(h.id), len(h.id) < 3), default=None)


def _without_numbers(who: str) -> str:
    """Turn team_1 into team_n1, since Canvas takes the first number for the user's."""
    return re.sub(r"(?<![^_])(?=\d+(?:_|$))", "n", who)


def _loose(stem: str, modules: Collection[str]) -> re.Match[str] | None:
    """Match a file named ID_MODULE or MODULE_ID, to which a browser may have added " (1)"."""
    module = rf"(?P<module>{'|'.join(map(re.escape, modules))})"
    copy = r"(?P<copy> ?\(\d+\))?"
    forms = (
        rf"{module}{copy} - (?P<id>.+)",  # as a Google Form names an upload
        rf"(?P<id>.+)[-_ ]{module}{copy}",
        rf"{module}[-_ ](?P<id>(?!\().+?){copy}",
    )
    return next(filter(None, (re.fullmatch(f"(?i){form}", stem) for form in forms)), None)


def read_gradescope(text: str) -> dict[str, tuple[tuple[Submitter, ...], str]]:
    """Return who handed in each folder of an export, and when. Raises ValueError."""
    import yaml

    try:
        # This loader makes only text, lists and tables, so 00123 stays as it is.
        folders = yaml.load(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
        return {
            folder: (
                tuple(
                    Submitter(*(str(person.get(key, "")) for key in (":sid", ":email", ":name")))
                    for person in facts[":submitters"]
                ),
                re.sub(r" (?=Z$|[+-]\d)", "", facts.get(":created_at", "")),
            )
            for folder, facts in folders.items()
        }
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise ValueError(" ".join(str(error).split())) from None
