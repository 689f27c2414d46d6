"""The places in some sentences that may be mistakes, each with its rivals and the evidence for them."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import log
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.decode.decoder import Decoder
from foretext.decode.spelling.letters import EDGE, plain
from foretext.model.vocabulary import END, START
from foretext.proofread import scoring
from foretext.proofread.odds import Evidence
from foretext.proofread.scoring import AFTER, BEFORE, GAP, Place
from foretext.proofread.sentences import Token

_RARE = 1e-6  # a word with a lower frequency is searched for as if it were none
_PADDING = [GAP] * 3
# In nats. The screen passes a rival whose gain by the trigrams is at least _LEAST_GAIN; the network then scores it if
# that gain is within _SHORTFALL of the slip's cost.
_LEAST_GAIN, _SHORTFALL, _BEHIND_BEST = 1.5, 4.0, 6.0
_CONFUSION, _SPACE = 3.0, 4.0  # the cost of a listed confusion at most, and of a space too many or too few
_MOST_REAL, _MOST_SEARCHED = 3, 6


class Rival(NamedTuple):
    words: tuple[int, ...]
    cost: float  # -log P(what was written | these words)


class Suspect(NamedTuple):
    sentence: int
    first: int  # its tokens in that sentence
    end: int
    rivals: list[Rival]


class Suspects:
    """For one model file. Nothing here depends on a profile."""

    def __init__(self, decoder: Decoder) -> None:
        self._speller, self._language = decoder.speller, decoder.language
        self._network, self._frequencies = decoder.models.network, decoder.models.frequencies
        model = decoder.model
        self._model = model.with_method("modified-kneser-ney") if model.method.scores_only else model
        self._reader, self._vocabulary = model.reader, model.vocabulary
        self._costs: Cache[int, dict[int, float]] = Cache()
        self._searches: Cache[str, dict[int, float]] = Cache()

    def find(self, sentences: Sequence[list[Token]]) -> list[tuple[Suspect, list[Evidence]]]:
        lines = [self._line(tokens) for tokens in sentences]
        suspects = [*self._wrong_words(sentences, lines), *self._wrong_spaces(sentences, lines)]
        if not suspects:
            return []
        places = [self._place(lines[each.sentence], each) for each in suspects]
        ngrams, network = scoring.by_ngrams(self._model, places), self._network
        fits = iter(np.hstack([ngrams, scoring.by_network(network, places) if network else ngrams]).tolist())
        found = []
        for suspect in suspects:
            written, tokens = next(fits), sentences[suspect.sentence]
            found.append(
                (suspect, [self._evidence(tokens, suspect, each, written, next(fits)) for each in suspect.rivals])
            )
        return found

    def _line(self, tokens: list[Token]) -> list[int]:
        """A sentence that ends in a word may be unfinished, so no end is read into it."""
        return [START, *self._reader.ids([each.word for each in tokens])]

    def _place(self, line: list[int], suspect: Suspect) -> Place:
        first, end = suspect.first + 1, suspect.end + 1
        versions = [tuple(line[first:end]), *(each.words for each in suspect.rivals)]
        return Place(line[max(first - BEFORE, 0) : first], versions, line[end : end + AFTER])

    def _wrong_words(self, sentences: Sequence[list[Token]], lines: list[list[int]]) -> Iterator[Suspect]:
        ids, asked, places, words = _PADDING.copy(), list[tuple[int, int]](), list[int](), list[list[int]]()
        for number, (tokens, line) in enumerate(zip(sentences, lines, strict=True)):
            for at, token in enumerate(tokens):
                if token.is_prose and (rivals := self._rivals(token, at)):
                    asked.append((number, at))
                    places.append(len(ids) + 1 + at)
                    words.append([line[at + 1], *rivals])
            ids += line + _PADDING
        if not asked:
            return
        sizes, flat = np.array(list(map(len, words))), np.fromiter(chain.from_iterable(words), np.uint32)
        firsts = sizes.cumsum() - sizes
        logs = scoring.screened(self._model, np.array(ids, np.uint32), np.repeat(places, sizes), flat)
        gains = logs - np.repeat(logs[firsts], sizes)
        doubted = (np.maximum.reduceat(gains, firsts) >= _LEAST_GAIN) | (flat[firsts] == self._vocabulary.unknown)
        for place in np.flatnonzero(doubted).tolist():
            (number, at), first = asked[place], firsts[place]
            by_word = dict(zip(words[place][1:], gains[first + 1 : first + sizes[place]].tolist(), strict=True))
            if best := self._best(sentences[number][at], by_word):
                yield Suspect(number, at, at + 1, best)

    def _rivals(self, token: Token, at: int) -> list[int]:
        if isinstance(token.word, str) or self._is_rare(token):
            return list(self._searched(self._reader.key(token.word)))
        return self._speller.rivals.of(token.word) if token.written.islower() or not at or self._nouns else []

    @property
    def _nouns(self) -> bool:
        return bool(self._language.compound_links)

    def _is_rare(self, token: Token) -> bool:
        """Many a misspelling is a rare word, or somebody's name with a small letter."""
        word = token.word
        return (
            isinstance(word, int)
            and token.written.islower()
            and (self._frequencies.item(word) < _RARE or not self._vocabulary.form(word).islower())
            and self._frequencies.item(word) < 30 * _RARE
        )

    def _searched(self, key: str) -> dict[int, float]:
        found = self._searches.get(key)
        if found is None:
            likelihoods = self._speller.search.likelihoods(key, (), True)
            found = {word: -log(each) for word, each in likelihoods.items() if each and isinstance(word, int)}
            found |= self._completions(key)
            self._searches.keep(key, found, 300 + 100 * len(found))
        return found

    def _completions(self, key: str) -> dict[int, float]:
        """The search leaves out words that start with the letters, since a bar offers those anyway."""
        first, end = self._reader.span(key)
        order = (-self._frequencies[first:end]).argsort(kind="stable")[:4].tolist()
        words = [first + each for each in order if self._vocabulary.key(first + each) != key]
        return self._costs_of(key, words) if words else {}

    def _costs_of(self, key: str, words: list[int]) -> dict[int, float]:
        keys = plain(EDGE.join(map(self._vocabulary.key, words)))
        return dict(zip(words, self._speller.search.errors.costs(plain(key), keys).whole.tolist(), strict=True))

    def _best(self, token: Token, gains: dict[int, float]) -> list[Rival]:
        word, key = token.word, self._reader.key(token.word)
        if isinstance(word, str) or self._is_rare(token):
            costs, most = self._searched(key), _MOST_SEARCHED
        else:
            costs, most = self._costs.get(word, {}), _MOST_REAL
            if not costs:
                costs = self._costs_of(key, self._speller.rivals.of(word))
                costs |= {each: min(costs[each], _CONFUSION) for each in self._speller.rivals.confused_with(word)}
                self._costs.keep(word, costs, 300 + 100 * len(costs))
        scores = {
            each: gain - costs[each] for each, gain in gains.items() if isinstance(word, str) or gain >= _LEAST_GAIN
        }
        least = max(scores.values()) - _BEHIND_BEST
        least = least if isinstance(word, str) else max(least, -_SHORTFALL)
        best = sorted([each for each in scores if scores[each] >= least], key=lambda each: -scores[each])[:most]
        rivals = [Rival((each,), costs[each]) for each in best]
        return rivals + list(self._run_together(key)) if isinstance(word, str) else rivals

    def _run_together(self, key: str) -> Iterator[Rival]:
        for cut in range(1, len(key)):
            first, second = map(self._vocabulary.find, (key[:cut], key[cut:]))
            if (
                first
                and second
                and self._model.distribution((first,)).chain[-1].order > 1
                and self._model.distribution((first,)).chain[-1].place(second) >= 0
            ):
                yield Rival((first, second), _SPACE)

    def _wrong_spaces(self, sentences: Sequence[list[Token]], lines: list[list[int]]) -> Iterator[Suspect]:
        """A word that is split in two, or written twice."""
        found = []
        for number, tokens in enumerate(sentences):
            for at, (one, other) in enumerate(pairwise(tokens)):
                if one.is_prose and other.is_prose and other.start == one.end + 1 and other.written.islower():
                    whole = (
                        one.word if one.word == other.word else self._speller.rivals.spelt(one.written + other.written)
                    )
                    if whole and isinstance(whole, int):
                        found.append(Suspect(number, at, at + 2, [Rival((whole,), _SPACE)]))
        if found:
            fits = scoring.by_ngrams(self._model, [self._place(lines[each.sentence], each) for each in found]).sum(1)
            yield from (each for each, gain in zip(found, fits[1::2] - fits[::2], strict=True) if gain >= _LEAST_GAIN)

    def _evidence(
        self, tokens: list[Token], suspect: Suspect, rival: Rival, written: list[float], meant: list[float]
    ) -> Evidence:
        token, word = tokens[suspect.first], rival.words[0]
        key, form, other = self._reader.key(token.word), self._vocabulary.form(word), self._vocabulary.key(word)
        known = token.word if isinstance(token.word, int) else self._vocabulary.unknown
        one = len(rival.words) == suspect.end - suspect.first
        capital = token.written[0].isupper()
        return Evidence(
            meant[0] - written[0],
            meant[1] - written[1],
            meant[2] - written[2],
            meant[3] - written[3],
            cost=rival.cost,
            written_fit=written[2]
            + written[3]
            - sum(
                log(self._frequencies.item(self._reader.ids([each.word])[0]) + 1e-9)
                for each in tokens[suspect.first : suspect.end + AFTER]
            ),
            written_frequency=log(self._frequencies.item(known) + 1e-9) if isinstance(token.word, int) else 0.0,
            frequency=log(self._frequencies.item(word) + 1e-9),
            length=min(len(key), 12),
            confused=word in self._speller.rivals.confused_with(known),
            same_sound=self._speller.rivals.sound_alike(known, word),
            same_letters=plain(key) == plain(other),
            same_start=key[0] == other[0],
            longer=one and other.startswith(key),
            shorter=one and key.startswith(other),
            joins=suspect.end - suspect.first > 1,
            splits=len(rival.words) > 1,
            capital_inside=capital and suspect.first > 0,
            capital_first=capital and suspect.first == 0,
            lacks_capital=not capital and isinstance(token.word, int) and not self._vocabulary.form(known).islower(),
            needs_capital=not capital and not form.islower() and other not in self._language.capitalised,
            both_names=capital and not form.islower(),
            hyphenated=token.hyphenated,
        )
