"""Finding the course's files that one of them uses: pictures, support code and data."""

import posixpath
import re
from collections.abc import Collection, Iterator
from fnmatch import fnmatchcase
from urllib.parse import unquote

from autograder.course.files import DATA
from autograder.source.imports import Import
from autograder.source.source import imports_of_text
from autograder.text import decode

_PICTURE = re.compile(
    r"""(?:\]\(\s*<?|src=["']|\]:\s*<?)([^\n()<>"':]+\.(?:png|svg|jpe?g|gif|webp))""", re.IGNORECASE
)
_PRIVATE_DATA = re.compile(r"""hidden/data/[^\s"'`]*""")
# A folder, or a pattern such as data/*.csv or data/{year}.csv.
_DATA_PATH = re.compile(r"""(?<![\w-])(data/[^\s"'`,)]*[\w*}])""")
_NOTICE = re.compile(r"(?i)readme|notice|licen[cs]e|credits")


def files_used_by(name: str, content: bytes, candidates: Collection[str]) -> list[str]:
    """List those of the candidates that a file shows, imports or reads."""
    if name.startswith(DATA):  # data travels with its credits
        return [c for c in candidates if c.startswith(DATA) and _is_notice_for(c, name)]
    if not name.endswith((".py", ".md", ".toml")):
        return []
    text = _PRIVATE_DATA.sub("", decode(content))
    patterns = {re.sub(r"\{.*?\}", "*", path) for path in _DATA_PATH.findall(text)}
    linked = set(_pictures(name, text) if name.endswith(".md") else ())
    for found in imports_of_text(decode(content)) if name.endswith(".py") else ():
        linked.update(_imported(name, found, candidates))

    def is_read(other: str) -> bool:
        if other.startswith(DATA) and any(_is_within(other, pattern) for pattern in patterns):
            return True
        beside_tests = other.startswith("tests/") and name.startswith("tests/")
        is_data = other.startswith(DATA) or (beside_tests and not other.endswith(".py"))
        file = posixpath.basename(other)
        # By its name alone, as in `Path("data") / "iris.csv"`, or after its own folder.
        before = rf"(?:(?<![\w./-])|\b{re.escape(other.split('/')[-2])}/)"
        return is_data and file in text and bool(re.search(rf"{before}{re.escape(file)}\b", text))

    return [other for other in candidates if other in linked or is_read(other)]


def _is_within(path: str, pattern: str) -> bool:
    return fnmatchcase(path, pattern) or fnmatchcase(path, pattern + "/*")


def _is_notice_for(notice: str, name: str) -> bool:
    folder, file = posixpath.split(notice)
    stem = posixpath.splitext(name)[0]
    is_own = notice.startswith(stem + ".") and (notice.endswith(".md") or _NOTICE.search(file))
    return bool(is_own or (name.startswith(folder + "/") and _NOTICE.match(file)))


def _pictures(name: str, text: str) -> Iterator[str]:
    for link in _PICTURE.findall(text):
        yield posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(link)))


def _imported(name: str, found: Import, candidates: Collection[str]) -> Iterator[str]:
    """Yield the files under tests/ that an import in the file `name` may load."""
    parts = found.path.lstrip(".").split(".")
    if name.startswith("tests/visible/"):  # pytest lets a test import the files beside it
        places = f"tests/visible/{parts[0]}.py", f"tests/visible/{parts[0]}/"
        yield from (other for other in candidates if other.startswith(places))
    parts = name.split("/")[: -found.level] + parts
    for length in range(2, len(parts) + 1) if parts[0] == "tests" else ():
        yield from ("/".join(parts[:length]) + end for end in (".py", "/__init__.py"))
