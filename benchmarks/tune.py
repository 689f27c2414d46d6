"""Fit the weights in foretext/predict/weights.py on development text, one number at a time, by log likelihood.

python -m benchmarks.tune classes own own_fading own_dilution    # on hc-en/dev
python -m benchmarks.tune profile profile_words adaptation       # on the first third of the diary
python -m benchmarks.tune neural                                 # on part of hc-en/dev and on aac/dev
"""

import sys
import tempfile
from math import log
from pathlib import Path

import numpy as np

import foretext
from benchmarks.texts import data, files, lines
from foretext.measure.typist import words_of
from foretext.predict.query import QueryReader
from foretext.predict.weights import Weights
from foretext.profile import Profile
from foretext.text.tokens import straighten

FLOOR = 1e-7  # for a word that no source knows


def trials(model, line, every=1):
    reader = QueryReader(model, hide_secrets=True)
    for start, word in list(words_of(line, model.tokenizer))[::every]:
        yield reader.read(line[:start], True)[0], model.reader.word(model.tokenizer.fold(straighten(word)))


def parts(predictor, passage, word):
    """What each source, and then the memory, adds to a word's probability once its first letter is typed."""
    model = predictor.model
    ngrams, letter = model.distribution(passage.context), model.reader.key(word)[:1]
    sources, memory = predictor.mixer.mix(passage, ngrams, letter, predictor.habits())
    ids = np.array([word if isinstance(word, int) else 0], model.levels[1].words.dtype)
    return [
        *(source.probabilities(ids, weight)[0] for weight, source in sources),
        (memory.known | memory.novel).get(word, 0),
    ]


def likelihood(model, texts, weights, learning):
    total = []
    with tempfile.TemporaryDirectory() as folder:
        profile = Profile(Path(folder, "profile.db")) if learning else None
        predictor = foretext.Predictor(model, profile=profile, weights=weights)
        for line, cases in texts:
            total += [log(sum(parts(predictor, *case)) + FLOOR) for case in cases]
            if learning:
                predictor.learn(line)
    return np.mean(total)


def nudged(value, factor):
    """Every way to scale one number within a nest of tuples."""
    if not isinstance(value, tuple):
        yield float(f"{value * factor if value >= 1 else value * factor / (1 - value + value * factor):.3g}")
        return
    for i, item in enumerate(value):
        for changed in nudged(item, factor):
            items = (*value[:i], changed, *value[i + 1 :])
            yield items if type(value) is tuple else type(value)(*items)


def climb(model, names):
    learning = "profile" in names
    diary = list(lines(data("authors/diary.txt")))
    chosen = diary[: len(diary) // 3] if learning else list(lines(*files("hc-en/dev")))[::2]
    texts = [(line, list(trials(model, line, 3))) for line in chosen]
    weights = Weights()
    best = likelihood(model, texts, weights, learning)
    for factor in (2, 1 / 2, 1.4, 1 / 1.4):
        for name in names:
            for i in range(len(list(nudged(getattr(weights, name), factor)))):
                while True:
                    tried = weights._replace(**{name: list(nudged(getattr(weights, name), factor))[i]})
                    if (score := likelihood(model, texts, tried, learning)) < best + 1e-4:
                        break
                    weights, best = tried, score
        print(f"{best:.4f}", {name: getattr(weights, name) for name in names}, flush=True)


def fit_neural(model):
    """Forward passes are too slow to repeat, so one is made for each word and every share is tried on its result."""
    predictor, weights, shares, rows = foretext.load(model, neural=True), Weights(), np.arange(0.05, 1, 0.05), {}
    for line in [*list(lines(*files("hc-en/dev")))[::12], *lines(data("aac/dev.txt"))]:
        for passage, word in trials(model, line):
            *others, neural, extra = parts(predictor, passage, word)
            step = weights.neural_step(len(passage.words) - 1)
            used = weights.neural[step]
            mixed = shares * neural / used + (1 - shares) * (sum(others) + extra) / (1 - used)
            rows.setdefault(step, []).append(np.log(mixed + FLOOR))
    print("neural", [round(float(shares[np.sum(rows[step], axis=0).argmax()]), 2) for step in sorted(rows)])


if __name__ == "__main__":
    if sys.argv[1:] == ["neural"]:
        fit_neural(foretext.open_model())
    else:
        climb(foretext.open_model(), sys.argv[1:] or sys.exit(__doc__))
