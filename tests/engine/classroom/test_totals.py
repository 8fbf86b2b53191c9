import math
import random
from fractions import Fraction
from itertools import combinations

import pytest

from autograder.classroom.marks.totals import Column, Standing, _average, _drop
from tests.engine.classroom.classes import NOTHING, RIGHT, WEEK, edit, scores, table
from tests.engine.classroom.terms import ANSWERS, FREE_DAYS, SETTINGS, WEIGHTS, make_term


def totals(out):
    return {row["id"]: row for row in table(out / "totals.csv")}


def expected_total(facts):
    """From the term's facts and the rules in the docs, in exact arithmetic."""
    free, shares = FREE_DAYS, {}
    for week, fact in enumerate(facts):
        if fact.excused:
            continue
        if fact.override is not None:
            points = Fraction(fact.override)
        elif fact.unreadable:
            return None
        elif fact.points is None:
            points = 0
        else:
            days = max(0, math.ceil(fact.hours_late / 24) - fact.extension_days)
            spent = min(free, days) if days - free <= 4 and fact.points else 0
            free, days = free - spent, days - spent
            points = fact.points * (1 - Fraction(15, 100) * days if days <= 4 else 0)
            points = max(0, points + Fraction(fact.adjustment))
        shares[week] = Fraction(points) / 3

    def average(weeks):
        return sum(shares[w] * WEIGHTS[w] for w in weeks) / sum(WEIGHTS[w] for w in weeks)

    return float(100 * max(average(shares.keys() - {week}) for week in (None, 0, 1, 2, 3, 4)))


@pytest.mark.parametrize(
    ("size", "decisions"), [(15, 4), pytest.param(200, 16, marks=pytest.mark.slow)]
)
def test_a_term_s_totals_equal_an_independent_calculation(
    do, out, settings, tmp_path, size, decisions
):
    edit(settings, WEEK, SETTINGS)
    term = make_term(tmp_path, size, decisions)
    for command, assignment, *arguments in term.commands:
        do(command, *arguments, assignment=assignment)
    do("totals")
    found = totals(out)
    assert found.keys() == term.facts.keys()
    left = found.pop(term.drop_out)
    assert (left["status"], left["total"]) == ("withdrawn", "")
    for id, row in found.items():
        total = float(row["total"]) if row["total"] else None
        assert total == pytest.approx(expected_total(term.facts[id]), abs=0.00501), id
    # Late days that the regrade moved have reached the later weeks' own files.
    for name in (f"w{week}" for week in range(6)):
        for id, score in scores(out / "assignments" / name).items():
            if score and id in found:
                assert float(found[id][name]) == pytest.approx(float(score) * 100 / 3, abs=0.00501)


@pytest.fixture
def two_weeks(settings):
    second = WEEK.replace(".week]", ".next]").replace("2026-10-23", "2026-10-30")
    settings.write_text(settings.read_text() + second)


def test_work_with_no_mark_is_never_a_silent_zero(grade_class, do, out, settings, two_weeks):
    roster = "id\nheld\nmissing\nexcused\nextended\n"
    grade_class(
        {f"{id}/stats.py": RIGHT for id in [*roster.split()[1:], "left"]}, roster + "left\n"
    )
    assert "Not graded yet, and left out: next." in do("totals")
    assert {(row["total"], row["status"]) for row in totals(out).values()} == {("100", "so far")}

    grade_class({"held/work.pdf": "%PDF"}, roster, assignment="next")
    do("excuse", "excused", "--reason=x", assignment="next")
    do("extend", "extended", "2999-01-01 10:00", "--reason=x", assignment="next")
    assert {id: (row["total"], row["so_far"], row["next"]) for id, row in totals(out).items()} == {
        "held": ("", "100", "unreadable"),
        "missing": ("50", "50", "0"),
        "excused": ("100", "100", "excused"),
        "extended": ("", "100", "not yet due"),
        "left": ("", "100", "not on the roster"),
    }
    assert "Falling behind:\n  missing: missed next\n" in do("totals")
    grade_class({"whose/stats.py": RIGHT}, roster, assignment="next")
    assert totals(out)["missing"]["next"] == "may be unmatched"

    settings.write_text(settings.read_text() + "weight = 2\n")
    assert "have a weight, but not week" in do("totals", refused=True)
    assert "have a weight, but not week" in do("report")


def test_a_student_is_one_row_whatever_each_week_calls_them(grade_class, do, out, two_weeks):
    grade_class({"S1/stats.py": RIGHT, "s2/stats.py": RIGHT}, "id,email\nS1,\ns2,two@example.edu\n")
    files = {"s1/stats.py": NOTHING, "two@example.edu/stats.py": RIGHT}
    grade_class(files, assignment="next")
    do("totals")
    found = {id: row["total"] for id, row in totals(out).items()}
    assert found == {"s1": "66.67", "two@example.edu": "100"}


def test_moodle_s_numbers_are_not_taken_for_ids(grade_class, do, out, two_weeks):
    def work(*labels):
        names = (f"{label}_assignsubmission_file/stats.py" for label in labels)
        return dict(zip(names, [RIGHT, NOTHING]))

    grade_class(work("Student One_7", "Student Two_8"))
    grade_class(work("Student One_8", "Student Two_9"), assignment="next")
    do("totals")
    found = {row["name"]: row["total"] for row in totals(out).values()}
    assert found == {"Student One": "100", "Student Two": "33.33"}


def test_a_final_assignment_keeps_its_late_days(grade_class, do, out, settings, two_weeks):
    settings.write_text(settings.read_text() + "[tool.autograder.term]\nlate_days = 2\n")
    grade_class({"a/stats.py": RIGHT})
    grade_class({"a/stats.py": RIGHT, "a/timestamp.txt": "2026-11-01 10:00"}, assignment="next")
    assert "In next, a: 3 -> 2.7" in do("time", "a", "2026-10-24 10:00")
    do("finalise", assignment="next")
    do("time", "a", "2026-10-25 10:00")
    assert [scores(out / "assignments" / name)["a"] for name in ("week", "next")] == ["2.7"] * 2


def test_an_assignment_in_another_gradebook_can_be_added(grade_class, do, out, two_weeks, tmp_path):
    grade_class({"a/stats.py": RIGHT})
    grade_class({"a/stats.py": NOTHING}, None, "--out", tmp_path / "other", assignment="next")
    do("totals", "--also", tmp_path / "other")
    assert totals(out)["a"]["total"] == "66.67"
    do("report")
    assert totals(out)["a"]["total"] == "66.67"


def test_one_assignment_in_two_gradebooks_is_refused(grade_class, do, tmp_path):
    grade_class({"a/stats.py": RIGHT})
    grade_class({"b/stats.py": RIGHT}, None, "--out", tmp_path / "other")
    assert "week is graded in both" in do("totals", "--also", tmp_path / "other", refused=True)
    do("totals")


def test_a_match_does_not_change_which_assignment_was_graded_last(grade_class, do, out, two_weeks):
    grade_class({"final/stats.py": RIGHT}, "id\na\n")
    grade_class({"a/stats.py": RIGHT}, assignment="next")
    do("match", "final", "a")
    do("override", "a", "1", "--reason=x", assignment=None)
    assert [scores(out / "assignments" / name)["a"] for name in ("week", "next")] == ["3", "1"]


def test_no_late_day_is_spent_on_work_that_earned_nothing(
    grade_class, do, out, settings, two_weeks
):
    settings.write_text(settings.read_text() + "[tool.autograder.term]\nlate_days = 2\n")
    grade_class({"a/stats.py": ANSWERS[0], "a/timestamp.txt": "2026-10-25 10:00"})
    grade_class({"a/stats.py": RIGHT, "a/timestamp.txt": "2026-11-01 10:00"}, assignment="next")
    assert scores(out) == {"a": "3"}


def test_a_better_mark_never_lowers_a_total():
    def total(percents):
        cells = [Standing(c, "marked", p) for c, p in zip(columns, percents) if p is not None]
        _drop(cells := [cell for cell in cells if cell.column.weight], drops)
        assert sum(c.dropped for c in cells) <= drops
        assert all(c.column.droppable for c in cells if c.dropped)
        return _average([cell for cell in cells if not cell.dropped])

    def best_of_all_choices(percents):
        kept = [(c, p) for c, p in zip(columns, percents) if p is not None and c.weight]
        return max(
            sum(c.weight * p for c, p in rest) / sum(c.weight for c, _ in rest)
            for size in range(max(1, len(kept) - drops), len(kept) + 1)
            for rest in combinations(kept, size)
            if all(c.droppable or (c, p) in rest for c, p in kept)
        )

    chance = random.Random(1)
    for _ in range(3000):
        size, drops = chance.randint(1, 7), chance.randint(0, 4)
        weights = [1, *(chance.choice([0, 0.5, 1, 10, 45, 1000]) for _ in range(size - 1))]
        columns = [Column(str(n), None, w, chance.random() < 0.8) for n, w in enumerate(weights)]
        # None is excused.
        marks = [
            50,
            *(chance.choice([None, 0, 50, 100, chance.random() * 100]) for _ in weights[1:]),
        ]
        before = total(marks)
        assert before == pytest.approx(best_of_all_choices(marks), abs=1e-7)
        for n in (n for n, mark in enumerate(marks) if mark is not None):
            raised = [*marks[:n], chance.uniform(marks[n], 100), *marks[n + 1 :]]
            assert total(raised) >= before - 1e-7


def test_a_late_day_that_a_better_mark_takes_from_later_work_is_listed(
    grade_class, do, out, settings, two_weeks
):
    edit(settings, "assignments.week]", "assignments.week]\nweight = 1")
    settings.write_text(
        settings.read_text() + "weight = 99\n[tool.autograder.term]\nlate_days = 1\n"
    )
    grade_class({"a/stats.py": ANSWERS[0], "a/timestamp.txt": "2026-10-24 10:00"})
    grade_class({"a/stats.py": RIGHT, "a/timestamp.txt": "2026-10-31 10:00"}, assignment="next")
    do("totals")
    assert totals(out)["a"]["total"] == "99"
    said = do("override", "a", "1", "--exercise=mean", "--reason=appeal")
    assert totals(out)["a"]["total"] == "89.43"
    assert "In next, a: 3 -> 2.7" in said and "earlier work has taken its free late days" in said
    # It stays listed, since the better mark may have come from the marking app.
    for _ in range(2):
        assert "whose free late days earlier work has taken: a" in do("totals")
        assert "may have lowered the total" in do("report", assignment="next")
    do("extend", "a", "2026-10-31 17:00", "--reason=x", assignment="next")
    assert "earlier work" not in do("totals")


def test_later_pages_follow_a_late_day_that_moves_no_mark(
    grade_class, do, out, settings, two_weeks
):
    settings.write_text(settings.read_text() + "[tool.autograder.term]\nlate_days = 2\n")
    grade_class({"a/stats.py": RIGHT})
    grade_class({"a/stats.py": RIGHT, "a/timestamp.txt": "2026-10-31 10:00"}, assignment="next")
    page = out / "assignments/next/feedback/a.html"
    assert "which leaves 1." in page.read_text()
    do("time", "a", "2026-10-24 10:00")
    assert "which leaves 0." in page.read_text()


def test_missing_work_with_an_override_of_0_is_still_missing(grade_class, do, out):
    grade_class({"a/stats.py": RIGHT}, "id\na\nb\nc\n")
    do("override", "b", "0", "--reason=x")
    do("override", "c", "2", "--reason=oral")
    assert "b: averages 0%; missed week" in do("totals")
    assert [row["missing"] for row in totals(out).values()] == ["", "week", ""]


@pytest.mark.parametrize("is_graded", [False, True])
def test_the_sample_assignment_does_not_count(grade_class, do, out, settings, is_graded):
    sample = '[tool.autograder.assignments.sample]\nsubmissions = "examples/class"\n'
    settings.write_text(f'{settings.read_text()}weight = 1\n{sample}modules = ["stats"]\n')
    if is_graded:
        grade_class({"z/stats.py": NOTHING}, assignment="sample")
    grade_class({"a/stats.py": RIGHT})
    do("totals")
    assert [(row["total"], row["status"]) for row in totals(out).values()] == [("100", "complete")]


def test_an_entry_is_confirmed_with_its_assignment(grade_class, do, two_weeks):
    grade_class({"a/stats.py": RIGHT})
    grade_class({"a/stats.py": RIGHT}, assignment="next")
    said = do("time", "a", "2026-10-24 10:00", assignment=None)
    assert said.startswith("Recorded for next: a, time (2026-10-24T10:00:00+01:00)")
