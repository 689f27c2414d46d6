"""The transformer: its training, and its compiled forward pass."""

import random
import sys

import numpy as np
import pytest
from pytest import approx

import foretext
from foretext.lm.context import ContextReader
from foretext.lm.network import NetworkModel
from foretext.model.frequencies import word_frequencies
from foretext.model.transformer import Transformer
from tests.lm.oracle import ids_of, row_probabilities, torch_network
from tests.support import arrays_of, words

# The colour that opens a line decides its last word, and the line after a greeting starts with "dear".
PAIRS = {"red": "rose", "blue": "sky"}
LINES = [f"{colour} is to be seen {thing}\n" for colour, thing in PAIRS.items()] + ["hello there ,\ndear friend\n"]
TEXT = "".join(random.Random(0).choices(LINES, k=3000))
OPTIONS = {"order": 2, "network_passes": 5, "network_width": 64}


@pytest.fixture(scope="module")
def run(torch, tmp_path_factory):
    """A small model with three bands, and the folder of its text and checkpoint."""
    from foretext.build.network import fit

    folder = tmp_path_factory.mktemp("network")
    (folder / "text.txt").write_text(TEXT)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(fit, "BANDS", ((8, 8), (4, 4), (100, 3)))
        yield foretext.train(folder / "text.txt", checkpoint=folder / "saved", max_size="5MB", **OPTIONS), folder


def test_it_learns_what_lies_beyond_the_ngrams(run):
    predictor = foretext.load(run[0])
    for colour, thing in PAIRS.items():
        [best] = predictor.predict(f"{colour} is to be seen", 1)
        assert best.word == thing and best.probability > 0.7
    assert words(predictor.suggest("hello there,\n", 1)) == ["Dear"]


def test_the_forward_pass_equals_pytorch_within_quantisation(run):
    import safetensors.torch

    model, folder = run
    network, tokens = torch_network(model), ids_of(model, "blue is to be seen sky\nred is to be ")
    saved = safetensors.torch.load_file(folder / "saved")
    network.load_state_dict({name: saved[f"network/{name}"] for name in network.state_dict()})  # not quantised
    ours = NetworkModel(model, word_frequencies(model))
    own = owners(ours)
    found = ours.predict(ContextReader(model, False).read("blue is to be seen sky\nred is to be ")).probabilities(own)
    assert found == approx(row_probabilities(network, ours.rows[tokens].tolist())[ours.rows[own]], rel=0.1, abs=1e-4)


@pytest.mark.parametrize("repeats", [1, 30])
def test_the_included_network_equals_pytorch_typed_or_pasted(torch, english, repeats):
    model, text = english.model, "My sister in Qzorvia takes amoxicillin.\nShe is well now, and so " * repeats
    reader, frequencies = ContextReader(model, False), word_frequencies(model)
    typed, pasted = NetworkModel(model, frequencies), NetworkModel(model, frequencies)
    for end in (at + 1 for at, letter in enumerate(text) if letter == " "):
        typed.predict(reader.read(text[:end]))
    rows = typed.rows[list(model.reader.ids(ids_of(model, text)))].tolist()
    own, expected = owners(typed), row_probabilities(torch_network(model), rows)
    for network in (typed, pasted):
        assert network.predict(reader.read(text)).probabilities(own) == approx(expected[typed.rows[own]], rel=1e-3)


def owners(network):
    return np.flatnonzero(network.rows != network.shared_row)


@pytest.mark.parametrize("size", [2, 3, 4, 7])
def test_a_batch_gives_each_text_what_it_would_get_alone(english, size):
    transformer, chance = Transformer(english.model.container.arrays), np.random.default_rng(size)
    histories = [chance.integers(30_000, size=length).tolist() for length in chance.integers(1, 90, size)]
    texts = [chance.integers(30_000, size=length).tolist() for length in chance.integers(1, 3, size)]
    pasts = [transformer.forward([each], [transformer.start])[1][0] for each in histories]
    alone = [
        transformer.forward([history + text], [transformer.start])[0][len(history) :]
        for history, text in zip(histories, texts, strict=True)
    ]
    for _ in range(2):  # A past is not used up.
        assert transformer.forward(texts, pasts)[0] == approx(np.concatenate(alone), abs=1e-4)


@pytest.mark.parametrize("name", ["layers.1.qkv", "layers.2.down", "layers.0.attention_mix", "biases.2", "gain"])
def test_weights_of_the_wrong_shape_never_reach_a_kernel(english, name):
    arrays = dict(english.model.container.arrays)
    arrays[f"network.{name}"] = arrays[f"network.{name}"][..., :-4]
    with pytest.raises(ValueError):
        Transformer(arrays)


def test_fifty_writers_each_pay_for_one_token_a_word(english, monkeypatch):
    predictor, lengths, forward = foretext.load(english.model), [], Transformer.forward
    texts = [f"{'so ' * writer}we went to the shop and " for writer in range(50)]
    for text in texts:
        predictor.edits(text, "")
    monkeypatch.setattr(Transformer, "forward", lambda *given: lengths.extend(map(len, given[1])) or forward(*given))
    for typed in ("b", "bo"):
        for text in texts:
            predictor.suggest(text + typed)
    assert lengths == []
    for text in texts:
        predictor.edits(text + "bought ", "")
    assert set(lengths) == {1}


def test_an_interrupted_run_resumes_to_the_same_model(run, tmp_path, monkeypatch):
    from foretext.build.network import batches, fit

    model, folder = run
    batch, asked = batches.Windows.batch, []

    def interrupted(windows, first, size):
        asked.append(first)
        if len(asked) == 3:
            raise KeyboardInterrupt
        return batch(windows, first, size)

    monkeypatch.setattr(batches.Windows, "batch", interrupted)
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(fit, "_SAVE_SECONDS", -1)
        foretext.train(folder / "text.txt", output=tmp_path / "m.foretext", max_size="5MB", **OPTIONS)
    assert [each.name for each in tmp_path.iterdir()] == ["m.foretext.checkpoint"]
    resumed = foretext.train(folder / "text.txt", output=tmp_path / "m.foretext", max_size="5MB", **OPTIONS)
    assert asked[3] == asked[2] > 0 and arrays_of(resumed) == arrays_of(model)
    assert [each.name for each in tmp_path.iterdir()] == ["m.foretext"]


def test_a_checkpoint_of_other_text_is_refused_and_kept(run, trained):
    before = (run[1] / "saved").read_bytes()
    with pytest.raises(foretext.ForetextError, match="other text"):
        trained("quite another text\n", checkpoint=run[1] / "saved", **OPTIONS)
    assert (run[1] / "saved").read_bytes() == before


def test_a_text_of_one_line_trains_from_word_vectors(torch, trained, tmp_path):
    (tmp_path / "vectors.txt").write_text("2 3\nTea 1 0 -1\ncoffee 0 1 0\n")
    model = trained("tea tea tea\n", word_vectors=tmp_path / "vectors.txt", **OPTIONS)
    row = model.container.arrays["network.row_of_word"][model.vocabulary.find("tea")]
    first, second, third = model.container.arrays["network.embeddings.0"][row, :3].tolist()
    assert first > 30 > abs(second) and third < -30 and words(foretext.load(model).suggest("t")) == ["tea"]
    (tmp_path / "vectors.txt").write_text("tea one two\n")
    with pytest.raises(foretext.ForetextError, match="no usable vectors"):
        trained("tea tea tea\n", word_vectors=tmp_path / "vectors.txt", **OPTIONS)


def test_without_the_extra_the_message_gives_the_command(trained, monkeypatch):
    monkeypatch.setitem(sys.modules, "torch", None)
    monkeypatch.delitem(sys.modules, "foretext.build.network.fit", raising=False)
    with pytest.raises(foretext.ForetextError, match=r'pip install ".\[network\]"'):
        trained("some text\n", network_passes=1)
