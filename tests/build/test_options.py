from collections import Counter

import pytest

import foretext
from tests.support import arrays_of, as_text, distribution, ngram_counts, words, zipf_sentences

SENTENCES = zipf_sentences(4000)
TEXT = as_text(SENTENCES)


def test_counts_equal_a_plain_tally(trained):
    model = trained(TEXT, order=6)
    for n in range(1, 7):
        padded = [["<s>", *sentence, "</s>"] for sentence in SENTENCES]
        assert ngram_counts(model, n) == Counter(
            " ".join(each[i : i + n]) for each in padded for i in range(len(each) - n + 1)
        )


@pytest.mark.parametrize("order", range(1, 11))
def test_four_words_are_enough(trained, order):
    predictor = foretext.load(trained("one two three four", order=order))
    assert set(words(predictor.predict("unseen", 9))) == {"one", "two", "three", "four"}
    assert order == 1 or words(predictor.predict("one two", 1)) == ["three"]


def test_words_take_their_usual_form(trained):
    predictor = foretext.load(trained("The dog saw London.\nI saw London and london.\nWhere is London\n"), plain=True)
    assert set(words(predictor.predict("saw", 20))) == {"the", "dog", "saw", "London", "I", "and", "where", "is"}
    assert words(foretext.load(trained("I saw London\n", lowercase=True)).predict("", 1)) == ["i"]


def test_min_lines_counts_lines_and_not_repeats(trained):
    model = trained("a b a b zed zed\nb a\n", min_lines=2)
    assert ngram_counts(model, 2) == {"b a": 2}
    assert model.vocabulary.find("zed") is None


def test_no_ngram_crosses_a_sentence(trained):
    model = trained("Go home. Stay here!\n", sentences=True, drop="punctuation")
    assert ngram_counts(model, 3).keys() == {"<s> go home", "go home </s>", "<s> stay here", "stay here </s>"}
    assert foretext.load(model).context("Go home. Stay ") == ["<s>", "stay"]
    for line in ("Go home. Stay.", "?! Stay"):
        assert model.score(line) == pytest.approx(model.score_many([line])[0])


def test_vocabulary_limits(trained, tmp_path):
    text = "a a a a a b b b c d\n"
    (tmp_path / "words").write_bytes("\ufeffA\r\nd\r\n".encode())
    assert ngram_counts(trained(text, vocabulary_size=1), 1) == {"<s>": 1, "</s>": 1, "a": 5, "<unk>": 5}
    assert trained(text, vocabulary_coverage=0.8).vocabulary.keys()[3:] == ["<unk>", "a", "b"]
    model = trained(text, dictionary=tmp_path / "words", drop_unknown=True)
    assert ngram_counts(model, 2) == {"<s> a": 1, "a a": 4, "d </s>": 1}
    assert trained(text, stop_words="english").vocabulary.keys()[3:] == ["b", "c", "d"]


def test_sampling_is_seeded_and_a_split_loses_no_line(trained, tmp_path):
    first, again, other = (trained(TEXT, sample=0.25, seed=seed) for seed in (1, 1, 2))
    assert arrays_of(first) == arrays_of(again) != arrays_of(other) and 900 < first.info()["lines"] < 1100
    assert arrays_of(trained(TEXT.replace("\n", "\n\n"), sample=0.25, seed=1)) == arrays_of(first)
    kept = trained(TEXT, held_out=tmp_path / "held", held_out_share=0.2)
    held = trained((tmp_path / "held").read_text())
    assert Counter(ngram_counts(kept, 3)) + Counter(ngram_counts(held, 3)) == ngram_counts(trained(TEXT), 3)
    assert 700 < held.info()["lines"] < 900


def test_pruning_to_a_size_fills_it_and_keeps_what_tells_most(trained):
    model = trained(TEXT + "ba rare pair\n" * 6, max_size="25kB")
    assert 23_000 < model.container.size <= 25_000
    pairs, every = ngram_counts(model, 2), ngram_counts(trained(TEXT), 2)
    assert pairs["rare pair"] == 6 < max(count for pair, count in every.items() if pair not in pairs)
    with pytest.raises(foretext.ForetextError, match="Raise --max-size"):
        trained(TEXT, max_size=100)


def test_on_real_text_pruning_to_a_size_beats_pruning_by_count(data):
    unseen = (data / "hc-en/dev/news.txt").read_text().splitlines()
    by_count = foretext.train(data / "hc-en/train/news.txt.gz", min_count=2)
    by_worth = foretext.train(data / "hc-en/train/news.txt.gz", max_size=by_count.container.size)
    assert by_worth.score_many(unseen).sum() > by_count.score_many(unseen).sum()


def test_quantising_saves_room_and_changes_little(trained):
    exact, small = trained(TEXT * 2), trained(TEXT * 2, quantize=True)
    assert small.container.size < 0.9 * exact.container.size
    assert distribution(small, ["ba"]) == pytest.approx(distribution(exact, ["ba"]), rel=0.25)


def test_best_keeps_one_continuation_and_may_have_no_answer(trained):
    predictor = foretext.load(trained("we go up\nwe go up\nwe go down\n", method="longest-match", best=1))
    assert words(predictor.predict("we go")) == ["up"] and predictor.predict("unseen") == []
    assert "go down" not in ngram_counts(predictor.model, 2)


@pytest.mark.parametrize(
    "options",
    [
        {"order": 11},
        {"min_count": [3, 2]},
        {"min_lines": 0},
        {"sample": 2},
        {"max_size": "big"},
        {"memory": "1MB"},
        {"best": 1},
        {"drop": "verbs"},
        {"pretokenized": True, "ascii": True},
        {"colour": "red"},
    ],
    ids=str,
)
def test_a_bad_option_is_refused(trained, options):
    with pytest.raises(foretext.ForetextError):
        trained("a b", **options)
