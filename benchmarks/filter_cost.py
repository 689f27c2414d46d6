"""What the filter for secrets adds to training on hc-en/train, in processor time and by the clock.

python -m benchmarks.filter_cost [FORETEXT]   # beside --public-text, or beside another install's foretext command
"""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np

from benchmarks.texts import raw
from benchmarks.timing import FORETEXT, run, table

_ROUNDS = 5  # after one that warms the caches


def seconds(*command):
    before, clock, after = os.times(), run(*command).seconds, os.times()
    return after.children_user + after.children_system - before.children_user - before.children_system, clock


def main(model, other):
    train = ["train", raw(), "-o", model]
    commands = [[other, *train] if other else [FORETEXT, *train, "--public-text"], [FORETEXT, *train]]
    without, filtered = np.median([[seconds(*each) for each in commands] for _ in range(_ROUNDS + 1)][1:], axis=0)
    row = table("time", "without", "with the filter", "ratio")
    for name, base, cost in zip(("processor", "clock"), without, filtered, strict=True):
        row(name, f"{base:.2f} s", f"{cost:.2f} s", f"{cost / base:.2f}x")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "model"), sys.argv[1] if len(sys.argv) > 1 else None)
