"""Read sentences into doubts: what each says on its own about its mistakes. A sentence is read only once."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import takewhile
from math import log
from operator import eq
from typing import NamedTuple

import numpy as np

from foretext.cache import Cache
from foretext.decode.decoder import Decoder
from foretext.decode.spelling.letters import plain
from foretext.model.context import Word
from foretext.proofread import scoring
from foretext.proofread.odds import Evidence, weighed
from foretext.proofread.scoring import Place
from foretext.proofread.sentences import Token, TokenReader
from foretext.proofread.suspects import Rival, Suspect, Suspects
from foretext.text.varieties import variants

_BATCH = 200  # sentences
_HOPELESS = -8.0  # log odds that no sloppiness makes up for
_MOST, _BEHIND_BEST = 4, 4.0  # replacements, and how far the score of each may be below the first's
_SHORTEST_PART, _COMMON_PART, _EACH_LETTER = 3, 2e-5, 4  # a longer part of a compound may be rarer
_UNCOMMON = 5e-5
_PLAIN, _PLAIN_COMPOUND = -9.5, -6.0  # in nats: a plain misspelling has a rival that gains more, less its cost
_DOUBLE = re.compile(r"(.)\1")


class Doubt(NamedTuple):
    """A place that may be a mistake."""

    start: int
    end: int
    kind: str  # "word", "rare word" or "non-word"
    rivals: list[tuple[int, ...]]  # best first
    log_odds: float  # for a writer of the usual sloppiness
    network_gain: float  # of the best
    confusable: bool  # whether that is listed with what was written, or has the same letters


class Sentence(NamedTuple):
    words: int
    misspelt: int  # how many of them are plainly so
    names: list[str]  # the keys of those that have a capital inside the sentence
    uncommon: list[str]  # and of those that could be terms
    doubts: list[Doubt]


class Case(NamedTuple):
    suspect: Suspect
    kind: str
    evidence: list[Evidence]  # for each rival


class SentenceReader:
    """For one model file, whatever the profile."""

    def __init__(self, decoder: Decoder) -> None:
        self._suspects, self.tokens = Suspects(decoder), TokenReader(decoder).tokens
        self._network, self._frequencies = decoder.models.network, decoder.models.frequencies.data
        self._reader, self._vocabulary = decoder.model.reader, decoder.model.vocabulary
        self._language, self._rivals = decoder.language, decoder.speller.rivals
        self._known = Cache[str, Sentence]()

    def read(self, texts: list[str]) -> dict[str, Sentence]:
        found = {text: known for text in texts if (known := self._known.get(text))}
        unread = [text for text in dict.fromkeys(texts) if text not in found]
        for first in range(0, len(unread), _BATCH):
            batch = unread[first : first + _BATCH]
            tokens = list(map(self.tokens, batch))
            sentences = self.sentences(tokens, cases := list(self.cases(tokens)))
            for case in cases:
                if (doubt := _doubt(tokens[case.suspect.sentence], case)).log_odds > _HOPELESS:
                    sentences[case.suspect.sentence].doubts.append(doubt)
            for text, sentence in zip(batch, sentences, strict=True):
                found[text] = self._known.keep(text, sentence, 500 + len(text) + 600 * len(sentence.doubts))
        return found

    def sentences(self, sentences: Sequence[list[Token]], cases: list[Case]) -> list[Sentence]:
        """With no doubts yet."""
        misspelt, found = Counter(each.suspect.sentence for each in cases if _is_plainly_misspelt(each)), []
        for number, tokens in enumerate(sentences):
            words, key = [each for each in tokens if each.is_prose], self._reader.key
            names = [key(each.word) for each in words[1:] if each.written[0].isupper()]
            uncommon = [key(each.word) for each in words if self.is_uncommon(each.word)]
            found.append(Sentence(len(words), misspelt[number], names, uncommon, []))
        return found

    def is_uncommon(self, word: Word) -> bool:
        return isinstance(word, str) or self._frequencies[word] < _UNCOMMON

    def cases(self, sentences: Sequence[list[Token]]) -> Iterator[Case]:
        found = self._suspects.find(sentences)
        places = [place for _, place in found]
        ngrams = scoring.by_ngrams(self._suspects.model, places)
        network = scoring.by_network(self._network, places) if self._network and places else ngrams
        fits, first = np.hstack([ngrams, network]), 0
        for suspect, place in found:
            own, first = fits[first : first + len(place.versions)], first + len(place.versions)
            tokens = sentences[suspect.sentence][suspect.first : suspect.end]
            evidence = [
                self._evidence(tokens, suspect, rival, gains, self._fit(place, float(own[0, 2:].sum())))
                for rival, gains in zip(suspect.rivals, (own[1:] - own[0]).tolist(), strict=True)
            ]
            yield Case(suspect, self._kind(tokens), evidence)

    def _kind(self, tokens: list[Token]) -> str:
        if len(tokens) > 1:
            return "word"
        [token] = tokens
        if isinstance(token.word, str):
            return "non-word"
        return "rare word" if self._suspects.is_rare(token.word, token) else "word"

    def _fit(self, place: Place, written: float) -> float:
        return written - sum(map(self._log_frequency, (*place.versions[0], *place.after)))

    def _log_frequency(self, word: int) -> float:
        return log(self._frequencies[word] + 1e-9)

    def _evidence(
        self, tokens: list[Token], suspect: Suspect, rival: Rival, gains: list[float], fit: float
    ) -> Evidence:
        token, word, inside = tokens[0], rival.words[0], suspect.first > 0
        key, other, form = self._reader.key(token.word), self._reader.key(word), self._vocabulary.form(word)
        known, capital = token.word if isinstance(token.word, int) else 0, token.written[0].isupper()
        one_for_one, stem = len(rival.words) == len(tokens), sum(takewhile(bool, map(eq, key, other)))
        ngram_gain, ngram_gain_after, network_gain, network_gain_after = gains
        return Evidence(
            ngram_gain,
            ngram_gain_after,
            network_gain,
            network_gain_after,
            cost=rival.cost,
            written_fit=fit,
            written_frequency=self._log_frequency(known) if known else 0.0,
            frequency=self._log_frequency(word),
            length=min(len(key), 12),
            confused=word in self._rivals.confused_with(known) or (len(tokens) > 1 and word == known),
            same_sound=self._rivals.sound_alike(known, word),
            same_letters=plain(key) == plain(other),
            same_start=stem > 0,
            longer=one_for_one and stem == len(key),
            shorter=one_for_one and stem == len(other),
            joins=len(tokens) > 1,
            splits=len(rival.words) > 1,
            capital_inside=capital and inside,
            capital_first=capital and not inside,
            lacks_capital=bool(known) and not capital and not self._vocabulary.form(known).islower(),
            needs_capital=not capital and not form.islower() and other not in self._language.capitalised,
            both_names=capital and not form.islower(),
            hyphenated=token.hyphenated,
            doubled=_DOUBLE.sub(r"\1", key) == _DOUBLE.sub(r"\1", other),
            ending=one_for_one and stem >= 3 and other.endswith(("ed", "ing")) and not key.endswith(other[-2:]),
            length_gain=one_for_one * max(min(len(other) - len(key), 3), -3),
            possessive=other.endswith("'s"),
            closer_variant=self._is_closer_variant(rival, suspect.rivals),
            compound=not known and self._is_compound(key),
            derived=not known and self._is_derived(key),
            near=rival.cost / len(key),
        )

    def _is_closer_variant(self, rival: Rival, rivals: list[Rival]) -> bool:
        variant = variants(self._language.code).get(self._reader.key(rival.words[0]))
        other = variant and self._vocabulary.find(variant.other)
        return any(each.words == (other,) and each.cost > rival.cost for each in rivals)

    def _is_compound(self, key: str) -> bool:
        """Its last part may be a compound too, in a language that has them."""
        find, links = self._vocabulary.find, self._language.compound_links
        for cut in range(_SHORTEST_PART, len(key) - _SHORTEST_PART + 1):
            first, last = key[:cut], key[cut:]
            firsts = [first.removesuffix(link) + ending for link, ending in links if first.endswith(link)] or [first]
            if any(map(self._is_part, firsts)) and (
                self._is_part(last)
                or (links and len(last) > 2 * _SHORTEST_PART and (find(last) or self._is_compound(last)))
            ):
                return True
        return False

    def _is_part(self, key: str) -> bool:
        """Short names and abbreviations would spell almost anything."""
        word = self._vocabulary.find(key)
        return bool(word) and self._frequencies[word or 0] >= _COMMON_PART / _EACH_LETTER ** (len(key) - _SHORTEST_PART)

    def _is_derived(self, key: str) -> bool:
        stems = [stem for length in (2, 3, 4) for stem in (key[length:], key[:-length])]
        return any(len(stem) > 4 and self._is_part(stem) for stem in stems)


def _is_plainly_misspelt(case: Case) -> bool:
    """By the noisy channel alone. A term that the lexicon lacks is seldom that close to a word that fits."""
    first = case.evidence[0]
    if case.kind != "non-word" or first.capital_first or first.capital_inside or first.hyphenated:
        return False
    best = max(each.network_gain + each.network_gain_after - each.cost for each in case.evidence)
    return best > (_PLAIN_COMPOUND if first.compound else _PLAIN)


def _doubt(tokens: list[Token], case: Case) -> Doubt:
    suspect, scores = case.suspect, [weighed(f"{case.kind} ranking", each) for each in case.evidence]
    order = sorted(range(len(scores)), key=lambda each: -scores[each])[:_MOST]
    rivals = [suspect.rivals[each].words for each in order if scores[each] >= scores[order[0]] - _BEHIND_BEST]
    best, start, end = case.evidence[order[0]], tokens[suspect.first].start, tokens[suspect.end - 1].end
    log_odds = weighed(f"{case.kind} detection", best)
    return Doubt(
        start,
        end,
        case.kind,
        rivals,
        log_odds,
        best.network_gain + best.network_gain_after,
        bool(best.confused or best.same_letters or best.joins),
    )
