"""British and American spelling. The texts are model-written."""

import plistlib
import sys

import pytest

import foretext
from foretext.cli import main
from foretext.system_locale import system_locale
from foretext.text.varieties import are_variants

BRITISH, AMERICAN = "The colour suits my neighbour. ", "The color suits my neighbor. "


def bar(predictor, text):
    return " ".join(edit.label for edit in predictor.edits(text, k=8)).replace("?", "").split()


@pytest.mark.parametrize(
    ("text", "own", "other"),
    [
        (BRITISH + "It is my favo", "favourite", "favorite"),
        (AMERICAN + "It is my favo", "favorite", "favourite"),
        (BRITISH + "What is your ", "favourite", "favorite"),
        (BRITISH + "It is one of m", "favourite", "favorite"),  # inside a phrase
        (BRITISH + "It is my favrit", "favourite", "favorite"),  # as a correction
        (BRITISH + "It is my favou", "favourite", "favorite"),
        (BRITISH + "I did not reali", "realise", "realize"),
        (BRITISH + "We organize it. I did not reali", "realize", "realise"),
        (BRITISH + "We organize it. It is my favo", "favourite", "favorite"),
        ("I paid by cheque. It is my favo", "favourite", "favorite"),
    ],
)
def test_only_the_text_s_own_spelling_takes_a_slot(english, text, own, other):
    offered = bar(english, text)
    assert own in offered and other not in offered


def test_a_name_keeps_its_spelling(english):
    assert bar(english, BRITISH + "They bombed Pearl Harb")[0] == "Harbor"
    assert bar(english, BRITISH + "We sailed into the harb")[0] == "harbour"


def test_the_writer_s_spelling_gets_the_probability_of_both(english):
    text = BRITISH + "It is my favo"
    both = [
        english.decoders[0].query(text[:-4], "").state.probability(english.model.reader.word(each))
        for each in ("favourite", "favorite")
    ]
    assert english.suggest(text, 1)[0][:2] == ("favourite", pytest.approx(sum(both)))


@pytest.mark.parametrize(
    ("text", "word"),
    [
        (BRITISH + "It is my favori", "favorite"),
        (AMERICAN + "It is my favou", "favourite"),
        (BRITISH + "Please che", "check"),
        (BRITISH + "I never ti", "tire"),
        (BRITISH + "I wrote a computer prog", "program"),
        (AMERICAN + "I like gray and grey. Now I like grey. " + "It is gre", "grey"),
    ],
)
def test_a_word_that_the_writer_may_mean_is_still_completed(english, text, word):
    assert word in bar(english, text)


def test_the_text_overrules_the_profile_and_the_profile_the_locale(english, tmp_path):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db", locale="en_GB.UTF-8")

    def spellings(text):
        return {"favourite", "favorite"} & set(bar(predictor, text + "It is my favo"))

    assert spellings("") == spellings("We saw Pearl Harbor. ") == {"favourite"}
    predictor.learn(AMERICAN + "She is my favorite.")
    assert spellings("") == {"favorite"}
    assert spellings(BRITISH) == {"favourite"}


@pytest.mark.parametrize(
    ("locale", "expected"),
    [
        ("en-AU", "colour realise"),
        ("en_CA", "colour realize"),
        ("en_US", "color realize"),
        ("de_DE", "color colour realize realise"),
    ],
)
def test_a_locale_names_a_variety(english, locale, expected):
    predictor = foretext.load(english.model, locale=locale)
    offered = {*bar(predictor, "What colo"), *bar(predictor, "I did not reali")}
    assert offered & {"color", "colour", "realize", "realise"} == set(expected.split())


def test_a_command_follows_the_system_s_locale_and_the_library_does_not(english, monkeypatch, capsys):
    monkeypatch.setenv("LC_ALL", "en_GB.UTF-8")
    main(["suggest", "my favo"])
    assert capsys.readouterr().out.split()[0] == "favourite"
    assert foretext.load(english.model).suggest("my favo")[0].word == "favorite"


def test_a_mac_s_locale_is_read_from_its_preferences(monkeypatch, tmp_path):
    for name, value in {
        "LC_ALL": "",
        "LC_MESSAGES": "",
        "LANG": "C.UTF-8",
        "HOME": tmp_path,
        "USERPROFILE": tmp_path,
    }.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr(sys, "platform", "darwin")
    assert system_locale() == ""
    (tmp_path / "Library/Preferences").mkdir(parents=True)
    preferences = plistlib.dumps({"AppleLocale": "en_NZ"}, fmt=plistlib.FMT_BINARY)
    (tmp_path / "Library/Preferences/.GlobalPreferences.plist").write_bytes(preferences)
    assert system_locale() == "en_NZ"


def test_variants_are_paired_in_either_order():
    assert are_variants("color", "colour") and are_variants("check", "cheque") and are_variants("tyre", "tire")
    assert not (are_variants("for", "four") or are_variants("filed", "filled") or are_variants("color", "colour", "fr"))
