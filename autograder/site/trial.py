"""Finding which exercises need a local copy, by checking their solutions on the site's Python."""

import json
import re
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from autograder.authoring.variants import solutions
from autograder.course import Course, Module, store
from autograder.course.key import Keys, digest
from autograder.pool import core_count
from autograder.progress import progress
from autograder.site.tools import Ask, SiteTools

Reasons = dict[str, str]
_MISSING = re.compile(r"No module named '(\w+)")
_BESIDE = "its tests need a process of their own"
# Each Python in Node takes several hundred megabytes.
_MOST_JOBS = 4


def local_only(course: Course, modules: Sequence[Module], tools: SiteTools, site: Path) -> Reasons:
    """Return the reason, by its id, for each exercise whose solution does not pass in a browser."""
    keys, work = Keys(course), solutions(course)
    memory_mb = max(course.limits(module.name).memory_mb for module in modules)
    found: dict[str, Reasons] = {}
    untried = []
    for module in modules:
        if module.beside:
            found[module.name] = {e.id: _BESIDE for e in module.exercises}
            continue
        place = course.state / "site" / module.name
        key = digest([keys.of(module.name), tools.key, (site / "engine.zip").read_bytes()])
        if (stored := store.load(place, key, Reasons)) is None:
            untried.append((module, place, key))
        found[module.name] = stored or {}

    waiting = iter(untried)  # each job takes the next module that no other has

    def try_some(advance: Callable[[], None]) -> None:
        with tools.engine(site, memory_mb) as ask:
            for module, place, key in waiting:
                files = {f"{name}.py": s.text for name, s in work.used_by(module.name).items()}
                found[module.name] = _try(module, files, ask)
                store.save(place, key, found[module.name])
                advance()

    if jobs := min(len(untried), core_count(), _MOST_JOBS):
        label = "Trying each module's solutions on Pyodide"
        with progress(label, len(untried)) as advance, ThreadPoolExecutor(jobs) as threads:
            for job in [threads.submit(try_some, advance) for _ in range(jobs)]:
                job.result()
    return {id: reason for reasons in found.values() for id, reason in reasons.items()}


def _try(module: Module, work: dict[str, str], ask: Ask) -> Reasons:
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
