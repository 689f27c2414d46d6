"""The bar: the words, corrections, phrases and entries of a key press that are expected to save the most presses."""

from collections.abc import Callable, Iterator
from functools import partial

from foretext.decode.query import Candidate
from foretext.decode.selection import Option, choose, entry_saving, word_saving
from foretext.predict.key_press import KeyPress
from foretext.predict.phrases import continuations
from foretext.predict.reading import Offer, Reading
from foretext.predict.suggestion import Edit

_SPARE = 4  # words beyond the slots, since some have been typed out or passed over
_STEPS = 3  # words that the network reads for phrases, at each key; five saved 0.02 points more
_LEAST_ENTRY, _LEAST_PHRASE = 0.02, 0.04  # given the letters typed; less is noise, even if a slot is free
_LEAST_CORRECTION = 0.002
_LEAST_SLOTS, _LEAST_TYPED, _COMMON = 4, 5, 2e-6  # for a word that is typed in full: slots, letters and frequency

Writer = Callable[[], Edit]  # Few options are shown, so each is written out only once it is chosen.


def bar(press: KeyPress, k: int) -> list[Edit]:
    """The first is for Tab, and the others come likeliest first. Of two that read alike, the likelier stands."""
    ranked = sorted([*_entries(press), *_offers(press, k)], key=lambda each: -each[0].probability)
    while True:
        edits = {place: ranked[place][1]() for place in choose([option for option, _ in ranked], k)}
        likeliest = {(edits[place].label, edits[place].text.strip()): place for place in sorted(edits, reverse=True)}
        if len(likeliest) == len(edits):
            return _with_typed_word(press, list(edits.values()), k)
        ranked = [each for place, each in enumerate(ranked) if place not in edits or place in likeliest.values()]


def _with_typed_word(press: KeyPress, edits: list[Edit], k: int) -> list[Edit]:
    """A word that is typed in full takes the last slot, though it saves nothing.

    A bar that is full of longer words would tell someone who writes "trans" that theirs is no word.
    """
    if k < _LEAST_SLOTS or not press.readings or press.inside_word:
        return edits
    reading = max(press.readings, key=lambda each: each.weight)
    typed, first = reading.letters.typed, reading.query.span[0]
    if len(typed) < _LEAST_TYPED or any(each.label.lower() == typed.lower() for each in edits):
        return edits
    is_common = reading.word(typed) == first and reading.decoder.models.frequencies[first] >= _COMMON
    candidate = reading.completion(typed) if is_common else None
    if not candidate or (offer := reading.offer(candidate)).is_blocked_in(press.before + press.after):
        return edits
    return [*edits[: k - 1], press.edit(offer)]


def _entries(press: KeyPress) -> Iterator[tuple[Option, Writer]]:
    cursor, entries = len(press.before), press.sources.entries
    if not entries or (press.after[:1].isalnum() and not press.readings):
        return
    # Inside a word, an entry is only as likely as it is that the letters before the cursor start a new one.
    mendings = [each for each in press.offers(5) if each.reading.letters.whole] if press.inside_word else []
    share = 1 - sum(map(press.given_letters, mendings))
    readings = sorted(press.readings, key=lambda each: -each.weight)
    language = (readings[0].decoder if readings else press.sources.decoders[0]).language
    after_label = any(each.query.state.context.after_label for each in readings)
    for typed, text, probability in entries.matching(press.before) if share >= _LEAST_ENTRY else ():
        if after_label and probability < 1:  # Only a whole shortcut asks for an entry there.
            continue
        if press.sources.decoders[0].offering.blocks(text, press.before[: cursor - typed], press.after):
            continue
        write = partial(press.replacing, cursor - typed, cursor, text, "entry", share * probability, language)
        yield Option((text,), share * probability, entry_saving(len(text) - typed)), write


def _words(press: KeyPress, k: int) -> dict[str, tuple[Offer, Option]]:
    """Each word and correction that might be shown, by its label, likeliest first."""
    words = dict[str, tuple[Offer, Option]]()
    shown = {each: each.one_letter_ago(k - 1) for each in press.readings}
    offers = _without_double_possessives(press.offers(k + _SPARE)) if press.inside_word else press.offers(k + _SPARE)
    offers += [small for each in offers if (small := each.reading.with_small_letter(each))]
    for offer in sorted(offers, key=lambda each: -each.probability):
        (reading, candidate), probability = offer.supports[0], press.given_letters(offer)
        if not words or probability >= _LEAST_CORRECTION or not (press.inside_word or offer.is_correction):
            start, end, typed, whole, *_ = reading.letters
            label, saving = press.label(start, end, press.words(offer)), word_saving(typed, offer.text, whole)
            words.setdefault(label, (offer, Option((label,), probability, saving, candidate.words in shown[reading])))
    return words


def _offers(press: KeyPress, k: int) -> Iterator[tuple[Option, Writer]]:
    """Those words, and at the end of a line the phrases that start with the likeliest of them."""
    words = _words(press, k)
    yield from ((option, partial(press.edit, offer)) for offer, option in words.values())
    if words and k > 1 and press.after[:1] in ("", "\n", "\r"):
        firsts = [offer for offer, _ in words.values()][: k + 1]
        to_beat = firsts[k - 2].probability if len(firsts) >= k else 0.0
        for first, phrase in continuations(firsts, max(to_beat, _LEAST_PHRASE * press.total), _STEPS):
            later, word = phrase.words[len(first.candidate.words) :], words[press.words(first)][1]
            probability = min(first.reading.weight * phrase.probability / press.total, 1.0)
            option = Option((*word.path, *later), probability, word.saving + len(later), word.passed_over)
            yield option, partial(_phrase_edit, press, first.reading, phrase)


def _phrase_edit(press: KeyPress, reading: Reading, phrase: Candidate) -> Edit:
    return press.edit(reading.offer(phrase), "phrase")


def _without_double_possessives(offers: list[Offer]) -> list[Offer]:
    """Before an 's that stays, "friend's" and "friends" are no use."""
    plurals = {each.text + "s" for each in offers}
    return [
        each
        for each in offers
        if not (each.reading.letters.ending and (each.text in plurals or each.text[-2:] == "'s"))
    ]
