"""Why a word has its probability: each order's counts and backoff, and then the mix."""

from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from foretext.model.classes import ClassDistribution
from foretext.model.distribution import Distribution
from foretext.model.smoothing import KNESER_NEY, discounted
from foretext.model.trie import ABSENT, count_at
from foretext.predict.query import Passage
from foretext.text.tokens import straighten

if TYPE_CHECKING:
    from foretext.predict.predictor import Predictor

OWN = "your own words"
_NAMES = {Distribution: "n-grams", ClassDistribution: "word classes"}


class Step(NamedTuple):
    """One context that the model knows: `probability` is from `term` and `weight` x the step before."""

    order: int
    context: list[str]
    occurrences: int | None  # of the context and the word together; None in a model from ARPA
    counted: int | None  # the count that the method uses: under Kneser-Ney, distinct left neighbours
    discount: float
    denominator: float
    term: float  # (counted - discount) / denominator
    weight: float
    probability: float


class Explanation(NamedTuple):
    word: str
    steps: list[Step]  # shortest context first
    parts: dict[str, float]  # what each source adds; they sum to the probability, before any penalty for a slip


def explain(predictor: "Predictor", passage: Passage, typed: str, word: str) -> Explanation:
    model = predictor.model
    found = model.reader.word(model.tokenizer.fold(word if model.tokenizer.pretokenized else straighten(word)))
    [known] = model.reader.ids([found])
    ids, ngrams = np.array([known], model.levels[1].words.dtype), model.distribution(passage.context)
    steps = []
    for length, row in enumerate(ngrams.chain, 1):
        level, place = model.levels[row.order], row.place(known)
        raw, adjusted = (
            None if model.imported else 0 if place == ABSENT else int(count_at(counts, row.first + place))
            for counts in (level.raw, level.adjusted)
        )
        counted = adjusted if row.smoother.rule == KNESER_NEY else raw
        steps.append(
            Step(
                row.order,
                [model.reader.key(each) for each in passage.words[len(passage.words) - row.order + 1 :]],
                raw,
                counted,
                float(counted - discounted(row.smoother, counted)) if counted else 0.0,
                float(row.denominator),
                float(row.terms_of(ids)[0]),
                float(row.weight),
                float(Distribution(ngrams.chain[:length]).probabilities(ids)[0]),
            )
        )
    habits = predictor.habits()
    sources, memory = predictor.mixer.mix(passage, ngrams, model.tokenizer.fold(typed), habits)
    own = memory.known.get(found) if isinstance(found, int) else memory.novel.get(found)
    parts = {OWN: own} if own else {}
    for weight, source in sources:
        name = OWN if habits and source is habits.words else _NAMES.get(type(source), "neural model")
        parts[name] = parts.get(name, 0.0) + float(source.probabilities(ids, weight)[0]) * (found == known)
    return Explanation(word, steps, parts)
