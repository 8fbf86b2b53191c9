"""The site's results against `check`'s: solutions, stubs, alternatives and some mistakes.

Pyodide runs in Node here. For other samples, see `python -m benchmarks.site_verdicts --help`.
"""

import io
import json
import random
import shutil
import statistics
import tempfile
import time
import zipfile
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from autograder.advice.judge import AdvisingJudge
from autograder.authoring import variants
from autograder.course import Course
from autograder.course.files import write_files
from autograder.sandbox.host.launch import IMITATION
from autograder.site.build import browser_engine, course_files
from autograder.site.tools import SiteTools
from autograder.source.source import Submission
from autograder.study.checker import Checker
from benchmarks.measure import ROOT, report

# What kind of work it is, its name, the module that it is for, the exercises to check, its code.
Case = tuple[str, str, str, list[str], Submission]


def cases(course: Course, names: Sequence[str], mistakes: int, others: bool) -> Iterator[Case]:
    right = variants.solutions(course)
    for name in names:
        ids = [exercise.id for exercise in course.modules[name].exercises]
        yield "solutions", "solution", name, ids, right
        yield (
            "stubs",
            "stub",
            name,
            ids,
            variants.with_text(right, name, course.contracts[name].text),
        )
        for label, work in variants.alternatives(course) if others else ():
            if name in work.sources:
                yield "alternatives", label, name, ids, Submission(right.sources | work.sources)
    catalogue = [mistake for name in names for mistake in variants.mistakes(course, name)]
    for mistake in random.Random(0).sample(catalogue, min(mistakes, len(catalogue))):
        module, id = mistake.exercise.module, mistake.exercise.id
        yield (
            "mistakes",
            mistake.name,
            module,
            [id],
            variants.with_added(right, module, mistake.code),
        )


def compare(scratch: Path, only: Sequence[str], mistakes: int, others: bool, hidden: bool) -> None:
    course, tools = Course.find(ROOT), SiteTools()
    files = course_files(course, list(course.modules), with_solutions=hidden)
    write_files(scratch / "site", files | {"engine.zip": tools.compiled(browser_engine())})
    zipfile.ZipFile(io.BytesIO(files["hidden.zip" if hidden else "public.zip"])).extractall(scratch)
    local = Course.find(scratch)
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    seconds, not_run = [], set()
    with (
        AdvisingJudge(local, IMITATION, hidden=hidden) as judge,
        tools.engine(scratch / "site", course.settings.limits.memory_mb) as ask,
    ):
        for kind, label, module, ids, code in cases(
            course, only or [*course.modules], mistakes, others
        ):
            work = {f"{name}.py": source.text for name, source in code.used_by(module).items()}
            shutil.rmtree(scratch / "exercises", ignore_errors=True)
            write_files(scratch / "exercises", {name: text.encode() for name, text in work.items()})
            for id in ids:
                start = time.perf_counter()
                reply = (
                    {} if id in not_run else ask("check", work=work, targets=[id], hidden=hidden)
                )
                seconds += [time.perf_counter() - start] if reply and kind == "mistakes" else []
                ours = reply["value"]["exercises"][0] if "value" in reply else {}
                if kind == "solutions" and ours.get("status") != "passed":
                    not_run.add(id)
                    report(f"{id} cannot run", reply.get("error") or ours["feedback"])
                if id in not_run or not ours:
                    counts[kind]["cannot run" if id in not_run else "faulted"] += 1
                    continue
                result = Checker(judge, local.select([id])).check().for_student()
                theirs = json.loads(result.to_json())["exercises"][0]
                fields = [field for field in ours if ours[field] != theirs[field]]
                verdict = {"status", "tests", "score"}.intersection(fields)
                kept = "verdict" if verdict else "advice" if "mistake" in fields else "wording"
                counts[kind][f"other {kept}" if fields else "identical"] += 1
                for field in fields:
                    click.echo(
                        f"{id}, {label}, {field}:\n  site:  {ours[field]}\n  check: {theirs[field]}"
                    )
    for kind, count in counts.items():
        report(kind, ", ".join(f"{number} {outcome}" for outcome, number in count.most_common()))
    if seconds:
        report("checking a mistake", f"median {statistics.median(seconds):.2f} s")


def run(scratch: Path, rounds: int) -> None:
    compare(scratch, (), 200, others=True, hidden=False)


@click.command()
@click.argument("modules", nargs=-1)
@click.option("--mistakes", default=200, show_default=True, help="How many to draw at random.")
@click.option("--alternatives/--no-alternatives", default=True)
@click.option(
    "--hidden", is_flag=True, help="Compare the hidden tests too, with `grade`'s results."
)
def main(modules: tuple[str, ...], mistakes: int, alternatives: bool, hidden: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        compare(Path(scratch), modules, mistakes, alternatives, hidden)


if __name__ == "__main__":
    main()
