"""Saying why a test failed: what was called, what came back, and what was wanted."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from autograder.errors import Doubt, Mismatch, NotRaised
from autograder.result import Status
from autograder.sandbox.host.call import Call
from autograder.sandbox.host.client import Lost
from autograder.sandbox.host.handle import Handle
from autograder.sandbox.host.raised import Raised
from autograder.sandbox.host.remote import MAX_CALLS_SHOWN, Remote
from autograder.sandbox.worker.calls import BINARY, COMPARISONS
from autograder.sandbox.worker.loader import describe_error
from autograder.sandbox.worker.wire import Surface
from autograder.source.source import Source
from autograder.testing.checks import PartlyRight
from autograder.testing.show import show
from autograder.text import printable, without_addresses

_LABEL_WIDTH = 10
_MAX_PLAIN_CALLS = 3
_MAX_PRINTED_LINES = 5
# What is left of an object's address once pytest has shortened a long text.
_CUT_ADDRESS = re.compile(r" at 0x[0-9a-f]*(?=\.\.\.)")
_LONGEST_CALL = 300
_SHAPE = re.compile(
    r"[^.]*(?:shape is \(|an array of shape \(.*, not |, not an array of shape)[^.]*\."
)
_NOT_FINITE = re.compile(r"\b(?:nan|inf)\b")

Symptom = Literal["", "lost", "raised", "wrong_error", "not_raised", "none", "not_finite", "shape"]


@dataclass(frozen=True)
class Failure:
    status: Status
    text: str
    # The student's module and line, if the failure has one.
    place: tuple[str, int] | None = None
    # For advice: the kind of failure, and the error, the error wanted or the shapes concerned.
    symptom: Symptom = ""
    detail: str = ""
    # Why the answer may be right even so.
    doubt: Doubt | None = None
    # What a student may be told of it, even if the test is hidden.
    public: str = ""


def explain(error: BaseException, remote: Remote) -> Failure:
    """Describe how the remote's current case failed."""
    sources = remote.worker.sources
    error, calls = remote.lost or (error, list(remote.calls))
    calls = calls[-MAX_CALLS_SHOWN:]
    rows = _transcript(calls)
    status: Status = "failed"
    place = None
    if isinstance(error, Lost):
        status = "timeout" if error.timeout else "error"
        hint = " Look for a loop that never ends, or a method that is far too slow."
        hint = hint if error.ending == "cpu" else ""
        rows.append(("Stopped", f"Your code {error}.{hint}"))
    elif isinstance(error, Raised):
        status = "error"
        place = error.frames[-1][:2] if error.frames else None
        rows += _crash(error, sources)
    elif isinstance(error, Mismatch):
        rows += [("Expected", error.expected), ("", error.why), ("", _none_hint(calls))]
    elif isinstance(error, AssertionError) or not isinstance(error, Exception):
        text = _CUT_ADDRESS.sub("", without_addresses(str(error)))
        rows.append(("Expected", text[:600].removeprefix("assert ")))
    else:
        rows += [("Expected", "a result of the kind that the docstring describes")]
        rows += [
            ("", f"The test could not use it ({describe_error(error)})."),
            ("", _none_hint(calls)),
        ]
    if calls and (printed := calls[-1].printed.strip().split("\n")) != [""]:
        more = ["..."] if len(printed) > _MAX_PRINTED_LINES else []
        rows.append(("Printed", "\n".join([p[:200] for p in printed[:_MAX_PRINTED_LINES]] + more)))
    doubt = error.doubt if isinstance(error, Mismatch) else None
    public = error.why if isinstance(error, PartlyRight) else ""
    return Failure(status, _table(rows), place, *_symptom(error, calls), doubt, public)


def explain_slowness(seconds: float) -> Failure:
    text = f"Your code is too slow: a test has {seconds:g} CPU seconds for all of its cases."
    return Failure("timeout", _table([("Stopped", text)]), symptom="lost")


def _symptom(error: BaseException, calls: list[Call]) -> tuple[Symptom, str]:
    if isinstance(error, Lost):
        return "lost", ""
    if isinstance(error, Raised):
        wanted = vars(error).get("expected")
        return ("wrong_error", wanted) if wanted else ("raised", error.text)
    if isinstance(error, NotRaised):
        return "not_raised", error.expected
    if wanted := re.match(r"DID NOT RAISE \W*(?:class ')?(\w+)", str(error)):
        return "not_raised", f"a {wanted[1]}"
    if _none_hint(calls):
        return "none", ""
    if isinstance(error, Mismatch) and (shapes := _SHAPE.search(error.why)):
        return "shape", shapes[0].strip()
    if calls and _NOT_FINITE.search(show(calls[-1].value)) and not _NOT_FINITE.search(str(error)):
        return "not_finite", ""
    return "", ""


def explain_probe(error: Exception | None, wanted: str | None, remote: Remote) -> Failure | None:
    """Describe a probe that went wrong by its one call. `wanted` is what the solution raises."""
    if len(remote.calls) != 1 or len(call := _expression(remote.calls[0], {})) > _LONGEST_CALL:
        return None
    if wanted and error:
        vars(error)["expected"] = f"a {wanted}"
    error = error or (NotRaised(f"a {wanted}") if wanted else Mismatch("another result"))
    place = error.frames[-1][:2] if isinstance(error, Raised) and error.frames else None
    return Failure(
        "failed", printable(" ".join(call.split())), place, *_symptom(error, [*remote.calls])
    )


def explain_breach(rule: str, call: Call, place: int) -> Failure:
    """Describe how a call broke a side rule. `place` is that of the argument concerned."""
    if rule == "rng":
        expected = "every random number to come from rng"
        why = "The call used a global or unseeded generator."
    else:
        expected = "the arguments to be left as they were"
        argument = show([*call.args, *call.kwargs.values()][place], 10)
        why = f"The call changed its argument {argument}. Work on a copy."
    return Failure("failed", _table([*_transcript([call]), ("Expected", expected), ("", why)]))


def _table(rows: list[tuple[str, str]]) -> str:
    return "\n".join(
        f"{label + ':' if label else '':{_LABEL_WIDTH}}"
        + printable(text).replace("\n", "\n" + " " * _LABEL_WIDTH)
        for label, text in rows
        if text
    )


def _none_hint(calls: list[Call]) -> str:
    if not calls or not calls[-1].returned or not _is_question(calls[-1]):
        return ""
    if calls[-1].value is not None:
        return ""
    if calls[-1].printed:
        return "The result was printed and not returned: use `return`, not `print`."
    return "A function that ends without `return` returns None."


def _is_question(call: Call) -> bool:
    """Whether a call is made for what it returns, rather than for what it draws."""
    return not any(isinstance(value, Surface) for value in (*call.args, *call.kwargs.values()))


def _crash(error: Raised, sources: dict[str, Source]) -> list[tuple[str, str]]:
    rows = [("Raised", error.text)]
    for module, line, function in error.frames:
        source = sources[module]
        rows.append(("", f"{source.where(line)}, in {function}\n  {source.line(line)[:200]}"))
    if error.kind == "NotImplementedError":
        rows.append(("", "Replace that line with your code, or delete it."))
    elif error.kind == "RecursionError":
        rows.append(("", "A function keeps calling itself and never reaches a base case."))
    elif error.kind == "SystemExit":
        rows.append(("", "Return the result instead of calling exit()."))
    return [*rows, ("Expected", vars(error).get("expected", ""))]


def _transcript(calls: Sequence[Call]) -> list[tuple[str, str]]:
    names: dict[int, str] = {}
    if not any(call.target.startswith(".") for call in calls):
        rows = []
        for call in calls[-_MAX_PLAIN_CALLS:]:
            rows.append(("Called", _expression(call, names)))
            if call.returned and _is_question(call):
                rows.append(("Returned", show(call.value)))
        return rows
    # Work on objects reads as a short program.
    lines = ["..."] if len(calls) == MAX_CALLS_SHOWN else []
    for call in calls:
        text = _expression(call, names)
        if not isinstance(call.value, Handle):
            known = call.value is not None and call is not calls[-1]
            lines.append(f"{text}  # {show(call.value, 10)}" if known else text)
        elif call.value._number in names:
            lines.append(f"{text}  # {names[call.value._number]}")
        elif call.target == ".getattr":
            names[call.value._number] = text
        else:
            names[call.value._number] = f"v{call.value._number + 1}"
            lines.append(f"v{call.value._number + 1} = {text}")
    shown = calls[-1].returned and not isinstance(calls[-1].value, Handle)
    return [("Called", "\n".join(lines)), ("Returned", show(calls[-1].value) if shown else "")]


def _expression(call: Call, names: dict[int, str]) -> str:
    def write(value: object) -> str:
        if isinstance(value, Handle):
            return names.get(value._number, f"v{value._number + 1}")
        return show(value, elements=120, digits=None)

    args = [write(value) for value in call.args]
    keywords = [f"{name}={write(value)}" for name, value in call.kwargs.items()]
    operation = call.target.removeprefix(".")
    if call.target.startswith("="):
        return call.target[1:]
    if operation == call.target:
        return f"{operation}({', '.join(args + keywords)})"
    if symbol := BINARY.get(operation) or COMPARISONS.get(operation):
        return f"{args[0]} {symbol} {args[1]}"
    if operation == "call":
        return f"{args[0]}({', '.join(args[1:] + keywords)})"
    if operation in ("getattr", "setattr"):
        return " = ".join([f"{args[0]}.{call.args[1]}", *args[2:]])
    forms = {"neg": "-{0}", "pos": "+{0}", "contains": "{1} in {0}", "getitem": "{0}[{1}]"}
    forms |= {"setitem": "{0}[{1}] = {2}", "delitem": "del {0}[{1}]"}
    return forms.get(operation, operation + "({0})").format(*args)
