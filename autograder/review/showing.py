"""An answer's parts as the app shows them. Only `markup` turns a student's text into HTML."""

from pathlib import PurePosixPath
from typing import Any
from urllib.parse import unquote

from autograder import markup
from autograder.classroom.marking.documents import PICTURES
from autograder.classroom.marking.parts import AnswerPart
from autograder.review.snapshot import Snapshot


def kind(part: AnswerPart) -> str:
    if part.attachment:
        suffix = PurePosixPath(part.attachment).suffix
        return "picture" if suffix in PICTURES else "PDF" if suffix == ".pdf" else "file"
    return "code" if part.file else "output" if part.output else "text"


def show(now: Snapshot, student: str, parts: list[AnswerPart]) -> list[dict[str, Any]]:
    pictures = {
        name: f"attachments/{part.attachment}"
        for part in parts
        for name in (part.attachment, part.name)
        if name and kind(part) == "picture"
    }
    shown = []
    for part in parts:
        text, html = now.unsigned(student, part.text), None
        if part.output == "html":
            html = markup.inert(text)
        elif kind(part) == "text":
            html = markup.markdown(text, lambda at: pictures.get(unquote(at).rpartition("/")[2]))
        shown.append(
            {
                "kind": kind(part),
                "lines": text.split("\n"),
                "first": part.line if part.file else None,
                "coloured": markup.code_lines(text) if part.file else None,
                "html": html,
                "attachment": part.attachment,
                "name": part.name if now.names else "",
            }
        )
    return shown
