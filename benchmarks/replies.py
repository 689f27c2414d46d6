"""The presses that five slots save on real replies, beside Presage.

    python -m benchmarks.replies [--folder writers/dev] [--cases presage newcomer profile neural]

Each writer's last 2,000 words are typed by the simulated writer of `foretext evaluate --edits`. All but the newcomer
have learned the earlier messages, and learn each reply after it. Presage runs all its predictors. It offers no
capitals, so its words are given the ones that the writer wants. It cannot read the message being answered.
"""

import argparse
import json
import re
import tempfile
from pathlib import Path

import numpy as np

import foretext
from benchmarks.peers import Presage
from benchmarks.texts import files, lines
from benchmarks.timing import table
from foretext.measure.bar_typist import presses_to_type

SCORED, SLOTS = 2000, 5
CASES = ("presage", "newcomer", "profile", "neural")


class PresageBar:
    def __init__(self):
        self._presage, self.wanted = Presage(slots=SLOTS, personal=True), ""
        self.learn = self._presage.learn

    def edits(self, before, after, k, context):
        start = len(re.sub(r"[\w']*\Z", "", before))
        rest = self.wanted[self.wanted.find(before) + start :]
        words = [rest[: len(each)] if rest.lower().startswith(each) else each for each in self._presage.suggest(before)]
        return [foretext.Edit(start, len(before), each + " ", each, "word", 0, "en", "") for each in words]


def saved(case, path, folder):
    """The share of presses saved, for each cost of a pick."""
    history, scored = [json.loads(line.replace("’", "'")) for line in lines(path)], []
    while sum(len(each["text"].split()) for each in scored) < SCORED:
        scored.insert(0, history.pop())
    profile = None if case in ("presage", "newcomer") else Path(folder, f"{case}-{path.stem}.db")
    bar = PresageBar() if case == "presage" else foretext.load(profile=profile, neural=case == "neural")
    learn, presses = len if case == "newcomer" else bar.learn, []
    for message in history:
        learn(message["text"])
    for message in scored:
        bar.wanted = message["text"]
        presses.append(presses_to_type(bar, message["text"], SLOTS, message["context"]))
        learn(message["text"])
    if profile:
        bar.profile.close()
    return 100 * (1 - np.sum(presses, 0) / sum(len(each["text"]) for each in scored))


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--folder", default="writers/test", help="within FORETEXT_DATA")
    parser.add_argument("--cases", nargs="+", choices=CASES, default=CASES)
    options = parser.parse_args()
    paths = files(options.folder)
    row = table("a key for each slot", *(each.stem for each in paths), "mean", "Tab, or two keys for another slot")
    with tempfile.TemporaryDirectory() as folder:
        for case in options.cases:
            found = np.array([saved(case, path, folder) for path in paths])
            row(case, *(f"{each:.2f}" for each in (*found[:, 0], *found.mean(0)[:2])))


if __name__ == "__main__":
    main()
