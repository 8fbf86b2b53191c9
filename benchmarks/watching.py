"""From a save to its verdict in `check --watch`, against a fresh pytest run of the module."""

import json
import statistics
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

from autograder.authoring import variants
from autograder.course import Course
from benchmarks.editing import write_students_copy
from benchmarks.measure import AUTOGRADER, ROOT, measure, report


def run(scratch: Path, rounds: int) -> None:
    course = Course.find(ROOT)
    write_students_copy(course, scratch)
    command = [*AUTOGRADER, "check", "--watch", "--json"]
    ratios: dict[str, dict[str, float]] = defaultdict(dict)
    with subprocess.Popen(command, cwd=scratch, stdout=subprocess.PIPE) as watcher:
        assert watcher.stdout
        replies = watcher.stdout
        replies.readline()

        def save(module: str, text: str) -> float:
            time.sleep(0.2)
            start = time.perf_counter()
            (scratch / f"exercises/{module}.py").write_text(f"{text}\n# {start}", encoding="utf-8")
            json.loads(replies.readline())
            return time.perf_counter() - start

        try:
            for module in course.modules:
                right = variants.solutions(course).sources[module].text
                save(module, right)  # the first save draws the module's cases
                slip = f"{right}\n{variants.mistakes(course, module)[0].code}"
                for kind, text in (("one slip", slip), ("right", right)):
                    ours = statistics.median(save(module, text) for _ in range(rounds))
                    pytest = [sys.executable, "-m", "pytest", f"tests/visible/test_{module}.py"]
                    fresh = [measure(pytest, scratch, 2, (0, 1)).seconds for _ in range(rounds)]
                    ratios[kind][module] = statistics.median(fresh) / ours
                # Code that the watcher has never seen, so that no remembered reply helps it.
                for _, other in variants.alternatives(course):
                    if module in other.sources and other.sources[module].text != right:
                        ours = save(module, other.sources[module].text)
                        ratios["right, all rewritten"][module] = statistics.median(fresh) / ours
                        save(module, right)
                        break
        finally:
            watcher.kill()
    for kind, found in ratios.items():
        worst = min(found, key=found.__getitem__)
        median = statistics.median(found.values())
        report(
            f"{kind}: pytest / watch", f"median {median:.1f}, least {found[worst]:.1f} ({worst})"
        )
