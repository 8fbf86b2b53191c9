"""A course's probes and recordings: the public calls by which mistakes are told apart."""

import base64
import runpy
from collections.abc import Callable
from contextlib import suppress
from functools import partial

from autograder.advice.private_values import PrivateValues
from autograder.advice.recordings import (
    Observation,
    Recording,
    Recordings,
    observe,
    read_recordings,
)
from autograder.course import Exercise
from autograder.errors import GraderFault
from autograder.judge import cases, derived, properties, reads
from autograder.judge.reference import for_a_worker, load_solution
from autograder.judge.script import CODEC
from autograder.judge.suites import Suites
from autograder.sandbox.host.remote import Remote
from autograder.sandbox.worker.wire import Unsendable
from autograder.testing import student
from autograder.testing.markers import Inputs

_DERIVED_PROBES = 8
_MAX_PROBE_BYTES = 5000


class Probes:
    def __init__(self, suites: Suites) -> None:
        self._suites = suites
        self._course = suites.course
        self._written: dict[str, dict[str, list[Callable[[], object]]]] = {}
        self._inputs: dict[str, list[str]] = {}
        self._derived: dict[str, Recording] = {}
        self.recordings: dict[str, Recordings | None] = {}

    def of(self, exercise: Exercise) -> list[Callable[[], object]]:
        """List the probes that the author wrote, and then those derived from `@inputs`."""
        if exercise.module not in self._written:
            path = self._course.probes(exercise.module)
            try:
                with self._suites.session.active():
                    found = runpy.run_path(str(path))["PROBES"] if path.is_file() else {}
            except Exception as error:
                raise GraderFault(f"Cannot load PROBES from {path}: {error!r}") from None
            self._written[exercise.module] = found
        more = [partial(_call, exercise.name, text) for text in self.inputs(exercise)]
        return [*self._written[exercise.module].get(exercise.name, []), *more]

    def inputs(self, exercise: Exercise) -> list[str]:
        """List the derived probes' encoded arguments, which a student's copy has recorded."""
        if not self._course.has_solutions:
            stored = self._stored(exercise)
            return stored.inputs if stored else []
        if exercise.id not in self._inputs:
            with self._suites.session.active():
                self._inputs[exercise.id] = self._draw(exercise)
        return self._inputs[exercise.id]

    def _draw(self, exercise: Exercise) -> list[str]:
        """Draw arguments from the public seed. The hidden seed has no part in them."""
        if exercise.definition in self._course.contracts[exercise.module].classes:
            return []
        if not derived.steps_of(exercise, self._suites.solution(exercise.module)):
            return []
        # Students get the probes, so none comes from private values. The solution is loaded
        # again, so that a file is seen even if it is read on import, or only at a first call.
        sources, found = self._suites.sources, []
        seed = properties.seed_for(self._course.seed(hidden=False), exercise.id)
        private = PrivateValues(self._course, sources, exercise)
        self._suites.session.forget_helpers()
        with reads.watching(self._course) as paths:
            solution = load_solution(sources, exercise.module)
            for steps in derived.steps_of(exercise, solution):
                probes = self._encoded(steps, seed, 3 * _DERIVED_PROBES, _DERIVED_PROBES)
                # Where another seed draws the same arguments, the hidden one may draw them too.
                examples = self._course.settings.examples
                others = self._encoded(steps, seed + 1, examples, examples)
                if 2 * sum(probe in others for probe in probes) < len(probes):
                    found += probes
        if self._private(paths) or private.are_drawn_from(solution):
            return []
        if any(private.appear_in(CODEC.decode(base64.b64decode(probe))) for probe in found):
            return []
        return found

    def private_reads(self, exercise: Exercise) -> list[str]:
        """List the private files that are read when the solution is run on the probes."""
        course, module = self._course, exercise.module
        sources = {name: for_a_worker(source) for name, source in self._suites.sources.items()}
        self.inputs(exercise)
        self._written.pop(module, None)
        with self._suites.session.active(), reads.watching(course) as paths:
            self._suites.session.forget_helpers()
            remote = self._suites.local(module, load_solution(sources, module))
            self.observe(exercise, remote)
            remote.worker.stop()
        return self._private(paths)

    def _private(self, paths: list[str]) -> list[str]:
        # Hypothesis reads a solution's own text, to describe a lambda.
        code = {str(self._course.solution(module)) for module in self._suites.sources}
        return [path for path in paths if path not in code and reads.is_private(self._course, path)]

    def _encoded(self, steps: dict[str, Inputs], seed: int, count: int, kept: int) -> list[str]:
        from hypothesis import given, settings

        properties.configure(self._course)
        empty_test = given(drawn=derived.strategy(steps))(lambda drawn: None)
        drawn, found = cases.draw(settings(max_examples=count)(empty_test), {}, seed), []
        for case in drawn[:: max(1, len(drawn) // kept)]:
            (args,) = derived.arguments(steps, case.fresh_arguments()["drawn"], seed)
            with suppress(Unsendable):
                if len(encoded := CODEC.encode(args)) < _MAX_PROBE_BYTES:
                    found.append(base64.b64encode(encoded).decode())
        return found

    def _stored(self, exercise: Exercise) -> Recording | None:
        if exercise.module not in self.recordings:
            path = self._course.recording(exercise.module)
            self.recordings[exercise.module] = read_recordings(path)
        recordings = self.recordings[exercise.module]
        return recordings.exercises.get(exercise.name) if recordings else None

    def stored(self, exercise: Exercise) -> Recording | None:
        """Read an exercise's recording, unless it is plainly out of step with the probes."""
        found = self._stored(exercise)
        in_step = found and len(found.right) == len(self.of(exercise))
        return found if found and in_step and found.inputs == self.inputs(exercise) else None

    def recording(self, exercise: Exercise) -> Recording | None:
        """Get the stored recording or, if there is none, record the solution alone."""
        if found := self.stored(exercise):
            return found
        if not (self._course.has_solutions and self.of(exercise)):
            return None
        if exercise.id not in self._derived:
            remote = self._suites.local(exercise.module)
            self._derived[exercise.id] = Recording(self.observe(exercise, remote), [])
            remote.worker.stop()
        return self._derived[exercise.id]

    def observe(
        self, exercise: Exercise, remote: Remote, seconds: float | None = None
    ) -> list[Observation]:
        with self._suites.session.active():
            remote.begin_exercise(exercise.side_rules)
            return observe(self.of(exercise), remote, seconds)


def _call(name: str, encoded: str) -> object:
    return getattr(student, name)(*CODEC.decode(base64.b64decode(encoded)))
