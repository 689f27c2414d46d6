import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import foretext
from foretext import cache
from foretext.lm.context import WINDOW
from foretext.model.smoothing import METHODS
from tests.support import as_text, distribution, words, zipf_sentences

SENTENCES = zipf_sentences(3000, words=1500)
TEXTS = ["", "I want to ", "Zorvik met the mayor, and then Zorvik m", "qzx qzx ", "We will go to the s", "Is it a ca"]


@pytest.fixture(scope="module")
def models(trained):
    return [trained(as_text(SENTENCES), **options) for options in ({}, {"min_count": 2})]


@pytest.mark.parametrize("method", [each for each in METHODS if each != "longest-match"])
@given(
    st.booleans(),
    st.sampled_from(SENTENCES),
    st.integers(0, 5),
    st.sampled_from(["", "d", "ka", "x"]),
    st.integers(1, 50),
)
def test_top_k_equals_brute_force(models, method, pruned, sentence, length, prefix, k):
    predictor = foretext.load(models[pruned], method=method, plain=True, offensive=True)
    every = distribution(predictor.model, sentence[:length])
    fitting = sorted((p for word, p in every.items() if word.startswith(prefix) and word.isalpha()), reverse=True)
    found = predictor.suggest(" ".join([*sentence[:length], prefix]), k)
    assert [each.probability for each in found] == approx(fitting[:k])
    assert [each.probability for each in found] == approx([every[each.word.lower()] for each in found])


@given(st.text(), st.integers(1, 50))
def test_any_text_has_k_distinct_next_words(english, text, k):
    found = english.predict(text, k)
    assert len(set(words(found))) == k and {each.start for each in found} == {len(text)}
    assert all(0 <= each.start <= len(text) + 1 for each in english.suggest(text + "\ud83d"))


def test_predict_ignores_a_trailing_space_and_agrees_with_suggest(english):
    for text in ("I want to", "Done.", "THANK", "He said,"):
        assert words(english.predict(text)) == words(english.predict(text + " ")) == words(english.suggest(text + " "))


def test_only_a_window_of_the_text_matters(english):
    tail = "The road ran on and on. " * (WINDOW // 20) + "So we Zo"
    near, far = english.suggest("Zorvik " + tail), english.suggest("Zorvik " * 200_000 + tail)
    assert [each[:3] for each in near] == [each[:3] for each in far] and "Zorvik" not in words(far)


def test_threads_and_emptied_caches_change_no_answer(english, monkeypatch):
    expected = {text: english.suggest(text, 5) for text in TEXTS}
    monkeypatch.setattr(cache, "CAP", 200_000)
    texts = random.Random(0).choices(TEXTS, k=150)
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda text: english.suggest(text, 5), texts)) == [expected[text] for text in texts]


def test_no_single_query_imports_a_heavy_library():
    program = """
import sys, foretext
from foretext.model.smoothing import METHODS
for method in METHODS:
    foretext.load(method=method).suggest("I want to gp")
foretext.load().edits("I want to gp", "")
print(*sorted({"torch", "shiny", "fastapi", "sqlite3", "onnxruntime", "tqdm"} & sys.modules.keys()))
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True, check=True).stdout == "\n"


@pytest.mark.parametrize(("text", "k"), [("a", 0), ("a", -1), ("a", 10**6), ("a", 2.5), (None, 3), (b"a", 3)])
def test_bad_arguments_are_refused(english, text, k):
    with pytest.raises(foretext.ForetextError):
        english.suggest(text, k)


@pytest.mark.parametrize("method", METHODS)
def test_an_explanation_adds_up_to_the_suggestion(method):
    predictor = foretext.load(method=method)
    [best] = predictor.suggest("I would like to ", 1)
    _, steps, _, parts, *_ = predictor.explain("I would like to ", best.word)
    assert sum(parts.values()) == approx(best.probability)
    assert steps[-1].context == ["i", "would", "like", "to"] == predictor.context("I would like to g")
    assert all(step.term == approx((step.counted - step.discount) / step.denominator) for step in steps)


@pytest.mark.parametrize("method", ["stupid-backoff", "longest-match", "katz", "add-k"])
@pytest.mark.parametrize("common", ["apples", "limes", "plums"])
def test_of_words_that_tie_the_commonest_comes_first(method, common):
    lines = ["we eat apples", "we eat limes", "we eat plums", f"fresh {common}", f"more {common}"]
    assert foretext.load(foretext.train(texts=lines, method=method)).predict("we eat", 1)[0].word == common
