"""What a new word costs the neural model, against one cached greedy step in transformers; and its memory.

    FORETEXT_DATA=... python -m benchmarks.neural_step [--model NAME] [--accuracy N]

Needs torch and transformers 5.27 or later. `--accuracy` instead compares int8 with float32, on
every Nth line of hc-en/dev.
"""

import argparse
import re
import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import numpy as np
import psutil

import foretext
from benchmarks.texts import data, files, lines
from foretext.lm.pretrained import DEFAULT_MODEL, TokenModel
from foretext.measure.typist import type_line

ROUNDS, WORDS_A_ROUND, PEER_STEPS, WRITERS = 6, 80, 20, 40


def load_peer(name, dtype):
    import torch
    from transformers import AutoModelForCausalLM

    torch.set_grad_enabled(False)
    return AutoModelForCausalLM.from_pretrained(name, dtype=getattr(torch, dtype))


def time_peer(peer, tokens):
    import torch

    output, seconds = peer(torch.tensor([tokens]), use_cache=True), []
    for _ in range(PEER_STEPS):
        start = time.perf_counter()
        output = peer(output.logits[:, -1:].argmax(-1), cache=output.cache, use_cache=True)
        seconds.append(time.perf_counter() - start)
    return seconds


def time_words(model, text, ends):
    seconds = []
    for typed in (text[:end] for end in ends):
        start = time.perf_counter()
        model.distribution(model.window(typed))
        seconds.append(time.perf_counter() - start)
    return seconds


def speed(name):
    """The contenders take turns on the same contexts, so that a busy spell slows them all."""
    model = TokenModel(name)
    peers = {dtype: load_peer(name, dtype) for dtype in ("float32", "bfloat16")}
    text = "\n".join(lines(data("hc-en/dev/blogs.txt")))[:20_000]
    ends = [word.end() for word in re.finditer(r"\S+ ", text)]
    padding = text * (1_000_000 // len(text))
    times = {"a new word": [], "a new word after 1 MB": []} | {f"transformers {dtype} step": [] for dtype in peers}
    for turn in np.reshape(ends[: ROUNDS * WORDS_A_ROUND], (ROUNDS, -1)):
        times["a new word"] += time_words(model, text, turn)
        times["a new word after 1 MB"] += time_words(model, padding + text, turn + len(padding))
        for dtype, peer in peers.items():
            times[f"transformers {dtype} step"] += time_peer(peer, model.window(text[: turn[len(turn) // 2]]))
    step = np.median(times["transformers float32 step"])
    for label, seconds in times.items():
        median, p95, worst = np.percentile(seconds, [50, 95, 100]) * 1000
        ratio = np.median(seconds) / step
        print(f"{label:28} median {median:5.1f} ms ({ratio:.2f} of float32), p95 {p95:5.1f}, worst {worst:5.1f}")


def crowded_megabytes(name):
    """The most memory in use while more writers than the cache holds take turns."""
    model, process, most = TokenModel(name), psutil.Process(), 0
    text = "\n".join(lines(data("hc-en/dev/news.txt")))
    for length in range(400, 430, 10):
        for start in range(0, WRITERS * 2000, 2000):
            model.distribution(model.window(text[start : start + length]))
            most = max(most, process.memory_info().rss)
    model.distribution(model.window("語" * 1000))
    return max(most, process.memory_info().rss) / 1e6


def accuracy(name, every):
    """Top-3 of whole words, with everything mixed in. Both sets of weights meet the same words."""
    model, text, hits = foretext.open_model(), list(lines(*files("hc-en/dev")))[::every], []
    for quantized in (False, True):
        predictor = foretext.Predictor(model, neural=TokenModel(name, quantized=quantized))
        hits.append([trial.rank is not None for line in text for trial in type_line(predictor, 0, line, 0)])
    exact, rounded = np.array(hits) * 100.0
    loss = exact - rounded
    print(f"top-3 of {len(loss):,} words: float32 {exact.mean():.2f}, int8 {rounded.mean():.2f}")
    print(f"loss {loss.mean():.2f} points, standard error {loss.std() / len(loss) ** 0.5:.2f}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default=DEFAULT_MODEL)
    parser.add_argument("--accuracy", type=int, metavar="N")
    options = parser.parse_args()
    if options.accuracy:
        accuracy(options.model, options.accuracy)
        return
    speed(options.model)
    with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
        print(f"memory with {WRITERS} writers: {fresh.submit(crowded_megabytes, options.model).result():.0f} MB")


if __name__ == "__main__":
    main()
