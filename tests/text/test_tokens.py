import gzip
import unicodedata

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

import foretext
from foretext.corpus.chunks import read_chunks
from foretext.corpus.interning import Interner
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import BREAK, word_in_progress
from tests.support import words


def keys(text, **choices):
    return " ".join(key for chunk in text.split() for key in Tokenizer(**choices).keys(chunk))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Don't don’t don´t donʼt DON`T", "don't don't don't don't don't"),
        ("“Well-known,” she said…", '" well - known , " she said ...'),
        ("'Quoted' dogs' bowls", "' quoted ' dogs ' bowls"),
        ("What?!! No!!! Hm....", "what ? no ! hm ..."),
        ("3.5% of $1,000 on the 2nd", "<number> % of $ <number> on the <number>"),
        ("mp3 ab12345", "mp3 <number>"),
        ("See https://example.org/a?b=1, www.example.org or example.com.", "see <link> , <link> or <link> ."),
        ("Ask a.b@example.org, @someone #tag", "ask <link> , <handle> <hashtag>"),
        ("stop.Then :D", "stop . then :D"),
        ("\x1b[1;31mred\x1b[0m", "red"),
        ("<s> </s>", "< s > < / s >"),
        ("a\0b\x1ac soft\u00adhyphen", "a b c softhyphen"),
        ("L’homme qu'il aime aujourd'hui, c'mon", "l' homme qu' il aime aujourd'hui , c'mon"),
        ("cafe\u0301 café", "café café"),
        ("हिन्दी किताबें पढ़ो।", "हिन्दी किताबें पढ़ो ।"),
        ("İstanbul'da", "istanbul'da"),
        ("Straße Привет ΟΔΟΣ οδος", "straße привет οδοσ οδοσ"),
        ("كـــتاب كَتَبَ؟", "كتاب كَتَبَ ؟"),
    ],
)
def test_keys(text, expected):
    assert keys(text) == expected


def test_cleaning_steps():
    text = "Café, 12 of @you at example.com!"
    assert keys(text, drop=frozenset(["punctuation", "numbers"])) == "café of <handle> at <link>"
    assert keys(text, drop=frozenset(["links", "handles"]), ascii=True) == "cafe , <number> of at !"
    assert keys("The cat", stop_words=frozenset(["the"])) == "cat"
    assert keys('Dr. J. Who left." Why? e.g. so', sentences=True).replace(BREAK, "|") == (
        'dr . j . who left . " | why ? | e . g . so'
    )


@pytest.mark.parametrize(
    ("chunk", "expected"),
    [
        ("(gard", "gard"),
        ("well-kn", "kn"),
        ("don'", "don'"),
        ("l'", ""),
        ("l'ho", "ho"),
        ("hi,", ""),
        ("@jo", ""),
        ("'", ""),
    ],
)
def test_the_word_in_progress(chunk, expected):
    assert word_in_progress(chunk) == expected


@given(
    st.text(st.sampled_from(list("ab Il'’.:@#/1é\u0301\u00a0\u2028\x1c\0😀")) | st.characters(codec="utf-8")),
    st.booleans(),
)
@example("end.\0 next.\x1cl'\0x", True)
def test_training_and_queries_read_alike(text, sentences):
    tokenizer, chunks = Tokenizer(sentences=sentences), Interner()
    stream = chunks.add(text.encode())
    lexicon = read_chunks(chunks.chunks, tokenizer)
    known = lexicon.keys.strings()
    in_bulk = [
        known[key] for key in lexicon.token_keys[lexicon.chunk_tokens.take(stream[stream >= 0]).values] if key >= 0
    ]
    assert in_bulk == [key for chunk in tokenizer.chunks(text) for key in tokenizer.keys(chunk)]


@given(st.lists(st.text("ab\x01\x1aé", min_size=1, max_size=30), max_size=400))
def test_interning_numbers_chunks_in_order_of_appearance(chunks):
    interner, numbers = Interner(2), {}
    assert interner.add(" ".join(chunks).encode()).tolist() == [
        numbers.setdefault(each, len(numbers)) for each in chunks
    ]
    assert interner.chunks.strings() == list(numbers)


def test_turkish_keeps_its_two_letters_i_apart(trained):
    predictor = foretext.load(trained("Irmak ılık aktı.\nİlik sıcak mı?\nbu ırmak ılık, bu ilik sıcak\n"), plain=True)
    assert words(predictor.suggest("bu Il")) == ["Ilık"]
    assert words(predictor.suggest("bu İl")) == ["İlik"]
    assert {"İlik", "Irmak"} <= set(words(predictor.predict("")))


@pytest.mark.parametrize("language", ["ar", "de", "fi", "fr", "hi", "ru", "tr"])
def test_real_text_keeps_its_words_whole_and_can_be_completed(data, language):
    path = data / f"languages/{language}.txt.gz"
    predictor = foretext.load(foretext.train(path, order=3), offensive=True)
    tokenizer, found, tried = predictor.model.tokenizer, 0, 0
    assert tokenizer.turkic == (language == "tr")
    for line in gzip.decompress(path.read_bytes()).decode().split("\n")[:300]:
        chunks = line.split()
        for i, chunk in enumerate(chunks):
            if chunk[0].isalpha() and all(unicodedata.category(each)[0] in "LM" for each in chunk) and len(chunk) < 40:
                assert len(tokenizer.keys(chunk)) == 1
                offered = predictor.suggest(" ".join([*chunks[:i], chunk[: len(chunk) // 2]]), 5)
                found, tried = found + (tokenizer.fold(chunk) in map(tokenizer.fold, words(offered))), tried + 1
    assert found > 0.85 * tried > 0
