"""`verify`: proving the modules of a course, on all cores."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing

from msgspec.structs import replace

from autograder.authoring.findings import Findings
from autograder.authoring.proved import Proofs, StockProof
from autograder.course import Course, Exercise
from autograder.pool import Pool, Setup, close_judge, core_count, judge_for
from autograder.progress import track
from autograder.sandbox.host.launch import NO_SANDBOX


def verify_course(
    course: Course,
    targets: Sequence[str],
    guards: Collection[str],
    fix: bool = False,
    mutants: bool = False,
    seed: str | None = None,
    jobs: int | None = None,
    faults: bool = False,
    stock: Mapping[str, StockProof] | None = None,
) -> Iterator[tuple[str, Findings]]:
    """Yield what is found in each module, and remember those that are sound for `release`.

    For a module that has a proof in `stock`, only what depends on the seed is proved again.
    """
    settings = course.settings if seed is None else replace(course.settings, seed=seed)
    exercises = course.select(targets or course.modules)
    modules = {exercise.module for exercise in exercises}
    whole = {module for module in modules if {*course.modules[module].exercises} <= {*exercises}}
    # With no sandbox, code that the sandbox would refuse is not noticed.
    counting = whole if seed is None and set(guards) != set(NO_SANDBOX) else set()
    before = Proofs(course, counting)
    size = min(jobs or core_count(), len(modules))
    with closing(Pool(Setup(course.root, settings, tuple(guards)), size)) as pool:
        run = pool.for_each_module(_verify_module, exercises, fix, mutants, faults, stock or {})
        for module, findings in track(run, "Verifying the modules", len(modules)):
            if module in counting and findings.is_reusable and not findings.complaints:
                after = Proofs(course, [module])
                if after.keys[module] == before.keys[module]:  # or a file changed meanwhile
                    after.note_sound(module)
            yield module, findings


def _verify_module(
    setup: Setup,
    exercises: list[Exercise],
    fix: bool,
    mutants: bool,
    faults: bool,
    stock: Mapping[str, StockProof],
) -> Findings:
    # These are slow to import, and the process that shares out the modules does not need them.
    from autograder.authoring.mutants import try_mutants
    from autograder.authoring.proof import prove

    try:
        judge = judge_for(setup)
        findings = prove(judge, exercises, fix, faults, stock.get(exercises[0].module))
        if mutants and not findings.complaints:
            try_mutants(judge, exercises, findings)
        return findings
    finally:
        if exercises[0].module not in stock:
            close_judge()  # the proof may have written recordings, which are part of its keys
