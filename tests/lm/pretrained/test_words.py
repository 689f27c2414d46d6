"""Whole words from the real neural model."""

import sys

import pytest
from pytest import approx

import foretext
from tests.support import mixture, words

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
    every, _ = mixture(neural, FAR)
    fitting = sorted((p for key, p in every if key[0].isalpha()), reverse=True)
    assert sum(p for _, p in every) <= 1.0001
    assert [each.probability for each in neural.suggest(FAR, 20)] == approx(fitting[:20], rel=1e-5)


def test_without_the_extra_the_message_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(foretext.ForetextError, match=r'pip install ".\[neural\]"'):
        foretext.load(neural="some/other-model")
