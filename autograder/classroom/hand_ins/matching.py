"""Deciding whose each hand-in is. In any doubt, nobody gets its mark."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field

from autograder.classroom.gradebook.people import fold
from autograder.classroom.hand_ins.directory import RosterIndex, id_and_name, names_overlap
from autograder.classroom.hand_ins.labels import HandIn, Submitter
from autograder.classroom.hand_ins.roster import RosterRow
from autograder.errors import InputError

_SETTLE = "Settle it with `autograder class match`."


@dataclass
class Match:
    student: RosterRow
    hand_in: HandIn | None = None
    problem: str | None = None  # missing, unmatched or disputed
    note: str = ""
    # The group that handed it in together.
    team: str = ""


@dataclass
class _Claims:
    """The hand-ins that point to one student."""

    student: RosterRow
    hand_ins: list[HandIn] = field(default_factory=list)
    team: str = ""
    dispute: str = ""
    note: str = ""


def match(
    hand_ins: list[HandIn],
    roster: list[RosterRow] | None,
    chosen: Mapping[str, Sequence[str]] | None = None,
    groups: bool | None = None,
    digest: Callable[[HandIn], str] = lambda hand_in: hand_in.label,
) -> list[Match]:
    """Return a match for each student on the roster, in its order, then for each other hand-in.

    `chosen` has the instructor's own matches, by folded label. `groups` says whether one member
    hands in for a group, and may be None if that changes nothing.
    Those with one `digest` are the same.
    """
    matcher = _Matcher(roster)
    rest = [h for h in hand_ins if not matcher.place(h, (chosen or {}).get(fold(h.label)))]
    matcher.place_by_part([hand_in for hand_in in rest if not hand_in.paperwork])
    if groups is not False:
        matcher.share(digest, declared=bool(groups))
    matcher.place_paperwork([hand_in for hand_in in rest if hand_in.paperwork])
    return [matcher.settle(claims) for claims in matcher.claims.values()]


class _Matcher:
    def __init__(self, roster: list[RosterRow] | None) -> None:
        self._directory = RosterIndex(roster or [])
        self._has_roster = roster is not None
        self.claims = {fold(student.id): _Claims(student) for student in roster or []}

    def _give(
        self, hand_in: HandIn, students: Sequence[RosterRow], team: str = ""
    ) -> list[_Claims]:
        given = [self.claims.setdefault(fold(s.id), _Claims(s)) for s in students]
        for claims in given:
            claims.hand_ins.append(hand_in)
            claims.team = team or claims.team
        return given

    def place(self, hand_in: HandIn, chosen: Sequence[str] | None) -> bool:
        """Give a hand-in to whoever its label names. Return whether anybody was found."""
        directory = self._directory
        if chosen is not None or hand_in.submitters:
            people = (
                hand_in.submitters if chosen is None else [Submitter(c, "", "") for c in chosen]
            )
            members = list({fold(s.id): s for s in map(directory.submitter, people)}.values())
            group = {student.group for student in members}
            team = (group.pop() if len(group) == 1 else "") or hand_in.label
            self._give(hand_in, members, team if len(members) > 1 else "")
        elif members := directory.group_named(hand_in):
            for claims in self._give(hand_in, members, members[0].group):
                claims.dispute = directory.group_doubt(hand_in, members) or claims.dispute
        elif owners := directory.owners(hand_in):
            for claims in self._give(hand_in, owners):
                if len(owners) > 1:
                    names = " or ".join(map(id_and_name, owners))
                    claims.dispute = f"{hand_in.label} could belong to {names}."
                elif doubt := directory.doubt(hand_in, claims.student):
                    claims.dispute = doubt
                elif hand_in.kind == "canvas" and not names_overlap(hand_in, claims.student.name):
                    claims.team = hand_in.name
                    claims.note = (
                        f"{hand_in.label} seems to be a group's. For the other members to get its "
                        "mark, give the roster a `group` column, or the assignment a `groups` file."
                    )
        else:
            return False
        return True

    def place_by_part(self, hand_ins: list[HandIn]) -> None:
        """Place labels such as week-1-LOGIN, where one student fits and has nothing else."""
        empty = {id for id, claims in self.claims.items() if not claims.hand_ins}
        for hand_in in hand_ins:
            found = self._directory.named_within(hand_in)
            if len(found) == 1 and fold(found[0].id) in empty:
                (claims,) = self._give(hand_in, found)
                claims.note = "Only part of the hand-in's name is this student's."
                continue
            # An LMS's number could be somebody else's id on the roster.
            numbered = self._has_roster and hand_in.kind in ("canvas", "moodle", "brightspace")
            self._give(
                hand_in, [RosterRow(hand_in.label if numbered else hand_in.id, hand_in.name)]
            )

    def place_paperwork(self, hand_ins: list[HandIn]) -> None:
        """Note each loose document that has a student's id or name within its own."""
        if not hand_ins:
            return
        directory = RosterIndex([claims.student for claims in self.claims.values()])
        for hand_in in hand_ins:
            for student in directory.named_within(hand_in):
                claims = self.claims[fold(student.id)]
                if not claims.hand_ins:
                    claims.hand_ins.append(hand_in)  # so that it is held, and not taken as missing
                note = f"The loose file {hand_in.label} may be theirs. Put it in their folder."
                claims.note = f"{claims.note} {note}".strip()

    def share(self, digest: Callable[[HandIn], str], declared: bool) -> None:
        """Give a member's hand-in to the whole group."""
        for group in (group for group in self._directory.groups.values() if len(group) > 1):
            members, team = [self.claims[fold(s.id)] for s in group], group[0].group
            hand_ins = list({id(h): h for m in members for h in m.hand_ins}.values())
            if not declared and any(m.hand_ins != hand_ins for m in members):
                raise InputError(
                    f"The roster has groups, such as {team}, but nothing says whether this is "
                    "group work. Give the assignment `groups = true` if one member hands in for "
                    "all, or `groups = false` if each is marked alone; or give --groups or "
                    "--no-groups."
                )
            dispute = next((member.dispute for member in members if member.dispute), "")
            if len(hand_ins) > 1 and len(set(map(digest, hand_ins))) > 1:
                labels = " and ".join(hand_in.label for hand_in in hand_ins)
                dispute = f"The group {team} handed in {labels}, which differ."
            for member in members if hand_ins else ():
                member.hand_ins = member.hand_ins[:1] or hand_ins[:1]
                member.note = "" if member.team else member.note
                member.team, member.dispute = team, dispute

    def settle(self, claims: _Claims) -> Match:
        student, found = claims.student, claims.hand_ins
        if claims.dispute:
            return Match(student, None, "disputed", f"{claims.dispute} {_SETTLE}")
        if len(found) > 1:
            labels = " and ".join(hand_in.label for hand_in in found)
            return Match(student, None, "disputed", f"{labels} have the same owner. {_SETTLE}")
        if not found:
            return Match(student, None, "missing", "Nothing was handed in.")
        if self._has_roster and fold(student.id) not in self._directory.by_id:
            note = self._directory.why_unmatched(found[0], student)
            return Match(student, found[0], "unmatched", f"{note} {_SETTLE}", claims.team)
        return Match(student, found[0], None, claims.note, claims.team)
