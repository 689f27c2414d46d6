"""Whole words from the real neural model."""

import pytest

import foretext
from tests.support import words

FAR = "She was born in Paris, and has lived there all of her life, so of course she speaks fluent "


@pytest.fixture(scope="module")
def neural(real_model):
    return foretext.load(neural=True)


def test_it_sees_further_back_than_the_ngrams(neural, english):
    assert words(neural.suggest(FAR, 1)) == ["French"] != words(english.suggest(FAR, 1))


def test_letters_within_a_word_need_no_forward_pass(neural):
    neural.suggest("Plants make their food by ")
    passes = neural.neural.passes
    for typed in ("p", "ph", "pho", "phot", "photi", "photos"):
        found = neural.suggest(f"Plants make their food by {typed}")
    assert neural.neural.passes == passes and found[0].word == "photosynthesis"


def test_a_word_that_the_ngrams_lack_is_offered_whole_once_begun(real_model, trained):
    predictor = foretext.load(trained("we like tea\n"), neural=True)
    assert "French" in words(predictor.suggest(FAR + "fr")) and "French" not in words(predictor.suggest(FAR))
    assert "anticoagul" not in words(predictor.suggest("The patient was given an antico", 10))


def test_typos_capitals_blocks_and_secrets_behave_as_without_it(neural, tmp_path):
    assert "French" in words(neural.suggest(FAR + "frwn")) and "YOU" in words(neural.suggest("THANK Y"))
    assert "swordfish" not in words(neural.suggest("The password is swordfish and again it is ", 10))
    blocking = foretext.load(neural.model, neural=True, profile=tmp_path / "profile.db")
    blocking.block("French")
    assert "French" not in words(blocking.suggest(FAR) + blocking.suggest(FAR + "Fre"))


def test_the_top_k_equals_brute_force(neural):
    """With k past the size of the vocabulary's common part, no bound is used to stop early."""
    many = neural.suggest(FAR, 1000)
    assert neural.suggest(FAR, 20) == many[:20] and sum(each.probability for each in many) <= 1.0001
    rivals = [neural.suggest(FAR + letters, 1)[0] for letters in ("fr", "en", "ge", "it", "sp", "ar")]
    assert {each.word for each in rivals if each.probability > many[19].probability} <= set(words(many[:20]))


@pytest.mark.parametrize("gap", ["\n\n", "\r\n\r\n", "\n \n\n"])
def test_it_sees_past_a_blank_line(neural, gap):
    text = f"Photosynthesis feeds plants.{gap}Photosynthesis needs light.{gap}Photosynthesis makes sugar.{gap}"
    assert neural.explain(text, "Photosynthesis").parts["neural model"] > 0.05


@pytest.mark.parametrize("options", [{"plain": True}, {"method": "katz"}])
def test_it_repeats_no_secret_whatever_it_is_combined_with(neural, options):
    predictor = foretext.load(neural.model, neural=True, **options)
    for text in ("Use Tr0ub4dor to log in. Again, use Tr", "password: Vexmoor\nOnce more. It is Vex"):
        assert not {"Tr0ub4dor", "Vexmoor"} & set(words(predictor.suggest(text, 50)))
