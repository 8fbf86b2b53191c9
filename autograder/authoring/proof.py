"""The proof of one module. Each complaint names its remedy."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from autograder.advice.diagnosis import looks_wrong
from autograder.advice.judge import AdvisingJudge
from autograder.advice.saved import read_saved
from autograder.authoring import against_pytest, beside, generated, variants
from autograder.authoring.findings import Findings
from autograder.authoring.gaps import gaps
from autograder.authoring.rules import Rules
from autograder.course import Exercise, Module
from autograder.course.files import ADVICE
from autograder.errors import AutograderError, GraderFault
from autograder.result import ExerciseResult
from autograder.sandbox.host.launch import NoSandbox
from autograder.source.program import Program
from autograder.source.source import Submission

# For each side rule: the words that show a contract states it, and a sentence that would.
SIDE_RULES = {
    "arguments": (r"unchanged|changes?\b|modif|mutat", "Leave the arguments unchanged."),
    "rng": (r"\brng\b", "Draw only from rng."),
}
# Words that an author may list as bans, though they are no names in code.
_ALSO_CALLED = {"sklearn": ["scikit-learn"]}
_PROSE = r"(?!.*string)[a-z]{3,}ing|builtins?|librar(y|ies)|imports?|methods|functions"


def prove(judge: AdvisingJudge, exercises: Sequence[Exercise], fix: bool, faults: bool) -> Findings:
    """Prove some exercises of one module."""
    proof = _Proof(judge, exercises)
    findings = proof.findings
    try:
        if proof.module.notebook:
            from autograder.authoring.importing.proof import prove_notebook

            if not prove_notebook(judge, proof.module.name, fix, findings):
                return findings
        elif beside.has_own_stub(judge.course, proof.module.name):
            findings.complaints += beside.keep_own_stub(judge.course, proof.module.name)
        else:
            findings.complaints += generated.check_stub(judge.course, proof.module, fix)
        if proof.module.beside:
            beside.prove_beside(judge, exercises, findings)
            return findings
        judge.suites.solution(proof.module.name)
        try:
            judge.prepare(exercises)
        except NoSandbox:
            raise
        except GraderFault as fault:
            remedy = against_pytest.passes_in_pytest(judge, proof.module.name)
            raise GraderFault("\n".join([str(fault), *remedy])) from None
        findings.complaints += generated.check_recordings(judge, proof.module, fix)
        for check in (proof.wording, proof.right_answers, proof.mistakes):
            findings.complaints += check()
        findings.complaints += against_pytest.differences(judge, exercises)
        rules = Rules(judge, exercises, findings.counts)
        findings.complaints += rules.trivial_answers()
        if not findings.complaints:  # or else these would only repeat them
            findings.complaints += rules.own_parameter_names()
            findings.complaints += rules.side_rules()
            findings.complaints += rules.charged_once(thorough=faults)
        if path := judge.suites.unkeyed.get(proof.module.name):
            findings.counts[f"slow module (never stored, as it reads {path})"] += 1
    except NoSandbox:
        raise
    except AutograderError as error:
        findings.complaints.append(str(error))
    return findings


class _Proof:
    def __init__(self, judge: AdvisingJudge, exercises: Sequence[Exercise]) -> None:
        self.judge = judge
        self.course = judge.course
        self.exercises = exercises
        self.module: Module = judge.course.modules[exercises[0].module]
        self.solutions = variants.solutions(judge.course)
        self.findings = Findings(counts=Counter(exercises=len(exercises)))

    def _grade(self, code: str, exercise: Exercise) -> ExerciseResult:
        submission = variants.with_added(self.solutions, exercise.module, code)
        return self.judge.grade(submission, [exercise]).exercises[0]

    def wording(self) -> Iterator[str]:
        contract = self.course.contracts[self.module.name]
        file = self.solutions.sources[self.module.name].file
        for home, bans in (
            ("pyproject.toml", self.course.settings.without),
            (f"course/{self.module.name}.toml", self.module.without),
        ):
            if silent := [name for name in bans if not _states_ban(contract.docstring, name)]:
                yield (
                    f"{self.module.name} bans {', '.join(silent)} in silence: say so in the "
                    f"docstring at the top of {file}, or change `without` in {home}."
                )
        for exercise in self.exercises:
            own = "\n".join(contract.docstrings(exercise.definition))
            stated = f"{contract.docstring}\n{own}"
            if not own and exercise.definition in contract.definitions:
                yield f"{exercise.id} has no docstring: state its contract in {file}."
            if "Without:" in own and not (exercise.without or exercise.members):
                yield (
                    f'{exercise.id}: its "Without:" line bans nothing. List only names there, '
                    f"between commas, or set `without` in course/{self.module.name}.toml."
                )
            for name in exercise.without:
                if re.fullmatch(_PROSE, name, re.IGNORECASE) and not hasattr(np, name):
                    yield f"{exercise.id} bans {name}, which no code is called. Name the functions."
                if not re.search(rf"(?<!\w){re.escape(name.removesuffix('.*'))}", stated):
                    yield f"{exercise.id} bans {name} in silence: say so in its docstring."
            for rule in exercise.side_rules:
                signs, sentence = SIDE_RULES[rule]
                if not re.search(signs, stated, re.IGNORECASE):
                    yield (
                        f"{exercise.id} has the side rule {rule!r} in silence: say "
                        f'"{sentence}" in the docstring at the top of {file}.'
                    )
            yield from gaps(self.judge.suites, exercise)

    def right_answers(self) -> Iterator[str]:
        yield from self._right("the solution", self.solutions, self.exercises)
        for style, submission in variants.alternatives(self.course):
            program = Program(submission.sources)
            written = [exercise for exercise in self.exercises if program.started(exercise)]
            self.findings.counts["alternatives"] += len(written)
            yield from self._right(f"the alternative in {style}/", submission, written)

    def _right(self, who: str, work: Submission, exercises: Sequence[Exercise]) -> Iterator[str]:
        for exercise, result in zip(exercises, self.judge.grade(work, exercises).exercises):
            recording = self.judge.probes.recording(exercise)
            if result.status != "passed":
                yield (
                    f"{exercise.id}: {who} does not pass. If it is right, make the test fairer; "
                    f"if not, correct it.\n{result.feedback}\n{result.detail or ''}".rstrip()
                )
            elif recording and (
                advice := looks_wrong(self.judge.observe(work, exercise), recording)
            ):
                yield (
                    f"{exercise.id}: {who} behaves like a mistake ({advice}) Make the probes give "
                    "the same observation for every right answer."
                )

    def mistakes(self) -> Iterator[str]:
        catalogue = variants.mistakes(self.course, self.module.name)
        name = self.module.name
        saved = read_saved(self.course.path(ADVICE, name)).exercises
        for exercise in self.exercises:
            # What a marker saved takes the place of the catalogue's words.
            reworded = [entry.advice for entry in saved.get(exercise.name, [])]
            own = [mistake for mistake in catalogue if mistake.exercise == exercise]
            if own and not self.judge.probes.of(exercise):
                yield f"{exercise.id} has no probes: add some to tests/probes/{name}.py."
                continue
            for mistake in own:
                result = self._grade(mistake.code, exercise)
                self.findings.counts["mistakes"] += 1
                label = f"{exercise.id}: the mistake {mistake.name}"
                if result.status == "passed":
                    yield f"{label} passes. Make a test in tests/hidden/test_{name}.py catch it."
                elif not result.tests:
                    yield f"{label} is never tested. Correct it: {result.feedback}"
                elif result.mistake not in [mistake.advice, *reworded]:
                    given = f"other advice ({result.mistake})" if result.mistake else "no advice"
                    yield (
                        f"{label} gets {given}. In "
                        f"tests/probes/{name}.py it needs a probe on which it returns a value, and "
                        "one that tells it from the solution and from the other mistakes."
                    )
                elif all(test.passed for test in result.tests if not test.hidden):
                    self.findings.counts["caught only by hidden tests"] += 1


def _states_ban(docstring: str, name: str) -> bool:
    words = "|".join(map(re.escape, [name.removesuffix(".*"), *_ALSO_CALLED.get(name, [])]))
    return bool(re.search(rf"(?<!\w)({words})(?!\w)", docstring, re.IGNORECASE))
