"""Fit the weights in foretext/lm/weights.py on development text, one number at a time, by log likelihood.

python -m benchmarks.tune corpus [MODEL]        # the network and the caches, on hc-en/dev, everyday-en/dev and aac/dev
python -m benchmarks.tune profile [MODEL]       # the user models, on the first third of the diary
python -m benchmarks.tune pretrained [MODEL]    # the pretrained model, on part of the same dev text

Each language model is asked once about each word. The real mixture is then weighed over those recorded answers.
"""

import sys
import tempfile
from copy import copy
from math import log
from pathlib import Path

import numpy as np

import foretext
from benchmarks.texts import data, files, lines
from foretext.lm.cache import WordCache
from foretext.lm.prediction import Fixed, Prediction
from foretext.lm.weights import Weights
from foretext.measure.typist import words_of
from foretext.text.tokens import straighten

FLOOR = 1e-8  # for a word that no model knows
FIELDS = {
    "corpus": ["network", "cache_triples", "cache_pairs", "cache_dilution", "cache_words", "cache_novel"],
    "profile": ["user_triples", "user_pairs", "user_novel", "adapted_network"],
    "pretrained": ["pretrained"],
}


class Recorded(Prediction):
    """What a prediction said of a few words, and the evidence that its weight depends on."""

    def __init__(self, prediction, words, ids, common):
        vars(self).update({name: getattr(prediction, name, None) for name in ("counts", "total", "chain")})
        asked = [common, *(ids[word : word + 1] for word in words if isinstance(word, int))]
        self._known = {each.tobytes(): prediction.probabilities(each) for each in asked}
        self._novel = {word: prediction.novel_probability(word) for word in words if isinstance(word, str)}

    def probabilities(self, words):
        return self._known[words.tobytes()]

    def novel_probability(self, key):
        return self._novel[key]

    def likeliest(self, span, most):
        raise NotImplementedError


def trials(predictor, line, every):
    """For some words of a line: the mixture, the context, the word, and each component's recorded prediction."""
    decoder = predictor.decoders[0]
    mixture, model = decoder.mixture, decoder.model
    common = next(each.model.common for each in mixture.components if isinstance(each.model, WordCache))
    for start, written in list(words_of(line, model.tokenizer))[every // 2 :: every]:
        context, word = decoder.reader.read(line[:start]), model.reader.word(decoder.key(straighten(written)))
        predictions = [each.model.predict(context) for each in mixture.components]
        recorded = [
            each and Recorded(each, [word, model.vocabulary.unknown], mixture.ids, common) for each in predictions
        ]
        components = [each._replace(model=Fixed(one)) for each, one in zip(mixture.components, recorded, strict=True)]
        replay = copy(mixture)
        replay.components = components
        yield replay, context, word


def likelihood(cases):
    return np.mean([log(mixture.state(context).probability(word) + FLOOR) for mixture, context, word in cases])


def nudged(value, factor):
    """Every way to scale one number within a nest of tuples. A share has its odds scaled."""
    if not isinstance(value, tuple):
        yield float(f"{value * factor if value >= 1 else value * factor / (1 - value + value * factor):.3g}")
        return
    for i, item in enumerate(value):
        for changed in nudged(item, factor):
            items = (*value[:i], changed, *value[i + 1 :])
            yield items if type(value) is tuple else type(value)(*items)


def climb(models, cases, names):
    def score(weights):
        models.weights = weights
        return likelihood(cases)

    weights = Weights()
    best = score(weights)
    print(f"{best:.4f} over {len(cases):,} words")
    for factor in (1.6, 1 / 1.6):
        for name in names:
            for i in range(len(list(nudged(getattr(weights, name), factor)))):
                while True:
                    tried = weights._replace(**{name: list(nudged(getattr(weights, name), factor))[i]})
                    if (found := score(tried)) < best + 1e-4:
                        break
                    weights, best = tried, found
        print(f"{best:.4f}", {name: getattr(weights, name) for name in names}, flush=True)


def main(part, model, folder):
    profile = folder / "profile.db" if part == "profile" else None
    predictor, cases = foretext.load(model, profile=profile, neural=part == "pretrained"), []
    if profile:
        diary = list(lines(data("authors/diary.txt")))
        for line in diary[: len(diary) // 3]:
            cases += trials(predictor, line, 4)
            predictor.learn(line)
    else:
        dev = list(lines(*files("hc-en/dev"), *files("everyday-en/dev"), data("aac/dev.txt")))
        for line in dev[:: 40 if part == "pretrained" else 10]:
            cases += trials(predictor, line, 1)
    climb(predictor.decoders[0].models, cases, FIELDS[part])


if __name__ == "__main__":
    if sys.argv[1:2] not in [[each] for each in FIELDS]:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as name:
        main(sys.argv[1], sys.argv[2] if sys.argv[2:] else None, Path(name))
