"""Reading the .py files that notebooks are saved as: nbconvert's, Colab's and marimo's."""

import ast
import re
from contextlib import suppress

_CELL_MARK = re.compile(r"^# In\[[ \d]*\]:\n+", re.MULTILINE)
_IPYTHON_CALL = re.compile(
    r"^([ \t]*+(?:\w[\w, ]*= )?)(get_ipython\(\)\.\w+\(.*\));?$", re.MULTILINE
)
_COLAB_CELL = re.compile(r"^# Commented out IPython magic.*\n(# %%.*(?:\n#.*)*)", re.MULTILINE)
_COLAB_LINE = re.compile(r"^# (?=%(?:run|pylab|time) )", re.MULTILINE)
_MARIMO = re.compile(r"^app *= *marimo\.App\(", re.MULTILINE)
_MARIMO_BLOCK = re.compile(r"@app\.cell\b|with app\.setup\b")
_MARIMO_LINE = re.compile(
    r"@app\.(function|class_definition)\b|import marimo|app *= *marimo\.App\(.*\)|__generated_with"
)
# A cell ends by returning the names that it defines.
_MARIMO_RETURN = re.compile(r"^return\b(?: \([\w\s,]*+\)|.*)", re.MULTILINE)
_BREAK = "\0"  # between cells: no source that is read holds one


def exported_cells(text: str) -> list[str] | None:
    """Return the cells of a notebook that was exported with its magics, or else None."""
    if "# Commented out IPython magic" in text:
        text = _COLAB_CELL.sub(lambda m: _BREAK + re.sub(r"(?m)^# ?", "", m[1]) + _BREAK, text)
        text = _COLAB_LINE.sub("", text)
    elif "get_ipython" in text and _IPYTHON_CALL.search(text):
        text = _IPYTHON_CALL.sub(_as_typed, _CELL_MARK.sub(_BREAK + "\n", text))
    else:
        return None
    cells = [cell.strip("\n") for cell in text.split(_BREAK)]
    return [cell for cell in cells if re.search(r"(?m)^[ \t]*+[^#\n]", cell)]


def _as_typed(line: re.Match[str]) -> str:
    """Turn a call such as `get_ipython().system("ls")` back into the magic that was typed."""
    with suppress(SyntaxError, ValueError, RecursionError, MemoryError):
        match ast.parse(line[2], mode="eval").body:
            case ast.Call(func=ast.Attribute(attr=method), args=args):
                match method, [str(ast.literal_eval(arg)).replace(_BREAK, "") for arg in args]:
                    case "run_cell_magic", [name, options, body]:
                        return f"{_BREAK}%%{name} {options}\n{body}{_BREAK}"
                    case (("run_line_magic" | "magic"), words):
                        return f"{line[1]}%{' '.join(words)}"
                    case (("system" | "getoutput"), _):
                        return f"{line[1]}!command"
    return line[0]


def without_marimo(text: str) -> str:
    """Bring the code of a marimo notebook's cells to the top level, line for line."""
    if "marimo" not in text or not _MARIMO.search(text):
        return text
    lines = text.split("\n")
    in_cell = in_header = False
    for number, line in enumerate(lines):
        if _MARIMO_BLOCK.match(line) or in_header:
            in_cell, in_header, lines[number] = True, not line.rstrip().endswith(":"), ""
        elif in_cell and line.startswith("    "):
            lines[number] = "" if line.strip() == "import marimo as mo" else line[4:]
        elif line.strip():
            in_cell = in_cell and not re.match(r"@app\.|app\.|if __name__", line)
            lines[number] = "" if _MARIMO_LINE.match(line) else line
    return _MARIMO_RETURN.sub(lambda found: "\n" * found[0].count("\n"), "\n".join(lines))
