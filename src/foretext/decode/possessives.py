"""Complete a name and an apostrophe to its possessive, which no model has for more than a few names."""

from foretext.arrays import Array
from foretext.decode.query import Candidate, Query
from foretext.model.model import Model

_SHARE = 0.05  # of a name's uses that are its possessive
_LEAST_PLURALS = 0.02  # a word with an s this often is taken for a noun
_OF_A_STRANGER = 1e-3  # of the probability of an unknown word, for a name that only these letters attest


def possessive(model: Model, frequencies: Array, query: Query) -> Candidate | None:
    """The letters typed with their s, if they are a name or a noun and then an apostrophe that ends no quotation."""
    stem, apostrophe, rest = query.prefix.rpartition("'")
    if not apostrophe or rest not in ("", "s") or not stem.isalpha() or query.state.context.text.endswith(("'", "‘")):
        return None
    vocabulary, owner, word = model.vocabulary, model.reader.word(stem), model.reader.word(stem + "'s")
    is_name = query.typed[0].isupper() and (isinstance(owner, str) or not vocabulary.form(owner).islower())
    plural = None if stem.endswith("s") else vocabulary.find(stem + "s")
    is_noun = plural and isinstance(owner, int) and frequencies[plural] >= _LEAST_PLURALS * frequencies[owner]
    starts_other_words = query.span[1] - query.span[0] > isinstance(word, int)  # "don't", "I'm", "O'Brien"
    if starts_other_words or not (is_name or is_noun):
        return None
    state = query.state
    of_owner = state.probability(owner) or _OF_A_STRANGER * state.probability(vocabulary.unknown)
    form = "" if isinstance(word, int) else query.typed[: len(query.typed) - len(rest) - 1] + "'s"
    return Candidate((word,), max(state.probability(word), _SHARE * of_owner), 1.0, form)
