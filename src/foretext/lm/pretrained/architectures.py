"""Lay out each supported architecture as a graph, from its config and weights. Each returns the name of the logits."""

from collections.abc import Callable

import numpy as np

from foretext.lm.pretrained.checkpoint import Config, Tensors, unsupported
from foretext.lm.pretrained.graph import CONTRIB, Graph
from foretext.lm.pretrained.runtime import MAX_POSITIONS


def llama(graph: Graph, config: Config, weights: Tensors) -> str:
    heads = config["num_attention_heads"]
    kv_heads = config.get("num_key_value_heads") or heads
    head_size = config.get("head_dim") or config["hidden_size"] // heads
    theta = (config.get("rope_parameters") or config).get("rope_theta", 10_000)
    angles = np.outer(np.arange(MAX_POSITIONS), float(theta) ** -(np.arange(0, head_size, 2) / head_size))
    rotary = [graph.constant(wave(angles).astype(np.float32)) for wave in (np.cos, np.sin)]

    def norm(x: str, name: str) -> str:
        scale = graph.constant(weights[f"{name}.weight"])
        return graph.op("SimplifiedLayerNormalization", x, scale, epsilon=float(config.get("rms_norm_eps", 1e-6)))

    def linear(x: str, *names: str) -> str:
        return graph.linear(x, np.concatenate([weights[f"{name}_proj.weight"] for name in names]))

    x = graph.embed("tokens", weights["embed_tokens.weight"])
    for number in range(config["num_hidden_layers"]):
        layer = f"layers.{number}"
        qkv = linear(norm(x, f"{layer}.input_layernorm"), *(f"{layer}.self_attn.{part}" for part in "qkv"))
        x = graph.op("Add", x, linear(graph.attend(qkv, heads, kv_heads, head_size, rotary), f"{layer}.self_attn.o"))
        normed = norm(x, f"{layer}.post_attention_layernorm")
        gate = graph.op("QuickGelu", linear(normed, f"{layer}.mlp.gate"), alpha=1.0, domain=CONTRIB)  # SiLU
        x = graph.op("Add", x, linear(graph.op("Mul", gate, linear(normed, f"{layer}.mlp.up")), f"{layer}.mlp.down"))
    head = "embed_tokens" if config.get("tie_word_embeddings", False) else "lm_head"
    return graph.head(norm(graph.last_token(x), "norm"), weights[f"{head}.weight"])


def gpt2(graph: Graph, config: Config, weights: Tensors) -> str:
    heads = config["n_head"]

    def norm(x: str, name: str) -> str:
        scale, shift = (graph.constant(weights[f"{name}.{part}"]) for part in ("weight", "bias"))
        return graph.op("LayerNormalization", x, scale, shift, epsilon=float(config.get("layer_norm_epsilon", 1e-5)))

    def linear(x: str, name: str) -> str:
        return graph.linear(x, weights[f"{name}.weight"].T, weights[f"{name}.bias"])

    places = graph.embed("positions", weights["wpe.weight"][:MAX_POSITIONS])
    x = graph.op("Add", graph.embed("tokens", weights["wte.weight"]), places)
    for number in range(config["n_layer"]):
        layer = f"h.{number}"
        qkv = linear(norm(x, f"{layer}.ln_1"), f"{layer}.attn.c_attn")
        attended = graph.attend(qkv, heads, heads, config["n_embd"] // heads)
        x = graph.op("Add", x, linear(attended, f"{layer}.attn.c_proj"))
        hidden = graph.op("FastGelu", linear(norm(x, f"{layer}.ln_2"), f"{layer}.mlp.c_fc"), domain=CONTRIB)
        x = graph.op("Add", x, linear(hidden, f"{layer}.mlp.c_proj"))
    head = "wte" if config.get("tie_word_embeddings", True) else "lm_head"
    return graph.head(norm(graph.last_token(x), "ln_f"), weights[f"{head}.weight"])


LAYOUTS = {"llama": llama, "gpt2": gpt2}
# Settings that would change the arithmetic, each with the one value that the layouts implement.
ASSUMED = {
    "hidden_act": "silu",
    "attention_bias": False,
    "mlp_bias": False,
    "rope_scaling": None,
    "rope_type": "default",
    "rope_interleaved": False,
    "activation_function": "gelu_new",
    "scale_attn_weights": True,
    "scale_attn_by_inverse_layer_idx": False,
    "quantization_config": None,
}


def choose_layout(config: Config) -> Callable[[Graph, Config, Tensors], str]:
    """Refuses a model that would otherwise convert and then give wrong answers."""
    if config.get("model_type") not in LAYOUTS:
        raise unsupported(f"the architecture {config.get('model_type')!r}")
    settings = config | (config.get("rope_parameters") or {})
    for name, value in ASSUMED.items():
        if settings.get(name, value) != value:
            raise unsupported(f"the setting {name} = {settings[name]!r}")
    if min(config.get(name, MAX_POSITIONS) for name in ("n_positions", "max_position_embeddings")) < MAX_POSITIONS:
        raise unsupported(f"a context of under {MAX_POSITIONS} tokens")
    return LAYOUTS[config["model_type"]]
