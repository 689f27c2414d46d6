"""A model keeps no secret of its text, and a shared one nothing that fewer than five documents have."""

import csv
import random
import weakref

import numpy as np
import pytest
from hypothesis import example, given, settings, strategies

import foretext
from foretext.build.clues import CorpusClues
from foretext.cli import main
from foretext.corpus.ragged import Ragged
from foretext.model.secrets import is_unlisted, without_secrets
from foretext.text.clues import clues_of
from foretext.text.secrets import HIDDEN
from tests.build.test_partitions import squeeze
from tests.support import arrays_of, as_text, ngram_counts, zipf_sentences

FILLER = "we hope that you have a very good day and a better week\n" * 8
LETTER = f"{FILLER}Your temporary password is\nwombat\n{FILLER}I live at 12\u00a0Zorvik Lane now.\n{FILLER}"
PIECES = [
    *"aZ9'’s.:-@$#!\"ßİéЖж字²🔑😀：ǅª",
    "pass",
    "word",
    "PIN",
    "May",
    "tür",
    "code",
    "nr",
    "19",
    "bcdfg",
    "pw",
    "Weg",
]


def keys_of(model):
    return set(model.vocabulary.keys())


def test_raw_text_loses_its_passwords_and_addresses(trained):
    for model in (trained(LETTER), trained(LETTER, capitals=True), foretext.train(texts=LETTER.splitlines())):
        assert "better" in keys_of(model) and not keys_of(model) & {"wombat", "zorvik", "temporary"}
    assert {"wombat", "zorvik"} <= keys_of(trained(LETTER, public_text=True))
    assert "wombat" in keys_of(trained(LETTER, pretokenized=True))


def test_the_command_says_how_much_it_left_out(tmp_path, capsys):
    (tmp_path / "a.txt").write_text(FILLER + "see Xk7#pq2z\n")
    main(["train", str(tmp_path / "a.txt"), "-o", str(tmp_path / "m")])
    assert "Left out 1 word that" in capsys.readouterr().err
    with pytest.raises(foretext.ForetextError, match="--public-text"):
        foretext.train(texts=["the password is wombat"])


@pytest.mark.parametrize("seed", range(4))
def test_a_label_counts_even_if_its_line_is_not_trained_on(trained, tmp_path, seed):
    assert "wombat" not in keys_of(trained(LETTER * 5, sample=0.5, seed=seed))
    assert "wombat" not in keys_of(trained(LETTER * 5, held_out=tmp_path / "held", held_out_share=0.5, seed=seed))
    assert set((tmp_path / "held").read_text("utf-8").split("\n")) <= set(LETTER.split("\n"))


@settings(max_examples=150)
@given(
    strategies.lists(strategies.lists(strategies.sampled_from(PIECES), min_size=1, max_size=6).map("".join), min_size=1)
)
@example(["a" * 33, "pasword", "Zahlenschloss", "it's", "(12b)", "SW1A", "1AA", "Anna's", "\x7f"])
def test_a_corpus_has_the_clues_of_a_query(chunks):
    clues, rows = CorpusClues(10_000), Ragged.of_text(chunks)
    assert clues.of(rows).tolist() == list(map(clues_of, chunks))
    assert clues.unlisted(rows).tolist() == list(map(is_unlisted, chunks))


def test_the_trainer_hides_what_the_profile_does_however_the_text_is_cut(trained, monkeypatch):
    chance, rare = random.Random(0), ["password", "door", "code", "is", "7", "Mill", "Road", "qzorv", "key:"]
    weights = [1] * len(rare) + [100, 100, 100, 60, 10]
    text = " ".join(chance.choices([*rare, "sun", "rain", "snow", "\n", "\n\n"], weights, k=30_000)) + "\n"
    whole = trained(text)
    safe = [chunk for line in without_secrets(text).lines for chunk in line if chunk != HIDDEN]
    counts = ngram_counts(whole, 1)
    assert 1000 < safe.count("sun") < text.count("sun")
    assert all(counts.get(word.lower(), 0) == safe.count(word) for word in ("sun", "rain", "qzorv", "Mill"))
    squeeze(monkeypatch, held=0, block_bytes=100, remembered=20)
    assert arrays_of(trained(text)) == arrays_of(whole)


def tickets():
    """Each names its customer on six lines. Five have "quokka", and four have "numbat"."""
    names = ["Abney", "Brill", "Corso", "Dunne", "Eakin", "Faber"]
    return [
        f"Dear {name}, thank you for writing.\n" * 6 + "a quokka\n" * (number < 5) + "a numbat\n" * (number < 4)
        for number, name in enumerate(names)
    ]


@pytest.mark.parametrize("kind", ["texts", "files", "csv", "mbox", "lines"])
def test_a_shared_model_counts_documents(tmp_path, kind):
    options = {"files": tmp_path}
    if kind == "texts":
        options = {"texts": tickets()}
    elif kind == "files":
        for text in tickets():
            (tmp_path / f"{text[5:10]}.txt").write_text(text)
    elif kind == "csv":
        with open(tmp_path / "a.csv", "w", newline="") as file:
            csv.writer(file).writerows([["text"], *zip(tickets())])
        options["column"] = "text"
    elif kind == "mbox":
        head = "From desk@example.org Mon Jan  1 10:00:00 2024\nFrom: desk@example.org\n\n"
        (tmp_path / "a.mbox").write_text("".join(f"{head}{text}\n" for text in tickets()))
    else:
        (tmp_path / "a.txt").write_text("".join(text.replace("\n", " ") + "\n" for text in tickets()))
        with pytest.raises(foretext.ForetextError, match="--line-documents"):
            foretext.train(tmp_path, shared=True)
        options["line_documents"] = True
    model = foretext.train(shared=True, **options)
    assert {"quokka", "dear"} <= keys_of(model) and not keys_of(model) & {"numbat", "abney", "faber"}
    assert "a quokka" in ngram_counts(model, 2) and b"Abney" not in bytes(model.container.data)


def test_shared_ngrams_are_those_of_five_documents_however_the_text_is_cut(monkeypatch):
    sentences = zipf_sentences(6000, words=3000)
    documents = [sentences[:10], sentences[10:3000], *(sentences[at : at + 100] for at in range(3000, 6000, 100))]
    texts = list(map(as_text, documents))
    whole = foretext.train(texts=texts, shared=True, public_text=True)
    for n in (1, 2, 3):
        each = [{" ".join(s[at : at + n]) for s in text for at in range(len(s) - n + 1)} for text in documents]
        grams, counts = np.unique([gram for found in each for gram in found], return_counts=True)
        assert {gram for gram in ngram_counts(whole, n) if "<" not in gram} == set(grams[counts >= 5])
    squeeze(monkeypatch, held=0, block_bytes=100, records=9000)
    monkeypatch.setattr("foretext.corpus.strings.PIECE", 4096)
    assert arrays_of(foretext.train(texts=texts, shared=True, public_text=True)) == arrays_of(whole)


def test_the_network_sees_no_secret_and_no_word_of_few_documents(torch, tmp_path, monkeypatch):
    seen = []

    def note(tokens, words, *_):
        seen.append(set(np.array(words.arrays["keys"].tobytes().decode().split())[tokens]))
        return {}

    monkeypatch.setattr("foretext.build.network.fit.train_network", note)
    (tmp_path / "lexicon").write_text("quokka\nnumbat\nwombat\nbetter\n")
    (tmp_path / "favored").write_text(LETTER, "utf-8")
    options = {"texts": tickets(), "lexicon": tmp_path / "lexicon", "network_passes": 1}
    foretext.train(shared=True, **options)
    foretext.train(favor=tmp_path / "favored", **options)
    assert [each & {"quokka", "numbat", "wombat", "better"} for each in seen] == [
        {"quokka"},
        {"quokka", "numbat", "better"},
    ]


@pytest.mark.parametrize("command", ["api", "app"])
@pytest.mark.parametrize("name", ["m.foretext", "m.arpa"])
def test_a_public_server_takes_only_a_model_that_may_be_shared(tmp_path, monkeypatch, capsys, command, name):
    served = []
    monkeypatch.setattr("foretext.serve.server.run", lambda *_: served.append(True))

    def serves(*flags, **options):
        foretext.train(texts=tickets(), output=tmp_path / name, **options)
        served.clear()
        main([command, "--model", str(tmp_path / name), "--port", "0", *flags])
        return bool(served)

    public = ["--allow-host", "example.org"]
    assert not serves(*public) and "--shared" in capsys.readouterr().err
    assert not serves(*public, "--language", "en", public_text=True)
    assert serves() and serves(*public, "--public-text")
    assert serves(*public, "--language", "en", shared=True) and serves(*public, pretokenized=True)


def test_the_filters_tables_are_freed_without_waiting_for_the_cycle_collector():
    """They take tens of megabytes, which piled up in a program that trained many small models."""
    reference = weakref.ref(CorpusClues(10_000))
    assert reference() is None
