"""The benchmarks' text, from the folder that FORETEXT_DATA names. What is derived from it is kept in WORK."""

import gzip
import os
import sys
from functools import cache
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from foretext.atomic import replacing
from foretext.measure.typist import words_of
from foretext.text.tokenizer import Tokenizer

WORK = Path(os.environ.get("FORETEXT_BENCH") or user_cache_path("foretext-benchmarks"))


def data(name):
    if not os.environ.get("FORETEXT_DATA"):
        sys.exit("Set FORETEXT_DATA to the data folder; see docs/development.md.")
    return Path(os.environ["FORETEXT_DATA"], name)


def files(folder):
    return sorted(data(folder).iterdir())


def lines(*paths):
    for path in paths:
        with gzip.open(path, "rt", encoding="utf-8") if path.suffix == ".gz" else open(path, encoding="utf-8") as file:
            yield from filter(None, map(str.strip, file))


def derived(name, make):
    """The file WORK/name, written from the lines of `make()` if it is missing."""
    WORK.mkdir(parents=True, exist_ok=True)
    if not (WORK / name).exists():
        with replacing(WORK / name) as file:
            file.writelines(f"{line}\n".encode() for line in make())
    return WORK / name


def raw():
    return derived("raw.txt", lambda: lines(*files("hc-en/train")))


def tokenized(text):
    """Lines as our tokeniser reads them, so that KenLM counts the same n-grams."""
    keys = cache(lambda chunk: " ".join(Tokenizer().keys(chunk)))
    return filter(None, (" ".join(filter(None, map(keys, line.split()))) for line in text))


def pretokenized():
    return derived("pretokenized.txt", lambda: tokenized(lines(raw())))


def grown(copies):
    """Copies of the pretokenized text whose vocabulary and n-grams keep growing.

    In each later copy, half of the rarest words get a new spelling, and one token in five trades places with another.
    """

    def make():
        chance, ids = np.random.default_rng(0), {"\n": 0}
        text = (word for line in lines(pretokenized()) for word in [*line.split(" "), "\n"])
        tokens = np.fromiter((ids.setdefault(word, len(ids)) for word in text), np.int32)
        rare = np.bincount(tokens) < 3
        for copy in range(copies):
            renamed = rare & (chance.random(len(ids)) < 0.5) & (copy > 0)
            words = np.array(
                [f"{word}~{copy}" if new else word for word, new in zip(ids, renamed, strict=True)], object
            )
            moved, mixed = np.flatnonzero((chance.random(len(tokens)) < 0.2 * (copy > 0)) & (tokens > 0)), tokens.copy()
            mixed[moved] = tokens[chance.permutation(moved)]
            yield " ".join(words[mixed[:-1]]).replace(" \n ", "\n")

    return derived(f"grown-{copies}.txt", make)


def before_words(text, letters=0):
    """What has been typed when each word has just `letters` letters."""
    words = ((line, start, word) for line in text for start, word in words_of(line, Tokenizer()))
    return [line[: start + letters] for line, start, word in words if len(word) > letters]
