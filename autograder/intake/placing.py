"""Lining up a handed-in notebook with the imported one that it came from."""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher

from msgspec.structs import replace

from autograder.course import Course
from autograder.intake.cells import join_cells
from autograder.intake.plan import HANDED_IN, GivenCell, Plan, read_plan
from autograder.source.source import Cell, Source

# For a given cell's index, the index of the handed-in cell that it is.
Matches = dict[int, int]
_SHORTEST_LINE = 6


def likeness(cells: Sequence[Cell], plan: Plan) -> float:
    """Return the share of the plan's cells whose own words are in a notebook.

    Names do not count, since every assignment has a "q1".
    """
    lines = {line for cell in cells for line in _lines(cell.text)}
    own = [found for found in _own_lines(plan) if found]
    return sum(not lines.isdisjoint(found) for found in own) / max(1, len(own))


def place(source: Source, plan: Plan) -> Source:
    """Say which given cell each cell is, and put back the course's cells that are missing."""
    cells = source.notebook or (Cell(source.text, number=1),)
    matches = _match(cells, plan)
    owners = {at: index for index, at in matches.items()}
    before: dict[int, list[Cell]] = {at: [] for at in range(len(cells) + 1)}
    answers: dict[int, tuple[str, ...]] = {}
    for index, given in enumerate(plan.cells):
        start, stop = _gap(index, matches, len(cells))
        if given.role == "answer":
            # It goes on into the cells that the student added after it.
            first = matches.get(index, start)
            last = min((at for at in owners if at > first), default=len(cells))
            for at in range(first, last if index in matches else stop):
                answers[at] = answers.get(at, ()) + given.answers
        elif given.role == "check":
            # Otter counts a question's last check, and makes a missing one at the end.
            named = [at + 1 for at, cell in enumerate(cells) if given.name in cell.names]
            at = max(named, default=len(cells) if given.text else stop)
            before[at].append(Cell(given=index))
        elif given.steps and index not in matches:
            # Set-up goes above whatever may be an answer, and a test below it.
            above = max((other for other in matches if other < index), default=-1)
            is_late = any(c.role == "answer" for c in plan.cells[above + 1 : index])
            is_late |= any(
                step.exercise for c in plan.cells[above + 1 : index + 1] for step in c.steps
            )
            before[stop if is_late else start].append(Cell(given=index))
    placed = []
    for at, cell in enumerate(cells):
        given = plan.cells[owners[at]] if at in owners else GivenCell("")
        cell = replace(cell, is_code=cell.is_code or (given.is_code and given.role == "answer"))
        if given.role == "fixed":
            cell = replace(cell, given=owners[at])
        elif _squeezed(cell.text) not in ("", _squeezed(given.text)):
            cell = replace(cell, answers=answers.get(at, ()))
        placed += [*before[at], cell]
    begun = sorted({name for cell in placed for name in cell.answers})
    begun += [HANDED_IN] if begun else []
    return replace(source, notebook=(*placed, *before[len(cells)]), begun=tuple(begun))


def _match(cells: Sequence[Cell], plan: Plan) -> Matches:
    """Find each given cell by its name, else by its id, its text, or a line that only it has."""
    matches: Matches = {}
    # Of a cell and its copies, the last counts, as in nbgrader.
    named = {name: at for at, cell in enumerate(cells) for name in cell.names if name}
    for index, given in enumerate(plan.cells):
        at = named.get(given.name, named.get(given.id))
        if at is not None and given.role != "check":
            matches[index] = at
    ours = [(given.is_code, _squeezed(given.text)) for given in plan.cells]
    theirs = [(cell.is_code, _squeezed(cell.text)) for cell in cells]
    taken = set(matches.values())
    for block in SequenceMatcher(None, ours, theirs).get_matching_blocks():
        for index, at in zip(range(block.a, block.a + block.size), range(block.b, len(cells))):
            if ours[index][1] and index not in matches and at not in taken:
                matches[index] = at
    lines = [set(_lines(cell.text)) for cell in cells]
    for index, own in enumerate(_own_lines(plan)):
        # A cell that only resembles a fixed one may hold the student's code, so is not replaced.
        if index not in matches and plan.cells[index].role in ("free", "answer"):
            found = [at for at in range(*_gap(index, matches, len(cells))) if own & lines[at]]
            if found := [at for at in found if at not in matches.values()]:
                matches[index] = found[0]
    return matches


def _gap(index: int, matches: Matches, size: int) -> tuple[int, int]:
    """Return the range of handed-in cells between the given cell's nearest neighbours."""
    above = max((other for other in matches if other < index), default=None)
    start = 0 if above is None else matches[above] + 1
    return start, min(
        (at for other, at in matches.items() if other > index and at >= start), default=size
    )


def _own_lines(plan: Plan) -> list[set[str]]:
    """Return, for each given cell, the lines that no other has."""
    lines = [set(_lines(given.text)) for given in plan.cells]
    counts = Counter(line for found in lines for line in found)
    return [{line for line in found if counts[line] == 1} for found in lines]


def _lines(text: str) -> Iterator[str]:
    return (line for line in map(_squeezed, text.splitlines()) if len(line) >= _SHORTEST_LINE)


def _squeezed(text: str) -> str:
    return "".join(text.split())


def filled_in(plan: Plan) -> Source:
    """Return the notebook with the hidden plan's solutions filled in."""
    cells = [
        Cell(given.solution or given.text, given.is_code, number, (given.name, given.id))
        for number, given in enumerate(plan.cells, 1)
    ]
    return place(Source("the solution", "", notebook=tuple(cells)), plan)


def given_code(course: Course, module: str) -> Source:
    """Return all the code that students were given."""
    cells = read_plan(course, module).cells
    return join_cells(module, [cell.text if cell.is_code else "" for cell in cells])
