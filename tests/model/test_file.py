import io
import mmap
import os
import pickle
import random
import struct
import subprocess
import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

import foretext
from foretext.model import container
from tests.support import arrays_of, as_text, words, zipf_sentences


@pytest.fixture
def saved(trained, tmp_path):
    path = tmp_path / "m.foretext"
    trained(as_text(zipf_sentences(700)), order=3).save(path)
    return path


def use(path):
    predictor = foretext.load(path)
    for text in ("", "ba ", "ba k", "de gi "):
        predictor.suggest(text, 5)
    predictor.model.score("ba de")
    predictor.model.score_many(["ba de ko", "gi"])


def test_saving_keeps_the_arrays_the_method_and_the_record(trained, tmp_path):
    model = trained("a b c\na b d\n", min_count=2).with_method("katz:0.5")
    model.save(tmp_path / "m")
    again = foretext.open_model(tmp_path / "m")
    assert arrays_of(again) == arrays_of(model)
    assert {key: again.info()[key] for key in ("method", "options", "sources", "lines", "tokens")} == {
        "method": "katz:0.5",
        "options": {"min_count": 2},
        "sources": ["corpus.txt"],
        "lines": 2,
        "tokens": 8,
    }


def test_saving_replaces_only_a_model_unless_forced(saved):
    model, letter = foretext.open_model(saved), saved.with_name("letter.txt")
    letter.write_text("Dear Sir")
    with pytest.raises(foretext.ForetextError, match="already exists"):
        model.save(letter)
    assert letter.read_text() == "Dear Sir"
    model.save(letter, force=True)
    assert letter.read_bytes() == saved.read_bytes()


def test_a_model_pickles_by_its_path_or_else_whole(saved, trained, monkeypatch):
    monkeypatch.chdir(saved.parent)
    named, unnamed = foretext.open_model(saved.name).with_method("katz:0.123456789"), trained("ba de")
    monkeypatch.chdir(saved.parent.parent)
    assert len(pickle.dumps(named)) < 500
    for model in (named, unnamed):
        assert pickle.loads(pickle.dumps(model)).score("ba de ko") == model.score("ba de ko")


def test_a_model_of_an_arpa_file_pickles_by_that_path(tmp_path):
    (path := tmp_path / "a.arpa").write_text(
        "\\data\\\nngram 1=3\n\n\\1-grams:\n-99 <s>\n-0.5 </s>\n-0.25 a\n\n\\end\\\n"
    )
    pickled = pickle.dumps(foretext.open_model(path))
    assert len(pickled) < 500 and pickle.loads(pickled).score("a") == -0.25 - 0.5


def test_a_file_of_format_1_still_opens():
    predictor = foretext.load(Path(__file__).with_name("format-1.foretext"))
    predictor.model.verify()
    assert words(predictor.predict("we sailed to", 1)) == ["Lisbon"]
    assert predictor.model.score("We sailed to Lisbon.") == pytest.approx(-0.00873235)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: b"", "not a foretext model"),
        (lambda data: b"Dear Sir,\n", "not a foretext model"),
        (lambda data: data[8:], "not a foretext model"),
        (lambda data: b"mmap lm http://kheafield.com/code format version 5\n\0", "KenLM binary.*Open the ARPA"),
        (lambda data: data[:20], "truncated"),
        (lambda data: data[:-1], "truncated"),
        (lambda data: data + b" ", "damaged"),
        (lambda data: data[:-9] + b"X" + data[-8:], "damaged"),
        (lambda data: data[:8] + struct.pack("<Q", 2) + data[16:], "Upgrade"),
    ],
)
def test_a_bad_file_is_named_on_opening(saved, change, message):
    saved.write_bytes(change(saved.read_bytes()))
    with pytest.raises(foretext.ForetextError, match=message):
        foretext.load(saved)


@pytest.mark.parametrize(("small", "copy"), [(container.SMALL, None), (0, True)])
def test_a_file_may_be_overwritten_or_replaced_while_it_is_open(saved, small, copy):
    program = f"""
import sys, foretext
from foretext.model import container
container.SMALL = {small}
model = foretext.open_model(sys.argv[1], copy={copy})
model.save(sys.argv[1])
model = foretext.open_model(sys.argv[1], copy={copy})
open(sys.argv[1], "wb").close()
print(model.info()["order"])
"""
    assert subprocess.run([sys.executable, "-c", program, saved], capture_output=True, text=True).stdout == "3\n"


def test_mapping_leaves_a_file_usable_where_mmap_rewinds_it(monkeypatch):
    def as_on_windows(descriptor, *more, **options):
        os.lseek(descriptor, 0, os.SEEK_SET)
        return real(descriptor, *more, **options)

    real = mmap.mmap
    monkeypatch.setattr(mmap, "mmap", as_on_windows)
    with tempfile.TemporaryFile() as file:
        file.write(b"one")
        assert container.contents(file, copy=False) == b"one"
        file.write(b"two")
        file.seek(0)
        assert file.read() == b"onetwo"


@pytest.mark.parametrize("text", [None, 3, b"ba", ["ba"]])
def test_what_is_not_text_is_not_blamed_on_the_file(saved, text):
    model = foretext.open_model(saved)
    for call in (model.score, model.full_scores, model.perplexity, model.sample, lambda text: model.score_many([text])):
        with pytest.raises(foretext.ForetextError, match="must be a string"):
            call(text)


def test_damage_fails_the_checksum_and_never_crashes(saved):
    whole, chance = saved.read_bytes(), random.Random(0)
    for number in range(60):
        data, at = bytearray(whole), chance.randrange(64, len(whole) - 3000)
        data[at : at + 300] = chance.randbytes(300)
        path = saved.with_name(str(number))
        path.write_bytes(data)
        for call in (use, lambda path: foretext.open_model(path).info()):
            with pytest.raises(foretext.ForetextError, match="damaged"):
                call(path)


@pytest.mark.parametrize("name", ["0.offset", "1.base", "1.offset", "2.offset", "2.words", "1.raw.wide_at", "1.words"])
def test_indexes_out_of_range_are_caught_though_the_checksum_is_right(saved, name):
    opened, file = foretext.open_model(saved).container, io.BytesIO()
    container.write(file, opened.header, (opened.arrays | {name: np.full_like(opened.arrays[name], 60_000)}).items())
    saved.with_name("crafted").write_bytes(file.getvalue())
    with suppress(foretext.ForetextError):
        foretext.load(saved.with_name("crafted")).suggest("ba de ")
    with pytest.raises(foretext.ForetextError, match="damaged"):
        use(saved.with_name("crafted"))


@pytest.mark.parametrize("name", ["keys", "forms"])
def test_words_that_are_not_a_run_of_bytes_never_reach_a_kernel(saved, name):
    """Rows of no bytes have a length, up to which the scorer's kernel would read."""
    opened, file = foretext.open_model(saved).container, io.BytesIO()
    container.write(file, opened.header, (opened.arrays | {name: np.empty((10**8, 0), np.uint8)}).items())
    saved.with_name("crafted").write_bytes(file.getvalue())
    with pytest.raises(foretext.ForetextError, match="damaged"):
        foretext.open_model(saved.with_name("crafted")).score("ba de")


def test_counts_of_zero_are_reported_as_damage(saved):
    opened, file = foretext.open_model(saved).container, io.BytesIO()
    container.write(file, opened.header, (opened.arrays | {"2.adjusted.book": np.zeros(256, np.uint8)}).items())
    saved.with_name("crafted").write_bytes(file.getvalue())
    with pytest.raises(foretext.ForetextError, match="damaged"):
        use(saved.with_name("crafted"))


def test_the_embedded_model_is_small_and_holds_statistics_only(english):
    card, keys = english.model.info(), english.model.vocabulary.keys()
    assert card["bytes"] <= 25_000_000 and card["options"]["min_lines"] == 2
    assert not [key for key in keys[3:] if len(key) > 2 and (set(key) & set("@/#") or sum(map(str.isdigit, key)) > 3)]
    listed = english.model.container.arrays["lexicon.code_of_word"][3:] > 0
    assert min(english.model.word_counts[3:][~listed]) >= 2  # a word of the lexicon is public anyway
