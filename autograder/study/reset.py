"""`reset`: an exercise back to its stub. The rest of the file stays, and the old text is kept."""

import json
import re
from collections.abc import Sequence
from itertools import count
from pathlib import Path

from autograder.course import Course, Exercise, files
from autograder.errors import InputError
from autograder.study.places import places
from autograder.text import decode

# Hidden, so that it is never taken for work; and outside .autograder/, which may be deleted.
SAVED = ".saved"


def reset(course: Course, exercises: Sequence[Exercise]) -> list[tuple[str, str]]:
    """Reset exercises in exercises/ and notebooks/. Name each changed file, and its old copy."""
    changes: dict[Path, bytes] = {}
    for module in dict.fromkeys(exercise.module for exercise in exercises):
        if notebook_name := course.modules[module].notebook:
            raise InputError(
                f"To start {module} again, rename notebooks/{notebook_name}, and fetch a new one."
            )
        stub = course.contracts[module].text
        chosen = [exercise for exercise in exercises if exercise.module == module]
        script, notebook = course.stub(module), course.path(files.NOTEBOOK, module)
        if any(exercise.is_whole for exercise in chosen):
            changes[script] = stub.encode()
            continue
        changes[script] = _reset_script(script, stub, chosen) if script.exists() else stub.encode()
        if notebook.exists():
            changes[notebook] = _reset_notebook(notebook, stub, chosen)
    done = []
    for path, content in changes.items():
        if not path.exists() or content != path.read_bytes():
            copy = _keep(course, path) if path.exists() else ""
            files.write_files(path.parent, {path.name: content})
            done.append((path.relative_to(course.root).as_posix(), copy))
    return done


def _keep(course: Course, path: Path) -> str:
    names = (f"{SAVED}/{path.stem}-{number}{path.suffix}" for number in count(1))
    name = next(name for name in names if not (course.root / name).exists())
    files.write_files(course.root, {name: path.read_bytes()})
    return name


def _reset_script(path: Path, stub: str, exercises: list[Exercise]) -> bytes:
    data = path.read_bytes()
    # Bytes that are not UTF-8 pass through as they are, so the file keeps its encoding.
    text = decode(data) if b"\0" in data else data.decode(errors="surrogateescape")
    old = new = re.sub(r"\r\n?", "\n", text)
    for exercise in exercises:
        new = _with_stub(new, stub, exercise, add=True)
    if new == old:
        return data
    return new.replace("\n", "\r\n" if "\r\n" in text else "\n").encode(errors="surrogateescape")


def _reset_notebook(path: Path, stub: str, exercises: list[Exercise]) -> bytes:
    data, changed = path.read_bytes(), False
    try:
        notebook = json.loads(decode(data))
        for cell in [cell for cell in notebook["cells"] if cell["cell_type"] == "code"]:
            old = new = "".join(cell["source"])
            for exercise in exercises:
                new = _with_stub(new, stub, exercise, add=False)
            if new != old:
                cell["source"], changed = new.splitlines(keepends=True), True
    except (ValueError, LookupError, TypeError) as error:
        raise InputError(f"Nothing was reset: {path} is not a notebook ({error}).") from None
    text = json.dumps(notebook, indent=1, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace") if changed else data


def _with_stub(text: str, stub: str, exercise: Exercise, add: bool) -> str:
    """Put the stub in the place of an exercise's code. With `add`, add it if it has gone."""
    lines, given = text.split("\n"), stub.split("\n")
    # The fault of a program to mend may be in a helper, so the helpers are put back too.
    for part in [part for part, _ in exercise.starter] or exercise.parts:
        part = part if places(lines, exercise.definition) else part.partition(".")[0]
        if not (theirs := places(given, part)):
            continue  # such as an import
        is_method = "." in part
        blank, found = given[theirs[-1].start : theirs[-1].stop], places(lines, part)
        if is_method:
            holder = places(lines, exercise.definition)[-1]
            blank = _indented_like(blank, lines[holder.start : holder.stop])
        for old in reversed(found):
            lines[old.start : old.stop] = blank if old is found[0] else []
        if add and not found and is_method:
            lines[holder.stop : holder.stop] = ["", *blank]
        elif add and not found:
            lines += ["", *blank, ""]
    return "\n".join(lines)


def _indented_like(method: list[str], holder: list[str]) -> list[str]:
    """Indent a method as the others in its class are."""
    ours, theirs = (re.search(r"(?m)^([ \t]+)def ", "\n".join(part)) for part in (method, holder))
    if not (ours and theirs):
        return method
    return [line.replace(ours[1], theirs[1], 1) for line in method]
