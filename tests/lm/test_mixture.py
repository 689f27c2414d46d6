import pytest
from pytest import approx

import foretext
from foretext.model.smoothing import METHODS
from foretext.text.blocking import withheld
from tests.lm.oracle import mixture, torch_network
from tests.support import words

TEXTS = [
    "",
    "I want to ",
    "Zorvik met the mayor, and then Zorvik met ",
    "qzx qzx ",
    "Hello Sam,\nthe cat and the dog and the ",
    "She was given a course of ",
]


@pytest.fixture(scope="module")
def network(torch, english):
    return torch_network(english.model)


@pytest.mark.parametrize("text", TEXTS)
def test_the_mixture_sums_to_one_and_its_top_k_equals_brute_force(english, network, text, monkeypatch):
    monkeypatch.setattr("foretext.decode.spelling.Speller.corrections", lambda *_: [])
    monkeypatch.setattr("foretext.predict.reading.other_words", lambda *_: [])
    predictor, every = foretext.load(english.model, offensive=True), mixture(english.model, network, text)
    assert sum(p for _, p in every) == approx(1, abs=1e-3)
    every = [(key, p) for key, p in every if key not in withheld("en").junk]
    for typed in ("", "s", "z", "an", "inte"):
        fitting = sorted((p for key, p in every if key.startswith(typed) and key[0].isalpha()), reverse=True)
        for k in (1, 3, 50):
            assert [each.probability for each in predictor.suggest(text + typed, k)] == approx(fitting[:k], rel=1e-3)


@pytest.mark.parametrize("method", METHODS)
def test_each_explanation_equals_its_suggestion(english, method, tmp_path):
    predictor = foretext.load(english.model, method=method, profile=tmp_path / "profile.db")
    predictor.learn("I want to dance with Zorvik.\n" * 3)
    repeated = "I went to the store. I went to the "
    for text in (repeated, "I want to dan", "Thanks for teh", "Quilby met Qu", "dance with ", "I amhungry"):
        for each in predictor.suggest(text, 4):
            explained = predictor.explain(text, each.word)
            assert explained.probability == approx(each.probability) and 0 < explained.given_letters <= 1
            assert explained.slip * sum(t.weight * t.probability for t in explained.terms) == approx(each.probability)
            assert sum(term.weight for term in explained.terms) == approx(1)


def test_an_explanation_shows_a_slip_and_no_counts_for_an_unknown_name(english):
    assert 0 < english.explain("Thanks for teh", "the").slip < 0.1 and english.explain(
        "Thanks for th", "the"
    ).slip == approx(1)
    name = english.explain("Quilby met Qu", "Quilby")
    assert name.steps == [] and name.parts["this text"] == approx(name.probability)
    assert english.explain("Thanks for th", "zebra").probability == 0


@pytest.mark.parametrize("end", ["\n", "\r\n"])
def test_context_carries_across_a_wrapped_line(english, end):
    wrapped = f"We stayed at a small hotel by the sea, and I am really looking{end}"
    assert words(english.suggest(wrapped, 1)) == ["forward"] and words(english.suggest(f"Thank you very{end}", 1)) == [
        "much"
    ]
    assert english.context(f"Dear Sam,{end}") == english.context(f"Thank you very{end}{end}") == ["<s>"]
