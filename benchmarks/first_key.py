"""The time from a process's start to its first answered key, for `foretext api` and the browser's host.

    python -m benchmarks.first_key [--against OTHER/bin/python] [--rounds 3]

The very first run has an empty folder for Numba's cache. A later run has what the first left there.
"""

import argparse
import sys
import tempfile
import time
from contextlib import contextmanager
from statistics import median

from benchmarks.serving import api, post_edits, started
from benchmarks.timing import table
from foretext.serve.browser.messages import read_message, write_message

TEXT = "Thank you very m"


@contextmanager
def http_api(python, **variables):
    with api(python, **variables) as address:
        yield lambda: post_edits(address, TEXT)


@contextmanager
def browser_host(python, **variables):
    with started(python, "foretext.serve.browser", **variables) as process:

        def ask():
            place = {"site": "example.org", "frame": "example.org", "private": False}
            write_message(process.stdin, {"id": 1, "type": "edits", "before": TEXT, "after": "", "slots": 5, **place})
            return read_message(process.stdout)["edits"]

        yield ask


def first_key(server, python, cache, linger=0):
    began = time.perf_counter()
    with server(python, NUMBA_CACHE_DIR=cache) as ask:
        if not ask():
            sys.exit(f"{server.__name__} offered nothing.")
        seconds = time.perf_counter() - began
        time.sleep(linger)
    return seconds


def cold_and_warm(server, python, linger):
    with tempfile.TemporaryDirectory() as cache:
        return first_key(server, python, cache, linger), first_key(server, python, cache)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--against", metavar="PYTHON", help="the interpreter of another install, to measure as well")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument(
        "--linger", type=float, default=10, metavar="SECONDS", help="how long a first run stays up, to fill the cache"
    )
    options = parser.parse_args()
    pythons = {"this": sys.executable} | ({"other": options.against} if options.against else {})
    row = table("median time to the first key", "install", "very first run", "later run")
    for server in (http_api, browser_host):
        times = {name: [] for name in pythons}
        for _ in range(options.rounds):
            for name, python in pythons.items():
                times[name].append(cold_and_warm(server, python, options.linger))
        for name, pairs in times.items():
            row(
                server.__name__.replace("_", " "), name, *(f"{median(each):.2f} s" for each in zip(*pairs, strict=True))
            )


if __name__ == "__main__":
    main()
