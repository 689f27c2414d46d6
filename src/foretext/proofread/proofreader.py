"""From a text to its mistakes. Each sentence is read once, and what the rest of the text says is weighed afterwards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import exp, log
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.cache import Cache
from foretext.decode.decoder import Decoder
from foretext.proofread.mistake import Mistake
from foretext.proofread import scoring
from foretext.proofread.odds import Evidence, coefficients, log_odds
from foretext.proofread.sentences import Token, TokenReader, sentences
from foretext.proofread.suspects import Suspect, Suspects
from foretext.text.tokens import upper

_BATCH = 200  # sentences
_NEAR = 150  # words; the writer's sloppiness is measured on the sentences within so many of each
_PRIOR_WORDS, _PRIOR_RATE = 12, 0.012
HOPELESS = -9.0  # log odds that no sloppiness makes up for
SURE = {"word": 0.5, "non-word": 0.5}  # a place is marked if it is at least this likely to be a mistake
_DOUBT = 2.5  # the pretrained model is asked about log odds that are within this of 0
_PRETRAINED = 0.35  # its gain takes this share of the network's place
_MOST, _LEAST_SHARE = 5, 0.01  # replacements, and the odds of each beside the first's


class Doubt(NamedTuple):
    """A place that may be a mistake, by its own sentence."""

    start: int
    end: int
    kind: str  # "word" or "non-word"
    rivals: list[tuple[int, ...]]
    evidence: list[Evidence]
    odds: list[float]  # logarithms


class Sentence(NamedTuple):
    words: int
    unknown: int  # how many of them have a small letter, and are not in the vocabulary
    names: list[str]  # the keys of those that have a capital inside the sentence
    novel: list[str]
    doubts: list[Doubt]


class SentenceReader:
    """For one model file, whatever the profile."""

    def __init__(self, decoder: Decoder) -> None:
        self._suspects, self.tokens = Suspects(decoder), TokenReader(decoder).tokens
        self._key, self._known = decoder.model.reader.key, Cache[str, Sentence]()

    def read(self, texts: list[str]) -> dict[str, Sentence]:
        found = {text: known for text in texts if (known := self._known.get(text))}
        unread = [text for text in dict.fromkeys(texts) if text not in found]
        for first in range(0, len(unread), _BATCH):
            batch = unread[first : first + _BATCH]
            tokens = list(map(self.tokens, batch))
            doubts: list[list[Doubt]] = [[] for _ in batch]
            for suspect, evidence in self._suspects.find(tokens):
                doubt = _doubt(tokens[suspect.sentence], suspect, evidence)
                doubts[suspect.sentence] += [doubt] * (max(doubt.odds) > HOPELESS)
            for text, own, each in zip(batch, tokens, doubts, strict=True):
                found[text] = self._known.keep(text, self._sentence(own, each), 500 + len(text) + 3000 * len(each))
        return found

    def _sentence(self, tokens: list[Token], doubts: list[Doubt]) -> Sentence:
        words = [each for each in tokens if each.is_prose]
        novel = [each for each in words if isinstance(each.word, str)]
        names = [self._key(each.word) for each in words[1:] if each.written[0].isupper()]
        unknown = sum(each.written.islower() and not each.hyphenated for each in novel)
        return Sentence(len(words), unknown, names, [str(each.word) for each in novel], doubts)


def _doubt(tokens: list[Token], suspect: Suspect, evidence: list[Evidence]) -> Doubt:
    own = tokens[suspect.first : suspect.end]
    kind = "non-word" if len(own) == 1 and isinstance(own[0].word, str) else "word"
    rivals, odds = [each.words for each in suspect.rivals], [log_odds(kind, each) for each in evidence]
    return Doubt(own[0].start, own[-1].end, kind, rivals, evidence, odds)


def sloppiness(read: Sequence[Sentence]) -> list[float]:
    """For each sentence, the logarithm of the share of the words near it that are unknown, over the usual share.

    One who misspells often also puts one real word for another, and one who never does seldom will.
    """
    words, unknown = (np.cumsum([0, *(getattr(each, name) for each in read)]) for name in ("words", "unknown"))
    first, end = words.searchsorted(words[:-1] - _NEAR), words.searchsorted(words[1:] + _NEAR, "right") - 1
    rates: Array = (unknown[end] - unknown[first] + _PRIOR_RATE * _PRIOR_WORDS) / (
        words[end] - words[first] + _PRIOR_WORDS
    )
    found: list[float] = np.log(rates / _PRIOR_RATE).tolist()
    return found


def check(decoders: Sequence[Decoder], text: str) -> list[Mistake]:
    starts, texts = zip(*sentences(text), strict=True) if text.strip() else ((), ())
    chosen = [_likeliest(decoders, each) for each in texts]
    by_decoder = {
        decoder: reader_of(decoder).read([each for each, own in zip(texts, chosen, strict=True) if own is decoder])
        for decoder in decoders
    }
    read = [by_decoder[decoder][each] for decoder, each in zip(chosen, texts, strict=True)]
    judge = _Judge(decoders, read)
    found = []
    for start, own, decoder, sentence, sloppy in zip(starts, texts, chosen, read, sloppiness(read), strict=True):
        for doubt, rivals in _apart(judge.mistakes(decoder, own, sentence.doubts, sloppy)):
            written = own[doubt.start : doubt.end]
            found.append(
                Mistake(start + doubt.start, start + doubt.end, [_written(decoder, each, written) for each in rivals])
            )
    if text.count("’") > text.count("'"):
        return [each._replace(replacements=[one.replace("'", "’") for one in each.replacements]) for each in found]
    return found


def reader_of(decoder: Decoder) -> SentenceReader:
    reader: SentenceReader = decoder.shared("proofreader", SentenceReader)
    return reader


def _likeliest(decoders: Sequence[Decoder], sentence: str) -> Decoder:
    """The model whose word frequencies fit a sentence best."""

    def fit(decoder: Decoder) -> float:
        words, frequencies = decoder.reader.chunks.of(sentence), decoder.models.frequencies
        return sum(log(1e-9 + (frequencies.item(each) if isinstance(each, int) else 0)) for each in words)

    return max(decoders, key=fit) if len(decoders) > 1 else decoders[0]


class _Judge:
    """Weighs each doubt by the whole text, the profile and the pretrained model."""

    def __init__(self, decoders: Sequence[Decoder], read: Sequence[Sentence]) -> None:
        self._decoders = decoders
        self._names = {name for each in read for name in each.names}
        self._uses = Counter(key for each in read for key in each.novel)

    def mistakes(
        self, decoder: Decoder, sentence: str, doubts: list[Doubt], sloppy: float
    ) -> Iterator[tuple[float, Doubt, list[tuple[int, ...]]]]:
        for doubt in doubts:
            odds = [each + sloppy * coefficients()[doubt.kind]["sloppiness"] for each in doubt.odds]
            least = log(SURE[doubt.kind] / (1 - SURE[doubt.kind]))
            if _total(odds) < least - _DOUBT * bool(decoder.pretrained) or self._is_meant(decoder, doubt, sentence):
                continue
            if decoder.pretrained and _total(odds) < least + _DOUBT:
                odds = _with_pretrained(decoder, sentence, doubt, odds)
            ranked = sorted(zip(odds, doubt.rivals, strict=True), reverse=True)
            ranked = [(each, rival) for each, rival in ranked if _may_offer(decoder, rival)]
            if ranked and (total := _total([each for each, _ in ranked])) >= least:
                likely = [rival for each, rival in ranked[:_MOST] if each >= ranked[0][0] + log(_LEAST_SHARE)]
                yield total, doubt, likely

    def _is_meant(self, decoder: Decoder, doubt: Doubt, sentence: str) -> bool:
        """Whether a word is a name, or a term of the text, of the profile or of another language in use."""
        written = sentence[doubt.start : doubt.end]
        key = decoder.key(written)
        word = decoder.model.reader.word(key)
        if written[0].isupper() and key in self._names and not decoder.language.compound_links:
            return True
        if decoder.user and decoder.user.is_kept(word):
            return True
        if doubt.kind == "word":
            return False
        if any(each.model.vocabulary.find(each.key(written)) for each in self._decoders):
            return True
        used = self._uses[key] > 1 or bool(decoder.user and word in decoder.user.uses)
        return used and not decoder.misspelling_of(written.lower())


def _total(odds: list[float]) -> float:
    best = max(odds)
    return best + log(sum(exp(each - best) for each in odds))


def _with_pretrained(decoder: Decoder, sentence: str, doubt: Doubt, odds: list[float]) -> list[float]:
    """Only the best rival is scored, as each of its tokens takes a pass. The others move with it."""
    assert decoder.pretrained
    best, written = odds.index(max(odds)), sentence[doubt.start : doubt.end]
    before, after = sentence[: doubt.start], " ".join(sentence[doubt.end :].split(" ")[: scoring.AFTER])
    meant, typed = (
        scoring.by_pretrained(decoder.pretrained.tokens, before, each + after)
        for each in (_written(decoder, doubt.rivals[best], written), written)
    )
    evidence = doubt.evidence[best]
    change = (
        _PRETRAINED * (meant - typed - evidence.network_gain - evidence.network_gain_after) * (doubt.kind == "word")
    )
    return [each + change for each in odds]


def _may_offer(decoder: Decoder, rival: tuple[int, ...]) -> bool:
    context = decoder.reader.read("")
    return all(decoder.offering.is_harmless(context, word) for word in rival)


def _apart(found: Iterator[tuple[float, Doubt, list[tuple[int, ...]]]]) -> list[tuple[Doubt, list[tuple[int, ...]]]]:
    """One mistake makes its neighbours look wrong too. Of real words side by side, only the likeliest is marked."""
    kept: list[tuple[Doubt, list[tuple[int, ...]]]] = []
    for _, doubt, rivals in sorted(found, key=lambda each: -each[0]):
        gaps = (doubt.kind == other.kind == "word" for other, _ in kept)
        if not any(
            doubt.start < other.end + 2 * gap and other.start < doubt.end + 2 * gap
            for (other, _), gap in zip(kept, gaps, strict=True)
        ):
            kept.append((doubt, rivals))
    return sorted(kept, key=lambda each: each[0].start)


def _written(decoder: Decoder, words: tuple[int, ...], replaced: str) -> str:
    text = " ".join(map(decoder.model.vocabulary.form, words)).replace("' ", "'" if decoder.language.elisions else "' ")
    return upper(text[0], decoder.model.tokenizer.turkic) + text[1:] if replaced[0].isupper() else text
