"""The array code of the search, against slow and obvious versions."""

from functools import cache

import numpy as np
import pytest
from hypothesis import given, strategies

from foretext.decode.spelling.error_model import ErrorModel, read_rewrites
from foretext.decode.spelling.keyboard import MISSED, OTHER, Keyboard
from foretext.decode.spelling.letters import Alphabet, between_edges, plain
from foretext.decode.spelling.odds import mark_likelihood
from foretext.decode.spelling.shortlist import _compare, _places
from foretext.decode.spelling.sounds import Sounds
from foretext.text.language import language

ENGLISH = language("en")
ALPHABET, KEYBOARD = Alphabet("", "abcdefghijklmnopqrstuvwxyz"), Keyboard(ENGLISH.keyboards)
letters = strategies.text("aehpfst", min_size=1, max_size=7)


def slow_cost(fitted, meant, typed):
    def rewrite(old, new):
        listed = (KEYBOARD.slips(new) if new.isalpha() else {}) | fitted.get(new, {}) | {new: 0}
        single = len(old) <= 1 and len(new) <= 1 and "\n" not in old + new
        return listed.get(old, (OTHER if new else MISSED) if single else np.inf)

    @cache
    def rest(j, i):
        steps = [(a, b) for a in range(3) for b in range(3) if a + b and j + a <= len(meant) and i + b <= len(typed)]
        costs = [rewrite(meant[j : j + a], typed[i : i + b]) + rest(j + a, i + b) for a, b in steps]
        return min(costs, default=0)

    return rest(0, 0)


@pytest.mark.parametrize("fitted", [{}, read_rewrites(ENGLISH)], ids=["keyboard", "english"])
@given(letters, strategies.lists(letters, min_size=1, max_size=4))
def test_a_cost_is_that_of_the_cheapest_rewriting(fitted, typed, words):
    whole, start = ErrorModel(ALPHABET, KEYBOARD, fitted).costs(typed, "\n".join(words))
    assert whole == pytest.approx([slow_cost(fitted, f"\n{word}\n", f"\n{typed}\n") for word in words], abs=0.05)
    starts = [[f"\n{word[:length]}" for length in range(len(word) + 1)] for word in words]
    assert start == pytest.approx([min(slow_cost(fitted, s, f"\n{typed}") for s in each) for each in starts], abs=0.05)


def test_a_rewrite_may_hold_only_at_an_edge():
    errors = ErrorModel(ALPHABET, KEYBOARD, {"\n": {"\nk": 1.0}})
    assert errors.costs("now", "know\nnowk").whole == pytest.approx([1.0, MISSED], abs=0.01)


@cache
def slow_lcs(a, b):
    if not a or not b:
        return 0
    return 1 + slow_lcs(a[1:], b[1:]) if a[0] == b[0] else max(slow_lcs(a[1:], b), slow_lcs(a, b[1:]))


@given(strategies.text("abc", min_size=1, max_size=16), strategies.lists(strategies.text("abc", max_size=20)))
def test_the_bit_parallel_lcs_is_the_lcs(typed, words):
    places = _places(ALPHABET.encode(between_edges(words)), ALPHABET.size, np.dtype(np.uint16))
    shared, lengths = _compare([places], ALPHABET.encode(typed).tolist(), 2)
    starts = [word[: min(len(typed) + 2, 16)] for word in words]
    assert shared.tolist() == [slow_lcs(typed, start) for start in starts]
    assert lengths.tolist() == list(map(len, starts))


@pytest.mark.parametrize(
    ("word", "respelt"),
    [("knowledge", "nolej"), ("phone", "fown"), ("nation", "nashun"), ("science", "sienss"), ("box", "boks")],
)
def test_only_english_words_are_heard_by_english_rules(word, respelt):
    def alike(code):
        sounds = Sounds(ALPHABET, language(code))
        return np.array_equal(*(sounds.of(ALPHABET.encode(between_edges([each]))) for each in (word, respelt)))

    assert alike("en") and not alike("de")


def test_marks_are_left_out_more_often_than_added():
    assert [plain(each) for each in ("Müllerová", "don't", "straße", "ёж")] == ["mullerova", "dont", "strasse", "еж"]
    assert mark_likelihood("mullerova", "müllerová") == pytest.approx(0.3 * 0.3)
    assert mark_likelihood("ca't", "cat") < mark_likelihood("cant", "can't") < mark_likelihood("café", "café") == 1
