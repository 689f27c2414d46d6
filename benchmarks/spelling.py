"""The speller beside GNU Aspell, on real misspellings, and what it costs a writer who makes none.

python -m benchmarks.spelling [--model FILE] [FOLDER]

FOLDER has rows of the text before, the word as typed and the word meant; the default is spelling/test. Aspell is
called through its C library (Debian's `aspell` and `aspell-en`), and the spellers take turns on each row. Aspell
sees the word alone. We are timed on its last key press, so the text before it has already been read.
"""

import argparse
import ctypes
import ctypes.util
import sys
from pathlib import Path
from unittest import mock

import numpy as np

import foretext
from benchmarks.texts import data, files, lines
from benchmarks.timing import latency, table, timed
from foretext.cache import clear_caches
from foretext.decode.spelling import Speller

OURS, MODES = "foretext", ("normal", "bad-spellers")


class Aspell:
    def __init__(self, mode):
        name = ctypes.util.find_library("aspell") or sys.exit("Install Aspell: apt-get install aspell aspell-en")
        self._library = ctypes.CDLL(name)
        config = self._call("new_aspell_config")
        for option, value in {"lang": "en", "encoding": "utf-8", "sug-mode": mode}.items():
            self._call("aspell_config_replace", config, option.encode(), value.encode())
        made = self._call("new_aspell_speller", config)
        if self._call("aspell_error", made):
            sys.exit(f"Aspell: {ctypes.string_at(self._call('aspell_error_message', made)).decode()}")
        self._speller = self._call("to_aspell_speller", made)

    def _call(self, name, *arguments):
        function = getattr(self._library, name)
        function.restype = ctypes.c_void_p
        return ctypes.c_void_p(function(*arguments))

    def timed(self, before, typed):
        seconds, found = timed(lambda: self._call("aspell_speller_suggest", self._speller, typed.encode(), -1))
        each, words = self._call("aspell_word_list_elements", found), []
        while len(words) < 5 and (word := self._call("aspell_string_enumeration_next", each)):
            words.append(ctypes.string_at(word).decode())
        self._call("delete_aspell_string_enumeration", each)
        return seconds, words


class Ours:
    def __init__(self, model):
        self._predictor = foretext.load(model)

    def timed(self, before, typed):
        self._predictor.suggest(before, k=5)
        seconds, found = timed(lambda: self._predictor.suggest(before + typed, k=5))
        return seconds, [each.word if each.start == len(before) else "" for each in found]


def misspellings(model, paths):
    spellers = {OURS: Ours(model)} | {f"Aspell, {mode}": Aspell(mode) for mode in MODES}
    seconds, right = {name: [] for name in spellers}, {name: [] for name in spellers}
    for path in paths:
        hits = {name: [] for name in spellers}
        for line in lines(path):
            *before, typed, meant = line.split("\t")
            for name, speller in spellers.items():
                took, words = speller.timed(" ".join([*before, ""]), typed)
                found = [word.lower().replace("’", "'") == meant.lower() for word in words]
                seconds[name].append(took)
                hits[name].append((any(found[:1]), any(found)))
        for name in spellers:
            right[name].append(100 * np.mean(hits[name], axis=0))
    row = table("first / among five", *(path.stem for path in paths), "mean", "median time", "its time / ours")
    for name in spellers:
        shares = [f"{first:.1f} / {five:.1f}" for first, five in [*right[name], np.mean(right[name], axis=0)]]
        median = np.median(seconds[name])
        row(name, *shares, f"{1e6 * median:.0f} µs", f"{median / np.median(seconds[OURS]):.2f}")


def correct_text(model):
    text = list(lines(*files("hc-en/test")))[::16]
    presses = [line[:end] for line in text for end in range(len(line))]
    row = table("every key of correct text", "median", "p99")
    clear_caches()
    row("with the speller", *(f"{each:.0f} µs" for each in latency(foretext.load(model).suggest, presses)))
    clear_caches()
    with mock.patch.object(Speller, "corrections", lambda *_: []):
        row("without", *(f"{each:.0f} µs" for each in latency(foretext.load(model).suggest, presses)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path)
    parser.add_argument("--model", help="default: the included one")
    options = parser.parse_args()
    misspellings(options.model, sorted((options.folder or data("spelling/test")).iterdir()))
    correct_text(options.model)
