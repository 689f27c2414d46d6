import tracemalloc

import pandas as pd
import pytest

import foretext
from foretext.corpus.corpus import Corpus
from tests.support import arrays_of, zipf_sentences

LINES = [" ".join(sentence) for sentence in zipf_sentences(12_000)]


@pytest.mark.parametrize("options", [{}, {"sample": 0.5}, {"pretokenized": True}])
def test_strings_give_the_arrays_of_a_file(trained, options):
    texts = [*LINES, "", "two\r\nlines\rmore\n"]
    assert arrays_of(foretext.train(texts=iter(texts), **options)) == arrays_of(trained("\n".join(texts), **options))


@pytest.mark.parametrize("kind", [object, "string", "category"])
def test_missing_values_are_skipped(trained, kind):
    column = pd.Series(["one line", None, float("nan"), pd.NA, "nan"], dtype=kind)
    assert arrays_of(foretext.train(texts=column)) == arrays_of(trained("one line\nnan"))


def test_one_string_is_one_text(trained):
    assert arrays_of(foretext.train(texts="one line")) == arrays_of(trained("one line"))


def test_strings_are_not_gathered_in_memory():
    tracemalloc.start()
    size = sum(map(len, Corpus(None, texts=(f"{n}" + " word\n" * 20_000 for n in range(300))).all_passages()))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert size > 36_000_000 and peak < 4_000_000


@pytest.mark.parametrize("call", ["train", "evaluate", "explore"])
@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"files": "How are you?"}, "texts="),
        ({"files": ["one line\0", "another" * 999]}, "texts="),
        ({"files": pd.Series([None, "a line"])}, "texts="),
        ({}, "either files"),
        ({"texts": []}, "no text"),
        ({"texts": [["a", "b"]]}, "of type list"),
        ({"texts": [b"a"]}, "of type bytes"),
        ({"texts": pd.DataFrame({"text": ["a"]})}, "one column"),
        ({"texts": ["a"], "colour": 1}, "no option 'colour'"),
    ],
)
def test_a_mistake_is_explained(call, arguments, message):
    with pytest.raises(foretext.ForetextError, match=message):
        getattr(foretext, call)(**arguments)
