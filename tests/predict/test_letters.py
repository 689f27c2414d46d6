"""`letters` and `rank`. The texts are model-written."""

import math
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import foretext


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thank you very mu", "c"),
        ("Thank you very", " "),
        ("Thank you very ", "m"),
        ("I don", "'"),
        ("It’s fine, I don", "’"),
        ("How are you doing today", "?"),
        ("That is all. Thank you. ", "I"),
        ("We flew to New ", "Y"),
        ("I live in the United ", "S"),
        ("PLEASE HEL", "P"),
        ("I met Zorvik. Then Zorv", "i"),
    ],
)
def test_the_likeliest_character(english, text, expected):
    assert next(iter(english.letters(text))) == expected


def test_letters_agree_with_the_words_that_go_on_with_them(english):
    words, letters = english.suggest("I want to g", 300), english.letters("I want to g")
    by_letter = {letter: sum(each.probability for each in words if each.word[1:2] == letter) for letter in "oe"}
    assert letters["o"] / letters["e"] == approx(by_letter["o"] / by_letter["e"], rel=0.02)


def test_a_number_goes_on_with_digits_and_an_unknown_word_as_words_do(english):
    assert sum(english.letters("It costs 1")[each] for each in string.digits) > 0.3
    assert english.letters("I met Zxorq")["u"] > 0.3


def test_the_message_being_answered_counts(english):
    assert english.letters("Dear Ms Kowalcz", context="From: Anna Kowalczuk")["u"] > 0.5


@settings(max_examples=80, deadline=None, derandomize=True)
@given(
    st.lists(st.sampled_from(["the", " ", "\n", ".", "'", "7", "(", "İ", "x" * 60]) | st.text(max_size=2), max_size=6)
)
def test_any_text_gives_a_distribution_with_no_zero(english, parts):
    letters = english.letters("".join(parts))
    assert math.fsum(letters.values()) == approx(1) and min(letters.values()) > 0
    assert letters.keys() >= {*string.ascii_letters, *string.digits, *string.punctuation, " ", "\n"}


@pytest.mark.parametrize(("language", "own"), [("de", "äöüßÄ"), ("es", "ñáÉ¿¡"), ("fr", "çœëÀ«"), (["de", "en"], "ß")])
def test_each_language_has_all_its_characters(language, own):
    letters = foretext.load(language=language).letters("")
    assert all(letters[each] > 0 for each in own) and math.fsum(letters.values()) == approx(1)


@pytest.mark.parametrize("options", [{}, {"pretokenized": True}, {"method": "stupid-backoff"}])
def test_a_small_model_of_another_alphabet(options):
    predictor = foretext.load(foretext.train(texts=["мама мыла раму"] * 3, **options))
    assert next(iter(predictor.letters("мама мы"))) == "л"
    assert predictor.rank("мама", ["раму", "мыла"])[0][0] == "мыла"


def test_a_blocked_word_can_be_neither_spelt_out_nor_told_by_its_rank(english, tmp_path):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db")
    predictor.learn("I met Zorvuk today.\nThen I met Zorvuk again.")
    assert predictor.letters("I met Zorv")["u"] > 0.9 and predictor.rank("I met", ["Zorvik", "Zorvuk"])[0][1] > 0.99
    predictor.block("Zorvuk")
    assert (
        predictor.letters("I met Zorv")["u"] < 0.2 and predictor.rank("I met", ["Zorvik", "Zorvuk"])[0][0] == "Zorvik"
    )
    predictor.profile.close()


def test_rank_orders_words_phrases_marks_and_unknown_words(english):
    board = ["qzxv", "Zorvik", "?", "ice cream", "cream ice", "the one that I saw in the shop window"]
    ranked = english.rank("Would you like some", board)
    order = [each for each, _ in ranked]
    assert sorted(order) == sorted(board) and math.fsum(each for _, each in ranked) == approx(1)
    assert order.index("ice cream") < order.index("cream ice") < order.index("Zorvik") < order.index("qzxv")
    assert min(each for _, each in ranked) > 0 and ranked == english.rank("Would you like some ", board)
    assert english.rank("Are you hungry", [".", "?"])[0][0] == "?"


def test_rank_agrees_with_predict(english):
    first, second = english.predict("I want to", 2)
    [(_, share), _] = english.rank("I want to", [second.word, first.word])
    assert share == approx(first.probability / (first.probability + second.probability))
    assert english.rank("I want to", []) == []


@pytest.mark.parametrize("candidates", ["word", None, [" "], [3], ["x" * 201], ["x"] * 1001])
def test_bad_candidates_are_refused(english, candidates):
    with pytest.raises(foretext.ForetextError, match="andidate"):
        english.rank("I want", candidates)
