"""Time a whole process or many calls, and print tables."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import numpy as np

FORETEXT = str(Path(sys.executable).with_name("foretext"))
# A child inherits its parent's peak memory, so a small process starts the command and reports on it.
_LAUNCHER = """
import os, sys, time
began = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
print(time.perf_counter() - began, usage.ru_maxrss * 1024, file=open(sys.argv[1], "w"))
sys.exit(os.waitstatus_to_exitcode(status))
"""


class Run(NamedTuple):
    seconds: float
    peak: float  # resident bytes
    output: str


def run(*command, stdin=os.devnull, env=None):
    with open(stdin, "rb") as source, tempfile.NamedTemporaryFile("r") as report:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, report.name, *map(str, command)]
        done = subprocess.run(launch, stdin=source, capture_output=True, text=True, env=os.environ | (env or {}))
        if done.returncode:
            sys.exit(f"{command} failed:\n{done.stderr[-2000:]}")
        return Run(*map(float, report.read().split()), done.stdout)


def median_run(times, *command, **options):
    """After one run that warms the caches."""
    runs = sorted([run(*command, **options) for _ in range(times + 1)][1:])
    return runs[times // 2]._replace(peak=max(each.peak for each in runs))


def timed(call):
    began = time.perf_counter()
    result = call()
    return time.perf_counter() - began, result


def latency(call, inputs):
    """The median and the 99th percentile, in microseconds."""
    seconds = []
    for each in inputs:
        began = time.perf_counter()
        call(each)
        seconds.append(time.perf_counter() - began)
    return np.percentile(seconds, [50, 99]) * 1e6


def table(*headings):
    """Print the head of a Markdown table. Returns a function that prints a row."""

    def row(*cells):
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)

    print()
    row(*headings)
    row(*["---"] * len(headings))
    return row
