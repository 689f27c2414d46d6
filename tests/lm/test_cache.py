"""The cache models reuse earlier work, which must change no answer. The text is model-written."""

from collections import Counter

import numpy as np
import pytest

from foretext.lm.cache import NgramCache, NovelWordCache, WordCache
from foretext.lm.context import ContextReader
from foretext.model.secrets import without_secrets
from foretext.model.vocabulary import END, START

MESSAGE = "Has Zorvik seen the gazebo? We like the blue gazebo.\nThe blue fence can wait for"
TEXT = "Zorvik has seen the gazebo . Dr. Quilba likes the blue gazebo , and Zorvik likes the blue"


def caches(model):
    common = np.array([START, END, model.reader.word("the")], model.levels[1].words.dtype)
    return [NgramCache(2), NgramCache(3), WordCache(model, common), NovelWordCache(model, common)]


def counts(models, context):
    return [dict(found.counts) if (found := each.predict(context)) else {} for each in models]


@pytest.mark.parametrize("message", ["", MESSAGE])
def test_imagined_words_count_as_typed_ones_do(english, message):
    reader, reused = ContextReader(english.model, unwrap=False), caches(english.model)
    chunks = TEXT.split()
    imagined = reader.read("", reader.message(message))
    for end, chunk in enumerate(chunks, 1):
        for word in reader.chunks[chunk]:
            imagined = imagined.after(word)
        typed = reader.read(" ".join(chunks[:end]) + " ", reader.message(message))
        assert imagined.tokens == typed.tokens
        assert counts(reused, imagined) == counts(reused, typed) == counts(caches(english.model), typed)
    assert all(counts(reused, imagined))


def test_what_followed_is_found_in_both_the_message_and_the_text(english):
    reader, word = ContextReader(english.model, unwrap=False), english.model.reader.word
    pairs, triples, *_ = counts(caches(english.model), reader.read(TEXT + " ", reader.message(MESSAGE)))
    assert pairs == triples == Counter(map(word, ["gazebo", "fence", "gazebo"]))


def test_imagined_words_can_announce_a_secret(english):
    reader, word = ContextReader(english.model, unwrap=False), english.model.reader.word
    door = reader.read("Here is the ").after(word("door"))
    assert not door.after_label
    assert door.after(word("code")).after_label


@pytest.mark.parametrize("length", range(1, 18))
def test_a_secret_is_hidden_wherever_it_falls_in_a_byte_of_the_bitset(length):
    [line] = without_secrets("so " * length + "hunter22x then").lines
    assert line == ["so"] * length + ["00000", "then"]
