import pytest

from foretext.text.language import language
from foretext.text.spacing import space_after, space_before

CODES = ["en", "de", "es", "fr", ""]


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("text", ["¿", "Hola, ¿", "¡", "er sagt „", 'a ("', "a “", "a ‘", '"¿', "「"])
def test_no_space_follows_an_opening_mark_whichever_language_is_guessed(code, text):
    assert space_before(text, language(code)) == ""


@pytest.mark.parametrize("code", CODES)
@pytest.mark.parametrize("text", ["„Ja“", "“yes”", "»Momo«", "«sí»", "‚ja‘", "so,", "(so)", "5%", "5€", "a 🙂", "a ❤️"])
def test_a_space_follows_a_closing_mark_whichever_language_is_guessed(code, text):
    assert space_before(text, language(code)) == " "


@pytest.mark.parametrize("text", ["support@", "ask @", "a #", "R&", "key=", "C:\\", "and/", "well-", "so...", "a $"])
def test_in_doubt_a_word_is_put_where_the_cursor_is(text):
    assert space_before(text, language("en")) == ""


@pytest.mark.parametrize("text", ["this -", "this --", "this –", "salt &", "yes /", "one +", "it ="])
def test_a_mark_between_words_has_a_space_on_both_sides_or_on_neither(text):
    assert space_before(text, language("en")) == " "


def test_only_french_has_spaces_inside_guillemets():
    french, german, spanish = map(language, ["fr", "de", "es"])
    assert space_before("dit «", french) == space_before("« oui »", french) == space_after("oui", "»", french) == " "
    assert space_before("das Buch »", german) == space_before("dijo «", spanish) == ""
    assert space_after("Momo", "« ist", german) == space_after("sí", "».", spanish) == ""


@pytest.mark.parametrize("code", CODES)
def test_a_quote_after_the_cursor_opens_if_a_word_follows_it(code):
    assert {space_after("so", after, language(code)) for after in ['"yes"', "“yes”", "„ja“", "¿qué?"]} == {" "}
    assert {space_after("so", after, language(code)) for after in ['" he', "“ und", "”.", "'s"]} == {""}


def test_no_space_follows_an_entry_that_ends_its_line():
    assert space_after("Dear all,\n", "", language("en")) == ""
