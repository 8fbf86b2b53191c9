"""Finding which exercises need a local copy, by checking their solutions on the site's Python."""

import json
import re
from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from autograder.authoring.variants import solutions
from autograder.course import Course, Module, store
from autograder.course.key import Keys, digest
from autograder.site.tools import Ask, Say, Tools

_MISSING = re.compile(r"No module named '(\w+)")


def local_only(
    course: Course, modules: Sequence[Module], tools: Tools, site: Path, say: Say
) -> dict[str, str]:
    """Return the reason, by its id, for each exercise whose solution does not pass in a browser."""
    keys, work = Keys(course), solutions(course)
    memory_mb = max(course.limits(module.name).memory_mb for module in modules)
    found: dict[str, str] = {}
    with ExitStack() as stack:
        ask = None
        for number, module in enumerate(modules, 1):
            if module.beside:
                found |= {e.id: "its tests need a process of their own" for e in module.exercises}
                continue
            place = course.state / "site" / module.name
            key = digest([keys.of(module.name), tools.key, (site / "engine.zip").read_bytes()])
            if (reasons := store.load(place, key, dict[str, str])) is None:
                say(f"Trying {module.name} on Pyodide ({number} of {len(modules)}).")
                ask = ask or stack.enter_context(tools.engine(site, memory_mb))
                files = {f"{name}.py": s.text for name, s in work.used_by(module.name).items()}
                reasons = _try(module, files, ask)
                store.save(place, key, reasons)
            found |= reasons
    return found


def _try(module: Module, work: dict[str, str], ask: Ask) -> dict[str, str]:
    reasons = {}
    for exercise in module.exercises:
        reply = ask("check", work=work, targets=[exercise.id])
        status = reply["value"]["exercises"][0]["status"] if "value" in reply else "error"
        # Only these words are published, since the feedback itself may quote the solution.
        if status == "timeout":
            reasons[exercise.id] = "it takes too long in a browser"
        elif status != "passed" and (missing := _MISSING.search(json.dumps(reply))):
            reasons[exercise.id] = f"it needs {missing[1]}"
        elif status != "passed":
            reasons[exercise.id] = "its tests do not work in a browser"
    return reasons
