"""A pick must not damage the text: the words beside it, its capitals, or the grammar of its language."""

import pytest

from tests.predict.test_edits import results
from tests.predict.test_languages import predictor


def first(codes, text):
    return results(predictor(*codes.split()), text)[0]


def labels(codes, text):
    return [each.label for each in predictor(*codes.split()).edits(*text.split("|"))]


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("He is prob|not coming", "He is probably |not coming"),
        ("Th|is a test", "This |is a test"),
        ("I hav|a dog", "I have |a dog"),
        ("Please as|Zorvik about it", "Please ask |Zorvik about it"),
        ("I know th|at you came", "I know that| you came"),
        ("I defin|ately will", "I definitely| will"),
    ],
)
def test_letters_in_front_of_a_word_are_a_new_word_or_a_slip_by_the_words_on_both_sides(text, result):
    assert first("en", text) == result


def test_a_label_shows_the_letters_that_go_from_after_the_cursor():
    assert labels("en", "I defin|ately will")[0] == "definately → definitely"
    assert labels("en", "I will recie|ve it")[0] == "receive"


@pytest.mark.parametrize(
    ("code", "text", "word"),
    [
        ("de", "Wir haben am 12.05. ein|", "einen"),
        ("de", "Ich bin vom 3. bi|", "bis"),
        ("de", "Ich bin vom 3. |", "bis"),
        ("en", "We have apples, pears, etc. whi|", "which"),
        ("en", '"Is it ok?" ask|', "asked"),
        ("en", "- brocc|", "broccoli"),
        ("en", "Buy these\nbrocc|", "broccoli"),
        ("en", "that was fun. th|", "the"),
        ("en", "That was fun. th|", "The"),
        ("en", "Was it? th|", "The"),
        ("en", "Dear Sam,\n\nthan|", "Thank"),
        ("en", "I flew to new y|", "York"),
        ("en", "I live in south a|", "Africa"),
    ],
)
def test_a_small_letter_stays_unless_a_sentence_surely_starts(code, text, word):
    assert word in labels(code, text)


@pytest.mark.parametrize("text", ["at 5 p.m", "e.g", "in the U.S", "see report.pd"])
def test_nothing_is_offered_inside_an_abbreviation(english, text):
    assert english.edits(text) == english.suggest(text) == []


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("Je pense que i|", "Je pense qu'il |"),
        ("Je pense que |", "Je pense qu'il |"),
        ("Je a|", "J'ai |"),
        ("C’est à la éc|", "C’est à l’école |"),
        ("Je vais dans le hal|", "Je vais dans le hall |"),
        ("Prends-le av|", "Prends-le avec |"),
        ("estce|", "Est-ce |"),
        ("Y atil|", "Y a-t-il |"),
        ("Comment allez v|", "Comment allez-vous |"),
    ],
)
@pytest.mark.parametrize("codes", ["fr", "en fr"])
def test_french_elides_and_keeps_its_hyphens(codes, text, result):
    found = results(predictor(*codes.split()), text)
    assert result in found[:3]
    assert not [each for each in found if "que il" in each or "Je ai" in each or "Est ce" in each]


@pytest.mark.parametrize("codes", ["en fr", "fr en"])
def test_an_edit_follows_the_language_being_written(codes):
    assert "J'ai |" in results(predictor(*codes.split()), "J'|")
    both = predictor(*codes.split())
    assert both.edits("Merci beauc")[0][-2:] == ("fr", "?!;:»") and both.edits("Thank you very m")[0][-2:] == ("en", "")


@pytest.mark.parametrize("word", ["Kinderschaukel", "Dienstagnachmittag", "Wasserkanister", "Arbeitsplatzbeschreibung"])
def test_a_german_compound_is_completed_and_never_split(word):
    assert word in labels("de", f"Das ist der {word[:-3]}|")
    assert not [each for each in labels("de", f"Das ist der {word}|") if not each.startswith(word[:-3])]


def test_german_words_that_were_run_together_are_still_parted():
    assert first("de", "Das geht garnicht|") == "Das geht gar nicht |"


@pytest.mark.parametrize("word", ["it's", "it’s"])
def test_a_correction_is_explained_whichever_apostrophe_was_typed(english, word):
    [best] = english.suggest("I think iit’s", 1)
    assert english.explain("I think iit’s", word).probability == pytest.approx(best.probability)
