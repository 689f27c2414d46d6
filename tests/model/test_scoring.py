import random
from concurrent.futures import ThreadPoolExecutor
from math import log10

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx

import foretext
from foretext.model import scorer
from foretext.model.arpa import write_arpa
from tests.reference import Reference
from tests.support import as_text, contexts, corpora, distribution, zipf_sentences

METHODS = ["modified-kneser-ney", "kneser-ney:0.75", "katz", "katz:0.5", "add-k:0.01"]
SAM = "I am Sam\nSam I am\nI do not like green eggs and ham\n"


@pytest.fixture(params=[scorer.MOST_BAKED, 0], ids=["baked", "derived"])
def either_way(request, monkeypatch):
    monkeypatch.setattr(scorer, "MOST_BAKED", request.param)


def steps(after, line):
    """Each token's log10 probability, given a function from a context to every word's probability."""
    rows = (after(line[:at]) for at in range(len(line) + 1))
    return [log10(row.get(word, row["<unk>"])) for row, word in zip(rows, [*line, "</s>"], strict=True)]


@given(corpora, contexts, st.integers(1, 10), st.integers(1, 3), st.sampled_from(METHODS))
def test_scores_match_the_reference(trained, either_way, sentences, line, order, min_count, method):
    model = trained(as_text(sentences), order=order, min_count=min_count, method=method, pretokenized=True)
    reference, lines = Reference(sentences, order, method, min_count), [line, [], sentences[0]]
    expected, texts = [steps(reference.after, each) for each in lines], [" ".join(each) for each in lines]
    for text, logs in zip(texts, expected, strict=True):
        assert [row[0] for row in model.full_scores(text)] == approx(logs)
        assert model.score(text) == approx(sum(logs)) and model.score(text, eos=False) == approx(sum(logs[:-1]))
        assert model.perplexity(text) == approx(10 ** (-sum(logs) / len(logs)))
    assert model.score_many(texts).tolist() == approx(list(map(sum, expected)))


@pytest.mark.parametrize("options", [{}, {"method": "katz"}, {"quantize": True, "max_size": "30kB"}], ids=str)
def test_a_long_line_and_long_runs_score_as_queries_do(trained, either_way, options):
    sentences = zipf_sentences(2000)
    model = trained(as_text(sentences), **options)
    line = [word for sentence in sentences[:40] + zipf_sentences(40, 500, seed=1) for word in sentence]
    expected = steps(lambda context: distribution(model, context), line)
    assert len(line) > 512 and [row[0] for row in model.full_scores(" ".join(line))] == approx(expected)
    assert model.score_many(["ba", " ".join(line)] * 100)[1::2] == approx(sum(expected))


def test_the_ends_of_a_sentence_are_optional(trained):
    model = trained(SAM, order=2, method="add-k", pretokenized=True)  # 17 tokens and 12 words
    alone, first, second, end = log10(4 / 29), log10(3 / 15), log10(3 / 15), log10(2 / 14)
    assert model.score("I am", bos=False) == approx(alone + second + end)
    assert model.score("I am", bos=False, eos=False) == approx(alone + second)
    assert model.score("<s> I am </s>", bos=False, eos=False) == approx(first + second + end)
    assert model.score("", bos=False, eos=False) == 0 and model.full_scores("", False, False) == []


def test_each_token_has_its_ngram_length_and_whether_it_is_unknown(trained):
    rows = trained(SAM, order=3).full_scores("I am  green\nspam \ud83d")
    assert [row[1:] for row in rows] == [(2, False), (3, False), (1, False), (1, True), (1, False)]


def test_a_word_is_in_a_model_if_scoring_knows_it(trained):
    raw, exact = trained("I don't, 42 times", sentences=True), trained("I <unk> ,", pretokenized=True)
    assert all(word in raw for word in ("i", "DON’T", "times,", "7", "<s>", "</s>"))
    assert not any(word in raw for word in ("spam", "times!", "", "I times", None))
    assert "I" in exact and "i" not in exact and "<unk>" not in exact
    assert [row[2] for row in exact.full_scores("I <unk> i")] == [False, True, True, False]


def test_sentences_kept_apart_are_scored_apart(trained):
    model = trained("We sail. They row.\nWe row.\n", sentences=True)
    both = model.score("We sail.") + model.score("They row")
    assert model.score("We sail. They row") == approx(both) == model.score_many(["We sail. They row"])[0]
    assert len(model.full_scores("We sail. They row")) == 4 + 3 == next(model.bulk.score(["We sail. They row\n"]))[1, 0]


@pytest.mark.parametrize("method", ["modified-kneser-ney", "katz"])
def test_words_that_only_a_lexicon_has_are_scored_and_exported(trained, either_way, tmp_path, method):
    (tmp_path / "lexicon").write_text("I\nam\nSam\nzebra 3\naardvark\n")
    model = trained(SAM, lexicon=tmp_path / "lexicon", method=method)
    line = ["aardvark", "i", "am", "zebra", "spam"]
    expected = sum(log10(distribution(model, line[:at])[word]) for at, word in enumerate(line[:4]))
    assert model.score(" ".join(line[:4]), eos=False) == approx(expected) and "zebra" in model
    write_arpa(model, tmp_path / "a.arpa")
    assert foretext.open_model(tmp_path / "a.arpa").score(" ".join(line)) == approx(
        model.score(" ".join(line)), abs=1e-4
    )


def test_a_character_model_of_order_10(trained, tmp_path):
    sentences = [list("_".join(sentence)) for sentence in zipf_sentences(150)]
    model, line = trained(as_text(sentences), order=10, pretokenized=True), max(sentences, key=len)
    expected = steps(Reference(sentences, 10, "modified-kneser-ney").after, line)
    write_arpa(model, tmp_path / "a.arpa")
    for each in (model, foretext.open_model(tmp_path / "a.arpa")):
        rows = each.full_scores(" ".join(line))
        assert [row[0] for row in rows] == approx(expected, abs=1e-5) and rows[-1][1] == 10
    assert foretext.load(model).predict(" ".join(line[:20]), 1)


def test_threads_may_share_a_model(trained, either_way):
    lines = as_text(zipf_sentences(2000)).splitlines()
    model, alone = trained("\n".join(lines)), trained("\n".join(lines))
    batches = [random.Random(seed).sample(lines, 500) for seed in range(8)]
    with ThreadPoolExecutor(4) as pool:
        for batch, scores in zip(batches, pool.map(model.score_many, batches), strict=True):
            assert scores.tolist() == list(map(alone.score, batch))


def test_gibberish_is_more_perplexing_than_english(english):
    assert english.model.perplexity("xqzt wvvp qqzr kkjj") > 10 * english.model.perplexity(
        "The old dog sleeps outside."
    )


@pytest.mark.parametrize(("pretokenized", "share"), [(False, 1 / 3), (True, 1)])
def test_an_unknown_word_of_raw_text_gets_a_share_of_what_was_folded(trained, pretokenized, share):
    model = trained("a b\na c\na d\n", vocabulary_size=1, pretokenized=pretokenized)
    expected = log10(distribution(model, [])["a"] * distribution(model, ["a"])["<unk>"] * share)
    assert model.score("a z", eos=False) == approx(expected)
    assert model.score_many(["a z"])[0] == approx(model.score("a z"))
