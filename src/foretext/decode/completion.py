"""The exact best words that start with the letters typed.

After a letter, every word that starts with it is scored. Before one, that would be the whole vocabulary. But a mixture
is an average, so a word that passes some floor must pass it in one of the models. Only those words are scored, and the
floor is lowered until enough of them pass.
"""

from collections.abc import Callable

import numpy as np

from foretext.arrays import Array, largest
from foretext.decode.query import Candidate, Query
from foretext.model.context import Word

_SPARE = 7  # marks and withheld words are among the likeliest, but are not offered
_USUAL_LAST = 0.03  # the kth word's probability is mostly above this / k
_LOWEST_FLOOR = 3e-5  # below this, scoring every word is quicker
_FEW = 200  # so many words are simply sorted

Accept = Callable[[Word], object]


def completions(query: Query, k: int, accept: Accept, floor: float = 0.0) -> list[Candidate]:
    """The k best of the words that `accept` passes and that are likelier than `floor`, best first."""
    best = _of_span(query, k, accept, floor) if query.prefix or not query.span[1] else _of_all(query, k, accept, floor)
    least = min(best.values()) if len(best) == k else floor
    found = [Candidate((word,), probability) for word, probability in best.items()]
    novel = [Candidate((key,), each) for key, each in query.state.novel(query.prefix, least).items() if accept(key)]
    return sorted(found + novel, key=lambda each: -each.prior)[:k] if novel else found


def _of_all(query: Query, k: int, accept: Accept, floor: float) -> dict[int, float]:
    state, trial = query.state, floor or _USUAL_LAST / k
    while trial >= _LOWEST_FLOOR:
        words = state.above(trial)
        best = _best(query, words, state.probabilities(words), k, accept, floor)
        least = min(best.values()) if len(best) == k else floor
        if least >= trial:
            return best
        trial = max(least, trial / 16)
    return _of_span(query, k, accept, floor)


def _of_span(query: Query, k: int, accept: Accept, floor: float) -> dict[int, float]:
    words, probabilities = query.state.mixture.ids[slice(*query.span)], query.state.of_span(query.span)
    most = 2 * k + _SPARE
    while len(words) > max(most, _FEW):
        parted = probabilities.copy()
        parted.partition(-most)
        least = max(parted[-most], floor)
        [places] = (probabilities >= least if least > floor else probabilities > floor).nonzero()
        if len(places) > 2 * most and (ties := query.state.mixture.tie_breaks) is not None:
            tied = probabilities[places] == least  # Under add-k, that may be nearly every word.
            places = np.append(places[~tied], largest(places[tied], ties[words[places[tied]]], most))
        best = _best(query, words[places], probabilities[places], k, accept, floor)
        if len(best) == k or least == floor:
            return best
        most *= 8
    return _best(query, words, probabilities, k, accept, floor)


def _best(query: Query, words: Array, probabilities: Array, k: int, accept: Accept, floor: float) -> dict[int, float]:
    """`words` may have repeats."""
    ties = query.state.mixture.tie_breaks
    order = probabilities.argsort() if ties is None else np.lexsort((ties[words], probabilities))
    ids, values, best = words.data, probabilities.data, dict[int, float]()
    for place in order[::-1].data:
        word, probability = ids[place], values[place]
        if len(best) == k or not probability > floor:
            break
        if word not in best and accept(word):
            best[word] = probability
    return best


def prefix_mass(query: Query, accept: Accept) -> float:
    """The probability that the next word starts with the letters typed.

    A word of the text or the profile that is withheld does not count. It is mostly a misspelling, and may be so likely
    that the word meant would have no share left.
    """
    novel = [probability for key, probability in query.state.novel(query.prefix).items() if accept(key)]
    return float(np.add.reduce(query.state.of_span(query.span))) + sum(novel)
