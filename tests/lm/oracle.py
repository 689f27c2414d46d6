"""The whole mixture by brute force, from its definition. The network is run by PyTorch, on the whole text at once."""

from collections import Counter
from itertools import pairwise
from math import exp, log

import numpy as np

from foretext.lm.weights import LEXICON, NETWORK_SHARES, gates
from foretext.model.frequencies import word_frequencies
from foretext.model.vocabulary import END, START


def ids_of(model, text):
    """START, and END for each line break. A word that the vocabulary lacks stays a string."""
    tokens = [START]
    for number, line in enumerate(text.split("\n")):
        tokens += [END] * (number > 0) + model.reader.words(line)
    return tokens


def torch_network(model):
    from foretext.build.network.module import Transformer, read_weights

    return Transformer.of(read_weights(model.container.arrays))


def row_probabilities(network, rows):
    import torch

    with torch.no_grad():
        starts = torch.tensor([[True] + [False] * (len(rows) - 1)])
        hidden = network(network.embed(torch.tensor([rows])), starts)[0, -1]
        every = torch.tensor(network.firsts[:-1])
        head, *tails = (
            torch.softmax(weights @ vectors[0] + biases, 0)
            for vectors, weights, biases, _ in network.softmaxes(hidden.repeat(len(every), 1), every)
        )
        own = network.firsts[1]
        return torch.cat([head[:own], *(mass * tail for mass, tail in zip(head[own:], tails, strict=True))]).numpy()


def mixture(model, network, text):
    """{key: probability} after a text that ends in a space, with no profile."""
    tokens, frequencies = ids_of(model, text), word_frequencies(model)
    unknown, rows = model.vocabulary.unknown, model.container.arrays["network.row_of_word"].astype(np.int64)
    ids = [each if isinstance(each, int) else unknown for each in tokens]
    line = (START, *ids[max(at for at, each in enumerate(ids) if each in (START, END)) + 1 :])
    ngrams = model.distribution(line)
    known, novel = ngrams.probabilities(slice(0, model.vocabulary.size)), Counter()

    def mix_in(name, order, counts):
        nonlocal known, novel
        gate, evidence = gates()[name], [*situation, log(counts.total()), log(len(counts)), order, 0]
        share = 0.95 / (1 + exp(-gate.bias - np.clip(evidence, gate.least, gate.most) @ gate.coefficients))
        known, novel = (1 - share) * known, Counter({key: (1 - share) * each for key, each in novel.items()})
        for word, count in counts.items():
            (novel if isinstance(word, str) else known)[word] += share * count / sum(counts.values())

    def faded(words):
        counts = Counter()
        for age, word in enumerate(reversed(words)):
            counts[word] += 0.995**age
        return counts

    if "lexicon.code_of_word" in model.container.arrays:
        share = LEXICON.at(1e6 / model.info()["tokens"])
        known = known if share < 0.005 else (1 - share) * known + share * frequencies
    in_row = np.bincount(rows, frequencies)[rows]
    shares = np.where(rows == rows[unknown], frequencies / np.maximum(in_row, 1e-300), 1)
    share = NETWORK_SHARES[min(len(ngrams.chain) - 1, 3)]
    known = (1 - share) * known + share * row_probabilities(network, rows[ids].tolist())[rows] * shares

    common = [each for each, share in enumerate(frequencies) if (share > 1e-3 or each <= END) and each != unknown]
    last_frequency = 0 if isinstance(tokens[-1], str) else frequencies[START if tokens[-1] == END else tokens[-1]]
    situation = [log(1 + len(tokens)), 0, 0, len(ngrams.chain) - 1, log(0.01 + ngrams.chain[-1].weight)]
    situation += [log(1e-6 + last_frequency), log(max(known[unknown], 0.002)), log(1 - known[common].sum()), 0, 0, 0]
    if counts := faded([each for each in tokens[:-1] if isinstance(each, str)]):
        mix_in("text novel words", 1, counts)
    if counts := faded([each for each in ids[:-1] if each > END and each != unknown and frequencies[each] <= 1e-3]):
        mix_in("text words", 1, counts)
    if counts := Counter(b for a, b in pairwise(tokens) if a == tokens[-1]):
        mix_in("text pairs", 2, counts)
    if counts := Counter(c for a, b, c in zip(tokens, tokens[1:], tokens[2:], strict=False) if [a, b] == tokens[-2:]):
        mix_in("text triples", 3, counts)
    return [*zip(model.vocabulary.keys(), known.tolist(), strict=True), *novel.items()]
