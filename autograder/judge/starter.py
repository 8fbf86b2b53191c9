"""How far an exercise's starter code gets by itself. It is one of the trivial answers."""

from contextlib import closing

from autograder.course import Exercise
from autograder.course.stubs import as_started
from autograder.judge.outcome import Outcome
from autograder.judge.reference import for_a_worker
from autograder.judge.runner import CAREFUL
from autograder.judge.suites import Suites
from autograder.judge.work import Work
from autograder.sandbox.host.launch import IMITATION, open_launcher
from autograder.source.source import Source, Submission


def starter_work(suites: Suites, exercise: Exercise) -> Submission:
    """Make the work in which all is solved but this exercise, of which only the TODO has gone."""
    others = (e for e in suites.course.modules[exercise.module].exercises if e != exercise)
    sources = {name: for_a_worker(source) for name, source in suites.sources.items()}
    text = as_started(sources[exercise.module].text, [part for e in others for part in e.parts])
    return Submission(sources | {exercise.module: Source(f"{exercise.module}.py", text)})


def run_starter(suites: Suites, exercise: Exercise) -> list[Outcome]:
    """Run the visible and then the hidden tests. It takes a worker, as the fault may be a hang."""
    work = Work(suites.course, starter_work(suites, exercise))
    found = suites.specification(exercise)
    outcomes: list[Outcome] = []
    with closing(open_launcher(suites.course, IMITATION)) as launcher, suites.session.active():
        remote = work.remote(launcher, exercise.module)
        try:
            for hidden, tests in ((False, found.visible), (True, found.hidden)):
                with suites.runner(remote, exercise, hidden) as runner:
                    outcomes += (runner.run(test, CAREFUL) for test in tests)
        finally:
            remote.worker.stop()
    return outcomes
