"""Edits: offers for a cursor anywhere in a text, with their spaces, so that a front end only applies them."""

from collections.abc import Callable
from typing import NamedTuple

from foretext.decode.decoder import Decoder
from foretext.decode.entries import Entries
from foretext.decode.selection import Option, choose, entry_saving, word_saving
from foretext.lm.context import WINDOW
from foretext.predict.phrases import continuations
from foretext.predict.ranking import Offer, Ranking
from foretext.predict.suggestion import Edit
from foretext.text.spacing import space_after, space_before
from foretext.text.tokens import LONGEST_WORD

_STEPS = 5  # passes through the network for phrases, at each key
_LEAST_PHRASE = 0.02  # given the letters typed; less is noise, even if a slot is free
_LEAST_CORRECTION = 0.002
_LONGEST_LABEL = 40


class Target(NamedTuple):
    """The word at the cursor."""

    before: str  # the text before it
    typed: str  # the word, on both sides of the cursor, with straight apostrophes
    ending: str  # a possessive 's after the cursor, which stays as it is
    after: str  # the text after that


def target_at(decoder: Decoder, before: str, after: str) -> Target:
    left = len(decoder.word_in_progress(before))
    right = 0
    for length in range(1, min(len(after), LONGEST_WORD) + 1 if left else 0):
        if len(decoder.word_in_progress(before[-4 * LONGEST_WORD :] + after[:length])) != left + length:
            break
        if after[length - 1] not in "'’":  # at a word's end it is a quote
            right = length
    ending = after[right - 2 : right] if right >= 2 and after[right - 2 : right].lower() in ("'s", "’s") else ""
    typed = decoder.word_in_progress(before[-4 * LONGEST_WORD :] + after[: right - len(ending)])
    return Target(before[: len(before) - left], typed, ending, after[right:])


def edits(
    rank: Callable[[str, str, bool], Ranking], first: Decoder, entries: Entries | None, before: str, after: str, k: int
) -> list[Edit]:
    """`rank` makes the ranking for a text, a word, and whether that is whole. `first` finds that word."""
    skipped = max(len(before) - WINDOW - 8 * LONGEST_WORD, 0)
    before = before[skipped:]
    target = target_at(first, before, after[: 2 * LONGEST_WORD])
    if not target.typed and before[-1:].isalnum() and after[:1].isalnum():  # inside a number or a link
        return []
    start, end = len(target.before), len(target.before) + len(target.typed) + len(target.ending)
    gap = "" if target.typed else space_before(before, first.language)
    ranking = rank(target.before + gap, target.typed, end > len(before))
    language = max(ranking.voices, key=lambda voice: voice.weight).decoder.language

    def edit(start: int, words: str, kind: str, probability: float) -> Edit:
        lead = "" if start < end else space_before(before, language)
        text = lead + words + space_after(words, target.after, language)
        label = _label(words, kind)
        return Edit(skipped + start, skipped + end, text, label, kind, probability, language.code, language.space_before)

    choices: list[tuple[Option, Edit]] = []
    for typed, text, probability in entries.matching(before) if entries and end == len(before) else ():
        option = Option((text,), probability, entry_saving(len(text) - typed))
        choices.append((option, edit(end - typed, text, "entry", probability)))
    apostrophe = apostrophe_of(before + after[:WINDOW])
    for option, offer, kind in _offers(ranking, target, k):
        words = offer.text.replace("'", apostrophe) + target.ending
        choices.append((option, edit(start, words, kind, option.probability)))
    return _best(choices, k)


def _offers(ranking: Ranking, target: Target, k: int) -> list[tuple[Option, Offer, str]]:
    """Each word, correction and phrase that might be shown."""
    ranked = ranking.best(k + 1)  # the word as typed may not earn its slot
    if target.ending:  # no "friend's's" or "friends's"
        plurals = {each.text + "s" for each in ranked}
        ranked = [each for each in ranked if each.text not in plurals and not each.text.endswith("'s")]
    words, found, savings = list[Offer](), [], {}
    for offer in ranked:
        decoder, _, query, _ = offer.voice
        probability = ranking.given_letters(offer.probability)
        kind = "correction" if decoder.is_correction(query, offer.candidate) else "word"
        if not words or probability >= _LEAST_CORRECTION or (kind == "word" and not query.whole):
            words.append(offer)
            savings[offer.text] = word_saving(ranking.typed, offer.text)
            found.append((Option((offer.text,), probability, savings[offer.text]), offer, kind))
    if words and k > 1 and not target.ending and target.after[:1] in ("", "\n", "\r"):
        to_beat = words[k - 2].probability if len(words) >= k else 0.0
        for first, phrase in continuations(ranking, words, max(to_beat, _LEAST_PHRASE * ranking.total), _STEPS):
            later = phrase.candidate.words[len(first.candidate.words) :]
            probability = ranking.given_letters(phrase.probability)
            found.append(
                (Option((first.text, *later), probability, savings[first.text] + len(later)), phrase, "phrase")
            )
    return found


def _best(choices: list[tuple[Option, Edit]], k: int) -> list[Edit]:
    """Of two edits that do the same, the likelier stands."""
    distinct: dict[tuple[int, str], tuple[Option, Edit]] = {}
    for option, edit in sorted(choices, key=lambda each: -each[1].probability):
        distinct.setdefault((edit.start, edit.text), (option, edit))
    ranked = list(distinct.values())
    return [ranked[place][1] for place in sorted(choose([option for option, _ in ranked], k))]


def _label(words: str, kind: str) -> str:
    label = " ↵ ".join(filter(None, words.split("\n")))
    return label[: _LONGEST_LABEL - 1].rstrip() + "…" if kind == "entry" and len(label) > _LONGEST_LABEL else label


def apostrophe_of(text: str) -> str:
    return "’" if text.count("’") > text.count("'") else "'"
