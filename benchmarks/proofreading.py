"""`check` beside Harper and Aspell: the mistakes that each mends, its false alarms, and its time for 10,000 words.

    python -m benchmarks.proofreading [--folder proofreading/dev] [--neural]

Harper is harper.js, which npm installs on first use, without its rules of style. Aspell marks each word that it does
not know. Neither is charged for a mark on a word with a capital, as both would mark most names; foretext is.
"""

import argparse
import json
import re
import shutil
import subprocess
from pathlib import Path

import numpy as np

import foretext
from benchmarks.spelling import Aspell
from benchmarks.texts import WORK, data, lines
from benchmarks.timing import table, timed

WORDS, TEXTS = 10_000, ("hc-en/test/news.txt", "hc-en/test/blogs.txt", "everyday-en/test/mail.txt")


class Harper:
    def __init__(self):
        folder = WORK / "harper"
        if not (folder / "node_modules").exists():
            subprocess.run(["npm", "install", "--silent", "--prefix", folder, "harper.js@2.10"], check=True)
        script = shutil.copy(Path(__file__).with_name("harper.mjs"), folder)
        self._process = subprocess.Popen(["node", script], stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)

    def timed(self, text):
        print(json.dumps(text), file=self._process.stdin, flush=True)
        answer = json.loads(self._process.stdout.readline())
        return answer["seconds"], answer["marks"]


class WordByWord(Aspell):
    def timed(self, text):
        return timed(
            lambda: [
                self._mark(word) for word in re.finditer(r"[^\W\d_]+(?:'[^\W\d_]+)*", text) if self._lacks(word[0])
            ]
        )

    def _lacks(self, word):
        return not self._call("aspell_speller_check", self._speller, word.encode(), -1)

    def _mark(self, word):
        return *word.span(), super().timed("", word[0])[1]


class Ours:
    def __init__(self, neural):
        self.predictor = foretext.load(neural=neural)

    def timed(self, text):
        return timed(lambda: self.predictor.check(text))


def accuracy(checker, path):
    """The shares of wrong real words and of non-words whose first replacement is right, and alarms in 1,000 words."""
    mended, alarms, words = {"word": [], "non-word": [], "other": []}, 0, 0
    for row in map(json.loads, lines(path)):
        text, marks = row["text"], checker.timed(row["text"])[1]
        false = [start for start, end, _ in marks if all(end <= each[0] or each[1] <= start for each in row["errors"])]
        alarms += sum(isinstance(checker, Ours) or not text[start].isupper() for start in false)
        firsts = {(start, end): found[0].lower().replace("’", "'") for start, end, found in marks if found}
        for start, end, meant, kind in row["errors"]:
            mended[kind].append(firsts.get((start, end)) == meant.lower())
        words += len(text.split())
    return *(100 * np.mean(mended[kind] or 0) for kind in ("word", "non-word")), 1000 * alarms / words


def first_words(name, count):
    text = "\n".join(lines(data(name)))
    return text[: list(re.finditer(r"\S+", text))[count - 1].end()]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--folder", default="proofreading/test", help="within FORETEXT_DATA")
    parser.add_argument("--neural", action="store_true")
    options = parser.parse_args()
    checkers = {"foretext": Ours(options.neural), "Harper": Harper(), "Aspell": WordByWord("normal")}
    row = table("checker", "real words mended", "non-words mended", "alarms, children", "alarms, news")
    for name, checker in checkers.items():
        children, news = (accuracy(checker, data(f"{options.folder}/{each}.jsonl")) for each in ("children", "news"))
        row(name, *(f"{each:.1f}" for each in (*children, news[2])))
    row = table(f"{WORDS:,} words of", *checkers, "Harper's time / ours", "ours after one more key")
    for name in TEXTS:
        text = first_words(name, WORDS)
        seconds = [checker.timed(text)[0] for checker in checkers.values()]
        again = checkers["foretext"].timed(text + "s")[0]
        row(name, *(f"{each:.2f} s" for each in seconds), f"{seconds[1] / seconds[0]:.1f}x", f"{1000 * again:.0f} ms")


if __name__ == "__main__":
    main()
