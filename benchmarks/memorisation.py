"""Does a model's network recite its training text?

python -m benchmarks.memorisation CORPUS FAVORED [MODEL]

The network alone continues the first words of training lines, greedily and at random. Every run of eight words that it
writes is looked up in the corpus, with marks ignored. The runs that only one line has are printed, to be read.
"""

import random
import sys
from collections import defaultdict
from pathlib import Path

import numpy as np

import foretext
from benchmarks.texts import lines
from benchmarks.timing import table
from foretext.lm.context import ContextReader
from foretext.lm.network import NetworkModel
from foretext.model.encoding import Encoder
from foretext.model.frequencies import word_frequencies
from foretext.model.vocabulary import END, START

RUN, PROMPTS, PROMPT_WORDS, TOKENS = 8, 500, 4, 24


def continued(network, context, choose):
    words = []
    for _ in range(TOKENS):
        word = int(network.word_of_row[choose(network.predict(context).probabilities(network.word_of_row))])
        if word == END:
            break
        words.append(word)
        context = context.after(word)
    return words


def run_hashes(words):
    hashes = np.zeros(max(len(words) - RUN + 1, 0), np.uint64)
    for offset in range(RUN):
        hashes = hashes * np.uint64(0x9E3779B97F4A7C15) + words[offset : offset + len(hashes)].astype(np.uint64)
    return hashes


def main(corpus, favored, path=None):
    model, generator = foretext.open_model(path), np.random.default_rng(0)
    network, reader = NetworkModel(model, word_frequencies(model)), ContextReader(model, False)
    keys = model.vocabulary.keys()
    counted = np.array([model.tokenizer.is_word(key) for key in keys])
    counted[[START, END, model.vocabulary.unknown]] = True  # these break a run, as no sample holds the first two
    sentences = Encoder(model.container.arrays, model.tokenizer).sentences(
        Path(corpus).read_bytes(), model.vocabulary.unknown
    )
    kept = counted[sentences.tokens]
    hashes, line_numbers = run_hashes(sentences.tokens[kept]), sentences.line_numbers()[kept]

    ways = {"greedy": np.argmax, "random": lambda p: p.cumsum().searchsorted(generator.random() * p.sum())}
    row, found = table("prompts from", "sampling", "runs of eight", "in some line", "in one line only"), []
    for source in (corpus, favored):
        long = [line for line in lines(Path(source)) if line.count(" ") >= PROMPT_WORDS + RUN]
        prompts = [" ".join(line.split()[:PROMPT_WORDS]) + " " for line in random.Random(0).sample(long, PROMPTS)]
        for name, choose in ways.items():
            runs = {}
            for prompt in prompts:
                words = np.array([each for each in continued(network, reader.read(prompt), choose) if counted[each]])
                runs |= {int(each): words[at : at + RUN] for at, each in enumerate(run_hashes(words))}
            holders = defaultdict(set)
            for place in np.flatnonzero(np.isin(hashes, np.array(list(runs), np.uint64))):
                holders[int(hashes[place])].add(int(line_numbers[place]))
            once = [" ".join(keys[word] for word in runs[each]) for each in holders if len(holders[each]) == 1]
            row(Path(source).name, name, len(runs), len(holders), len(once))
            found += once
    print("", *sorted(set(found)), sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (3, 4) else sys.exit(__doc__)
