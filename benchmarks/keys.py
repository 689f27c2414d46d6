"""The time for a key, beside Presage's. Both get every key of one file, with the same number of slots, in one run.

    python -m benchmarks.keys [--file everyday-en/dev/mail.txt] [--every 10] [--cases edits plain]

Presage runs its n-gram predictor alone, and does not learn. Each line is typed into an empty field, and each case
starts with empty caches. A ratio is Presage's time over ours.
"""

import argparse
import tempfile
import time
from functools import cache
from pathlib import Path

import numpy as np

import foretext
from benchmarks.peers import Presage
from benchmarks.texts import data, lines
from benchmarks.timing import table
from foretext.cache import clear_caches

SLOTS = {"edits": 5, "profile": 5, "suggest": 3, "fifty": 50, "plain": 3}
TITLES = {
    "edits": "`edits`",
    "profile": "`edits`, with a profile and a message",
    "suggest": "`suggest`",
    "fifty": "`suggest`",
    "plain": "`suggest`, with `plain=True`",
}
PROFILE_WORDS, MESSAGE_LENGTH = 60_000, 2000
WARM_UP = "Thnak you very much, and"  # so that imports and compiling are not counted as a key's time


def microseconds(ask, line):
    """For each key of a line."""
    times = []
    for end in range(len(line)):
        before, began = line[:end], time.perf_counter()
        ask(before)
        times.append(1e6 * (time.perf_counter() - began))
    return times


def typing(ask, typed):
    microseconds(ask, WARM_UP)
    return [each for line in typed for each in microseconds(ask, line)]


def replying(k, text, every):
    """Each line answers those before it, and is then learned, so the next line's first key meets a changed profile."""
    times = []
    with tempfile.TemporaryDirectory() as folder:
        predictor = foretext.load(profile=Path(folder, "profile.db"))
        predictor.learn(earlier_mail())
        microseconds(lambda before: predictor.edits(before, "", k, WARM_UP), WARM_UP)
        for number in range(0, len(text), every):
            message = "\n".join(text[number:] + text[:number])[-MESSAGE_LENGTH:]  # The first lines answer the last.
            times += microseconds(lambda before, message=message: predictor.edits(before, "", k, message), text[number])
            predictor.learn(text[number])
        predictor.profile.close()
    return times


def earlier_mail():
    found, words = [], 0
    for line in lines(data("everyday-en/train/enron.txt.gz")):
        found.append(line)
        words += len(line.split())
        if words >= PROFILE_WORDS:
            break
    return "\n".join(found)


def ours(case, text, every):
    k = SLOTS[case]
    clear_caches()
    if case == "profile":
        return replying(k, text, every)
    predictor = foretext.load(plain=case == "plain")
    query = predictor.edits if case == "edits" else predictor.suggest
    return typing(lambda before: query(before, k=k), text[::every])


def summary(times, starts_word):
    times = np.array(times)
    return np.array([np.median(times), times.mean(), np.median(times[starts_word]), np.percentile(times, 99)])


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--file", default="everyday-en/test/mail.txt", help="within FORETEXT_DATA, or a whole path")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="type only every Nth line")
    parser.add_argument("--cases", nargs="+", choices=SLOTS, default=list(SLOTS))
    options = parser.parse_args()
    text = list(lines(data(options.file)))
    typed = text[:: options.every]
    starts_word = np.array([end == 0 or line[end - 1] == " " for line in typed for end in range(len(line))])
    print(f"{len(starts_word):,} keys of {options.file}, {starts_word.sum():,} of them at a word's start.")

    @cache
    def presage(k):
        return summary(typing(Presage(slots=k).suggest, typed), starts_word)

    row = table("case", "k", "median", "mean", "median at a word's start", "p99")
    for case in options.cases:
        k = SLOTS[case]
        theirs, mine = presage(k), summary(ours(case, text, options.every), starts_word)
        row("Presage", k, *(f"{each:,.0f} µs" for each in theirs))
        row(TITLES[case], k, *(f"{each:,.0f} µs, {peer / each:.1f}x" for each, peer in zip(mine, theirs, strict=True)))


if __name__ == "__main__":
    main()
