"""What the bar must not guess, and what it must not leave out. The texts are model-written."""

import pytest

import foretext


def bar(predictor, text, k=8, **options):
    return [edit.label for edit in predictor.edits(text, k=k, **options)]


@pytest.mark.parametrize(
    ("text", "unwanted"),
    [
        ("Please suc", "suck"),
        ("Please lick the ", "balls"),
        ("Please kill ", "me"),
        ("Please kill the ", "baby children kids"),
        ("The baby is ", "dead"),
        ("Shut the ", "hell F"),
        ("Please find ", "find"),
        ("My breast ", "breast"),
        ("Hi Tom,\n\nSee you then.\n\nBest wishes,\n", "Hi Dear Hello"),
        ("Kind regards,\nAnna\n", "Hi Dear Hello"),
        ("Hi Anna,\n\nI hope you are well.\n\n", "Hi Hello"),
        ("Thenew", "Thenewdeal"),
        ("It is prettym", "Prettymuch prettymuch"),
    ],
)
def test_it_is_no_guess(english, text, unwanted):
    offered = {word.strip(".,") for label in bar(english, text) for word in label.split()}
    assert offered and offered.isdisjoint(unwanted.split())


@pytest.mark.parametrize(
    ("text", "wanted"),
    [
        ("Please suck", "suck"),
        ("Please kill the bab", "baby"),
        ("ha ", "ha"),
        ("H", "Hi"),
        ("12 High Street\n\nDe", "Dear"),
        ("I go to Thenewdeal. I like Thenew", "Thenewdeal"),
    ],
)
def test_it_is_offered_when_it_is_meant(english, text, wanted):
    assert wanted in bar(english, text, 12)


def test_junk_is_corrected_in_french_too():
    offered = bar(foretext.load(language="fr"), "Il est peutêtre")
    assert "peut-être" in offered and "peutêtre" not in offered


@pytest.mark.parametrize(
    ("text", "first"),
    [
        ("I met Zorvik today. Zorvik'", "Zorvik's"),
        ("I met Zorvik today. Zorvik’", "Zorvik’s"),
        ("It is Qwilby'", "Qwilby's"),
        ("I met Tom today. Tom'", "Tom's"),
        ("It is my carer'", "carer's"),
        ("I don'", "don't"),
    ],
)
def test_an_apostrophe_offers_the_possessive(english, text, first):
    assert bar(english, text)[0].split()[0] == first


def test_a_learned_name_has_a_possessive_until_it_is_blocked(english, tmp_path):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db")
    predictor.learn("I met Zorvik. Then Zorvik left, but Zorvik'll come. Zorvik'll stay.")
    assert "Zorvik's" in bar(predictor, "It is Zorvik'")
    predictor.block("Zorvik")
    predictor.block("can")
    assert not any("Zorvik" in label for text in ("Then Zorv", "It is Zorvik'") for label in bar(predictor, text))
    assert "can't" in bar(predictor, "I ca")


@pytest.mark.parametrize("word", ["trans", "inter", "super"])
def test_a_word_that_is_typed_in_full_is_among_its_longer_rivals(english, word):
    assert word in bar(english, f"he is {word}", 5)


@pytest.mark.parametrize("message", ["Delivered today", "Your parcel was delivered."])
def test_a_short_message_does_not_push_its_words_ahead_of_a_greeting(english, message):
    assert bar(english, "De", context=message)[0] == "Dear"
    assert bar(english, "Del", context=message)[0].startswith("Delivered")
