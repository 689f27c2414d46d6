"""Grow words into phrases, likeliest first, by advancing the mixture's state."""

from collections.abc import Sequence
from functools import partial, reduce

from foretext.decode.decoder import Decoder
from foretext.decode.query import Candidate, Query
from foretext.lm.mixture import State
from foretext.lm.models import PROFILE
from foretext.model.context import Word
from foretext.model.vocabulary import END

_LONGEST, _LONGEST_REMEMBERED = 5, 24  # tokens
_BRANCHES = 2
LEAST_STEP = 0.15  # the probability of each further word
_LEAST_MARK = 0.3  # a mark is a single key anyway, so it has to be likelier
_LIKELY_STEP = 0.4  # a phrase is grown only if a next word with this probability would be shown
_STOPS, _PAUSES = (".", "!", "?"), (",", ":", ";", "-")


def grow(
    decoder: Decoder, query: Query, firsts: Sequence[Candidate], least: float, steps: int
) -> list[tuple[Candidate, Candidate]]:
    """The continuations of `firsts` that have a probability of at least `least`, each after its first.

    They grow together, a word at a time, so that the network reads them in one batch. Each step of each phrase
    takes time, so there are at most `steps`, besides those along the profile's phrases.
    """
    found = []
    growing = [
        (each, each, reduce(State.advance, each.words[:-1], query.state)) for each in firsts if _grows(each, least)
    ]
    while growing and steps:
        # Half the steps are kept back, as a longer phrase is often likelier than the last of these.
        growing.sort(key=lambda each: -each[1].probability)
        batch, growing = growing[: (steps + 1) // 2], growing[(steps + 1) // 2 :]
        states = decoder.mixture.advance([(state, phrase.words[-1]) for _, phrase, state in batch])
        for (first, phrase, _), state in zip(batch, states, strict=True):
            # The word's later letters grow the same phrases again.
            following = decoder.following.recall_or_make(state, partial(_following, decoder, state, phrase.words))
            steps -= not any(remembered for _, _, remembered in following)
            for word, probability, _ in following:
                longer = Candidate((*phrase.words, word), phrase.prior * probability, phrase.likelihood, phrase.form)
                if longer.probability >= least:
                    found.append((first, longer))
                if _grows(longer, least):
                    growing.append((first, longer, state))
    return [(first, phrase) for first, phrase in found if not _dangles(decoder, phrase.words[-1])]


def _grows(phrase: Candidate, least: float) -> bool:
    return phrase.probability * _LIKELY_STEP >= least


def _following(decoder: Decoder, state: State, words: tuple[Word, ...]) -> list[tuple[Word, float, bool]]:
    """The tokens that are likely to go on with a phrase, and whether the profile is the main reason for each."""
    reader, tokenizer = decoder.model.reader, decoder.model.tokenizer
    if decoder.is_silent(state):
        return []

    def fits(word: Word) -> bool:
        if word == END:
            return not tokenizer.sentences and not tokenizer.pretokenized
        return reader.key(word) in _STOPS + _PAUSES or decoder.offering.is_harmless(state.context, word)

    found = []
    query = Query(state, "", "", reader.span(""))
    for (word,), probability, *_ in decoder.likeliest(query, _BRANCHES, fits, LEAST_STEP):
        from_profile = sum(each.weight * each.probability for each in state.terms(word) if each.name == PROFILE)
        remembered = from_profile > probability / 2
        if remembered:
            acceptable = len(words) < _LONGEST_REMEMBERED
        else:  # only the profile knows what comes after a sentence or a line
            within = END not in (word, words[-1]) and reader.key(words[-1]) not in _STOPS
            likely = tokenizer.is_word(reader.key(word)) or probability >= _LEAST_MARK
            acceptable = within and likely and len(words) < _LONGEST and word not in words
        if acceptable:
            found.append((word, probability, remembered))
    return found


def _dangles(decoder: Decoder, last: Word) -> bool:
    return last == END or decoder.model.reader.key(last) == "-"
