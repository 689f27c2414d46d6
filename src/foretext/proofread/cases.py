"""Score each suspect's rivals with the network, and gather the evidence that `odds.py` weighs."""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from math import log
from operator import eq
from typing import NamedTuple

import numpy as np

from foretext.decode.decoder import Decoder
from foretext.decode.spelling.letters import plain
from foretext.proofread import scoring
from foretext.proofread.odds import Evidence
from foretext.proofread.scoring import Place
from foretext.proofread.sentences import Token
from foretext.proofread.suspects import Rival, Suspect, Suspects
from foretext.text.varieties import variants

_SHORTEST_PART, _COMMON_PART, _EACH_LETTER = 3, 2e-5, 4  # a longer part of a compound may be rarer
_DOUBLE = re.compile(r"(.)\1")


class Case(NamedTuple):
    suspect: Suspect
    kind: str  # "word", "rare word" or "non-word"
    evidence: list[Evidence]  # for each rival


class Cases:
    def __init__(self, decoder: Decoder) -> None:
        self._suspects, self._network = Suspects(decoder), decoder.models.network
        self._reader, self._vocabulary = decoder.model.reader, decoder.model.vocabulary
        self._frequencies, self._language, self._rivals = (
            decoder.models.frequencies.data,
            decoder.language,
            decoder.speller.rivals,
        )

    def of(self, sentences: Sequence[list[Token]]) -> Iterator[Case]:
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
            if any(map(self._is_part, firsts)):
                long = links and len(last) > 2 * _SHORTEST_PART
                if self._is_part(last) or (long and (find(last) or self._is_compound(last))):
                    return True
        return False

    def _is_part(self, key: str) -> bool:
        """Short names and abbreviations would spell almost anything."""
        word = self._vocabulary.find(key)
        return bool(word) and self._frequencies[word or 0] >= _COMMON_PART / _EACH_LETTER ** (len(key) - _SHORTEST_PART)

    def _is_derived(self, key: str) -> bool:
        stems = [stem for length in (2, 3, 4) for stem in (key[length:], key[:-length])]
        return any(len(stem) > 4 and self._is_part(stem) for stem in stems)
