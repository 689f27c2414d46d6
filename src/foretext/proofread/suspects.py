"""The places in some sentences that may be mistakes, each with the few rivals that the n-grams leave it."""

from collections.abc import Callable, Iterator, Sequence
from itertools import chain, pairwise
from math import log
from typing import NamedTuple

import numpy as np

from foretext.cache import Cache
from foretext.decode.decoder import Decoder
from foretext.decode.spelling.common import top
from foretext.decode.spelling.letters import EDGE, plain
from foretext.model.trie import ABSENT
from foretext.model.vocabulary import START
from foretext.proofread import scoring
from foretext.proofread.scoring import AFTER, BEFORE, GAP, Place
from foretext.proofread.sentences import Token
from foretext.text.varieties import are_variants

_RARE, _RARE_NAME = 1e-6, 3e-5  # frequencies
_PADDING = [GAP] * 3
# In nats. A real word's rival must gain so much by the trigrams, and come within _SHORTFALL of its slip's cost.
_LEAST_GAIN, _SHORTFALL, _BEHIND_BEST = 0.5, 5.0, 10.0
_CONFUSION, _SPACE = 3.0, 4.0  # the cost of a listed confusion at most, and of a space too many or too few
_MOST_REAL, _MOST_SEARCHED, _MOST_LONGER = 3, 10, 4
_GUESSED = -4.0  # a misspelling whose best rival gains this much, less its cost, is read as that by its neighbours

Costs = dict[int, float]  # -log P(what was written | each word)


class Rival(NamedTuple):
    words: tuple[int, ...]
    cost: float


class Suspect(NamedTuple):
    sentence: int
    first: int  # its tokens in that sentence
    end: int
    rivals: list[Rival]


class Suspects:
    """For one model file. Nothing here depends on a profile."""

    def __init__(self, decoder: Decoder) -> None:
        model, self._speller, self._frequencies = decoder.model, decoder.speller, decoder.models.frequencies
        self.model = model.with_method("modified-kneser-ney") if model.method.scores_only else model
        self._reader, self._vocabulary = model.reader, model.vocabulary
        self._language, self._capitalises_nouns = decoder.language.code, bool(decoder.language.compound_links)
        self._costs: Cache[int, Costs] = Cache()
        self._searches: Cache[str, Costs] = Cache()

    def find(self, sentences: Sequence[list[Token]]) -> list[tuple[Suspect, Place]]:
        lines = [[START, *self._reader.ids([each.word for each in tokens])] for tokens in sentences]
        # An unknown word would leave its neighbours with no context, so it is first read as its likeliest rival.
        for number, at, gains in self._screened(sentences, lines, self._is_small_and_unknown):
            word = sentences[number][at].word
            costs = self._searched(word)
            best = max(gains, key=lambda each: gains[each] - costs[each])
            if gains[best] - costs[best] > _GUESSED and not any(self._run_together(str(word))):
                lines[number][at + 1] = best
        suspects = [
            Suspect(number, at, at + 1, rivals)
            for number, at, gains in self._screened(sentences, lines, self._is_judged)
            if (rivals := self._best(sentences[number][at], gains))
        ]
        suspects += self._wrong_spaces(sentences, lines)
        return [(each, self._place(sentences, lines, each)) for each in suspects]

    def _place(self, sentences: Sequence[list[Token]], lines: list[list[int]], suspect: Suspect) -> Place:
        line, first, end = lines[suspect.sentence], suspect.first + 1, suspect.end + 1
        written = self._reader.ids([each.word for each in sentences[suspect.sentence][suspect.first : suspect.end]])
        versions = [written, *(each.words for each in suspect.rivals)]
        return Place(line[max(first - BEFORE, 0) : first], versions, line[end : end + AFTER])

    def _is_small_and_unknown(self, token: Token, at: int) -> bool:
        return isinstance(token.word, str) and token.written.islower()

    def _is_judged(self, token: Token, at: int) -> bool:
        """A known word with a capital inside a sentence is a name."""
        return token.written.islower() or not at or isinstance(token.word, str) or self._capitalises_nouns

    def _screened(
        self, sentences: Sequence[list[Token]], lines: list[list[int]], wanted: Callable[[Token, int], bool]
    ) -> Iterator[tuple[int, int, dict[int, float]]]:
        """Each word that is unknown or has a promising rival: its sentence, its place, and each rival's gain."""
        ids, asked, places, words = _PADDING.copy(), list[tuple[int, int]](), list[int](), list[list[int]]()
        for number, (tokens, line) in enumerate(zip(sentences, lines, strict=True)):
            for at, token in enumerate(tokens):
                if token.is_prose and wanted(token, at) and (rivals := self._rivals(token)):
                    asked.append((number, at))
                    places.append(len(ids) + 1 + at)
                    words.append([*self._reader.ids([token.word]), *rivals])
            ids += line + _PADDING
        if not asked:
            return
        sizes, flat = np.array(list(map(len, words))), np.fromiter(chain.from_iterable(words), np.uint32)
        firsts = sizes.cumsum() - sizes
        logs = scoring.screened(self.model, np.array(ids, np.uint32), np.repeat(places, sizes), flat)
        gains = logs - np.repeat(logs[firsts], sizes)
        doubted = (np.maximum.reduceat(gains, firsts) >= _LEAST_GAIN) | (flat[firsts] == self._vocabulary.unknown)
        for place in np.flatnonzero(doubted).tolist():
            own = gains[firsts[place] + 1 : firsts[place] + sizes[place]].tolist()
            yield *asked[place], dict(zip(words[place][1:], own, strict=True))

    def _rivals(self, token: Token) -> list[int]:
        if isinstance(token.word, int) and not self.is_rare(token.word, token):
            return self._speller.rivals.of(token.word)
        return list(self._searched(token.word))

    def is_rare(self, word: int, token: Token) -> bool:
        """Many a misspelling is a rare word, or somebody's name with a small letter. It is searched for too."""
        frequency = self._frequencies.item(word)
        if frequency >= _RARE_NAME or not token.written.islower():
            return False
        return frequency < _RARE or not self._vocabulary.form(word).islower()

    def _searched(self, word: int | str) -> Costs:
        key = self._reader.key(word)
        found = self._searches.get(key)
        if found is None:
            likelihoods = self._speller.search.likelihoods(key, (), True)
            found = {each: -log(value) for each, value in likelihoods.items() if value and isinstance(each, int)}
            # The search leaves out the words that start with the letters, since a bar offers those anyway.
            first, end = self._reader.span(key)
            longer = [
                each for each in (first + top(self._frequencies[first:end], _MOST_LONGER)).tolist() if each != word
            ]
            found |= self._costs_of(key, longer) if longer else {}
            self._searches.keep(key, found, 300 + 100 * len(found))
        return found

    def _slips(self, word: int) -> Costs:
        found, rivals = self._costs.get(word), self._speller.rivals
        if found is None:
            found = self._costs_of(self._reader.key(word), rivals.of(word))
            found |= {each: min(found[each], _CONFUSION) for each in rivals.confused_with(word)}
            self._costs.keep(word, found, 300 + 100 * len(found))
        return found

    def _costs_of(self, key: str, words: list[int]) -> Costs:
        keys = plain(EDGE.join(map(self._vocabulary.key, words)))
        return dict(zip(words, self._speller.search.errors.costs(plain(key), keys).whole.tolist(), strict=True))

    def _best(self, token: Token, gains: dict[int, float]) -> list[Rival]:
        word = token.word
        common = isinstance(word, int) and not self.is_rare(word, token)
        costs, most = (self._slips(int(word)), _MOST_REAL) if common else (self._searched(word), _MOST_SEARCHED)
        key, code = self._reader.key, self._language
        scores = {each: gain - costs[each] for each, gain in gains.items()}
        least = max(scores.values()) - _BEHIND_BEST
        if isinstance(word, int):
            scores = {
                each: score for each, score in scores.items() if gains[each] >= _LEAST_GAIN and score >= -_SHORTFALL
            }
        best = sorted([each for each in scores if scores[each] >= least], key=lambda each: -scores[each])[:most]
        rivals = [Rival((each,), costs[each]) for each in best if not are_variants(key(word), key(each), code)]
        return [*rivals, *self._run_together(word)] if isinstance(word, str) else rivals

    def _run_together(self, key: str) -> Iterator[Rival]:
        """Two words that the corpus has side by side."""
        for cut in range(1, len(key)):
            first, second = map(self._vocabulary.find, (key[:cut], key[cut:]))
            if first and second:
                row = self.model.distribution((first,)).chain[-1]
                if row.order > 1 and row.place(second) != ABSENT:
                    yield Rival((first, second), _SPACE)

    def _wrong_spaces(self, sentences: Sequence[list[Token]], lines: list[list[int]]) -> list[Suspect]:
        """A word that is split in two, or written twice."""
        found, spelt = [], self._speller.rivals.spelt
        for number, tokens in enumerate(sentences):
            for at, (one, other) in enumerate(pairwise(tokens)):
                if one.is_prose and other.is_prose and other.written.islower():
                    whole = one.word if one.word == other.word else spelt(one.written + other.written)
                    if isinstance(whole, int):
                        found.append(Suspect(number, at, at + 2, [Rival((whole,), _SPACE)]))
        fits = scoring.by_ngrams(self.model, [self._place(sentences, lines, each) for each in found]).sum(1)
        return [each for each, gain in zip(found, fits[1::2] - fits[::2], strict=True) if gain >= _LEAST_GAIN]
