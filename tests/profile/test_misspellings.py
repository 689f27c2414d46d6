"""A misspelling that is used again is not learned until the writer keeps it, and does not hide its correction."""

import pytest

import foretext
from foretext.profile import Profile
from foretext.profile.exchange import export_profile, import_profile
from tests.support import words

LETTER = "I lost my sertificate becos Aleksy had the quibbet."


@pytest.fixture
def writer(english, tmp_path):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db")
    for _ in range(5):
        predictor.learn(LETTER)
    return predictor


def bar(predictor, text, context=""):
    return [each.label for each in predictor.edits(text, k=5, context=context)]


@pytest.mark.parametrize("typed", ["soljer", "soljers"])
def test_a_misspelling_in_the_text_or_the_message_is_corrected_again(english, typed):
    earlier = "The soljers fort."
    for labels in bar(english, f"{earlier} The {typed}"), bar(english, f"The {typed}", earlier):
        assert labels[0].startswith("soldier") and "soljers" not in labels


@pytest.mark.parametrize(("text", "meant"), [("I lost my sertif", "certificate"), ("my sertificate becos", "because")])
def test_a_misspelling_in_the_profile_is_corrected_again(writer, text, meant):
    assert bar(writer, text)[0] == meant


def test_a_misspelling_is_not_predicted_even_in_a_phrase(writer):
    offered = " ".join(label for end in range(len(LETTER)) for label in bar(writer, LETTER[:end]))
    assert "sertificate" not in offered and "becos" not in offered
    assert "Aleksy" in offered and "quibbet" in offered


def test_a_word_that_may_be_either_is_offered_with_its_correction(english):
    assert "Wednesday" in bar(english, "Come on Wensday. On Wensday. I said on Wensday")
    assert "Wensday" in bar(english, "Come on Wensday. On Wens")


@pytest.mark.parametrize("word", ["Christiane", "Littell", "Beate", "CRAN", "trainID", "devel", "tarball", "Aleksy's"])
def test_names_and_trade_words_are_no_misspellings(english, word):
    assert english.decoders[0].misspelling_of(word) is None


def test_a_word_waits_until_it_is_kept(writer):
    assert writer.waiting() == [("becos", 5, "because"), ("sertificate", 5, "certificate")]
    assert "because" in writer.why_not("becos")
    writer.keep("becos")
    assert [each.word for each in writer.waiting()] == ["sertificate"] and writer.why_not("becos") == ""
    assert words(writer.suggest("my sertificate bec", 1)) == ["becos"]
    writer.forget("becos")
    writer.learn("becos becos")
    assert "becos" not in words(writer.suggest("my sertificate bec"))


def test_an_entry_or_a_blocked_word_does_not_wait(writer):
    writer.add("becos")
    writer.block("sertificate")
    assert writer.waiting() == [] and "becos" in words(writer.suggest("my sertificate bec"))


def test_a_kept_word_needs_no_use_and_survives_an_export(english, writer, tmp_path):
    writer.profile.switch("paused")
    writer.keep("Nolege")
    other = Profile(tmp_path / "other.db")
    import_profile(other, [export_profile(writer.profile).decode()], "export")
    for predictor in writer, foretext.load(english.model, profile=other):
        assert words(predictor.suggest("Ask noleg", 1)) == ["Nolege"]


def test_only_one_word_can_be_kept(writer):
    with pytest.raises(foretext.ForetextError, match="not one word"):
        writer.keep("be cause")


def test_a_word_of_another_of_the_writers_languages_does_not_wait(tmp_path):
    both = foretext.load(language=["en", "es"], profile=tmp_path / "profile.db")
    both.learn("es importante")
    assert [each.word for each in foretext.load(profile=both.profile).waiting()] == ["importante"]
    assert both.waiting() == []


def test_another_ending_is_no_misspelling_in_a_language_that_has_many():
    misspelling_of = foretext.load(language="de").decoders[0].misspelling_of
    assert misspelling_of("anatomischer") is None and misspelling_of("herrausragend") == "herausragend"


def test_a_word_that_waits_leaves_its_share_of_the_bar_to_the_word_meant(english, tmp_path):
    predictor = foretext.load(english.model, profile=tmp_path / "waiting.db")
    for _ in range(10):
        predictor.learn("The soljers left.")
    assert "soldiers" in [each.label for each in predictor.edits("We saw the solje", "", 5)]
    predictor.profile.close()
