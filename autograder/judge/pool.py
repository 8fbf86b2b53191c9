"""Spreading work on a course over the machine's cores, a module at a time."""

import multiprocessing
import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from itertools import groupby
from typing import TypeVar

from autograder.course import Exercise

T = TypeVar("T")


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def for_each_module(
    work: Callable[[list[Exercise]], T], exercises: Sequence[Exercise], jobs: int | None = None
) -> Iterator[tuple[str, T]]:
    groups = {name: list(group) for name, group in groupby(exercises, key=lambda e: e.module)}
    jobs = min(jobs or core_count(), len(groups))
    if jobs <= 1:
        yield from zip(groups, map(work, groups.values()))
        return
    pool = ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"))
    try:
        yield from zip(groups, pool.map(work, groups.values()))
    finally:
        pool.shutdown(cancel_futures=True)
