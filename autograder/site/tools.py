"""Fetching a site's libraries through npm and pip, at their pinned versions, and keeping them."""

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from autograder.authoring.contents import zipped
from autograder.course.files import Files, read_files, write_files
from autograder.course.key import digest
from autograder.errors import GraderFault, InputError
from autograder.progress import progress

WEB = Path(__file__).with_name("web")
# The engine imports these, and never calls them in a browser.
STAND_INS = {"psutil.py": b"Process = None\n"}
_PINS = ("package.json", "package-lock.json", "wheels.txt")
_PLATFORM = ("--python-version=3.14", "--platform=pyemscripten_2026_0_wasm32")
WHEELS = ("--no-deps", "--only-binary=:all:", *_PLATFORM)
_RUNTIME = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
_UNUSED = re.compile(
    r"^bin/|/(tests|f2py|include)/|\.(pyi|a)$|/RECORD$"
    r"|^pygments/lexers/(?!__init__|_mapping|python|diff)"
)

Ask = Callable[..., dict[str, Any]]


def run_tool(*command: object, cwd: Path) -> None:
    program = shutil.which(str(command[0])) or str(command[0])
    done = subprocess.run([program, *map(str, command[1:])], cwd=cwd, capture_output=True)
    if done.returncode:
        said = done.stderr.decode(errors="replace")[-2000:]
        raise GraderFault(f"The site was not built, because {command[0]} failed:\n{said}")


class SiteTools:
    """A folder in the user's cache, with the npm packages and, in python/, a site's Python."""

    def __init__(self) -> None:
        if not (shutil.which("node") and shutil.which("npm")):
            raise InputError(
                "Building a site needs Node.js 20 or later, with npm. Install it first."
            )
        pins = {name: (WEB / name).read_bytes() for name in _PINS}
        self.key = digest([pins, STAND_INS, _RUNTIME, _UNUSED.pattern])[:12]
        cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "ml-groundwork")
        self.folder = kept = cache.absolute() / f"site-{self.key}"
        if not kept.is_dir():
            cache.mkdir(parents=True, exist_ok=True)
            with (
                progress("Fetching Pyodide, NumPy and the editor, which is done once"),
                tempfile.TemporaryDirectory(dir=kept.parent) as draft,
            ):
                self.folder = Path(draft, "tools")
                write_files(self.folder, pins)
                self._fetch()
                if not kept.is_dir():  # another build may have been quicker
                    self.folder.rename(kept)
            self.folder = kept

    def _fetch(self) -> None:
        run_tool("npm", "ci", "--ignore-scripts", "--no-audit", "--no-fund", cwd=self.folder)
        pip = [sys.executable, "-m", "pip", "install", "--no-compile", *WHEELS]
        run_tool(*pip, "--target=wheels", "-r", "wheels.txt", cwd=self.folder)
        wheels = read_files(self.folder / "wheels", ".")
        wanted = {name: content for name, content in wheels.items() if not _UNUSED.search(name)}
        pyodide = self.folder / "node_modules" / "pyodide"
        with zipfile.ZipFile(pyodide / "python_stdlib.zip") as archive:
            standard = {n: archive.read(n) for n in archive.namelist() if not n.endswith("/")}
        files = {name: (pyodide / name).read_bytes() for name in _RUNTIME}
        files["libraries.zip"] = self.compiled(wanted | STAND_INS)
        files["python_stdlib.zip"] = self.compiled(standard)
        write_files(self.folder / "python", files)
        shutil.rmtree(self.folder / "wheels")

    @contextmanager
    def _scripts(self) -> Iterator[Path]:
        """Copy our scripts to where they can import the npm packages."""
        with tempfile.TemporaryDirectory(dir=self.folder) as folder:
            yield shutil.copytree(WEB, Path(folder, "web"))

    def compiled(self, files: Files) -> bytes:
        """Pack files with bytecode in the place of source, which a browser is slow to compile."""
        with self._scripts() as scripts:
            write_files(source := scripts / "source", files)
            run_tool("node", "node.js", "compile", source, cwd=scripts)
            packed = dict(files)
            for path in source.rglob("*.pyc"):
                name = path.relative_to(source).as_posix()
                packed[name] = path.read_bytes()
                packed.pop(name.removesuffix("c"), None)
        return zipped(packed)

    def bundles(self) -> Files:
        """Return the page's scripts and styles, joined with the libraries that they import."""
        with self._scripts() as scripts:
            run_tool("node", "bundle.js", cwd=scripts)
            files = read_files(scripts / "out", ".")
        notices = sorted((self.folder / "node_modules").glob("**/LICENSE*"))
        files["licences.txt"] = b"\n\n".join(
            path.parent.name.encode() + b"\n\n" + path.read_bytes() for path in notices
        )
        return files

    @contextmanager
    def engine(self, site: Path, memory_mb: float) -> Iterator[Ask]:
        """Start a site's own Python in Node. Yields a function that asks it as the page does."""
        places = [f"{self.folder / 'python'}/", f"{site}/", str(memory_mb)]
        with (
            self._scripts() as scripts,
            subprocess.Popen(
                ["node", "node.js", "serve", *places],
                cwd=scripts,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                encoding="utf-8",
            ) as node,
        ):

            def ask(name: str, **arguments: object) -> dict[str, Any]:
                assert node.stdin and node.stdout
                print(json.dumps([name, arguments]), file=node.stdin, flush=True)
                if not (line := node.stdout.readline()):
                    raise GraderFault("The engine does not run on Pyodide. Its error is above.")
                return dict(json.loads(line))

            try:
                yield ask
            finally:
                node.kill()
