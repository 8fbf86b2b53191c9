"""The same jobs on Dask distributed. The course travels with them, so no disk is shared."""

import tempfile
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import distributed

from autograder.classroom.grading.graders import Graders, Outcomes, Work
from autograder.course import Course, Exercise, Settings
from autograder.course.files import graded_files, write_files
from autograder.course.key import digest, tools
from autograder.errors import GraderFault, InputError
from autograder.pool import Pool, Setup, close_judge, prepare
from autograder.sandbox.host.launch import NO_SANDBOX

WAIT_SECONDS = 20
# Tests and student code run on these, so each Dask worker must have the same versions.
_NEEDED_TOOLS = (
    "Python",
    "autograder",
    "hypothesis",
    "matplotlib",
    "msgpack",
    "msgspec",
    "numpy",
    "pytest",
)


@dataclass(frozen=True)
class Parcel:
    id: str
    files: dict[str, bytes]
    settings: Settings
    guards: tuple[str, ...]
    tools: dict[str, str]


class Cluster(Pool):
    lost = (distributed.KilledWorker,)

    def __init__(self, setup: Setup, exercises: Sequence[Exercise], address: str) -> None:
        super().__init__(setup, size=1)
        connect: Any = distributed.Client
        try:
            self._client = connect(address, timeout=WAIT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, timeout=WAIT_SECONDS)
        except (OSError, ValueError) as error:
            raise InputError(f"No Dask workers are ready at {address}: {error}") from None
        self.size = max(2, len(self._client.nthreads()))
        self._executor = self._client.get_executor(pure=False)
        try:
            self._client.run(_check_tools, _needed_tools(setup.settings))
        except ImportError as error:
            raise GraderFault(f"Install the autograder on each Dask worker: {error}") from None
        # As a task's result, it is sent to each worker once, and made again if a worker is lost.
        self._parcel = self._client.submit(_keep, _pack(setup, exercises), pure=False)

    def submit(self, job: Callable[..., Any], *arguments: object) -> Future[Any]:
        future: Future[Any] = self._executor.submit(_run, self._parcel, job, *arguments)
        return future

    def close(self) -> None:
        with suppress(OSError, RuntimeError, ImportError):
            self._client.run(_clear_up, on_error="ignore")
        self._client.close()


class ClusterGraders(Graders):
    def grade(self, work: Work) -> Outcomes:
        try:
            yield from super().grade(work)
        except (CancelledError, distributed.client.ClosedClientError):
            raise GraderFault("The Dask scheduler was lost. Run this again to resume.") from None


def _needed_tools(settings: Settings) -> dict[str, str]:
    names = {
        *_NEEDED_TOOLS,
        *(name.replace("sklearn", "scikit_learn") for name in settings.libraries),
    }
    return {name: version for name, version in tools().items() if name in names}


def _pack(setup: Setup, exercises: Sequence[Exercise]) -> Parcel:
    """Draw the cases here, where no student code runs, and pack them with the course."""
    course = Course(setup.root, setup.settings)
    prepare(replace(setup, guards=NO_SANDBOX), list(exercises))
    close_judge()
    files = graded_files(course.root) | {
        path.relative_to(course.root).as_posix(): path.read_bytes()
        for exercise in exercises
        for path in course.state.glob(f"cases/{exercise.id}.*.cases")
    }
    id = digest([files, repr(setup)])
    return Parcel(id, files, course.settings, setup.guards, _needed_tools(course.settings))


# On a worker: Dask may run tasks in many threads, but a judge belongs to one.
_thread = ThreadPoolExecutor(1)
_unpacked: dict[str, tuple[Setup, "tempfile.TemporaryDirectory[str]"]] = {}


def _keep(parcel: Parcel) -> Parcel:
    return parcel


def _check_tools(wanted: dict[str, str]) -> None:
    if differing := [name for name, version in wanted.items() if tools().get(name) != version]:
        raise GraderFault(
            f"A Dask worker has another version of {', '.join(differing)}, which could change "
            "marks. Install the same versions there as here, and restart it."
        )


def _run(parcel: Parcel, job: Callable[..., Any], *arguments: object) -> Any:
    _check_tools(parcel.tools)
    scratch = distributed.get_worker().local_directory
    return _thread.submit(lambda: job(_unpack(parcel, scratch), *arguments)).result()


def _unpack(parcel: Parcel, scratch: str) -> Setup:
    if parcel.id not in _unpacked:
        _forget()
        folder = tempfile.TemporaryDirectory(prefix="course-", dir=scratch)
        root = Path(folder.name).resolve()
        write_files(root, parcel.files)
        _unpacked[parcel.id] = Setup(root, parcel.settings, parcel.guards), folder
    return _unpacked[parcel.id][0]


def _forget() -> None:
    close_judge()
    while _unpacked:
        _unpacked.popitem()[1][1].cleanup()


def _clear_up() -> None:
    _thread.submit(_forget).result()
