"""Edits: offers for a cursor anywhere in a text, with their spaces, so that a front end only applies them."""

from collections.abc import Callable
from typing import NamedTuple

from foretext.decode.decoder import Decoder
from foretext.decode.entries import Entries
from foretext.decode.selection import Option, choose, word_saving
from foretext.lm.context import WINDOW
from foretext.predict.phrases import continuations
from foretext.predict.ranking import Offer, Ranking
from foretext.predict.suggestion import Edit
from foretext.text.language import Language
from foretext.text.spacing import space_after, space_before
from foretext.text.tokens import LONGEST_WORD

_STEPS = 5  # passes through the network for phrases, at each key
_LEAST_PHRASE = 0.02  # given the letters typed; less is noise, even if a slot is free
_LEAST_CORRECTION = 0.002
_LONGEST_LABEL = 40


class _Target(NamedTuple):
    """The word at the cursor."""

    before: str  # the text before it
    typed: str  # the word, on both sides of the cursor
    ending: str  # a possessive 's after the cursor, which stays as it is
    after: str  # the text after that


def _target(decoder: Decoder, before: str, after: str) -> _Target:
    left = len(decoder.word_in_progress(before))
    right = 0
    for length in range(1, min(len(after), LONGEST_WORD) + 1 if left else 0):
        if len(decoder.word_in_progress(before[-4 * LONGEST_WORD :] + after[:length])) != left + length:
            break
        if after[length - 1] not in "'’":  # at a word's end it is a quote
            right = length
    ending = after[right - 2 : right] if right >= 2 and after[right - 2 : right].lower() in ("'s", "’s") else ""
    typed = decoder.word_in_progress(before[-4 * LONGEST_WORD :] + after[: right - len(ending)])
    return _Target(before[: len(before) - left], typed, ending, after[right:])


def edits(
    rank: Callable[[str, str, bool], Ranking], first: Decoder, entries: Entries | None, before: str, after: str, k: int
) -> list[Edit]:
    """`rank` makes the ranking for a text, a word, and whether that is whole. `first` finds that word."""
    skipped = max(len(before) - WINDOW - 8 * LONGEST_WORD, 0)
    before = before[skipped:]
    target = _target(first, before, after[: 2 * LONGEST_WORD])
    if not target.typed and before[-1:].isalnum() and after[:1].isalnum():  # inside a number or a link
        return []
    start, end = len(target.before), len(target.before) + len(target.typed) + len(target.ending)
    gap = "" if target.typed else space_before(before, first.language)
    ranking = rank(target.before + gap, target.typed, end > len(before))
    language = max(ranking.voices, key=lambda voice: voice.weight).decoder.language
    curly = _prefers_curly(before + after[:WINDOW])

    options, found = [], []
    for option, offer, kind in _offers(ranking, k, phrases=not target.ending and target.after[:1] in ("", "\n", "\r")):
        if target.ending and offer.text.endswith(("'s", target.typed + "s")):  # no "friend's's" or "friends's"
            continue
        label = offer.text + target.ending
        label = label.replace("'", "’") if curly else label
        lead = "" if target.typed else space_before(before, language)
        options.append(option)
        found.append(_edit(start, end, lead, label, target.after, language, kind, option.probability))
    for typed, text, probability in entries.matching(before) if entries and end == len(before) else ():
        options.append(Option((text,), probability, max(len(text) - typed, 1) ** 0.5))
        found.append(_edit(end - typed, end, "", text, target.after, language, "entry", probability))

    order = sorted(range(len(found)), key=lambda place: (-found[place].probability, found[place].kind != "entry"))
    distinct = {(found[place].start, found[place].text): place for place in reversed(order)}
    order = [place for place in order if place in distinct.values()]
    chosen = [found[order[place]] for place in sorted(choose([options[place] for place in order], k))]
    return [each._replace(start=each.start + skipped, end=each.end + skipped) for each in chosen]


def _offers(ranking: Ranking, k: int, phrases: bool) -> list[tuple[Option, Offer, str]]:
    """Each word, correction and phrase that might be shown."""
    words, found, savings = list[Offer](), [], {}
    for offer in ranking.best(k + 1):  # the word as typed may not earn its slot
        (voice, candidate), probability = offer.supports[0], ranking.given_letters(offer.probability)
        kind = "correction" if voice.decoder.is_correction(voice.query, candidate) else "word"
        if not words or probability >= _LEAST_CORRECTION or (kind == "word" and not voice.query.whole):
            words.append(offer)
            savings[offer.text] = word_saving(ranking.typed, offer.text)
            found.append((Option((offer.text,), probability, savings[offer.text]), offer, kind))
    if phrases and words and k > 1:
        to_beat = words[k - 2].probability if len(words) >= k else 0.0
        for first, phrase in continuations(ranking, words, max(to_beat, _LEAST_PHRASE * ranking.total), _STEPS):
            later = phrase.supports[0][1].words[len(first.supports[0][1].words) :]
            option = Option(
                (first.text, *later), ranking.given_letters(phrase.probability), savings[first.text] + len(later)
            )
            found.append((option, phrase, "phrase"))
    return found


def _edit(
    start: int, end: int, lead: str, words: str, after: str, language: Language, kind: str, probability: float
) -> Edit:
    label = " ↵ ".join(filter(None, words.split("\n")))
    if kind == "entry" and len(label) > _LONGEST_LABEL:
        label = label[: _LONGEST_LABEL - 1].rstrip() + "…"
    return Edit(start, end, lead + words + space_after(words, after, language), label, kind, probability)


def _prefers_curly(text: str) -> bool:
    return text.count("’") > text.count("'")
