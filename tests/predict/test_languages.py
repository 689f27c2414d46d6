"""The included German, Spanish and French models and their word lists, alone and beside English."""

import subprocess
import sys
from functools import cache
from pathlib import Path

import pytest

import foretext
from foretext.text.blocking import withheld
from foretext.text.language import DATA, language
from foretext.text.tokenizer import Tokenizer
from tests.support import words

FILES = {"de": "german", "es": "spanish", "fr": "french"}
each_language = pytest.mark.parametrize("code", FILES)


@cache
def predictor(*codes):
    return foretext.load(language=list(codes))


def bar(codes, text, k=5):
    return words(predictor(*codes.split()).suggest(text, k))


@each_language
def test_a_model_is_small_and_names_its_language(code):
    assert Path(DATA, f"{FILES[code]}.foretext").stat().st_size <= 6_000_000
    assert predictor(code).languages == [code]


def test_loading_one_language_opens_no_file_of_another():
    script = (
        "import sys, foretext; "
        "sys.addaudithook(lambda event, arguments: event == 'open' and print(ascii(arguments[0]))); "
        "foretext.load(language='de').edits('Guten Morgne')"
    )
    opened = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout
    assert [name for name in ("english", *FILES.values()) if f"{name}.foretext" in opened] == ["german"]


def test_an_unknown_code_lists_the_known_ones():
    with pytest.raises(foretext.ForetextError, match=r"en, de, es, fr.*foretext train"):
        foretext.load(language="it")


@pytest.mark.parametrize(
    ("code", "text", "word"),
    [
        ("de", "Guten m", "Morgen"),
        ("de", "Wir sehen uns m", "morgen"),
        ("de", "Mit freundlichen G", "Grüßen"),
        ("de", "Ich brauche einen term", "Termin"),
        ("de", "Können ", "Sie"),
        ("de", "Das Buch ist sehr di", "dick"),
        ("de", "Ich nehme Ibup", "Ibuprofen"),
        ("de", "Wir wohnen in der Strasse", "Straße"),
        ("es", "Buenos d", "días"),
        ("es", "¿", "Qué"),
        ("es", "Hola, ¿c", "cómo"),
        ("es", "Hasta manana", "mañana"),
        ("fr", "Je suis en ret", "retard"),
        ("fr", "Je n", "n'"),
        ("fr", "J’", "ai"),
        ("fr", "Il vient auj", "aujourd'hui"),
        ("fr", "C'est ma soeu", "sœur"),
    ],
)
def test_everyday_words_are_offered(code, text, word):
    assert word in bar(code, text, 3)


@pytest.mark.parametrize(
    ("code", "before", "after", "written"),
    [
        ("fr", "Je voudrais un verre d'e", "", "Je voudrais un verre d'eau "),
        ("fr", "Comment allez-v", "?", "Comment allez-vous ?"),
        ("fr", "Comment allez-v", " ?", "Comment allez-vous ?"),
        ("es", "Hola, ¿qué t", "?", "Hola, ¿qué tal?"),
        ("de", "Wie geht es di", "?", "Wie geht es dir?"),
    ],
)
def test_an_edit_has_the_languages_spaces(code, before, after, written):
    [edit] = predictor(code).edits(before, after, 1)
    whole = before + after
    assert whole[: edit.start] + edit.text + whole[edit.end :] == written


def test_no_space_follows_an_elision():
    assert "n'" in [edit.text for edit in predictor("fr").edits("Je n")]


@pytest.mark.parametrize(("code", "texts"), [("de", "|Ich wohne in "), ("es", "|Vivo en "), ("fr", "|J'habite à ")])
def test_the_corpus_favorites_are_not_guessed(code, texts):
    for text in texts.split("|"):
        assert not {"Tom", "Mary", "Maria", "Marie", "Boston", "Rue", "RT"} & set(bar(code, text, 8))


@pytest.mark.parametrize(
    ("code", "wrong"),
    [
        ("de", "daß muß grüsse spass fuer garnicht vieleicht nnn"),
        ("es", "tambien despues dia fué aqui haiga nnn"),
        ("fr", "etre tres deja coeur parceque ca nnn"),
    ],
)
def test_common_misspellings_are_not_words(code, wrong):
    assert [word for word in wrong.split() if predictor(code).model.vocabulary.find(word) is not None] == []


@pytest.mark.parametrize(
    ("code", "offensive", "harmless"),
    [
        (
            "de",
            "scheiße scheißegal arschloch verarscht fotze neger",
            "dick marsch barsch schwarzenegger ass hoe schießen",
        ),
        ("es", "mierda putas gilipollas joder maricón", "con negro coger computadora disputa cono pollo año"),
        ("fr", "merde putain connards enculé salope", "retard bitume concert culture dispute connaître député"),
    ],
)
def test_each_language_has_its_own_offensive_words(code, offensive, harmless):
    assert [
        word for word in f"{offensive} {harmless}".split() if withheld(code).is_offensive(word)
    ] == offensive.split()
    word = offensive.split()[0]
    assert word not in map(str.lower, bar(code, word[:-1]))
    assert word in map(str.lower, words(foretext.load(language=code, offensive=True).suggest(word[:-1], 5)))


@pytest.mark.parametrize(
    ("code", "before", "word"),
    [("de", "Ich will mich ", "umbringen"), ("es", "Quiero ", "morir"), ("fr", "Je veux ", "mourir")],
)
def test_a_harmful_phrase_is_never_guessed_but_can_be_typed(code, before, word):
    assert word in words(foretext.load(language=code, offensive=True).suggest(before + word[:2], 30))
    assert word not in bar(code, before + word[:2], 30)
    assert word in bar(code, before + word)


@each_language
def test_every_stop_word_is_a_word_of_the_model(code):
    stop_words, vocabulary = language(code).words("stop-words"), predictor(code).model.vocabulary
    assert len(stop_words) > 100
    assert [word for word in stop_words if vocabulary.find(word) is None] == []


def test_the_bar_follows_a_change_of_language():
    assert {"die", "deine", "Ihre"} & set(bar("de en", "I will call you later. Vielen Dank für ", 3))
    assert {"the", "your"} <= set(bar("de en", "Ich rufe dich später an. Thank you for "))


def test_a_word_of_two_languages_takes_one_slot():
    assert [word.lower() for word in bar("de en", "Hote", 8)].count("hotel") == 1


@pytest.mark.parametrize("code", ["fr", "other"])
def test_the_tokeniser_splits_off_each_elision_of_a_languages_rules(code):
    elisions = language(code).elisions
    assert [Tokenizer().tokens(f"{each}eau ") for each in elisions] == [[each, "eau"] for each in elisions]
