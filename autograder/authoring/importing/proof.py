"""`verify` for an imported notebook."""

import math
import re
from contextlib import suppress

from autograder.advice.judge import AdvisingJudge
from autograder.authoring.findings import Findings
from autograder.authoring.importing.generated import refresh, set_void
from autograder.beside.notebook import NotebookSuite
from autograder.course import Course
from autograder.intake.placing import filled_in
from autograder.intake.plan import notebook_path, read_plan
from autograder.source.source import Submission
from autograder.text import printable

_MARKER = re.compile(r"(?im)^\W*(BEGIN|START)\W+(\w+\W+)?(SOLUTION|HIDDEN|SECRET)\w*( TESTS?)?\W*$")
_IN_A_FILE = re.compile(rb"# ?BEGIN (SOLUTION|HIDDEN TESTS)")


def prove_notebook(judge: AdvisingJudge, module: str, fix: bool, findings: Findings) -> bool:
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
    for name in read_plan(judge.course, module).files:
        content = (notebook_path(judge.course, module).parent / name).read_bytes()
        if marker := _IN_A_FILE.search(content):
            findings.complaints.append(
                f"Students would get {name} whole, and it says {marker[0].decode()!r}. Only the "
                "notebook has its solutions and hidden tests taken out."
            )
    suite = judge.beside.suite(module)
    assert isinstance(suite, NotebookSuite)
    failed = {
        t.step.title: (t.step, o) for t, o in suite.rehearsal.items() if o.error and t.step.title
    }
    first = next((pair for pair in suite.rehearsal.items() if pair[1].error), None)
    if first and not first[0].step.title and any(step.points for step, _ in failed.values()):
        findings.complaints.append(
            f"{module}: a cell of the solution fails, which may be why its tests do.\n"
            + printable(first[1].error)
        )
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
    for task, outcome in suite.rehearsal.items():
        with suppress(ValueError):  # only a test whose value is a number gives part of its points
            if 0 <= float(outcome.value) < task.step.points:
                earns = f"the solution earns {float(outcome.value):g} of {task.step.points:g}"
                findings.remarks.append(f"{module}.{task.step.exercise}: {earns}.")
    blank = Submission({module: filled_in(read_plan(judge.course, module))})
    exercises = Course.find(judge.course.root).modules[module].exercises  # as they are now
    for result in suite.grade(blank, exercises, math.inf).exercises:
        if result.score:
            earns = f"{result.score:g} of {result.max_score:g}"
            findings.remarks.append(f"{result.id}: the untouched notebook earns {earns}.")
    return True
