"""The exact best words that start with the letters typed, by Fagin's threshold algorithm.

Each model names its likeliest words, and a probability that its others stay under. Only the named words are scored. If
the kth best of them beats the mixture of those bounds, no other word can; if not, the models are asked for more.
"""

from collections.abc import Callable

from foretext.arrays import Array
from foretext.decode.query import Candidate, Query
from foretext.model.context import Word

_FEW = 250  # a span this small is scored whole
_SPARE = 12  # marks and withheld words are among the likeliest, but are not offered
_ROUNDING = 1 - 1e-6


def completions(query: Query, k: int, accept: Callable[[Word], object], floor: float = 0.0) -> list[Candidate]:
    """The k best of the words that `accept` passes and that are likelier than `floor`, best first."""
    state, (first, end) = query.state, query.span
    most = 4 * k + _SPARE
    while True:
        whole = end - first <= max(most, _FEW)
        words, bound = (state.mixture.ids[first:end], 0.0) if whole else state.likeliest(query.span, most)
        best = _best(words, state.probabilities(words), k, accept, floor)
        least = best[-1].prior if len(best) == k else floor
        if least >= bound * _ROUNDING:
            break
        most *= 4
    novel = [Candidate((key,), each) for key, each in state.novel(query.prefix).items() if each > least and accept(key)]
    return sorted(best + novel, key=lambda each: -each.prior)[:k] if novel else best


def _best(
    words: Array, probabilities: Array, k: int, accept: Callable[[Word], object], floor: float
) -> list[Candidate]:
    """A word may be listed more than once."""
    best: list[Candidate] = []
    seen, word_at, probability_at = set(), words.data, probabilities.data
    for place in probabilities.argsort()[::-1].data:
        word, probability = word_at[place], probability_at[place]
        if len(best) == k or not probability > floor:
            break
        if word not in seen and accept(word):
            best.append(Candidate((word,), probability))
        seen.add(word)
    return best


def prefix_mass(query: Query) -> float:
    """The probability that the next word starts with the letters typed."""
    state = query.state
    return float(state.probabilities(state.mixture.ids[slice(*query.span)]).sum()) + sum(
        state.novel(query.prefix).values()
    )
