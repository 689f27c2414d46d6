"""The bar: the words, corrections, phrases and entries of a key press that are expected to save the most presses."""

from collections.abc import Iterator

from foretext.decode.selection import Option, choose, entry_saving, word_saving
from foretext.predict.key_press import KeyPress
from foretext.predict.phrases import continuations
from foretext.predict.reading import Offer
from foretext.predict.suggestion import Edit

_SPARE = 4  # words beyond the slots, since some have been typed out or passed over
_STEPS = 5  # passes through the network for phrases, at each key
_LEAST_PHRASE = 0.02  # given the letters typed; less is noise, even if a slot is free
_LEAST_CORRECTION = 0.002


def bar(press: KeyPress, k: int) -> list[Edit]:
    """The first is for Tab, and the others come likeliest first. Of two that read alike, the likelier stands."""
    distinct: dict[tuple[str, str], tuple[Option, Edit]] = {}
    for option, edit in sorted([*_entries(press), *_offers(press, k)], key=lambda each: -each[1].probability):
        distinct.setdefault((edit.label, edit.text.strip()), (option, edit))
    ranked = list(distinct.values())
    return [ranked[place][1] for place in choose([option for option, _ in ranked], k)]


def _entries(press: KeyPress) -> Iterator[tuple[Option, Edit]]:
    cursor, entries = len(press.before), press.sources.entries
    if not entries or (press.after[:1].isalnum() and not press.readings):
        return
    # Inside a word, an entry is only as likely as it is that the letters before the cursor start a new one.
    mendings = [each for each in press.offers(5) if each.reading.letters.whole] if press.inside_word else []
    share = 1 - sum(map(press.given_letters, mendings))
    readings = sorted(press.readings, key=lambda each: -each.weight)
    language = (readings[0].decoder if readings else press.sources.decoders[0]).language
    after_label = any(each.query.state.context.after_label for each in readings)
    for typed, text, probability in entries.matching(press.before) if share >= _LEAST_PHRASE else ():
        if after_label and probability < 1:  # Only a whole shortcut asks for an entry there.
            continue
        edit = press.replacing(cursor - typed, cursor, text, "entry", share * probability, language)
        yield Option((text,), edit.probability, entry_saving(len(text) - typed)), edit


def _words(press: KeyPress, k: int) -> dict[str, tuple[Offer, Option, Edit]]:
    """Each word and correction that might be shown, by its label, likeliest first."""
    words = dict[str, tuple[Offer, Option, Edit]]()
    offers = _without_double_possessives(press.offers(k + _SPARE))
    offers += [small for each in offers if (small := each.reading.with_small_letter(each))]
    shown = {each: each.one_letter_ago(k - 1) for each in {offer.reading for offer in offers}}
    for offer in sorted(offers, key=lambda each: -each.probability):
        edit, letters = press.edit(offer), offer.reading.letters
        if not words or edit.probability >= _LEAST_CORRECTION or (edit.kind == "word" and not press.inside_word):
            saving = word_saving(letters.typed, offer.text, letters.whole)
            option = Option((edit.label,), edit.probability, saving, offer.candidate.words in shown[offer.reading])
            words.setdefault(edit.label, (offer, option, edit))
    return words


def _offers(press: KeyPress, k: int) -> Iterator[tuple[Option, Edit]]:
    """Those words, and at the end of a line the phrases that start with the likeliest of them."""
    words = _words(press, k)
    yield from ((option, edit) for _, option, edit in words.values())
    if words and k > 1 and press.after[:1] in ("", "\n", "\r"):
        firsts = [offer for offer, _, _ in words.values()][: k + 1]
        to_beat = firsts[k - 2].probability if len(firsts) >= k else 0.0
        for first, phrase in continuations(firsts, max(to_beat, _LEAST_PHRASE * press.total), _STEPS):
            later, edit = phrase.candidate.words[len(first.candidate.words) :], press.edit(phrase, "phrase")
            word = words[press.words(first)][1]
            yield Option((*word.path, *later), edit.probability, word.saving + len(later), word.passed_over), edit


def _without_double_possessives(offers: list[Offer]) -> list[Offer]:
    """Before an 's that stays, "friend's" and "friends" are no use."""
    plurals = {each.text + "s" for each in offers}
    return [
        each
        for each in offers
        if not (each.reading.letters.ending and (each.text in plurals or each.text[-2:] == "'s"))
    ]
