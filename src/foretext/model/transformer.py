"""The transformer's forward pass, in NumPy. `foretext.build.network.module` trains the same weights.

Each layer attends to a fixed span of tokens, with a bias that grows with distance in place of positions. So an output
depends only on the last `reach` tokens, and is the same whether they came one by one or all at once.

A query's time goes into reading weights, so the weights that it reads only in part stay in int8 until they are used.
"""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.model.layout import require

EPSILON, HEAD_WIDTH = 1e-6, 64
_BLOCK = 66_000  # so many weights are unpacked at once: they stay in the core's cache, and BLAS uses one thread
_FEW_TOKENS = 6
_LONGEST_SPAN = 256


class Layer(NamedTuple):
    span: int
    attention_mix: Array  # [width]
    feed_forward_mix: Array  # [width]
    qkv: Array  # [width, 3 width]
    out: Array  # [width, width]
    up: Array  # [width, hidden]
    down: Array  # [hidden, width], in int8
    down_scales: Array  # [1, width]


class Past(NamedTuple):
    """What one layer keeps of the tokens so far."""

    keys_values: tuple[Array, ...]  # [2 width] for each token in its span; successive pasts share them
    attention_input: Array  # [1, width], of the last token
    feed_forward_input: Array  # [1, width]


def slopes(heads: int) -> Array:
    """How fast each head's attention fades with distance (ALiBi): [heads, 1, 1]."""
    result: Array = (2.0 ** -np.linspace(1, 7, heads, dtype=np.float32))[:, None, None]
    return result


@lru_cache(maxsize=256)
def _distance_biases(heads: int, new: int, total: int, span: int) -> Array:
    distances = np.arange(total - new, total)[:, None] - np.arange(total)  # [new, total]
    visible = (distances >= 0) & (distances < span)
    return np.where(visible, -slopes(heads) * distances, -np.inf).astype(np.float32)


def _normalised(x: Array) -> Array:
    result: Array = x / np.sqrt(np.vecdot(x, x) / x.shape[1] + EPSILON)[:, None]
    return result


def _shifted(x: Array, before: Array, mix: Array) -> Array:
    """Each token's vector mixed with the previous token's."""
    result: Array = x + mix * (np.concatenate([before, x[:-1]]) - x)
    return result


def softmax(x: Array) -> Array:
    """Over the last axis, in place."""
    x -= np.maximum.reduce(x, -1, keepdims=True)
    np.exp(x, out=x)
    x /= np.add.reduce(x, -1, keepdims=True)
    return x


def _attention(queries: Array, keys_values: Array, span: int) -> Array:
    (new, width), total = queries.shape, len(keys_values)
    heads = width // HEAD_WIDTH
    keys, values = keys_values.reshape(total, 2, heads, HEAD_WIDTH).transpose(1, 2, 0, 3)  # each [heads, total, 64]
    scores = queries.reshape(new, heads, HEAD_WIDTH).transpose(1, 0, 2) @ keys.mT  # [heads, new, total]
    weights = softmax(scores * HEAD_WIDTH**-0.5 + _distance_biases(heads, new, total, span))
    result: Array = (weights @ values).transpose(1, 0, 2).reshape(new, width)
    return result


def _product(x: Array, matrix: Array) -> Array:
    """BLAS copies a matrix before it multiplies several rows by it, which pays only if they are many."""
    result: Array = (x[:, None] @ matrix)[:, 0] if 1 < len(x) <= _FEW_TOKENS else x.dot(matrix)
    return result


def _feed_forward(layer: Layer, x: Array) -> Array:
    """With a squared ReLU. Most hidden units are off, and their weights are not read."""
    hidden = np.maximum(_product(x, layer.up), 0)  # [tokens, hidden]
    [active] = np.logical_or.reduce(hidden).nonzero()
    down = layer.down.take(active, 0).astype(np.float32)
    result: Array = _product(np.square(hidden.take(active, 1)), down) * layer.down_scales
    return result


def _through(layer: Layer, x: Array, past: Past) -> tuple[Array, Past]:
    width, attention_input = x.shape[1], _normalised(x)  # x is [tokens, width]
    qkv = _product(_shifted(attention_input, past.attention_input, layer.attention_mix), layer.qkv)
    keys_values = (*past.keys_values, *qkv[:, width:])
    x = x + _product(_attention(qkv[:, :width], np.array(keys_values), layer.span), layer.out)
    feed_forward_input = _normalised(x)
    x += _feed_forward(layer, _shifted(feed_forward_input, past.feed_forward_input, layer.feed_forward_mix))
    return x, Past(keys_values[1 - layer.span :], attention_input[-1:], feed_forward_input[-1:])


class Band:
    """Some rows of the adaptive softmax."""

    def __init__(self, first: int, table: Array, scales: Array, biases: Array, projection: Array | None) -> None:
        self.first, self.end, self.rows = first, first + len(table), slice(first, first + len(table))
        self.table, self.scales, self._biases, self._projection = table, scales[:, 0], biases, projection
        self._blocks = np.array_split(table, table.size // _BLOCK + 1)

    def logits(self, hidden: Array) -> Array:
        narrow = hidden if self._projection is None else self._projection.dot(hidden)
        products = np.concatenate([block.astype(np.float32).dot(narrow) for block in self._blocks])
        result: Array = products * self.scales + self._biases
        return result


class Transformer:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """From a model file's arrays."""
        own = {name.removeprefix("network."): each for name, each in arrays.items() if name.startswith("network.")}
        require(all(np.isfinite(each).all() for each in own.values() if each.dtype.kind == "f"), "network")
        require(all(1 < span <= _LONGEST_SPAN for span in own["spans"].tolist()), "network")

        def matrix(name: str) -> Array:
            return np.multiply(own[name], own[f"{name}.scales"], dtype=np.float32)

        def layer(name: str, span: int) -> Layer:
            return Layer(
                span,
                attention_mix=own[f"{name}.attention_mix"],
                feed_forward_mix=own[f"{name}.feed_forward_mix"],
                qkv=matrix(f"{name}.qkv").T,
                out=matrix(f"{name}.out").T,
                up=matrix(f"{name}.up").T,
                down=np.ascontiguousarray(own[f"{name}.down"].T),
                down_scales=own[f"{name}.down.scales"].T,
            )

        self._layers = [layer(f"layers.{number}", span) for number, span in enumerate(own["spans"].tolist())]
        self._gain, self._gates, self._gate_biases = own["gain"], matrix("gates"), own["gate_biases"]
        tables = [own[f"embeddings.{number}"] for number in range(len(self._gates) + 1)]
        self.bands = [
            Band(
                first,
                table,
                own[f"embeddings.{number}.scales"],
                own[f"biases.{number}"],
                matrix(f"projections.{number - 1}") if number else None,
            )
            for number, (first, table) in enumerate(zip(accumulate(map(len, tables), initial=0), tables, strict=False))
        ]
        # A layer looks back over its span, and one token further for each of its two shifts.
        self.reach = 1 + sum(layer.span + 1 for layer in self._layers)
        zeros = np.zeros((1, len(self._gain)), np.float32)
        self.start = [Past((), zeros, zeros)] * len(self._layers)

    def forward(self, rows: Sequence[int], past: list[Past]) -> tuple[Array, list[Past]]:
        """The vector that predicts what follows some more tokens, and each layer's past after them."""
        x, after = _normalised(self._embedded(rows)), []
        for layer, each in zip(self._layers, past, strict=True):
            x, kept = _through(layer, x, each)
            after.append(kept)
        return _normalised(x[-1:])[0] * self._gain, after

    def head_logits(self, hidden: Array) -> Array:
        """For each row of the first band, and then for each other band as a whole."""
        return np.concatenate([self.bands[0].logits(hidden), self._gates.dot(hidden) + self._gate_biases])

    def _embedded(self, rows: Sequence[int]) -> Array:
        """A narrow band's embeddings are padded with zeros."""
        x = np.zeros((len(rows), len(self._gain)), np.float32)
        for place, row in enumerate(rows):
            band = next(each for each in self.bands if row < each.end)
            x[place, : band.table.shape[1]] = band.table[row - band.first] * band.scales[row - band.first]
        return x
