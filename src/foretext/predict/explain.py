"""Why a word has its probability: each order's counts and backoff, and then the terms of the mixture that ranked it."""

from typing import NamedTuple

from foretext.lm.mixture import Term
from foretext.lm.ngrams import NgramModel
from foretext.model.distribution import Distribution
from foretext.model.smoothing import KNESER_NEY, discounted
from foretext.model.trie import ABSENT, count_at
from foretext.predict.ranking import Ranking, Voice

_SEARCHED = 50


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


class Explanation(NamedTuple):
    """`probability` is `slip` x the sum of the `parts`. Of a correction of two words, the parts are the first's."""

    word: str
    steps: list[Step]  # shortest context first; none for a word that the n-grams lack
    terms: list[Term]  # each source's weight, and its own probability for the word
    parts: dict[str, float]  # each source's weight x probability
    slip: float  # P(the letters typed | the word), times a second word's probability; 0 if the word is not offered
    probability: float  # the suggestion's
    given_letters: float  # the same, given the letters typed


def explain(ranking: Ranking, word: str) -> Explanation:
    ranked = ranking.best(_SEARCHED)
    same = [each for each in ranked if each.text == word] or [
        each for each in ranked if each.text.lower() == word.lower()
    ]
    offer = same[0] if same else ranking.completion(word)
    sources = [(voice, candidate.words[0]) for voice, candidate in offer.supports]
    sources = sources or [(voice, voice.word(word)) for voice in ranking.voices]
    weights, parts = dict[str, float](), dict[str, float]()
    for voice, first in sources:
        for name, weight, probability in reversed(voice.query.state.terms(first)):
            if len(ranking.voices) > 1:
                name += f" ({voice.decoder.language.name or f'model {ranking.voices.index(voice) + 1}'})"
            weights[name] = weights.get(name, 0.0) + voice.weight * weight
            parts[name] = parts.get(name, 0.0) + voice.weight * weight * probability
    terms = [Term(name, weight, parts[name] / weight) for name, weight in weights.items() if weight]
    total = sum(parts.values())
    slip = offer.probability / total if total else 0.0
    voice, first = sources[0]
    steps = _steps(voice, first) if isinstance(first, int) else []
    return Explanation(word, steps, terms, parts, slip, offer.probability, ranking.given_letters(offer.probability))


def _steps(voice: Voice, word: int) -> list[Step]:
    model, context = voice.decoder.model, voice.query.state.context
    chain, ids = NgramModel(model).predict(context).chain, model.levels[1].words[word : word + 1]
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
                [model.reader.key(each) for each in context.line[len(context.line) - row.order + 1 :]],
                raw,
                counted,
                float(counted - discounted(row.smoother, counted)) if counted else 0.0,
                float(row.denominator),
                float(row.terms_of(ids)[0]),
                float(row.weight),
                float(Distribution(chain[:length]).probabilities(ids)[0]),
                f"{row.order}.codes" not in model.container.arrays,
            )
        )
    return steps
