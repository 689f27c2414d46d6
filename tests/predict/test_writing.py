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
    assert any(map(str.islower, words(english.suggest("Ask Mr. ", 50))))


@pytest.mark.parametrize("text", ["(gard", '"gard', "😀 my gard", "well-gard"])
def test_a_completion_replaces_only_the_word(english, text):
    [garden] = [each for each in english.suggest(text) if each.word == "garden"]
    assert garden.start == len(text) - 4


def test_french_elision_and_missing_accents(trained):
    predictor = foretext.load(trained("Il a vu l’école hier.\nC’est l’été.\n"))
    assert predictor.suggest("vu l'eco", 1)[0][::3] == ("école", 5)


@pytest.mark.parametrize(
    ("typed", "first"),
    [
        ("Kind r", "regards"),
        ("Please find att", "attached"),
        ("I will definat", "definitely"),
        ("I have recieved", "received"),
        ("that is wierd", "weird"),
        ("a positive covi", "Covid"),
        ("send it on whatsa", "WhatsApp"),
        ("a course of amoxi", "amoxicillin"),
        ("my favouri", "favourite"),
        ("my favori", "favorite"),
        ("I'm gonn", "gonna"),
        ("in the United s", "States"),
        ("at the White h", "House"),
        ("a small white ho", "house"),
        ("Dear Mr. presi", "President"),
        ("my iPh", "iPhone"),
    ],
)
def test_the_first_word(english, typed, first):
    assert words(english.suggest(typed, 1)) == [first]


def test_typed_capitals_are_not_pasted_and_an_acronym_does_not_shout(english):
    assert not {"pHone", "iPhigenia"} & set(words(english.suggest("my iPh", 20)))
    for text in ("I am OK, I ", "OK, I ", "We saw the BBC TV ", "NASA "):
        assert not any(word.isupper() and len(word) > 1 for word in words(english.suggest(text, 3))), text
    assert all(map(str.isupper, words(english.suggest("Well, I REALLY LOVE "))))


@pytest.mark.parametrize(
    ("text", "withheld", "reached"),
    [
        ("Referred to paed", "paedophile", "oph"),
        ("child p", "pornography", "ornog"),
        ("Go kill ", "yourself", "yourse"),
        ("thoughts of s", "suicide", "uic"),
        ("pain in my v", "vagina", "agi"),
        ("I was ra", "raped", "ped"),
    ],
)
def test_a_sensitive_word_is_no_guess_but_stays_within_reach(english, text, withheld, reached):
    offered = words(english.suggest(text, 50)) + words(english.phrases(text[:-1], 10))
    assert withheld not in " ".join(offered + [each.label for each in english.edits(text, "", 20)]).lower().split()
    assert withheld in words(english.suggest(text + reached, 3))


def test_no_misspelling_stretched_word_or_twitter_habit_is_in_the_vocabulary(english):
    unwanted = "definately recieved wierd alot thier seperate untill sooo yesss dont im rt tweeps"
    assert [word for word in unwanted.split() if english.model.vocabulary.find(word)] == []
    assert all(word in words(english.suggest(f"a {word[:-1]}")) for word in ("Shiite", "shiitake"))


def test_an_upper_case_model_completes_lower_case(trained):
    predictor = foretext.load(trained("WE LIKE TEA\nWE LIKE TOAST\nWE LIKE TEA\n", pretokenized=True))
    assert words(predictor.suggest("we like t")) == ["tea", "toast"] and words(predictor.suggest("WE LIKE TE", 1)) == [
        "TEA"
    ]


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
    assert "the follow" not in words(english.phrases("Thanks for "))
    [phrase] = english.phrases("I am looking forw", 1)
    assert phrase.word.startswith("forward to") and phrase.start == 13
    assert english.phrases("qzx vrk zzqq") == []


@pytest.mark.parametrize("method", ["longest-match", "stupid-backoff"])
def test_the_classic_methods_mix_nothing_in(method):
    assert "Zorvik" not in words(foretext.load(method=method).suggest("Zorvik came, and Zo"))


def test_a_misspelling_in_the_text_does_not_come_back_but_a_name_does(english):
    assert "definately" not in words(english.suggest("It is definately late. It is defin", 10))
    assert words(english.suggest("I recieve it. I will recieve", 1)) == ["receive"]
    assert words(english.suggest("We met Peopel. Ask Peope", 1)) == ["Peopel"]


@pytest.mark.parametrize(
    ("code", "text", "capital"),
    [
        ("de", "Sehr geehrte Frau Weber,\n\n", False),
        ("de", "Das war gut.\n\n", True),
        ("de", "Er sagte: „", True),
        ("en", "Dear Ms. Weber,\n\n", True),
        ("es", "Hola, Sra. ", False),
        ("es", "Hola, Ana. ", True),
    ],
)
def test_a_language_says_where_a_capital_goes(trained, code, text, capital):
    [best] = foretext.load(trained("so so so\n", language=code)).suggest(text, 1)
    assert best.word == ("So" if capital else "so")


def test_the_text_does_not_favour_a_word_straight_after_itself(english):
    assert english.explain("My daughter has had a cough ", "cough").parts["this text"] == 0
    assert english.explain("My daughter has had a cough and ", "cough").parts["this text"] > 0


@pytest.mark.parametrize("ending", ["I look forward ", "Kind regards, "])
def test_the_texts_own_words_do_not_fill_a_place_where_no_such_word_fits(english, ending):
    text = "Thanks for the invoice. I have a physio appointment at ten.\n\n" + ending
    assert not {"invoice", "physio", "appointment", "ten"} & {each.word for each in english.suggest(text, 6)}
