"""What a writer sees, with the embedded model."""

import pytest

import foretext
from tests.support import words


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("becuas", "because"),
        ("wheelch", "wheelchair"),
        ("theyr", "they're"),
        ("I don", "don't"),
        ("I don’", "don't"),
        ("a cup of tra", "tea"),
        ("see you tomorow", "tomorrow"),
        ("happy birrthd", "birthday"),
        ("my fiance", "fiancé"),
        ("Done. Th", "The"),
        ("THANK Y", "YOU"),
        ("THANK ", "YOU"),
        ("I flew to lon", "London"),
        ("so i", "I"),
        ("It rained. ", "I"),
        ("Zorvik came, and Zo", "Zorvik"),
        ("We saw Zorvik Quandle.\nThen came Zorvik ", "Quandle"),
    ],
)
def test_the_meant_word_is_in_the_top_three(english, typed, meant):
    assert meant in words(english.suggest(typed))


def test_capitals_follow_what_was_typed(english):
    assert set(words(english.suggest("Whe", 2))) == {"When", "Where"}
    assert "want" in words(english.suggest("I w")) and "and" in words(english.suggest("We went to the USA ", 5))
    assert words(english.suggest("then I W", 1))[0].istitle()
    assert "The" not in words(english.suggest("Ask Mr. ", 10))


@pytest.mark.parametrize("text", ["(gard", '"gard', "😀 my gard", "well-gard"])
def test_a_completion_replaces_only_the_word(english, text):
    [garden] = [each for each in english.suggest(text) if each.word == "garden"]
    assert garden.start == len(text) - 4


def test_french_elision_and_missing_accents(trained):
    predictor = foretext.load(trained("Il a vu l’école hier.\nC’est l’été.\n"))
    assert predictor.suggest("vu l'eco", 1)[0][::3] == ("école", 5)


def test_only_words_are_offered(english):
    for text in ("Thanks", "It costs", "Look at http", "Hello @you"):
        assert all(each.word[0].isalpha() for each in english.predict(text, 50))


def test_offensive_words_are_withheld_from_every_source_unless_asked_for(english):
    for text in ("what the fuc", "fuckwit fuckwit fuckw", "what the fukc", "what the "):
        assert not [word for word in words(english.suggest(text, 20)) if "fuck" in word]
    assert "fuck" in words(foretext.load(offensive=True).suggest("what the fuc"))
    for harmless in ("gay", "class", "assess", "cocktail", "Dickens", "shift"):
        assert harmless in words(english.suggest(f"a {harmless}", 5))


@pytest.mark.parametrize(
    "text", ["plum77!x plum77!x plu", "my password is plumzor and plu", "at 12 Plumzor Lane or Plu"]
)
def test_a_secret_in_the_text_is_not_offered_again(english, text):
    assert not {"plum77", "plumzor"} & {word.lower() for word in words(english.suggest(text, 50))}


def test_phrases_come_only_where_the_model_is_confident(english):
    assert "the follow" in words(english.phrases("Thanks for "))
    [phrase] = english.phrases("I am looking forw", 1)
    assert phrase.word.startswith("forward to") and phrase.start == 13
    assert english.phrases("qzx vrk zzqq") == []


@pytest.mark.parametrize("method", ["longest-match", "stupid-backoff"])
def test_the_classic_methods_mix_nothing_in(method):
    assert "Zorvik" not in words(foretext.load(method=method).suggest("Zorvik came, and Zo"))
