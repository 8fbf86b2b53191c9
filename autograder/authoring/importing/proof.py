"""`verify` for an imported notebook."""

import math
import re

from autograder.authoring.findings import Findings
from autograder.authoring.importing.generated import refresh, set_void
from autograder.beside.notebook import NotebookSuite
from autograder.course import Course
from autograder.intake.placing import solved
from autograder.intake.plan import read_plan
from autograder.judge.judge import Judge
from autograder.source.source import Submission
from autograder.text import printable

_MARKER = re.compile(r"(?im)^\W*(BEGIN|START)\W+(\w+\W+)?(SOLUTION|HIDDEN|SECRET)\w*( TESTS?)?\W*$")


def prove_notebook(judge: Judge, module: str, fix: bool, findings: Findings) -> bool:
    """Prove what is particular to a notebook. Returns whether its files are in step with it."""
    if stale := refresh(judge.course, module, fix):
        findings.complaints += stale
        return False
    for given in read_plan(judge.course, module).cells:
        if given.is_code and (found := _MARKER.search(given.text)):
            findings.complaints.append(
                f"Students would see {found[0].strip()!r} and what follows it. Correct that "
                "marker, or name it in the nbgrader_config.py beside the notebook."
            )
    suite = judge.beside.suite(module)
    assert isinstance(suite, NotebookSuite)
    failed = {
        t.step.title: (t.step, o) for t, o in suite.rehearsal.items() if o.error and t.step.title
    }
    for title, (step, outcome) in failed.items():
        text = f"{module}.{step.exercise}: the solution fails {title}"
        if step.points:
            findings.complaints.append(f"{text}.\n{printable(outcome.error)}")
        else:
            findings.remarks.append(f"{text}, which has no points.")
    tried = suite.try_solution(visible=True).items()
    void = tuple(task.step.title for task, outcome in tried if outcome.error and task.step.title)
    if fix:
        set_void(judge.course, module, void)
    findings.remarks += [
        f"`check` leaves out {title}, which needs a hidden test, a private file or the seed."
        for title in void
        if title not in failed
    ]
    blank = Submission({module: solved(read_plan(judge.course, module))})
    exercises = Course.find(judge.course.root).modules[module].exercises  # as they are now
    for result in suite.grade(blank, exercises, math.inf).exercises:
        if result.score:
            earns = f"{result.score:g} of {result.max_score:g}"
            findings.remarks.append(f"{result.id}: the untouched notebook earns {earns}.")
    return True
