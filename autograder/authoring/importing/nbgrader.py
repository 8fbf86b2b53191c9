"""Reading an nbgrader source notebook, as its `generate_assignment` does."""

import ast
import re
from fnmatch import fnmatch
from pathlib import Path
from typing import Any

from msgspec.structs import replace
from traitlets.config import Config

from autograder.authoring.importing import autotests
from autograder.authoring.importing.reading import (
    Json,
    ParsedNotebook,
    files_beside,
    is_named,
    read_notebook,
    replace_regions,
)
from autograder.course.modules import Question
from autograder.errors import InputError
from autograder.intake.plan import Step
from autograder.text import decode

CONFIG = "nbgrader_config.py"
# The settings that bear on what students get or on a mark, with nbgrader's defaults.
_DEFAULTS: dict[str, Any] = {
    "ClearSolutions.begin_solution_delimeter": "BEGIN SOLUTION",
    "ClearSolutions.end_solution_delimeter": "END SOLUTION",
    "ClearSolutions.code_stub": "# YOUR CODE HERE\nraise NotImplementedError()",
    "ClearSolutions.text_stub": "YOUR ANSWER HERE",
    "ClearHiddenTests.begin_test_delimeter": "BEGIN HIDDEN TESTS",
    "ClearHiddenTests.end_test_delimeter": "END HIDDEN TESTS",
    "ClearMarkScheme.begin_mark_scheme_delimeter": "BEGIN MARK SCHEME",
    "ClearMarkScheme.end_mark_scheme_delimeter": "END MARK SCHEME",
    "InstantiateTests.autotest_filename": "autotests.yml",
    "InstantiateTests.autotest_delimiter": "AUTOTEST",
    "InstantiateTests.hashed_delimiter": "HASHED",
    "IncludeHeaderFooter.header": "",
    "IncludeHeaderFooter.footer": "",
    "CourseDirectory.source_directory": "source",
    "CourseDirectory.ignore": ["feedback"],
    "CourseDirectory.include": ["*"],
    "ExecutePreprocessor.timeout": 30,
    "Execute.timeout": 30,
}
_NO_TIMEOUT = 600
# A shorter task, such as "Your code here.", also gets the text above it as its prompt.
_SHORTEST_PROMPT = 30
# What Jupytext, nbconvert and editors save a copy of a notebook as.
_COPIES = (".py", ".md", ".rmd", ".qmd", ".rst", ".html", ".tex", ".pdf", ".ipynb")
_FILES = ("IncludeHeaderFooter.header", "IncludeHeaderFooter.footer")
_AUTOTESTS = "InstantiateTests.autotest_filename"


def is_nbgrader(notebook: Json) -> bool:
    marks = map(_mark, notebook["cells"])
    return any(mark.get(kind) for mark in marks for kind in ("grade", "solution", "task"))


def read_config(folder: Path) -> tuple[Path, dict[str, Any]]:
    """Return the nbgrader course that a folder is in, and its settings."""
    places = [folder, *folder.parents][:4]
    root = next((p for p in places if (p / CONFIG).is_file()), places[:3][-1])
    config = Config()
    for path in (Path.home() / ".jupyter" / CONFIG, root / CONFIG):
        if path.is_file():
            _run_config(path, config)
    settings = {}
    for key, default in _DEFAULTS.items():
        section, name = key.split(".")
        value = config[section].get(name, default)
        value = value.get_value(default) if hasattr(value, "get_value") else value  # `.append`
        settings[key] = value.get("python", default) if isinstance(value, dict) else value
    return root, settings


def _run_config(path: Path, config: Config) -> None:
    """Run a settings file. A statement may fail, unless it sets something that we read."""
    scope = {"c": config, "get_config": lambda: config, "__file__": str(path)}
    try:
        for statement in ast.parse(path.read_bytes()).body:
            try:
                exec(code := ast.unparse(statement), scope)
            except Exception:
                if any(key in code for key in _DEFAULTS):
                    raise
    except Exception as error:
        raise InputError(f"Cannot read {path}: {type(error).__name__}: {error}") from None


def read(path: Path, notebook: Json, start: autotests.StartKernel | None) -> ParsedNotebook:
    """Take a source notebook apart. With `start`, its AUTOTEST lines are written out too."""
    root, config = read_config(path.parent)
    timeouts = [
        config[f"{section}.timeout"] or -1 for section in ("Execute", "ExecutePreprocessor")
    ]
    reading = ParsedNotebook(seconds=max(timeouts) if min(timeouts) > 0 else _NO_TIMEOUT)
    header, footer = (read_notebook(root / config[k]) if config[k] else {} for k in _FILES)
    cells = [cell for part in (header, notebook, footer) for cell in part.get("cells", [])]
    _take_settings(reading, path, root, config)
    _take_files(reading, path, config)
    words = [config[f"InstantiateTests.{kind}_delimiter"] for kind in ("autotest", "hashed")]
    if autotests.has_autotests(cells, words[0]):
        if not (rules := reading.settings.get(Path(config[_AUTOTESTS]).name)):
            raise ValueError(f"it has {words[0]} lines, but there is no {config[_AUTOTESTS]}")
        if start:
            with start(reading) as run:
                autotests.expand(cells, rules, words[0], words[1], run)
    answers = [cell["source"] for cell in cells if _mark(cell).get("solution")]
    stubs = [" ".join(config[f"ClearSolutions.{kind}_stub"].split()) for kind in ("code", "text")]
    is_blank = [any(stub in " ".join(text.split()) for stub in stubs) for text in answers]
    if answers and all(is_blank) and all(_cut(a, "ClearSolutions", config) == a for a in answers):
        raise ValueError("it has no solutions in it. Name the one in nbgrader's source/")
    for cell in cells:
        _add_cell(reading, cell, config)
    _pair_answers(reading)
    _leave_out_copies(reading, path, config)
    _keep_back_hidden_files(reading)
    return reading


def _mark(cell: Json) -> Json:
    return cell["metadata"].get("nbgrader") or {}


def _cut(text: str, section: str, config: dict[str, Any], stub: str = "") -> str:
    """Replace one kind of region. nbgrader's own markers count too, so that neither leaks."""
    begin, end = (
        "|".join(re.escape(values[key]) for values in (config, _DEFAULTS))
        for key in config
        if key.startswith(section) and key.endswith("delimeter")
    )
    return replace_regions(text, begin, end, stub)


def _add_cell(reading: ParsedNotebook, cell: Json, config: dict[str, Any]) -> None:
    mark, is_code = _mark(cell), cell["cell_type"] == "code"
    name, points = str(mark.get("grade_id") or ""), float(mark.get("points") or 0)
    is_answer, is_graded = mark.get("solution"), mark.get("grade") or mark.get("task")
    if is_graded and (not name or any(name == given.name for given, _ in reading.cells)):
        raise ValueError(f"each graded cell needs an id of its own, and {name!r} is not one")
    stub = config["ClearSolutions.code_stub" if is_code else "ClearSolutions.text_stub"]
    full = _cut(cell["source"], "ClearSolutions", config, stub)
    if is_answer and full == cell["source"]:
        full = stub
    text = _cut(_cut(full, "ClearHiddenTests", config), "ClearMarkScheme", config)
    is_test = is_graded and is_code and not is_answer
    fields: Json = {"name": name}
    if is_answer or mark.get("task") or (full != cell["source"] and not is_graded):
        fields["role"] = "answer"
    elif is_code and (is_test or mark.get("locked")):
        hidden = full != text
        step = Step(full, name, name, points, hidden) if is_test else Step(full, hidden=hidden)
        fields |= {"role": "fixed", "steps": (step,), "solution": None}
    if is_graded and not is_test and points > 0:
        prompt = "" if is_answer else text.strip()
        # The text above an earlier answer is that answer's question.
        follows_answer = reading.cells and reading.cells[-1][0].role == "answer"
        if not prompt or (len(prompt) < _SHORTEST_PROMPT and not follows_answer):
            prompt = f"{reading.prompt()}\n\n{prompt}".strip()
        reading.questions[name] = Question(points, prompt)
        fields |= {"role": "answer", "answers": (name,)}
    if mark:
        # The checksum is of the text with its solution.
        cell["metadata"]["nbgrader"] = {key: mark[key] for key in mark if key != "checksum"}
    if is_answer or is_graded or mark.get("locked"):
        cell["metadata"] |= {"deletable": False, "editable": bool(is_answer)}
    reading.add(cell, text, **fields)


def _pair_answers(reading: ParsedNotebook) -> None:
    """Mark the last run of answer cells above each test as the answers to that test."""
    answers: list[int] = []
    is_tested = False
    for at, (given, _) in enumerate(reading.cells):
        if given.role == "answer" and given.is_code:
            answers, is_tested = [at] if is_tested else [*answers, at], False
        elif any(step.exercise for step in given.steps):
            is_tested = True
            for above in answers:
                answer, cell = reading.cells[above]
                reading.cells[above] = replace(answer, answers=(*answer.answers, given.name)), cell


def _take_settings(reading: ParsedNotebook, path: Path, root: Path, config: dict[str, Any]) -> None:
    """Keep the settings that matter beside the notebook. The others may be passwords."""
    kept = dict(config)
    for key in filter(config.get, _FILES):
        kept[key] = f"nbgrader_{key.partition('.')[2]}.ipynb"
        reading.settings[kept[key]] = (root / config[key]).read_bytes()
    kept[_AUTOTESTS] = Path(config[_AUTOTESTS]).name
    for folder in (root, path.parent):
        if (found := folder / config[_AUTOTESTS]).is_file():
            reading.settings[kept[_AUTOTESTS]] = found.read_bytes()
    lines = [f"c.{key} = {kept[key]!r}\n" for key in kept if kept[key] != _DEFAULTS[key]]
    reading.settings[CONFIG] = "".join(["c = get_config()  # noqa: F821\n", *lines]).encode()


def _take_files(reading: ParsedNotebook, path: Path, config: dict[str, Any]) -> None:
    for name, file in files_beside(path).items():
        ignored = (fnmatch(p, g) for p in name.split("/") for g in config["CourseDirectory.ignore"])
        is_included = any(fnmatch(file.name, glob) for glob in config["CourseDirectory.include"])
        # Another notebook may be a source, or hold answers in its outputs.
        is_data = name not in reading.settings and file.suffix != ".ipynb"
        if is_data and is_included and not any(ignored):
            reading.public[name] = file


def _leave_out_copies(reading: ParsedNotebook, path: Path, config: dict[str, Any]) -> None:
    """Leave out each file that may be an export of a source notebook, unless it is in use."""
    stems = {file.stem for file in files_beside(path).values() if file.suffix == ".ipynb"}
    exports = tuple(f"{stem}{suffix}".lower() for stem in stems for suffix in _COPIES)
    keys = [key for key in _DEFAULTS if ".begin_" in key]
    markers = {values[key].encode() for values in (config, _DEFAULTS) for key in keys}
    copies = {}
    for name, file in reading.public.items():
        content = file.read_bytes()
        if file.name.lower().startswith(exports) or any(marker in content for marker in markers):
            copies[name] = file
    helpers = [f for n, f in reading.public.items() if f.suffix == ".py" and n not in copies]
    code = [decode(helper.read_bytes()) for helper in helpers]
    links = []
    for given, _ in reading.cells:
        if given.is_code:
            code += [given.text, given.solution or "", *(step.code for step in given.steps)]
        else:
            links += re.findall(r"\]\((?:\./)?(.*?)\)", given.text)
    uncommented = re.sub("#.*", "", "\n".join(code))
    imports = "\n".join(re.findall(r".*\bimport\b.*", uncommented))
    for name, file in copies.items():
        is_imported = file.suffix == ".py" and is_named(file.name, imports)
        if not (is_imported or file.name in uncommented or name in links):
            del reading.public[name]
            reading.remarks.append(
                f"{name} is left out, since it may hold the solutions. To hand it out, copy it "
                "beside the source in solutions/, and link to it from the notebook."
            )


def _keep_back_hidden_files(reading: ParsedNotebook) -> None:
    """Make private each file that only hidden tests name."""
    hidden = "\n".join(step.code for given, _ in reading.cells for step in given.steps)
    seen = "\n".join(f"{given.text}\n{given.solution}" for given, _ in reading.cells)
    for name, file in list(reading.public.items()):
        if is_named(file.name, hidden) and not is_named(file.name, seen):
            helpers = (p for p in reading.public.values() if p.suffix == ".py" and p != file)
            if not any(is_named(file.name, decode(helper.read_bytes())) for helper in helpers):
                reading.private[name] = reading.public.pop(name)
