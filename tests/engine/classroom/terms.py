"""A model-written term, as the commands that an instructor runs and the facts behind them."""

import random
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from tests.engine.classroom.classes import NOTHING, RIGHT, write

WEIGHTS = [10, 10, 15, 15, 20, 30]
GROUP_WEEKS = (2, 4)
FREE_DAYS = 3
# Of 3 points. With neither function right, the last earns nothing.
ANSWERS = {3: RIGHT, 1: NOTHING, 0: NOTHING.replace("return np.asarray", "np.asarray")}


def due(week):
    return datetime(2025, 9, 5, 17, tzinfo=UTC) + timedelta(weeks=week)


SETTINGS = f"\n[tool.autograder.term]\ndrop_lowest = 1\nlate_days = {FREE_DAYS}\n" + "".join(
    f"""
[tool.autograder.assignments.w{week}]
modules = ["stats"]
deadline = "{due(week):%Y-%m-%d %H:%M}Z"
late = {{ percent_per_day = 15, zero_after_days = 4 }}
weight = {weight}
groups = {str(week in GROUP_WEEKS).lower()}
droppable = {str(week != 5).lower()}
"""
    for week, weight in enumerate(WEIGHTS)
)


@dataclass
class Fact:
    """What happened to one student in one week."""

    points: int | None = None  # None if nothing was handed in
    hours_late: float = 0
    unreadable: bool = False
    extension_days: int = 0
    excused: bool = False
    override: float | None = None
    adjustment: float = 0


@dataclass
class Term:
    # By student and week.
    facts: dict = field(default_factory=dict)
    # Each is a command's name, its assignment, and its other arguments.
    commands: list = field(default_factory=list)
    drop_out: str = ""


def make_term(folder, size, decisions=4):
    """Write the hand-ins and rosters. Each week has `decisions` entries, and week 1 a regrade."""
    chance, ids = random.Random(size), [f"student-{n:04}" for n in range(size)]
    term = Term({id: [Fact() for _ in WEIGHTS] for id in ids}, drop_out=ids[-1])

    def hand_in(week, label, members):
        points, hours = (
            chance.choice([3, 3, 3, 1, 1, 0]),
            chance.choice([-5] * 6 + [2, 30, 70, 130]),
        )
        if unreadable := chance.random() < 0.01:
            write(folder, {f"w{week}/{label}/work.pdf": "%PDF"})
        else:
            time = (due(week) + timedelta(hours=hours)).isoformat()
            write(folder / f"w{week}/{label}", {"stats.py": ANSWERS[points], "timestamp.txt": time})
        for fact in (term.facts[id][week] for id in members):
            fact.points, fact.hours_late, fact.unreadable = points, hours, unreadable

    for week in range(len(WEIGHTS)):
        name, present = f"w{week}", ids if week < 3 else ids[:-1]
        lines = [f"{id},Student {n},Team {n // 3}\n" for n, id in enumerate(present)]
        write(folder, {f"{name}.csv": "id,name,group\n" + "".join(lines)})
        step = 3 if week in GROUP_WEEKS else 1
        for start in range(0, len(present), step):
            members = present[start : start + step]
            label = f"Team {start // 3}" if step > 1 and start % 2 else chance.choice(members)
            if chance.random() > 0.06:
                hand_in(week, label, members)
        term.commands.append(["grade", name, folder / name, "--roster", folder / f"{name}.csv"])
        for n, id in enumerate(chance.sample(present, decisions)):
            fact = term.facts[id][week]
            if n % 4 == 0:
                fact.extension_days = 2
                command = ["extend", name, id, (due(week) + timedelta(days=2)).isoformat()]
            elif n % 4 == 1:
                fact.excused, command = True, ["excuse", name, id]
            elif n % 4 == 2:
                fact.override, command = 2.5, ["override", name, id, "2.5"]
            else:
                fact.adjustment, command = -0.25, ["adjust", name, id, "-0.25"]
            term.commands.append([*command, "--reason=model-written"])

    # Some of week 1 turns out to have been the wrong files, and is graded again at the end.
    for path in (folder / "w1").glob("*/*"):
        write(folder / "first-w1", {path.relative_to(folder / "w1"): path.read_bytes()})
    regrade = next(command for command in term.commands if command[:2] == ["grade", "w1"])
    term.commands.append(list(regrade))
    regrade[2] = folder / "first-w1"
    for id in chance.sample(ids, size // 10):
        for path in (folder / "w1" / id).glob("*"):
            path.unlink()
        hand_in(1, id, [id])
    term.commands.append(["withdraw", None, term.drop_out, "--reason=model-written"])
    return term
