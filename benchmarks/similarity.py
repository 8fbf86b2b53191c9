"""Finding planted copies among real students' programs, beside copydetect."""

import ast
import io
import itertools
import os
import time
import warnings
from collections import Counter
from pathlib import Path

from autograder.classroom.marking.answers import exercise_answers, stub_letters
from autograder.classroom.marking.similar import ExerciseAnswers, similar_pairs
from autograder.course import Course
from autograder.source.program import Program
from autograder.source.source import Source
from benchmarks.copies import DISGUISES, RESTRUCTURED, UNTUNED, Class, plant
from benchmarks.measure import report

QUESTIONS = {1: "def search(x, seq):", 3: "def remove_extras(lst):"}
# The disguises, and the number of students, of exercises, of copies of each kind, and of classes.
TRIALS = (
    (DISGUISES, 60, 5, 3, 50),
    (RESTRUCTURED, 60, 5, 2, 25),
    (UNTUNED, 60, 5, 2, 25),
    (DISGUISES, 60, 10, 2, 10),
    (DISGUISES, 60, 2, 2, 20),
    (DISGUISES, 500, 5, 25, 1),
    (DISGUISES, 500, 10, 25, 1),
    (DISGUISES, 60, 5, 0, 100),
)
Scores = dict[frozenset[str], float]


def programs(data: Path, question: int) -> list[str]:
    """Return the accepted programs, and a quarter of the rejected ones."""
    code = data / f"question_{question}" / "code"
    paths = sorted(code.glob("correct/*.py")) + sorted(code.glob("wrong/*.py"))[::4]
    with warnings.catch_warnings(action="ignore"):
        return [text for path in paths if ast.parse(text := path.read_text())]


def make_course(folder: Path, questions: dict[str, int]) -> Course:
    for name in ("course", "solutions"):
        (folder / name).mkdir(parents=True)
    (folder / "pyproject.toml").write_text("[tool.autograder]\n")
    for module, question in questions.items():
        header = QUESTIONS[question]
        settings = f'title = "{module}"\norder = 1\n[exercises.{header[4:].partition("(")[0]}]\n'
        (folder / "course" / f"{module}.toml").write_text(settings)
        body = "\n    ### BEGIN SOLUTION\n    return 0\n    ### END SOLUTION\n"
        (folder / "solutions" / f"{module}.py").write_text(header + body)
    return Course.find(folder)


def ours(course: Course, found: Class) -> tuple[Scores, set[frozenset[str]]]:
    """Return the scores and the flagged pairs, by the steps that `class grade` takes."""
    exercises, ids = course.select(), list(found.work)
    sources = ({m: Source(m, text) for m, text in work.items()} for work in found.work.values())
    work = [exercise_answers(Program(files), exercises, course) for files in sources]
    answers = (
        ExerciseAnswers(stub, [w[id].letters if id in w else "" for w in work])
        for id, stub in stub_letters(course, course.exercises).items()
    )
    pairs = {frozenset((ids[p.first], ids[p.second])): p for p in similar_pairs(answers, len(ids))}
    return {k: p.score for k, p in pairs.items()}, {k for k, p in pairs.items() if p.flagged}


def copydetect(found: Class) -> list[Scores]:
    """Return its scores with its default settings, by the larger and by the smaller share."""
    from copydetect import CodeFingerprint, compare_files

    prints = {
        id: CodeFingerprint("work.py", 25, 1, fp=io.StringIO("\n\n".join(work.values())))
        for id, work in found.work.items()
    }
    shares = {
        frozenset((a, b)): compare_files(prints[a], prints[b])[1]
        for a, b in itertools.combinations(prints, 2)
    }
    return [{pair: pick(both) for pair, both in shares.items()} for pick in (max, min)]


def at_the_top(found: Class, scores: Scores) -> list[str]:
    """Return the kinds of the copies among the first pairs, taking as many as there are copies."""
    top = sorted(scores, key=scores.__getitem__, reverse=True)[: len(found.planted)]
    return [found.planted[pair] for pair in top if pair in found.planted]


def run(scratch: Path, rounds: int) -> None:
    if not (data := os.environ.get("REFACTORY")):
        report("skipped", "set REFACTORY to the unpacked data/ of githubhuyang/refactory")
        return
    pools = {question: programs(Path(data), question) for question in QUESTIONS}
    for number, (disguises, students, exercises, each, classes) in enumerate(TRIALS):
        questions = {f"m{n}": list(QUESTIONS)[n % 2] for n in range(exercises)}
        course = make_course(scratch / str(number), questions)
        counts: dict[str, Counter[str]] = {k: Counter() for k in ("flag", "top", "max", "min")}
        honest = accused = seconds = 0
        for seed in range(6000, 6000 + classes):
            drawn = {module: pools[question] for module, question in questions.items()}
            found = plant(drawn, disguises, students, each, seed)
            start = time.process_time()
            scores, flagged = ours(course, found)
            seconds += time.process_time() - start
            counts["flag"].update(kind for pair, kind in found.planted.items() if pair in flagged)
            rankings = [scores, *copydetect(found)] if each else []
            for key, ranking in zip(("top", "max", "min"), rankings):
                counts[key].update(at_the_top(found, ranking))
            honest += len(found.honest)
            accused += len(found.honest & set().union(*flagged))
        label = f"{classes} classes of {students}, {exercises} exercises"
        report(label, f"{seconds / classes:.1f} CPU s each; {accused / honest:.1%} honest flagged")
        for kind in dict.fromkeys(found.planted.values()):
            flag, top, *theirs = (f"{c[kind] / (each * classes):.0%}" for c in counts.values())
            report(
                f"  {kind}", f"flagged {flag}; at the top {top}, copydetect {' or '.join(theirs)}"
            )
