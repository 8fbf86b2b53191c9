"""Proving one module: right answers pass and wrong ones fail. Each complaint names a remedy."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from autograder.advice.diagnosis import looks_wrong
from autograder.advice.judge import AdvisingJudge
from autograder.advice.saved import read_saved
from autograder.authoring import against_pytest, beside, generated, variants
from autograder.authoring.findings import Findings
from autograder.authoring.gaps import untested_requirements
from autograder.authoring.proved import StockProof
from autograder.authoring.rules import Rules
from autograder.course import Exercise
from autograder.course.files import ADVICE
from autograder.errors import AutograderError, GraderFault
from autograder.sandbox.host.launch import NoSandbox
from autograder.source.program import Program

# For each side rule: the words that show a contract states it, and a sentence that would.
SIDE_RULES = {
    "arguments": (r"unchanged|changes?\b|modif|mutat", "Leave the arguments unchanged."),
    "rng": (r"\brng\b", "Draw only from rng."),
}
# Words that an author may list as bans, though they are no names in code.
_ALSO_CALLED = {"sklearn": ["scikit-learn"]}
_PROSE = r"(?!.*string)[a-z]{3,}ing|builtins?|librar(y|ies)|imports?|methods|functions"


def prove(
    judge: AdvisingJudge,
    exercises: Sequence[Exercise],
    fix: bool,
    faults: bool,
    stock: StockProof | None = None,
) -> Findings:
    """Prove some exercises of one module. With a `stock` proof, only the seed is new."""
    course, module = judge.course, judge.course.modules[exercises[0].module]
    findings = Findings(counts=Counter(exercises=len(exercises)))
    try:
        if module.notebook:
            from autograder.authoring.importing.proof import prove_notebook

            if not prove_notebook(judge, module.name, fix, findings):
                return findings
        elif beside.has_own_stub(course, module.name):
            findings.complaints += beside.keep_own_stub(course, module.name)
        else:
            findings.complaints += generated.check_stub(course, module, fix)
        if module.beside:
            beside.prove_beside(judge, exercises, findings)
            if course.solution(module.name).is_file():
                findings.complaints += _right_answers(judge, exercises, findings, with_advice=False)
        elif stock:
            _Proof(judge, exercises, findings).prove_for_the_seed(stock)
        else:
            _Proof(judge, exercises, findings).prove_all(fix, faults)
        if path := judge.suites.unkeyed.get(module.name):
            findings.counts[f"slow module (never stored, as it reads {path})"] += 1
            findings.is_reusable = False
    except NoSandbox:
        raise
    except AutograderError as error:
        findings.complaints.append(str(error))
    return findings


def _right_answers(
    judge: AdvisingJudge, exercises: Sequence[Exercise], findings: Findings, with_advice: bool
) -> Iterator[str]:
    """Complain of a right answer that fails, is held, or would be given advice."""
    module = judge.course.modules[exercises[0].module]
    answers = [("the solution", variants.solutions(judge.course), exercises)]
    for style, work in variants.alternatives(judge.course):
        written = list(filter(Program(work.sources).started, exercises))
        findings.counts["alternatives"] += len(written)
        chosen = exercises if module.beside and module.name in work.sources else written
        answers.append((f"the alternative in {style}/", work, chosen))
    for who, work, chosen in answers:
        graded = judge.grade(work, chosen)
        if graded.held:
            yield f"{who.capitalize()} is held. {graded.why_held()}"
        for exercise, result in zip(chosen, graded.exercises):
            recording = judge.probes.recording(exercise) if with_advice else None
            if result.status != "passed":
                yield (
                    f"{exercise.id}: {who} does not pass. If it is right, make the test fairer; "
                    f"if not, correct it.\n{result.feedback}\n{result.detail or ''}"
                ).rstrip()
            elif recording and (advice := looks_wrong(judge.observe(work, exercise), recording)):
                yield (
                    f"{exercise.id}: {who} behaves like a mistake ({advice}) Make the probes give "
                    "the same observation for every right answer."
                )


class _Proof:
    """The proof of a module whose tests run apart from the code."""

    def __init__(
        self, judge: AdvisingJudge, exercises: Sequence[Exercise], findings: Findings
    ) -> None:
        self.judge = judge
        self.course = judge.course
        self.exercises = exercises
        self.findings = findings
        self.module = judge.course.modules[exercises[0].module]
        judge.suites.solution(self.module.name)
        self.rules = Rules(judge, exercises, findings.counts)

    def prove_all(self, fix: bool, faults: bool) -> None:
        complaints, rules = self.findings.complaints, self.rules
        self._rehearse()
        complaints += generated.check_recordings(self.judge, self.module, fix)
        complaints += self.wording()
        complaints += _right_answers(self.judge, self.exercises, self.findings, with_advice=True)
        complaints += self.mistakes()
        complaints += against_pytest.differences(self.judge, self.exercises)
        complaints += rules.trivial_answers()
        if not complaints:  # or else these would only repeat them
            complaints += rules.own_parameter_names()
            complaints += rules.side_rules()
            complaints += rules.charged_once(thorough=faults)

    def prove_for_the_seed(self, stock: StockProof) -> None:
        """Prove that on this course's hidden cases, right answers pass and wrong ones do not."""
        complaints = self.findings.complaints
        self._rehearse()
        complaints += self.wording()  # which asks whether a test reaches each exception
        complaints += _right_answers(self.judge, self.exercises, self.findings, with_advice=False)
        for mistake in variants.mistakes(self.course, self.module.name):
            if mistake.id in stock.hidden_only:
                work = self.rules.with_code(mistake.code)
                (result,) = self.judge.grade(work, [mistake.exercise], quick=True).exercises
                if result.status == "passed":
                    complaints.append(_passes(mistake))
        complaints += self.rules.trivial_answers(in_process=True)

    def _rehearse(self) -> None:
        try:
            self.judge.prepare(self.exercises)
        except NoSandbox:
            raise
        except GraderFault as fault:
            remedy = against_pytest.passes_in_pytest(self.judge, self.module.name)
            raise GraderFault("\n".join([str(fault), *remedy])) from None

    def wording(self) -> Iterator[str]:
        """Complain where the docstrings and the tests ask for different things."""
        contract = self.course.contracts[self.module.name]
        file = self.rules.solutions.sources[self.module.name].file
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
            yield from untested_requirements(self.judge.suites, exercise)

    def mistakes(self) -> Iterator[str]:
        """Complain of a known mistake that passes, or that does not get its own advice."""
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
                work = self.rules.with_code(mistake.code)
                (result,) = self.judge.grade(work, [exercise]).exercises
                self.findings.counts["mistakes"] += 1
                label = f"{exercise.id}: the mistake {mistake.name}"
                if result.status == "passed":
                    yield _passes(mistake)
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
                    self.findings.hidden_only.append(mistake.id)


def _passes(mistake: variants.KnownMistake) -> str:
    return (
        f"{mistake.exercise.id}: the mistake {mistake.name} passes. Make a test in "
        f"tests/hidden/test_{mistake.exercise.module}.py catch it."
    )


def _states_ban(docstring: str, name: str) -> bool:
    words = "|".join(map(re.escape, [name.removesuffix(".*"), *_ALSO_CALLED.get(name, [])]))
    return bool(re.search(rf"(?<!\w)({words})(?!\w)", docstring, re.IGNORECASE))
