"""Queries through the library, beside Presage. Every case starts with empty caches, on text that was not tuned on.

python -m benchmarks.queries
"""

import random
import sys
import tempfile
from functools import partial
from itertools import islice
from pathlib import Path

import foretext
from benchmarks.peers import Presage
from benchmarks.texts import before_words, data, files, lines, raw
from benchmarks.timing import FORETEXT, latency, median_run, table, timed
from foretext.cache import clear_caches
from foretext.model.smoothing import METHODS
from foretext.sizes import show_size


def typing_at_the_end(size, keys=6000):
    """Each key press after a document of `size` characters. The text typed is the same for every size."""
    document = "\n".join(lines(data("authors/diary.txt"))) * 2
    end = len(document) - keys
    return (document[end - size : end + key] for key in range(keys))


def cases(folder):
    """A name, a call and its inputs."""
    test, chance, load = list(lines(*files("hc-en/test"))), random.Random(0), foretext.load
    words, presses = before_words(test), [line[:end] for line in test[::8] for end in range(len(line))]
    yield "next word, k = 3", load().suggest, words
    yield "the same, plain", load(plain=True).suggest, words
    for method in METHODS[1:]:
        yield f"the same, {method}", load(method=method).suggest, words
    yield "k = 50", partial(load().suggest, k=50), words[::4]
    yield "one-letter prefixes", load().suggest, before_words(test, 1)[::4]
    yield "three-letter prefixes", load().suggest, before_words(test, 3)[::4]
    yield "every key", load().suggest, presses
    yield "unknown contexts", load().suggest, ["".join(chance.choices("qzxvkj ", k=30)) + " " for _ in range(5000)]
    yield "phrases", load().phrases, words[::8]
    writer = load(profile=folder / "profile.db")
    blogs = "\n".join(islice(lines(data("hc-en/train/blogs.txt.gz")), 24_500))
    print(f"Learning {len(blogs.split()):,} words took {timed(lambda: writer.learn(blogs))[0]:.1f} s.", file=sys.stderr)
    yield "every key, with a 1M-word profile", writer.suggest, presses
    yield "the same, after 10 kB", writer.suggest, typing_at_the_end(10_000)
    yield "the same, after 1 MB", writer.suggest, typing_at_the_end(1_000_000)
    yield "next word, 44M n-grams", load(foretext.train(raw())).suggest, words
    (folder / "small.txt").write_text("\n".join(test)[:1000])
    yield "every key, a 1 kB corpus", load(foretext.train(folder / "small.txt")).suggest, presses
    for path in files("languages"):
        model = foretext.train(path, held_out=folder / "held.txt", held_out_share=0.02)
        held = [line[:end] for line in lines(folder / "held.txt") for end in range(len(line))]
        yield f"every key, {path.name[:2]}", load(model).suggest, held


def main(folder):
    asked = before_words(list(lines(*files("hc-en/test")))[::40])
    shipped, peer = (latency(Presage(learning=each).suggest, asked)[0] for each in (True, False))
    print(f"Presage's median: {shipped:.0f} µs as shipped, and {peer:.0f} µs with its learning switched off.")
    row, usual = (
        table("case", "median", "p99", "Presage as shipped / ours", "not learning / ours", "ours / the first row"),
        None,
    )
    for name, call, inputs in cases(folder):
        clear_caches()
        median, p99 = latency(call, inputs)
        usual = usual or median
        row(
            name,
            f"{median:.0f} µs",
            f"{p99:.0f} µs",
            f"{shipped / median:.0f}x",
            f"{peer / median:.0f}x",
            f"{median / usual:.1f}",
        )
    numpy, ours = median_run(21, sys.executable, "-c", "import numpy"), median_run(21, FORETEXT, "predict", "I want to")
    print(
        f"\nA whole `foretext predict` takes {1000 * ours.seconds:.0f} ms and {show_size(ours.peak)}: "
        f"{ours.seconds / numpy.seconds:.2f}x the time of `import numpy`."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
