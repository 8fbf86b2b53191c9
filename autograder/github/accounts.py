"""Whose work to collect, and from where: forks, deleted forks and a roster's repositories."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from autograder.classroom.gradebook.people import fold
from autograder.classroom.hand_ins.roster import RosterRow
from autograder.errors import InputError
from autograder.github.api import GitHub, Pull, Repository
from autograder.github.client import Refused


@dataclass
class Account:
    # The roster's id, or else the login.
    name: str
    login: str
    on_roster: bool = False
    # As the roster names it; otherwise `fork`, or else what is left in the pull requests.
    repository: str = ""
    fork: Repository | None = None
    pulls: list[Pull] = field(default_factory=list)


def list_accounts(
    github: GitHub, base: str | None, roster: Sequence[RosterRow]
) -> tuple[list[Account], dict[str, Refused]]:
    """Return the accounts, and the forks whose own forks GitHub would not list."""
    unlisted: dict[str, Refused] = {}
    if base is None and not any(student.repository for student in roster):
        raise InputError(
            "Name the student repository, as OWNER/NAME, or give a --roster with a `repository` "
            "column."
        )
    if roster and not any(student.github or student.repository for student in roster):
        raise InputError("The roster needs a `github` column, to match forks to students.")
    accounts = [Account(s.id, s.github, True, s.repository) for s in roster]
    if base is None:
        return accounts, unlisted
    by_login = {fold(account.login): account for account in accounts}

    def account_of(login: str) -> Account:
        if fold(login) not in by_login:
            accounts.append(by_login.setdefault(fold(login), Account(login, login)))
        return by_login[fold(login)]

    pulls: dict[str, list[Pull]] = defaultdict(list)
    for pull in github.each(f"/repos/{base}/pulls", Pull, state="all"):
        # Anybody can open a pull request from somebody else's branch; that speaks for neither.
        owner = pull.head.repo.owner.login if pull.head.repo else (pull.head.label or "")
        owner = owner.partition(":")[0]
        if pull.user and fold(owner) in (fold(pull.user.login), "unknown repository", ""):
            pulls[pull.user.login].append(pull)
    for fork in _forks(github, base, unlisted):
        account = account_of(fork.owner.login)
        if account.fork is None:
            account.fork = fork
            own = pulls.pop(fork.owner.login, [])
            account.pulls = [p for p in own if p.head.repo and p.head.repo.id == fork.id]
    for login, own in pulls.items():
        # A fork that was deleted, or is not listed because it has left the network.
        if left := [p for p in own if not p.head.repo or fold(p.head.repo.full_name) != fold(base)]:
            account_of(login).pulls = left
    return accounts, unlisted


def _forks(github: GitHub, repository: str, unlisted: dict[str, Refused]) -> Iterator[Repository]:
    for fork in list(github.each(f"/repos/{repository}/forks", Repository, sort="oldest")):
        yield fork
        if fork.forks_count:  # a student may fork a classmate's fork
            try:
                yield from _forks(github, fork.full_name, unlisted)
            except Refused as refusal:
                unlisted[fork.full_name] = refusal
