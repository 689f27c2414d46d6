from math import log10

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import foretext
from foretext.model.smoothing import METHODS
from tests.reference import Reference
from tests.support import as_text, contexts, corpora, distribution, probabilities, zipf_sentences

EVERY = [*METHODS, "kneser-ney:0.75", "katz:0.5", "stupid-backoff:0.2", "add-k:0.01"]
PROPER = [each for each in EVERY if not each.startswith(("stupid", "longest"))]
# 17 tokens with </s>; 12 words with </s> and <unk>
SAM = "I am Sam\nSam I am\nI do not like green eggs and ham\n"


@given(corpora, contexts, st.integers(1, 10), st.integers(1, 3))
def test_every_method_matches_the_reference(trained, sentences, context, order, min_count):
    model = trained(as_text(sentences), order=order, min_count=min_count, pretokenized=True)
    for method in EVERY:
        reference = Reference(sentences, order, method, min_count)
        for words in (context, sentences[0][:3], []):
            assert distribution(model.with_method(method), words) == approx(reference.after(words), abs=1e-9), method


@pytest.mark.parametrize("method", EVERY)
def test_estimated_discounts_and_large_counts_match_the_reference(trained, method):
    sentences = zipf_sentences(1500)
    model, reference = trained(as_text(sentences), order=3, method=method), Reference(sentences, 3, method)
    assert len(model.levels[2].raw.wide)
    for context in ([], sentences[0][:1], sentences[1][:2], ["ba"], ["unseen", "ba"]):
        assert distribution(model, context) == approx(reference.after(context), abs=1e-12)


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"min_count": 2},
        {"min_lines": 2},
        {"max_size": "30kB"},
        {"max_size": "11kB"},
        {"quantize": True, "min_count": [1, 2]},
        {"vocabulary_size": 50, "drop_unknown": True},
    ],
    ids=str,
)
def test_distributions_sum_to_one_however_the_model_is_pruned(trained, options):
    sentences = zipf_sentences(4000)
    model = trained(as_text(sentences), **options)
    for method in PROPER:
        smoothed = model.with_method(method)
        for context in ([], ["unseen"], *(sentence[:4] for sentence in sentences[:15])):
            values = probabilities(smoothed, context)
            assert sum(values) == approx(1, abs=1e-9) and min(values) > 0


@given(corpora, contexts, st.integers(1, 10), st.integers(1, 3), st.sampled_from(PROPER))
def test_tiny_corpora_sum_to_one(trained, sentences, line, order, min_count, method):
    model = trained(as_text(sentences), order=order, min_count=min_count, method=method)
    assert sum(distribution(model, line).values()) == approx(1)


def after(trained, method, context, order=2):
    return distribution(trained(SAM, order=order, method=method, pretokenized=True), context.split())


def test_add_k_by_hand(trained):
    assert after(trained, "add-k", "I")["am"] == approx((2 + 1) / (3 + 12))
    assert after(trained, "add-k:0.5", "I")["ham"] == approx((0 + 0.5) / (3 + 0.5 * 12))


def test_stupid_backoff_by_hand(trained):
    scores = after(trained, "stupid-backoff", "Sam I", order=3)
    assert (scores["am"], scores["do"], scores["Sam"]) == approx((1 / 1, 0.4 * 1 / 3, 0.4 * 0.4 * 2 / 17))


def test_longest_match_by_hand(trained):
    scores = after(trained, "longest-match", "ham I", order=3)
    assert (scores["am"], scores["do"], scores["Sam"]) == approx((2 / 3, 1 / 3, 0))


def test_katz_by_hand(trained):
    p = after(trained, "katz:0.5", "I")
    alpha = (0.5 + 0.5) / 3 / (1 - 2 / 18 - 1 / 18)  # the unigrams count one unseen word: 17 + 1
    assert (p["am"], p["Sam"]) == approx(((2 - 0.5) / 3, alpha * 2 / 18))


def test_kneser_ney_by_hand(trained):
    # There are 15 distinct pairs, ending in 11 distinct words. "am" follows one word and "Sam" two.
    p, uniform = after(trained, "kneser-ney:0.75", "I"), 0.75 * 11 / 15 / 12
    weight = 0.75 * 2 / 3
    assert p["am"] == approx((2 - 0.75) / 3 + weight * ((1 - 0.75) / 15 + uniform))
    assert p["Sam"] == approx(weight * ((2 - 0.75) / 15 + uniform))


def test_modified_kneser_ney_by_hand(trained):
    # With </s>: t1 = 3, t2 = 2, t3 = 1 and t4 = 1, over 14 tokens and 8 words.
    p = distribution(trained("a b c c d d e e e f f f f", order=1), [])
    y = 3 / (3 + 2 * 2)
    d1, d2, d3 = 1 - 2 * y * 2 / 3, 2 - 3 * y * 1 / 2, 3 - 4 * y * 1 / 1
    uniform = (3 * d1 + 2 * d2 + 2 * d3) / 14 / 8
    assert (p["a"], p["c"], p["f"]) == approx([each / 14 + uniform for each in (1 - d1, 2 - d2, 4 - d3)])


def test_a_sentence_score_is_the_sum_of_its_steps(trained):
    model = trained(SAM, order=2, method="add-k", pretokenized=True)
    assert model.score("I am") == approx(log10(3 / 15) + log10(3 / 15) + log10(2 / 14))


def test_sampling_follows_the_seed_and_the_model(english, trained):
    samples = [english.model.sample("I think", seed=seed) for seed in (1, 1, 2)]
    assert samples[0] == samples[1] != samples[2] and samples[2].startswith("I think")
    assert trained("one two three\n" * 500).sample() == "one two three"


@pytest.mark.parametrize("method", ["witten-bell", "katz:1", "add-k:0", "katz:x", "katz:nan", "longest-match:2"])
def test_a_bad_method_is_refused(method):
    with pytest.raises(foretext.ForetextError, match=method.partition(":")[0]):
        foretext.load(method=method)


def test_scores_have_no_sentence_probability(english):
    model = english.model.with_method("stupid-backoff")
    for call in (lambda: model.score("a"), lambda: model.score_many(["a"]), model.sample):
        with pytest.raises(foretext.ForetextError, match="scores, not probabilities"):
            call()


@pytest.mark.parametrize(("order", "expected"), [(3, 148.28), (5, 141.19)])
def test_penn_treebank_perplexity_equals_kenlms(data, order, expected):
    model = foretext.train(data / "ptb/train.txt.gz", order=order, pretokenized=True)
    total = model.score_many((data / "ptb/test.txt").read_text().splitlines()).sum()
    assert 10 ** (-total / 82_430) == approx(expected, abs=0.05)
