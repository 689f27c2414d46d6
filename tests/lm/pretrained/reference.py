"""Tiny random checkpoints of both architectures, and their forward passes written the slow, obvious way."""

import json

import numpy as np

WIDTH, INNER, LAYERS, HEADS, KV_HEADS, HEAD_SIZE, VOCABULARY = 64, 80, 2, 4, 2, 16, 300
THETA = 5000
CONFIGS = {
    "llama": {
        "hidden_size": WIDTH,
        "num_hidden_layers": LAYERS,
        "num_attention_heads": HEADS,
        "num_key_value_heads": KV_HEADS,
        "rms_norm_eps": 1e-5,
        "rope_theta": THETA,
    },
    "gpt2": {"n_embd": WIDTH, "n_layer": LAYERS, "n_head": HEADS, "n_positions": 512},
}


def shapes(architecture):
    if architecture == "llama":
        outer = {"model.embed_tokens": (VOCABULARY, WIDTH), "lm_head": (VOCABULARY, WIDTH), "model.norm": (WIDTH,)}
        layer = {
            "input_layernorm": (WIDTH,),
            "post_attention_layernorm": (WIDTH,),
            **{f"self_attn.{part}_proj": (WIDTH, WIDTH) for part in "qo"},
            **{f"self_attn.{part}_proj": (KV_HEADS * HEAD_SIZE, WIDTH) for part in "kv"},
            **{f"mlp.{part}_proj": (INNER, WIDTH) for part in ("gate", "up")},
            "mlp.down_proj": (WIDTH, INNER),
        }
        named = outer | {f"model.layers.{n}.{name}": shape for n in range(LAYERS) for name, shape in layer.items()}
        return {f"{name}.weight": shape for name, shape in named.items()}
    layer = {
        "ln_1": (WIDTH,),
        "ln_2": (WIDTH,),
        "attn.c_attn": (WIDTH, 3 * WIDTH),
        "attn.c_proj": (WIDTH, WIDTH),
        "mlp.c_fc": (WIDTH, INNER),
        "mlp.c_proj": (INNER, WIDTH),
    }
    named = {"ln_f": (WIDTH,)} | {f"h.{n}.{name}": shape for n in range(LAYERS) for name, shape in layer.items()}
    return (
        {"wte.weight": (VOCABULARY, WIDTH), "wpe.weight": (512, WIDTH)}
        | {f"{name}.weight": shape for name, shape in named.items()}
        | {f"{name}.bias": shape[-1:] for name, shape in named.items()}
    )


def write_checkpoint(folder, architecture, *, seed=0, **settings):
    """Llama is stored as bfloat16 and GPT-2 as float32, like the real ones. Returns the weights as float64."""
    from ml_dtypes import bfloat16
    from safetensors.numpy import save_file

    random = np.random.default_rng(seed)
    weights = {
        name: random.normal(len(shape) == 1 and "weight" in name, 0.15, shape).astype(
            bfloat16 if architecture == "llama" else np.float32
        )
        for name, shape in shapes(architecture).items()
    }
    folder.mkdir(exist_ok=True)
    save_file(weights, folder / "model.safetensors")
    config = {"model_type": architecture, "vocab_size": VOCABULARY} | CONFIGS[architecture] | settings
    (folder / "config.json").write_text(json.dumps(config))
    alphabet = [*range(33, 127), *range(161, 173), *range(174, 324)]
    spellings = ["<|endoftext|>", *map(chr, alphabet), "Ġt", "he", "Ġthe"]
    byte_level = {"type": "ByteLevel", "add_prefix_space": False, "trim_offsets": True, "use_regex": True}
    matching = dict.fromkeys(["single_word", "lstrip", "rstrip", "normalized"], False)
    tokenizer = {
        "version": "1.0",
        "added_tokens": [{"id": 0, "content": "<|endoftext|>", "special": True} | matching],
        "normalizer": None,
        "pre_tokenizer": byte_level,
        "decoder": byte_level,
        "model": {
            "type": "BPE",
            "vocab": {spelling: token for token, spelling in enumerate(spellings)},
            "merges": ["Ġ t", "h e", "Ġt he"],
        },
    }
    (folder / "tokenizer.json").write_text(json.dumps(tokenizer))
    return {name.removeprefix("model."): tensor.astype(np.float64) for name, tensor in weights.items()}


def softmax(x):
    exponents = np.exp(x - x.max(axis=-1, keepdims=True))
    return exponents / exponents.sum(axis=-1, keepdims=True)


def split_heads(x):
    return x.reshape(len(x), -1, HEAD_SIZE).swapaxes(0, 1)


def attention(q, k, v):
    k, v = (np.repeat(x, len(q) // len(x), axis=0) for x in (k, v))
    scores = q @ k.swapaxes(1, 2) / np.sqrt(HEAD_SIZE)
    scores = np.where(np.tri(q.shape[1], dtype=bool), scores, -np.inf)
    return (softmax(scores) @ v).swapaxes(0, 1).reshape(-1, WIDTH)


def llama(weights, tokens):
    def norm(x, name):
        return x / np.sqrt((x**2).mean(axis=-1, keepdims=True) + 1e-5) * weights[f"{name}.weight"]

    def linear(x, name):
        return x @ weights[f"{name}.weight"].T

    def rotate(x):
        real, imaginary = np.split(x, 2, axis=-1)
        angles = np.arange(len(tokens))[:, None] / THETA ** (np.arange(HEAD_SIZE // 2) * 2 / HEAD_SIZE)
        turned = (real + 1j * imaginary) * np.exp(1j * angles)
        return np.concatenate([turned.real, turned.imag], axis=-1)

    x = weights["embed_tokens.weight"][tokens]
    for layer in (f"layers.{n}" for n in range(LAYERS)):
        normed = norm(x, f"{layer}.input_layernorm")
        q, k, v = (split_heads(linear(normed, f"{layer}.self_attn.{part}_proj")) for part in "qkv")
        x = x + linear(attention(rotate(q), rotate(k), v), f"{layer}.self_attn.o_proj")
        normed = norm(x, f"{layer}.post_attention_layernorm")
        gate, up = (linear(normed, f"{layer}.mlp.{part}_proj") for part in ("gate", "up"))
        x = x + linear(gate / (1 + np.exp(-gate)) * up, f"{layer}.mlp.down_proj")
    return softmax(linear(norm(x[-1], "norm"), "lm_head"))


def gpt2(weights, tokens):
    def norm(x, name):
        x = (x - x.mean(axis=-1, keepdims=True)) / np.sqrt(x.var(axis=-1, keepdims=True) + 1e-5)
        return x * weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def linear(x, name):
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    x = weights["wte.weight"][tokens] + weights["wpe.weight"][: len(tokens)]
    for layer in (f"h.{n}" for n in range(LAYERS)):
        qkv = np.split(linear(norm(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn"), 3, axis=-1)
        x = x + linear(attention(*map(split_heads, qkv)), f"{layer}.attn.c_proj")
        h = linear(norm(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc")
        x = x + linear(h / 2 * (1 + np.tanh(np.sqrt(2 / np.pi) * (h + 0.044715 * h**3))), f"{layer}.mlp.c_proj")
    return softmax(norm(x[-1], "ln_f") @ weights["wte.weight"].T)


FORWARD = {"llama": llama, "gpt2": gpt2}
