"""Timing a command on chosen cores, with the peak memory of its whole process tree."""

import os
import select
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

ROOT = Path(__file__).resolve().parents[1]
AUTOGRADER = (sys.executable, "-P", "-m", "autograder")


@dataclass(frozen=True)
class Run:
    seconds: float
    # Proportional set size, so that pages shared after a fork count once.
    tree_mb: float
    # The resident size of the first process alone.
    own_mb: float
    output: str


def measure(
    command: Sequence[object],
    cwd: Path,
    cores: int = 1,
    statuses: Iterable[int] = (0,),
    path: Path | None = None,
    sample_seconds: float = 0.25,
) -> Run:
    chosen = sorted(os.sched_getaffinity(0))[-cores:]
    environment = {**os.environ, "OPENBLAS_NUM_THREADS": "1"}
    environment.pop("PYTHONDONTWRITEBYTECODE", None)  # every tool gets its usual caches
    if path:
        environment["PATH"] = f"{path}{os.pathsep}{environment['PATH']}"
    tree = own = 0
    with tempfile.TemporaryFile("w+") as output:
        start = time.perf_counter()
        process = psutil.Popen(
            list(map(str, command)),
            cwd=cwd,
            env=environment,
            stdout=output,
            stderr=subprocess.STDOUT,
            preexec_fn=lambda: os.sched_setaffinity(0, chosen),
        )
        ended = os.pidfd_open(process.pid)
        while not select.select([ended], [], [], sample_seconds)[0]:
            with suppress(psutil.Error, IndexError):
                family = [process, *process.children(recursive=True)]
                tree = max(tree, sum(member.memory_full_info().pss for member in family))
                status = Path(f"/proc/{process.pid}/status").read_text()
                own = max(own, int(status.split("VmHWM:")[1].split()[0]) * 1024)
        seconds = time.perf_counter() - start
        os.close(ended)
        output.seek(0)
        text = output.read()
    if process.wait() not in statuses:
        raise SystemExit(f"{command} failed:\n{text[-3000:]}")
    return Run(seconds, tree / 2**20, own / 2**20, text)


def median_seconds(runs: Iterable[Run]) -> float:
    return statistics.median(run.seconds for run in runs)


def report(label: str, value: str) -> None:
    print(f"  {label:57} {value}", flush=True)
