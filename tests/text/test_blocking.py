import pytest

from foretext.text.blocking import rule_key, ruling, withheld
from foretext.text.language import language

ENGLISH = withheld("")
is_offensive, is_sensitive, is_sensitive_after = ENGLISH.is_offensive, ENGLISH.is_sensitive, ENGLISH.is_sensitive_after


def completes_harm(text):
    *previous, key = text.split()
    return is_sensitive_after(previous, key)


@pytest.mark.parametrize("word", ["fuck", "Motherfucker", "bullshit", "asses", "cunts", "Bitch’s", "Scheiße", "блять"])
def test_obscenities_are_offensive_in_any_form(word):
    assert is_offensive(rule_key(word))


@pytest.mark.parametrize(
    "key", ["fuuuck", "shiit", "shiiite", "bullshiiit", "asss", "biitch", "niiigger", "faag", "kiike"]
)
def test_stretching_hides_nothing(key):
    assert is_offensive(key)


def test_every_entry_matches_with_any_one_letter_tripled():
    for word in (entry.strip("*") for entry in language("").words("offensive") if entry[0] != "!"):
        assert is_offensive(word), word
        for at, letter in enumerate(word):
            stretched = word[:at] + letter * 3 + word[at + 1 :]
            assert is_offensive(stretched) or stretched.startswith("woop"), stretched


def test_words_that_only_resemble_an_obscenity_are_not_offensive():
    harmless = """
        Shiite Shiites Shi'ite shiitake Scunthorpe Dickens assess assesses cocktail Niger Nigeria niggle snigger
        Matsushita Yamashita Fukushima Cummings Bonner pollack woops as con bobbies class mustard swanky Pakistan gay
    """
    assert [word for word in harmless.split() if is_offensive(rule_key(word))] == []


@pytest.mark.parametrize("key", ["", "'", "s", "*", "a" * 48, "ab" * 24, "(((", "f.ck"])
def test_odd_keys_match_nothing(key):
    assert not (is_offensive(key) or is_sensitive(key) or is_sensitive_after([key], key))


def test_plain_words_for_sex_the_body_abuse_and_self_harm_are_sensitive_but_not_offensive():
    plain = "paedophile pedophiles pornography rape rapist's suicide suicidal penis vagina incest molested sex"
    assert [key for key in plain.split() if not is_sensitive(key) or is_offensive(key)] == []


def test_their_neighbours_are_not_sensitive():
    harmless = "paediatrician pedometer grape rapeseed therapist peninsula analysis sussex sexism sextet lesbian mole"
    assert [key for key in harmless.split() if is_sensitive(key)] == []


@pytest.mark.parametrize(
    "text",
    [
        "go kill yourself",
        "he killed himself",
        "hang yourself",
        "i cut myself",
        "go die",
        "child abuse",
        "i just want to die",
        "slit my wrists",
        "i could take my own life",
    ],
)
def test_the_last_word_of_a_harmful_phrase_is_sensitive(text):
    assert completes_harm(text)
    assert not is_sensitive(text.split()[-1])


@pytest.mark.parametrize(
    "text", ["yourself", "help yourself", "kill time", "kill . yourself", "plants die", "my wrists"]
)
def test_the_same_words_are_harmless_elsewhere(text):
    assert not completes_harm(text)


def test_no_listed_phrase_is_too_long_to_match():
    openings = [each for line in language("en").lines("sensitive") for each in line.rpartition(">")[0].split()]
    assert max(each.count("_") for each in openings) == 2


def test_a_name_may_contain_an_obscenity_but_not_be_one():
    assert is_offensive("shitole") and not is_offensive("shitole", name=True)
    assert is_offensive("fucking", name=True) and is_offensive("shit", name=True)


def test_a_rule_covers_the_possessive_and_both_turkish_is():
    assert ruling("damn", {}) is None and ruling("damn", {"damn": True}) is True
    assert ruling("tom's", {"tom": False}) is False and ruling("ışık", {rule_key("Işık"): False}) is False
