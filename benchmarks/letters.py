"""`letters` beside a 10-gram model of characters, in bits a character; and its time beside `suggest`'s.

    python -m benchmarks.letters [--file aac/dev.txt] [--every 10]

Case is ignored. The peer has modified Kneser-Ney smoothing. It is trained on all of aac/train, and on every Nth line of
the other English training text, since a 10-gram model of all of it would not fit in memory.
"""

import argparse
import math
from itertools import chain, islice

import numpy as np

import foretext
from benchmarks.texts import data, files, lines
from benchmarks.timing import latency, table
from foretext.cache import clear_caches

SPACE = "▁"


def spelt(line):
    return " ".join(line.lower().replace("’", "'").replace(" ", SPACE))


def our_bits(predictor, text):
    found = []
    for line in (each.replace("’", "'") for each in text):
        for at, wanted in enumerate(line):
            letters = predictor.letters(line[:at])
            same = {wanted.lower(), wanted.upper(), "’" if wanted == "'" else wanted}
            found.append(-math.log2(sum(letters.get(each, 0) for each in same) or 1e-9))
    return np.mean(found)


def peer_bits(text, every):
    others = islice(lines(*files("everyday-en/train"), *files("hc-en/train")), 0, None, every)
    model = foretext.train(texts=map(spelt, chain(lines(data("aac/train.txt")), others)), pretokenized=True, order=10)
    total = sum(model.score(spelt(line), eos=False) for line in text)
    return -total * math.log2(10) / sum(map(len, text)), model.info()["tokens"]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--file", default="aac/test.txt", help="within FORETEXT_DATA")
    parser.add_argument("--every", type=int, default=10, metavar="N")
    options = parser.parse_args()
    text, english = list(lines(data(options.file))), foretext.load()
    row = table("model", "bits a character")
    row("`letters`", f"{our_bits(english, text):.2f}")
    bits, characters = peer_bits(text, options.every)
    row(f"10-grams of {characters / 1e6:.0f}M characters", f"{bits:.2f}")
    keys = [line[:at] for line in text for at in range(len(line))]
    starts = [each for each in keys if each.endswith(" ")]
    row = table("call", "median", "p99")
    cases = {
        "`suggest`, at a word's start": ("suggest", starts),
        "`letters`, at a word's start": ("letters", starts),
        "`letters`, at every key": ("letters", keys),
    }
    for name, (method, inputs) in cases.items():
        clear_caches()
        call = getattr(foretext.load(), method)
        call("Thank you v")
        row(name, *(f"{each:,.0f} µs" for each in latency(call, inputs)))


if __name__ == "__main__":
    main()
