"""Why a word has its probability: each order's counts and backoff, and then the terms of the mixture that ranked it."""

from typing import NamedTuple

from foretext.lm.mixture import Term
from foretext.lm.ngrams import NgramModel
from foretext.model.context import Word
from foretext.model.smoothing import KNESER_NEY, discounted
from foretext.model.trie import ABSENT, count_at
from foretext.predict.key_press import KeyPress
from foretext.predict.reading import Reading


class Step(NamedTuple):
    """One context that the n-grams know: `probability` is from `term` and `weight` x the step before."""

    order: int
    context: list[str]
    occurrences: int | None  # of the context and the word together; None in a model from ARPA
    counted: int | None  # the count that the method uses: under Kneser-Ney, distinct left neighbours
    discount: float
    denominator: float
    term: float  # (counted - discount) / denominator
    weight: float
    probability: float
    exact: bool  # False if the counts are quantised
    word: str  # whose counts these are, as the model's vocabulary has it


class Explanation(NamedTuple):
    """`probability` is `slip` x the sum of the `parts`. Of a correction of two words, the parts are the first's."""

    word: str
    steps: list[Step]  # shortest context first; none for a word that the n-grams lack
    terms: list[Term]  # each source's weight, and its own probability for the word
    parts: dict[str, float]  # each source's weight x probability
    slip: float  # P(the letters typed | the word), times a second word's probability; 0 if the word is not offered
    probability: float  # the suggestion's
    given_letters: float  # the same, given the letters typed
    fit: float  # how well the words after the cursor follow it, which `slip` includes; 1 if there are none
    backoff: float  # what stupid backoff multiplies the last step by, for the longer contexts that the model lacks


def explain(press: KeyPress, word: str) -> Explanation:
    offer, decoders = press.find(word), press.sources.decoders
    sources = [(reading, candidate.words[0]) for reading, candidate in offer.supports]
    sources = sources or [(reading, reading.word(word)) for reading in press.readings]
    weights, parts = dict[str, float](), dict[str, float]()
    for reading, first in sources:
        for name, weight, probability in reversed(reading.query.state.terms(first)):
            if len(decoders) > 1:
                name += f" ({reading.decoder.language.name or f'model {decoders.index(reading.decoder) + 1}'})"
            weights[name] = weights.get(name, 0.0) + reading.weight * weight
            parts[name] = parts.get(name, 0.0) + reading.weight * weight * probability
    if offer.supports and offer.candidate.form:
        weights, parts = (
            {"its parts": offer.reading.weight},
            {"its parts": offer.reading.weight * offer.candidate.prior},
        )
    terms = [Term(name, weight, parts[name] / weight) for name, weight in weights.items() if weight]
    total = sum(parts.values())
    slip = offer.probability / total if total else 0.0
    steps, backoff = _steps(*sources[0]) if sources else ([], 1.0)
    given = press.given_letters(offer)
    return Explanation(word, steps, terms, parts, slip, offer.probability, given, offer.fit, backoff)


def _steps(reading: Reading, word: Word) -> tuple[list[Step], float]:
    if isinstance(word, str):
        return [], 1.0
    model, context = reading.decoder.model, reading.query.state.context
    distribution, ids = NgramModel(model).predict(context).distribution, slice(word, word + 1)
    chain, line = distribution.chain, model.reader.ids(context.line)
    steps = []
    for length, row in enumerate(chain, 1):
        level, place = model.levels[row.order], row.place(word)
        raw, adjusted = (
            None if model.imported else 0 if place == ABSENT else int(count_at(counts, row.first + place))
            for counts in (level.raw, level.adjusted)
        )
        counted = adjusted if row.smoother.rule == KNESER_NEY else raw
        steps.append(
            Step(
                row.order,
                [model.reader.key(each) for each in line[len(line) - row.order + 1 :]],
                raw,
                counted,
                float(counted - discounted(row.smoother, counted)) if counted else 0.0,
                float(row.denominator),
                float(row.terms.at(ids)[0]),
                float(row.weight),
                float(model.rows.distribution(chain[:length]).probabilities(ids)[0]),
                f"{row.order}.codes" not in model.container.arrays,
                model.reader.key(word),
            )
        )
    return steps, distribution.scale
