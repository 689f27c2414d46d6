"""Queries through the library. Every case starts with empty caches, on text that was not tuned on.

    python -m benchmarks.queries

benchmarks.keys makes the comparison with Presage.
"""

import random
import subprocess
import sys
import tempfile
from contextlib import contextmanager
from functools import partial
from itertools import islice
from pathlib import Path

import foretext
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


def key_presses(text):
    return [line[:end] for line in text for end in range(len(line))]


def in_turn(text):
    """Each line has its own writer, and they take turns to press a key."""
    return [line[:end] for end in range(max(map(len, text))) for line in text if end < len(line)]


@contextmanager
def busy_core():
    with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as process:
        try:
            yield
        finally:
            process.kill()


def cases(folder):
    """A name, a call and its inputs."""
    test, chance, load = list(lines(*files("hc-en/test"))), random.Random(0), foretext.load
    words, presses = before_words(test), key_presses(test[::8])
    yield "every key", load().suggest, presses
    yield "next word, k = 3", load().suggest, words[: len(words) // 8] + words[-len(words) // 8 :]
    yield "the same, plain", load(plain=True).suggest, words
    for method in METHODS[1:]:
        yield f"the same, {method}", load(method=method).suggest, words[::4]
    yield "next word, k = 50", partial(load().suggest, k=50), words[:3000]
    yield "unknown contexts", load().suggest, ["".join(chance.choices("qzxvkj ", k=30)) + " " for _ in range(1000)]
    yield "every key, edits, k = 8", load().edits, presses[:2000] + presses[-2000:]
    yield "phrases", load().phrases, words[:1000]
    yield "every key, after 1 MB", load().suggest, typing_at_the_end(1_000_000)
    with busy_core():
        yield "every key, another core busy", load().suggest, presses[:15_000]
    yield "every key, fifty writers", load().suggest, in_turn(test[:50])
    for language in ("de", "es", "fr"):
        typed = key_presses(list(lines(data(f"everyday-{language}/test.txt")))[:200])
        yield f"every key, {language}", load(language=language).suggest, typed
    yield "every key, de and en", load(language=["de", "en"]).suggest, presses[:8000]
    writer = load(profile=folder / "profile.db")
    blogs = "\n".join(islice(lines(data("hc-en/train/blogs.txt.gz")), 24_500))
    print(f"Learning {len(blogs.split()):,} words took {timed(lambda: writer.learn(blogs))[0]:.1f} s.", file=sys.stderr)
    yield "every key, with a 1M-word profile", writer.suggest, presses[:15_000]
    yield "the same, after 1 MB", writer.suggest, typing_at_the_end(1_000_000)
    yield "the same, learning a line and then a key", lambda line: (writer.learn(line), writer.suggest("I ")), test[:30]
    yield "next word, 44M n-grams", load(foretext.train(raw(), public_text=True)).suggest, words[::4]
    (folder / "small.txt").write_text("\n".join(test)[:1000])
    yield "every key, a 1 kB corpus", load(foretext.train(folder / "small.txt")).suggest, presses[:15_000]
    for name in ("ar", "hi", "ru"):
        model = foretext.train(data(f"languages/{name}.txt.gz"), held_out=folder / f"{name}.txt", held_out_share=0.02)
        yield (
            f"every key, a plain model of {name}",
            load(model).suggest,
            key_presses(lines(folder / f"{name}.txt"))[:8000],
        )


def main(folder):
    row = table("case", "median", "p99")
    for name, call, inputs in cases(folder):
        clear_caches()
        median, p99 = latency(call, inputs)
        row(name, f"{median:,.0f} µs", f"{p99:,.0f} µs")
    numpy, ours = median_run(21, sys.executable, "-c", "import numpy"), median_run(21, FORETEXT, "predict", "I want to")
    print(
        f"\nA whole `foretext predict` takes {1000 * ours.seconds:.0f} ms and {show_size(ours.peak)}: "
        f"{ours.seconds / numpy.seconds:.2f}x the time of `import numpy`."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
