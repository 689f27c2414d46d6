"""Made-up corpora, and ways to look inside a model."""

import random

import numpy as np
from hypothesis import strategies

from foretext.model.baking import spell
from foretext.model.trie import counts_of
from foretext.model.vocabulary import START

WORDS = ["a", "ab", "abc", "b", "ba", "c", "d"]
corpora = strategies.lists(
    strategies.lists(strategies.sampled_from(WORDS), min_size=1, max_size=8), min_size=1, max_size=25
)
contexts = strategies.lists(strategies.sampled_from([*WORDS, "unseen"]), max_size=6)


def as_text(sentences):
    return "".join(" ".join(sentence) + "\n" for sentence in sentences)


def zipf_sentences(lines, words=400, seed=0):
    """Text in which words and phrases recur as they do in a language."""
    chance = random.Random(seed)
    names = ["".join("bdgklmnprs"[int(digit)] + "aeiou"[n % 5] for digit in str(n)) for n in range(words)]
    weights = [1 / (rank + 1) for rank in range(words)]
    sentences = []
    for _ in range(lines):
        ranks = chance.choices(range(words), weights, k=chance.randint(1, 14))
        for i in range(1, len(ranks)):
            ranks[i] = (ranks[i - 1] * 7 + 3) % words if chance.random() < 0.4 else ranks[i]
        sentences.append([names[rank] for rank in ranks])
    return sentences


def words(suggestions):
    return [each.word for each in suggestions]


def probabilities(model, context):
    """P(word | a line's start and then the context), for every id but <s>."""
    ids = (START, *model.reader.ids(model.reader.words(" ".join(context))))
    return model.distribution(ids).probabilities(slice(0, model.vocabulary.size))[1:].tolist()


def distribution(model, context):
    return dict(zip(model.vocabulary.keys()[1:], probabilities(model, context), strict=True))


def ngram_counts(model, n):
    """{the n-gram's keys, joined by spaces: its count}"""
    keys, size = model.vocabulary.keys(), len(model.levels[n].words)
    spelled = spell(model.levels, n, np.arange(size)).T.tolist()
    counts = counts_of(model.levels[n].raw, 0, size).tolist()
    return {" ".join(keys[word] for word in gram): count for gram, count in zip(spelled, counts, strict=True) if count}


def arrays_of(model):
    return {name: (array.dtype.str, array.tobytes()) for name, array in model.container.arrays.items()}
