import numpy as np
import pytest

from foretext.lm.pretrained import TokenModel
from foretext.lm.pretrained.runtime import MAX_TOKENS
from tests.lm.pretrained.reference import FORWARD, THETA, VOCABULARY, llama, write_checkpoint

TOKENS = np.random.default_rng(0).integers(VOCABULARY, size=MAX_TOKENS).tolist()


@pytest.mark.parametrize("architecture", FORWARD)
@pytest.mark.parametrize(("quantized", "tolerance"), [(False, 1e-4), (True, 0.2)])
def test_matches_the_reference(cache, tmp_path, architecture, quantized, tolerance):
    weights = write_checkpoint(tmp_path / "tiny", architecture)
    model = TokenModel(tmp_path / "tiny", quantized=quantized)
    for length in (1, 2, 3, 36, 37, MAX_TOKENS, 20):
        expected = FORWARD[architecture](weights, TOKENS[:length])
        np.testing.assert_allclose(model.distribution(TOKENS[:length]), expected, rtol=tolerance)


def test_reads_tied_embeddings_and_the_newer_rotary_settings(cache, tmp_path):
    rotary = {"rope_theta": None, "rope_parameters": {"rope_type": "default", "rope_theta": THETA}}
    weights = write_checkpoint(tmp_path / "tiny", "llama", tie_word_embeddings=True, **rotary)
    expected = llama(weights | {"lm_head.weight": weights["embed_tokens.weight"]}, TOKENS[:9])
    actual = TokenModel(tmp_path / "tiny", quantized=False).distribution(TOKENS[:9])
    np.testing.assert_allclose(actual, expected, rtol=1e-4)


def test_a_huge_channel_before_the_head_does_not_drown_the_others(cache, tmp_path):
    from safetensors.numpy import save_file

    weights = write_checkpoint(tmp_path / "tiny", "gpt2")
    weights["ln_f.bias"][7] = 200  # As in the real GPT-2.
    weights["wte.weight"][:, 7] = weights["wte.weight"][:, 7] / 100 - 0.4
    save_file(
        {name: tensor.astype(np.float32) for name, tensor in weights.items()}, tmp_path / "tiny/model.safetensors"
    )
    actual = TokenModel(tmp_path / "tiny").distribution(TOKENS[:9])
    np.testing.assert_allclose(actual, FORWARD["gpt2"](weights, TOKENS[:9]), rtol=0.3)
