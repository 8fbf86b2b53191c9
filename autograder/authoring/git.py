"""Committing to a repository all at once, so that a failure leaves it as it was."""

import io
import os
import subprocess
import tarfile
import time
from collections.abc import Iterable
from pathlib import Path

from autograder.course.files import Files
from autograder.errors import InputError

_DRAFT = "refs/autograder/draft"
# Neutral, so that a public release does not give out the instructor's address.
_COMMITTER = "autograder <autograder@localhost>"


def git(folder: Path, *arguments: str, given: bytes = b"") -> bytes:
    # In a git hook, variables such as GIT_DIR would lead to the private repository.
    env = {k: v for k, v in os.environ.items() if not k.startswith("GIT_") or "CONFIG" in k}
    command = ["git", "-C", str(folder), "-c", "core.autocrlf=false", *arguments]
    try:
        done = subprocess.run(command, input=given, env=env, capture_output=True)
    except FileNotFoundError:
        raise InputError("This needs git, which is not installed.") from None
    if done.returncode:
        reason = done.stderr.decode(errors="replace").strip()
        raise InputError(f"git {arguments[0]} failed in {folder}:\n{reason}")
    return done.stdout


def has_history(folder: Path) -> bool:
    if not (folder / ".git").exists():
        return False
    return bool(git(folder, "rev-list", "-1", f"--exclude={_DRAFT}", "--all"))


def is_unused(folder: Path) -> bool:
    """Whether it is absent, empty, or a clone of an empty repository."""
    if not folder.exists():
        return True
    names = {path.name for path in folder.iterdir()} if folder.is_dir() else {folder.name}
    return names <= {".git", ".DS_Store"} and not has_history(folder)


def committed(folder: Path) -> Files:
    """Return the files of a repository's latest commit."""
    with tarfile.open(fileobj=io.BytesIO(git(folder, "archive", "HEAD"))) as archive:
        streams = ((m.name, archive.extractfile(m)) for m in archive if m.isfile())
        return {name: stream.read() for name, stream in streams if stream}


def commit(folder: Path, message: str, written: Files, removed: Iterable[str] = ()) -> None:
    """Add a commit to the current branch. Git refuses if that would overwrite anybody's work."""
    if not (folder / ".git").exists():
        folder.mkdir(parents=True, exist_ok=True)
        git(folder, "init", "--initial-branch=main")
    header = f"commit {_DRAFT}\ncommitter {_COMMITTER} {int(time.time())} +0000\n"
    stream = [header.encode(), _data(message.encode())]
    if has_history(folder):
        stream.append(b"from " + git(folder, "rev-parse", "HEAD"))
    stream += [f"D {name}\n".encode() for name in removed]
    for name, content in written.items():
        stream += [f"M 100644 inline {name}\n".encode(), _data(content)]
    git(folder, "fast-import", "--quiet", "--force", given=b"".join(stream))
    try:
        git(folder, "merge", "--ff-only", "--no-overwrite-ignore", "--no-verify-signatures", _DRAFT)
    finally:
        git(folder, "update-ref", "-d", _DRAFT)


def _data(content: bytes) -> bytes:
    return b"data %d\n%b\n" % (len(content), content)
