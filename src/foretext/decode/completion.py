"""The exact best words that start with the letters typed, by Fagin's threshold algorithm.

Each model names its likeliest words, and a probability that its others stay under. Only the named words are scored. If
the kth best of them beats the mixture of those bounds, no other word can; if not, the models are asked for more.
"""

from collections.abc import Callable

from foretext.decode.query import Candidate, Query
from foretext.lm.mixture import ScoredWords
from foretext.model.context import Word

_SPARE = 7  # marks and withheld words are among the likeliest, but are not offered
_ROUNDING = 1 - 1e-6


def completions(query: Query, k: int, accept: Callable[[Word], object], floor: float = 0.0) -> list[Candidate]:
    """The k best of the words that `accept` passes and that are likelier than `floor`, best first."""
    state, most = query.state, 3 * k + _SPARE
    if floor:  # probabilities sum to 1, so only a few can pass it
        most = min(most, int(1 / floor))
    exact = bool(query.prefix)  # among all words, the best are mostly those that are cheap to score
    while True:
        shortlist = state.shortlist(query.span, most, exact=exact)
        best = _best(shortlist, k, accept, floor)
        least = min(best.values()) if len(best) == k else floor
        if not shortlist.exact and any(state.is_ceiling(word, most) for word in best):
            exact = True
        elif least < shortlist.bound * _ROUNDING:
            most *= 4
        else:
            break
    found = [Candidate((word,), probability) for word, probability in best.items()]
    novel = [Candidate((key,), each) for key, each in state.novel(query.prefix).items() if each > least and accept(key)]
    return sorted(found + novel, key=lambda each: -each.prior)[:k] if novel else found


def _best(shortlist: ScoredWords, k: int, accept: Callable[[Word], object], floor: float) -> dict[int, float]:
    best: dict[int, float] = {}
    for word, probability in zip(shortlist.words, shortlist.probabilities, strict=True):
        if len(best) == k or not probability > floor:
            break
        if word not in best and accept(word):
            best[word] = probability
    return best


def prefix_mass(query: Query) -> float:
    """The probability that the next word starts with the letters typed."""
    state = query.state
    return float(state.probabilities(state.mixture.ids[slice(*query.span)]).sum()) + sum(
        state.novel(query.prefix).values()
    )
