"""From a text to its mistakes: each sentence's doubts, weighed by the rest of the text and by the profile."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from math import log

import numpy as np

from foretext.decode.decoder import Decoder
from foretext.decode.offering import NEVER
from foretext.lm.context import WINDOW
from foretext.model.context import Word
from foretext.proofread import scoring
from foretext.proofread.mistake import Mistake
from foretext.proofread.odds import coefficients
from foretext.proofread.reading import Doubt, Sentence, SentenceReader
from foretext.proofread.sentences import sentences
from foretext.text.spacing import joined
from foretext.text.tokens import apostrophe_of, upper

_NEAR = 150  # words; the writer's sloppiness is measured on the sentences within so many of each
_USUAL_RATE, _PRIOR_WORDS = 0.012, 12  # of misspelt words; a text starts with so many words at that rate
# Of a place that is marked. A needless mark on an unknown word is easily forgiven, unless it is somebody's name.
_LEAST_LOG_ODDS = {"word": -1.6, "rare word": -1.0, "non-word": -3.0, "name": -1.0}
_SURE = 2.5  # log odds at which a non-word is marked though the text repeats it
_UNSURE = 2.0  # the pretrained model is asked about a real word whose log odds are within this of the least
_PRETRAINED = 0.3  # what its gain counts for, in place of as much of the network's


def check(decoders: Sequence[Decoder], text: str) -> list[Mistake]:
    placed = [(start, own, _likeliest(decoders, own)) for start, own in sentences(text)]
    known = {each: reader_of(each).read([own for _, own, chosen in placed if chosen is each]) for each in decoders}
    read = [known[decoder][own] for _, own, decoder in placed]
    judge, found = _Judge(decoders, read), []
    apostrophe = apostrophe_of(text)
    for (start, own, decoder), sentence, sloppy in zip(placed, read, sloppiness(read), strict=True):
        for doubt in _apart([each for doubt in sentence.doubts if (each := judge.upheld(decoder, own, doubt, sloppy))]):
            context = decoder.reader.read(text[max(start + doubt.start - WINDOW - 1, 0) : start + doubt.start])
            rivals = dict.fromkeys(tuple(decoder.variety.own(context, word) for word in each) for each in doubt.rivals)
            texts = [_written(decoder, each, own[doubt.start]).replace("'", apostrophe) for each in rivals]
            allowed = [each for each in texts if not decoder.offering.blocks(each, context.text, own[doubt.end :])]
            if doubt.kind == "non-word" or allowed[:1] == texts[:1]:
                found.append(Mistake(start + doubt.start, start + doubt.end, allowed))
    return found


def reader_of(decoder: Decoder) -> SentenceReader:
    reader: SentenceReader = decoder.shared("proofreader", SentenceReader)
    return reader


def sloppiness(read: Sequence[Sentence]) -> list[float]:
    """For each sentence, the logarithm of the share of the words near it that are misspelt, over the usual share.

    One who misspells often also puts one real word for another, and one who never does seldom will.
    """
    words, misspelt = np.cumsum([(0, 0), *((each.words, each.misspelt) for each in read)], axis=0).T
    first, end = words.searchsorted(words[:-1] - _NEAR), words.searchsorted(words[1:] + _NEAR, "right") - 1
    rates = (misspelt[end] - misspelt[first] + _USUAL_RATE * _PRIOR_WORDS) / (words[end] - words[first] + _PRIOR_WORDS)
    found: list[float] = np.log(rates / _USUAL_RATE).tolist()
    return found


def _likeliest(decoders: Sequence[Decoder], sentence: str) -> Decoder:
    """The model whose word frequencies fit a sentence best."""

    def fit(decoder: Decoder) -> float:
        words, frequencies = decoder.reader.chunks.of(sentence), decoder.models.frequencies
        return sum(log(1e-9 + (frequencies.item(each) if isinstance(each, int) else 0)) for each in words)

    return max(decoders, key=fit) if len(decoders) > 1 else decoders[0]


class _Judge:
    def __init__(self, decoders: Sequence[Decoder], read: Sequence[Sentence]) -> None:
        self._decoders = decoders
        self._names = Counter(name for each in read for name in each.names)
        self._uses = Counter(key for each in read for key in each.uncommon)

    def upheld(self, decoder: Decoder, sentence: str, doubt: Doubt, sloppy: float) -> Doubt | None:
        """A doubt with its final odds and the rivals that may be offered, if it is to be marked."""
        least = _LEAST_LOG_ODDS["name" if doubt.kind == "non-word" and sentence[doubt.start].isupper() else doubt.kind]
        log_odds = doubt.log_odds + sloppy * coefficients()[f"{doubt.kind} detection"]["sloppiness"]
        unsure = decoder.pretrained and doubt.kind != "non-word" and abs(log_odds - least) < _UNSURE
        if (log_odds < least and not unsure) or self._is_meant(decoder, doubt, sentence, log_odds):
            return None
        if unsure:
            log_odds += _PRETRAINED * (_pretrained_gain(decoder, sentence, doubt) - doubt.network_gain)
        context = decoder.reader.read(sentence[: doubt.start])
        rivals = [each for each in doubt.rivals if all(decoder.offering.is_harmless(context, word) for word in each)]
        best = doubt.rivals[0]
        if doubt.kind == "non-word" and best not in rivals and NEVER not in map(decoder.offering.__getitem__, best):
            rivals.insert(0, best)  # A sensitive word is offered if it is the one that the writer was trying to spell.
        # A real word is suspected only for the sake of its best rival.
        if log_odds < least or (doubt.kind != "non-word" and best not in rivals):
            return None
        return doubt._replace(rivals=rivals, log_odds=log_odds)

    def _is_meant(self, decoder: Decoder, doubt: Doubt, sentence: str, log_odds: float) -> bool:
        """Whether a word is a name, or a term of the text, of the profile or of another language in use."""
        written = sentence[doubt.start : doubt.end]
        key = decoder.key(written)
        word = decoder.model.reader.word(key)
        if decoder.user and decoder.user.is_kept(word):
            return True
        if written[0].isupper() and self._names[key] > (doubt.start > 0) and not decoder.language.compound_links:
            return True
        in_profile = decoder.user.uses.get(word, 0) if decoder.user and reader_of(decoder).is_uncommon(word) else 0
        repeated = self._uses[key] > 1 or in_profile > 1
        if doubt.kind != "non-word":
            return repeated and not doubt.confusable
        if any(each.model.vocabulary.find(each.key(written)) for each in self._decoders):
            return True
        return repeated and (in_profile > 1 or log_odds < _SURE) and not decoder.misspelling_of(written)


def _pretrained_gain(decoder: Decoder, sentence: str, doubt: Doubt) -> float:
    """Only the best rival is scored, as each of its tokens takes a pass."""
    before, written = sentence[: doubt.start], sentence[doubt.start : doubt.end]
    after = " ".join(sentence[doubt.end :].split(" ")[: scoring.AFTER])
    meant, typed = (
        scoring.by_pretrained(decoder.pretrained.tokens, before, each + after) if decoder.pretrained else 0.0
        for each in (_written(decoder, doubt.rivals[0], written[0]), written)
    )
    return meant - typed


def _apart(doubts: list[Doubt]) -> list[Doubt]:
    """One mistake makes its neighbours look wrong too. Of real words side by side, only the likeliest is marked."""
    kept: list[Doubt] = []
    for doubt in sorted(doubts, key=lambda each: -each.log_odds):
        if not any(_clash(doubt, other) for other in kept):
            kept.append(doubt)
    return sorted(kept)


def _clash(one: Doubt, other: Doubt) -> bool:
    reach = 2 * ("non-word" not in (one.kind, other.kind))
    return one.start < other.end + reach and other.start < one.end + reach


def _written(decoder: Decoder, words: tuple[Word, ...], initial: str) -> str:
    """`initial` is the first letter of what they replace."""
    first, *later = map(decoder.model.vocabulary.form, decoder.model.reader.ids(words))
    text = reduce(lambda text, word: joined(text, word, decoder.language), later, first)
    return upper(text[0], decoder.model.tokenizer.turkic) + text[1:] if initial.isupper() else text
