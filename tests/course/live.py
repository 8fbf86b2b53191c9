"""Reads {name: [exercise ids, pytest arguments]}, and prints each run's verdicts."""

import json
import multiprocessing
import os
import sys

import pytest

from autograder.judge import properties
from autograder.judge.items import IDENTITY
from autograder.judge.plugin import LiveRun
from autograder.sandbox.worker.generators import seed_new_generators


class Verdicts:
    def __init__(self, exercises):
        self.exercises = exercises
        self.passed = {}

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config, items):
        (run,) = (p for p in config.pluginmanager.get_plugins() if isinstance(p, LiveRun))
        items[:] = [item for item in items if run.identify(item).exercise.id in self.exercises]

    def pytest_runtest_makereport(self, item, call):
        test = item.stash[IDENTITY]
        key = (test.exercise.id, test.hidden, test.title, item.originalname)
        # In process, pytest.fail means right values and a broken side rule, which is marked apart.
        is_right = call.excinfo is None or call.excinfo.errisinstance(pytest.fail.Exception)
        self.passed[key] = self.passed.get(key, True) and is_right


def run(job):
    exercises, arguments = job
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
    seed_new_generators()  # as a worker does, so that an unseeded generator is charged once
    verdicts = Verdicts(exercises)
    options = ["--in-process", "--tb=no", "--disable-plugin-autoload", "-p", "no:cacheprovider"]
    pytest.main([*options, *arguments], [verdicts])
    return sorted([*key[:3], passed] for key, passed in verdicts.passed.items())


if __name__ == "__main__":
    properties.PHASES = ("explicit", "generate")  # shrinking changes no verdict
    runs = json.load(sys.stdin)
    with multiprocessing.get_context("fork").Pool(1, maxtasksperchild=1) as pool:
        print(json.dumps(dict(zip(runs, pool.map(run, runs.values(), chunksize=1)))))
