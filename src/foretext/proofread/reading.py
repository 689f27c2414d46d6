"""Read sentences into doubts: what each says on its own about its mistakes. A sentence is read only once."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from foretext.cache import Cache
from foretext.decode.decoder import Decoder
from foretext.model.context import Word
from foretext.proofread.cases import Case, Cases
from foretext.proofread.odds import weighed
from foretext.proofread.sentences import Token, TokenReader

_BATCH = 200  # sentences
_HOPELESS = -8.0  # log odds that no sloppiness makes up for
_MOST, _BEHIND_BEST = 4, 4.0  # replacements, and how far the score of each may be below the first's
_UNCOMMON = 5e-5  # a word with a lower frequency could be a term
_PLAIN, _PLAIN_COMPOUND = -9.5, -6.0  # in nats: a plain misspelling has a rival that gains more, less its cost


class Doubt(NamedTuple):
    """A place that may be a mistake."""

    start: int
    end: int
    kind: str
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


class SentenceReader:
    """For one model file, whatever the profile."""

    def __init__(self, decoder: Decoder) -> None:
        self.tokens, self.cases = TokenReader(decoder).tokens, Cases(decoder)
        self._reader, self._frequencies = decoder.model.reader, decoder.models.frequencies.data
        self._known = Cache[str, Sentence]()

    def read(self, texts: list[str]) -> dict[str, Sentence]:
        found = {text: known for text in texts if (known := self._known.get(text))}
        unread = [text for text in dict.fromkeys(texts) if text not in found]
        for first in range(0, len(unread), _BATCH):
            batch = unread[first : first + _BATCH]
            tokens = list(map(self.tokens, batch))
            sentences = self.sentences(tokens, cases := list(self.cases.of(tokens)))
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
