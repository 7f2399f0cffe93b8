"""Measure what a command costs, and print a row of results."""

import os
import subprocess
import sys
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

COMMAND = [sys.executable, "-m", "ontoextract"]


@dataclass(frozen=True)
class Cost:
    cpu_seconds: float
    wall_seconds: float
    peak_megabytes: float
    """The peak memory of its largest process."""


def run(*arguments: object, environment: Mapping[str, str] | None = None) -> Cost:
    """Run the command and return its cost. Status 1, for a page that it cannot read, is accepted."""
    start = time.perf_counter()
    command = [*COMMAND, *map(str, arguments)]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, env=environment)
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"ontoextract {arguments[0]} ended with status {process.returncode}")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(usage.ru_utime + usage.ru_stime, time.perf_counter() - start, peak)


def cpu_seconds(work: Callable[[], object]) -> float:
    """Return the CPU time that this process, with all its threads, spends on some work."""
    start = time.process_time()
    work()
    return time.process_time() - start


def disk_bytes(folder: Path) -> int:
    """Return the size of a folder's files. Snapshots share files by hard links, and each of those counts once."""
    files = (file.stat() for file in folder.rglob("*") if file.is_file())
    return sum({file.st_ino: file.st_size for file in files}.values())


def report(what: str, figure: str, detail: str = "") -> None:
    print(f"{what:58}{figure:>10}  {detail}", flush=True)
