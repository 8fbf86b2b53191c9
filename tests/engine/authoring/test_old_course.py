"""A course that version 0.1.0 made."""

import json
import zipfile
from pathlib import Path

import pytest

from autograder.course import Course

FIXTURE = Path(__file__).parents[1] / "fixtures" / "course-0.1.0.zip"


@pytest.fixture
def course(tmp_path):
    with zipfile.ZipFile(FIXTURE) as archive:
        archive.extractall(tmp_path / "old")
    return Course.find(tmp_path / "old")


def test_it_is_checked_and_graded_as_it_stands(cli, hand_in):
    assert json.loads(cli("check", "mean", "--json").stdout)["exercises"][0]["score"] == 0
    right = json.loads(cli("grade", "solutions", "--only=mean", "--json").stdout)
    assert right["score"] == right["max_score"] == 1
    work = hand_in({"descriptive.py": "def mean(x):\n    return sum(x) / (len(x) - 1)\n"})
    (wrong,) = json.loads(cli("grade", work, "--only=mean", "--json").stdout)["exercises"]
    assert (wrong["status"], wrong["score"]) in (("failed", 0), ("error", 0))
