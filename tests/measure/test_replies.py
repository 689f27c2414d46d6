"""Whole documents, a context, a profile that learns, and the bar of edits."""

import json
import os
import tempfile
from types import SimpleNamespace

import pytest

import foretext
from foretext.measure.bar_typist import presses_to_type
from foretext.predict.suggestion import Edit


@pytest.fixture(scope="module")
def model(trained):
    return trained("go north\n" * 3 + "go south\n" * 2 + "ask him\n")


@pytest.fixture
def spared(model, tmp_path):
    """spared(word, ...) is the keys that each use of a word was spared in an evaluation."""

    def spared(word, *files, **options):
        foretext.evaluate(*files, model=model, only="accuracy", log=tmp_path / "log", **options)
        trials = map(json.loads, (tmp_path / "log").read_text().splitlines())
        return [trial["spared"] for trial in trials if trial["word"] == word]

    return spared


def test_a_document_reads_its_earlier_lines_but_no_other_document(spared):
    texts = ["ask Kowalczyk\n\ngo Kowalczyk", None, " ", "go Kowalczyk"]
    assert spared("Kowalczyk", texts=texts) == [0, 0, 0]
    assert list(map(bool, spared("Kowalczyk", texts=texts, documents=True))) == [False, True, False]


@pytest.mark.parametrize(
    ("name", "table"),
    [
        (
            "a.jsonl",
            '{"text": "ask Kowalczyk", "asked": null}\n\n{"asked": "go"}\n'
            '{"asked": "I am\\nKowalczyk", "text": "ask Kowalczyk"}\n{"text": "ask Kowalczyk"}',
        ),
        ("a.csv", 'text;asked\r\nask Kowalczyk;\r\n \r\n;go\r\nask Kowalczyk;"I am\nKowalczyk"\r\nask Kowalczyk;\r\n'),
    ],
)
def test_each_row_gets_its_own_context(spared, tmp_path, name, table):
    (tmp_path / name).write_bytes(table.encode("utf-16"))
    found = spared("Kowalczyk", tmp_path / name, column="text", context_column="asked")
    assert list(map(bool, found)) == [False, True, False]


def test_a_profile_learns_a_message_only_after_it_is_typed_and_starts_again_with_each_file(spared, tmp_path):
    files = [tmp_path / "a.txt", tmp_path / "b.txt"]
    for file in files:
        file.write_text("ask Kowalczyk\n" * 4)
    found = spared("Kowalczyk", files, learn=True)
    assert found[0] == 0 < found[3] and found[:4] == found[4:]
    assert spared("Kowalczyk", files[0], learn=True, last=3) == found[2:4]
    assert spared("Kowalczyk", files[0], last=3) == [0, 0]
    assert spared("Kowalczyk", files[0], learn=True, last=999) == found[:4]


def test_no_profile_is_left_even_by_a_failure(model, tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    foretext.evaluate(texts=["ask Kowalczyk"] * 2, model=model, learn=True, edits=True)
    with pytest.raises(foretext.ForetextError, match="no words"):
        foretext.evaluate(texts=["..."], model=model, learn=True)
    assert not os.listdir(tmp_path)  # The user's own profile would be made here too.


def test_presses_by_hand():
    bars = {
        "": [(0, "go "), (0, "G "), (0, "Go ")],  # The first has the wrong capital, and the second is half a word.
        "Go ": [(3, "to "), (3, "to Anne's ")],
        "Go to ": [(6, "Anne's ")],
    }

    def edits(before, after, k, context):
        return [Edit(start, len(before), text, "", "word", 1, "en", "") for start, text in bars.get(before, [])]

    go, to_annes, stop = [1, 2, 2], [1, 2, 2], [1, 1, 1]
    expected = [sum(each) for each in zip(go, to_annes, stop, strict=True)]
    assert presses_to_type(SimpleNamespace(edits=edits), "Go to Anne’s.", 5) == expected
    assert presses_to_type(SimpleNamespace(edits=edits), "Go to", 5) == [1 + 1, 2 + 1, 2 + 2]


def test_the_bar_is_measured_far_into_a_document(model):
    predictor, start = foretext.load(model, method="add-k"), "Go north\n" * 450
    shorter, longer = (presses_to_type(predictor, each, 1) for each in (start, start + "Go north"))
    assert longer[0] - shorter[0] == 2


def test_a_mixture_is_not_given_the_perplexity_of_its_ngrams(model):
    def figures(**options):
        return foretext.evaluate(texts=["go north"], model=model, keys=0, **options)

    assert figures(plain=True)["perplexity"] == figures(only="perplexity")["perplexity"] > 1
    for mixture in (figures(), figures(plain=True, language="de"), figures(plain=True, learn=True)):
        assert mixture["perplexity"] is mixture["perplexity_known"] is mixture["files"][0]["perplexity"] is None


def test_the_fingerprint_tells_ways_of_reading_apart(model, tmp_path):
    (table := tmp_path / "a.csv").write_text('text,asked\ngo,who\n"go\nnorth",where\n')
    ways = [{}, {"documents": True}, {"context_column": "asked"}, {"last": 1}, {"last": 1, "learn": True}]
    results = [foretext.evaluate(table, column="text", model=model, edits=True, **way) for way in ways]
    assert len({each["fingerprint"] for each in results}) == len(ways)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"only": "perplexity", "edits": True}, "Leave one out"),
        ({"only": "perplexity", "neural": True}, "n-grams alone"),
        ({"only": "perplexity", "language": "de"}, "mixture of models"),
        ({"edits": True, "keys": 0}, "needs a slot"),
        ({"edits": True, "log": "log"}, "single words"),
        ({"documents": True, "sample": 0.5}, "within a document"),
        ({"last": 0}, "number of words"),
        ({"context_column": "other"}, "--context-column from: text, asked"),
        ({"context_column": "asked"}, "stop short"),
        ({"context_column": "asked", "format": "text"}, "needs CSV"),
    ],
)
def test_bad_options_are_refused(model, tmp_path, options, message):
    (table := tmp_path / "a.csv").write_text("text,asked\ngo\nnorth,where\n")
    with pytest.raises(foretext.ForetextError, match=message):
        foretext.evaluate(table, column="text", model=model, **options)
