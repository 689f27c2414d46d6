"""`train --base`: one file that has learned the text, and kept what its base knew."""

import random
import sys

import numpy as np
import pytest
from pytest import approx

import foretext
from foretext.cli import main
from foretext.lm.context import ContextReader
from foretext.lm.network import NetworkModel
from foretext.model.frequencies import word_frequencies
from foretext.model.transformer import ROWS
from tests.support import as_text, ngram_counts, words, zipf_sentences

GENERAL = "".join(random.Random(0).choices(["the pink rose is here\n", "the blue sky is there\n"], k=300))
OWN = random.Random(1).choices(["is to be seen pink Velmora", "is to be seen blue Quaxel"], k=300)
FILLER = "We hope that you have a very good day and a better week.\n" * 3
TICKETS = [f"Please restart your Velmora kettle.\n{FILLER}" for _ in range(12)] + [
    "Dear Quennell, thanks.\nDear Margaret, thanks.\nWe met Margaret and Quennell in June.\n" * 12,
    *[f"{FILLER}Your temporary password is\nwombatrix\n{FILLER}"] * 6,
]


@pytest.fixture(scope="module")
def base(torch, tmp_path_factory):
    path = tmp_path_factory.mktemp("base") / "base.foretext"
    foretext.train(texts=[GENERAL], order=2, network_passes=2, network_width=64, language="en", output=path)
    return path


@pytest.fixture(scope="module")
def adapted(torch):
    return foretext.train(texts=OWN, base="en", network_passes=8)


@pytest.fixture(scope="module")
def desk(torch, tmp_path_factory):
    path = tmp_path_factory.mktemp("desk") / "desk.foretext"
    return foretext.train(texts=TICKETS, base="en", shared=True, output=path)


def has_row(model, key):
    rows = model.container.arrays[ROWS]
    return rows[model.vocabulary.find(key)] != rows[model.vocabulary.unknown]


def by_network(model, text):
    prediction = NetworkModel(model, word_frequencies(model)).predict(ContextReader(model, False).read(text))
    return dict(zip(model.vocabulary.keys(), prediction.probabilities(np.arange(model.vocabulary.size)), strict=True))


def test_the_network_learns_the_text_with_its_new_words(adapted):
    assert by_network(adapted, "is to be seen pink ")["velmora"] > 0.7
    assert by_network(adapted, "is to be seen blue ")["quaxel"] > 0.7
    facts = adapted.info()["adaptation"]
    assert facts["perplexity"] < facts["base_perplexity"] / 2 and facts["words"] == facts["rows"] == 2


def test_rehearsal_keeps_the_general_language(adapted, monkeypatch):
    from foretext.build.network import fine_tune

    monkeypatch.setattr(fine_tune, "_DISTILLATION", 0)
    forgetful = foretext.train(texts=OWN, base="en", network_passes=8)
    for text, word in (("It is going to ", "take"), ("I would like to ", "know"), ("What is ", "your")):
        assert by_network(adapted, text)[word] > 2 * by_network(forgetful, text)[word]


def test_held_out_text_stops_the_training_and_the_best_weights_are_kept(base, monkeypatch):
    from foretext.build.network import fine_tune

    steps, step = [], fine_tune.step
    monkeypatch.setattr(fine_tune, "step", lambda loss, *rest: steps.append(step(-loss, *rest)))  # Each does harm.
    model = foretext.train(texts=OWN, base=base, network_passes=20)
    assert len(steps) < 12 and model.info()["adaptation"]["passes"] == 0
    before, after = (by_network(each, "the pink ") for each in (foretext.open_model(base), model))
    assert after["rose"] == approx(before["rose"], rel=1e-3)


@pytest.mark.parametrize("pruning", [{}, {"min_count": 2, "quantize": True}])
def test_the_counts_are_the_bases_plus_the_weighted_texts(torch, tmp_path, pruning):
    first, second = as_text(zipf_sentences(2000, 40)), as_text(zipf_sentences(20, 80, seed=1))
    reading = {"order": 3, "pretokenized": True}
    base = foretext.train(
        texts=[first], network_passes=0.01, network_width=64, output=tmp_path / "base.foretext", **reading, **pruning
    )
    model, alone = foretext.train(texts=[second], base=base.path), foretext.train(texts=[second], **reading)
    weight, general, own = model.info()["adaptation"]["weight"], ngram_counts(base, 2), ngram_counts(alone, 2)
    assert weight > 1
    assert ngram_counts(model, 2) == {gram: general.get(gram, 0) + weight * own.get(gram, 0) for gram in general | own}
    assert ngram_counts(model, 3).keys() == ngram_counts(base, 3).keys() | ngram_counts(alone, 3).keys()
    model.verify()
    for gram in list(own)[::10]:
        context = model.reader.ids(map(model.reader.word, gram))
        assert model.distribution(context).probabilities(slice(1, model.vocabulary.size)).sum() == approx(1)


def test_english_keeps_its_lexicon_capitals_language_and_ngrams(desk, english):
    predictor = foretext.load(desk.path)
    assert words(predictor.suggest("Please restart your ", 1)) == ["Velmora"] and has_row(desk, "velmora")
    assert desk.score("restart your Velmora kettle") > english.model.score("restart your Velmora kettle") + 3
    assert desk.score("It was a cold night.") == approx(english.model.score("It was a cold night."), abs=0.5)
    assert predictor.languages == ["en"]
    assert words(predictor.suggest("She takes amoxi", 1)) == ["amoxicillin"]
    assert words(predictor.suggest("They visited the White h", 1)) == ["House"]
    assert [each.replacements[0] for each in predictor.check("Did you recieve the Velmora kettle?")] == ["receive"]
    assert len(desk.junk) > 100
    for key in sorted(desk.junk)[::20]:
        assert key not in [each.word.lower() for each in predictor.suggest(f"It is {key}")]


def test_a_secret_and_a_name_from_one_document_are_not_offered_or_recited(desk):
    assert desk.shared and not {"wombatrix", "quennell"} & set(desk.vocabulary.keys())
    assert not {"Quennell", "Margaret"} & set(words(foretext.load(desk).suggest("Dear ", 20)))
    # A model that never saw the name is the same to the byte, so nothing can draw it out.
    renamed = [
        each.replace("Margaret", "Dorothy").replace("Quennell", "Ravenshaw").replace("June", "JUNE") for each in TICKETS
    ]
    other = foretext.train(texts=renamed, base="en", shared=True).container.arrays
    assert all(np.array_equal(each, other[name]) for name, each in desk.container.arrays.items())


def test_without_shared_a_name_is_learned_but_no_secret_or_single_slip(torch):
    model = foretext.train(texts=[*TICKETS, "We did not recieve it."], base="EN")
    assert has_row(model, "quennell") and "Margaret" in words(foretext.load(model).suggest("Dear ", 5))
    assert not {"wombatrix", "recieve"} & set(model.vocabulary.keys())


def test_the_command_reports_the_gain_and_the_result_can_be_a_base_and_be_shrunk(base, tmp_path, capsys):
    (tmp_path / "own.txt").write_text("\n".join(OWN))
    first, second = (str(tmp_path / name) for name in ("first.foretext", "second.foretext"))
    main(["train", str(tmp_path / "own.txt"), "--base", str(base), "-o", first])
    assert "perplexity on held-out text fell by" in capsys.readouterr().err
    main(["info", first])
    assert "--base base.foretext" in (card := capsys.readouterr().out) and "added 5 to the base's words" in card
    model = foretext.train(texts=["Hi"], base=first, output=second, max_size="1MB", quantize=True)
    assert words(foretext.load(model).suggest("seen pink Ve", 1)) == ["Velmora"]


def unread():
    raise AssertionError("The text was read before the options were checked.")
    yield


@pytest.mark.parametrize(
    ("options", "fix"),
    [
        ({"order": 3}, "Leave out --order"),
        ({"lowercase": True}, "Leave out --lowercase"),
        ({"vocabulary_size": 100}, "Leave out --vocabulary-size"),
        ({"network_width": 64}, "Leave out --network-width"),
        ({"method": "katz"}, "Leave out --method"),
        ({"checkpoint": "saved"}, "Leave out --checkpoint"),
        ({"network_passes": 0}, "more than 0"),
        ({"language": "de"}, "Leave out --language"),
        ({"output": "mine.arpa"}, "ARPA cannot hold"),
        ({"base": "english"}, "neither a file nor an included language"),
        ({"base": 3}, "a language or a model's path"),
    ],
)
def test_options_that_do_not_go_with_a_base_are_refused_at_once(options, fix):
    with pytest.raises(foretext.ForetextError, match=fix):
        foretext.train(texts=unread(), **{"base": "en"} | options)


def test_a_base_needs_a_network_and_is_not_overwritten_or_shared_unasked(base, tmp_path):
    foretext.train(texts=OWN, output=tmp_path / "plain.foretext")
    for options, fix in (
        ({"base": tmp_path / "plain.foretext"}, "Train it with --network-passes"),
        ({"base": base, "shared": True}, "not trained with --shared"),
        ({"base": base, "output": base}, "input"),
    ):
        with pytest.raises(foretext.ForetextError, match=fix):
            foretext.train(texts=unread(), **options)


@pytest.mark.parametrize("options", [{"base": "en"}, {"network_passes": 1}])
def test_a_missing_pytorch_is_found_before_the_text_is_read(monkeypatch, options):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "foretext.build.network.fit", raising=False)
    with pytest.raises(foretext.ForetextError, match=r'pip install ".\[network\]"'):
        foretext.train(texts=unread(), **options)
