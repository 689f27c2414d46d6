"""The transformer's forward pass, on its int8 weights. `foretext.build.network.module` trains the same weights.

Each layer attends to a fixed span of tokens, with a bias that grows with distance in place of positions. So an output
depends only on the last `reach` tokens, and is the same whether they came one by one or all at once.

Three small kernels do the arithmetic. A first run has to compile them before it can answer, so they are kept few.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.jit import TILE, arithmetic_kernel, multiply_tile_1, multiply_tile_2, multiply_tile_4
from foretext.model.layout import require

EPSILON, HEAD_WIDTH = 1e-6, 64
ROWS = "network.row_of_word"
_LONGEST_SPAN = 256


class Matrix:
    """int8 weights with a scale for each output, as the model file has them."""

    def __init__(self, weights: Array, scales: Array, inputs: int) -> None:
        require(weights.dtype == np.int8 and weights.shape == (len(scales), inputs), "network")
        self.weights, self.scales = weights, _floats(scales, (len(weights), 1))[:, 0]

    @cached_property
    def _tiles(self) -> Array:
        """[tiles, inputs, TILE]. The outputs are padded to whole tiles."""
        outputs, inputs = self.weights.shape
        padded = np.concatenate([self.weights, np.zeros((-outputs % TILE, inputs), np.int8)])
        return padded.reshape(-1, TILE, inputs).mT.copy()

    def __call__(self, x: Array) -> Array:
        """From [tokens, inputs] to [tokens, outputs]."""
        tiles = self._tiles
        out = np.empty((len(x), len(tiles) * TILE), np.float32)
        _multiply(x, tiles, self.scales, out)
        return out if len(self.scales) % TILE == 0 else out[:, : len(self.scales)].copy()


class Layer(NamedTuple):
    number: int
    span: int
    first_slot: int  # of its span, in a past's `keys_values`
    attention_mix: Array  # [width]
    feed_forward_mix: Array  # [width]
    qkv: Matrix
    out: Matrix
    up: Matrix
    down: Matrix


class Past(NamedTuple):
    """What the layers keep of the tokens so far."""

    length: int
    keys_values: Array  # [slots, 2 heads, 64]; a layer keeps token n in slot n % span of its own
    inputs: Array  # [2 layers, width]: the last token's input to each attention and feed-forward block


class _Batch(NamedTuple):
    """Several texts that go through the layers together. Their pasts are stacked, and updated in place."""

    texts: Array  # [tokens]: the text that each token belongs to
    positions: Array  # [tokens]: its place there
    keys_values: Array
    inputs: Array


def slopes(heads: int) -> Array:
    """How fast each head's attention fades with distance (ALiBi): [heads, 1, 1]."""
    result: Array = (2.0 ** -np.linspace(1, 7, heads, dtype=np.float32))[:, None, None]
    return result


@arithmetic_kernel
def _multiply(x: Array, tiles: Array, scales: Array, out: Array) -> None:
    """A batch reads each tile from memory once, and converts its weights to floats once for up to four tokens."""
    for tile in range(len(tiles)):
        for four in range(len(x) // 4):
            multiply_tile_4(x, 4 * four, tiles, tile, out)
        if len(x) % 4 >= 2:
            multiply_tile_2(x, len(x) // 4 * 4, tiles, tile, out)
        if len(x) % 2:
            multiply_tile_1(x, len(x) - 1, tiles, tile, out)
    for token in range(len(x)):
        for i in range(len(scales)):
            out[token, i] *= scales[i]


@arithmetic_kernel
def _normalise_and_shift(x: Array, mix: Array, texts: Array, inputs: Array, block: int, out: Array) -> None:
    """Each token's normalised vector, mixed with that of the token before it."""
    for token in range(len(x)):
        squares, text = np.float32(0), texts[token]
        for i in range(len(mix)):
            squares += x[token, i] * x[token, i]
        scale = np.float32(1 / math.sqrt(squares / len(mix) + EPSILON))
        for i in range(len(mix)):
            own = x[token, i] * scale
            out[token, i] = own + mix[i] * (inputs[text, block, i] - own)
            inputs[text, block, i] = own


@arithmetic_kernel
def _attend(
    qkv: Array, texts: Array, positions: Array, kept: Array, first_slot: int, scores: Array, slopes: Array, out: Array
) -> None:
    """`qkv` is [tokens, 3 heads, 64], and `out` [tokens, heads, 64]. `scores` has room for the layer's span."""
    span, heads = len(scores), len(slopes)
    for token in range(len(qkv)):
        own, past, position = qkv[token], kept[texts[token]], positions[token]
        for head in range(2 * heads):
            for i in range(HEAD_WIDTH):
                past[first_slot + position % span, head, i] = own[heads + head, i]
        seen = span if position >= span else position + 1
        for head in range(heads):
            best, total = -math.inf, 0.0
            for distance in range(seen):
                slot, match = first_slot + (position - distance) % span, np.float32(0)
                for i in range(HEAD_WIDTH):
                    match += own[head, i] * past[slot, head, i]
                scores[distance] = score = match * HEAD_WIDTH**-0.5 - slopes[head] * distance
                best = score if score > best else best
            for distance in range(seen):
                scores[distance] = score = math.exp(scores[distance] - best)
                total += score
            for distance in range(seen):
                slot, weight = first_slot + (position - distance) % span, np.float32(scores[distance] / total)
                for i in range(HEAD_WIDTH):
                    out[token, head, i] += weight * past[slot, heads + head, i]


def _normalised(x: Array) -> Array:
    result: Array = x / np.sqrt(np.vecdot(x, x) / x.shape[1] + EPSILON)[:, None]
    return result


def softmax(x: Array) -> Array:
    """Over the last axis, in place."""
    x -= np.maximum.reduce(x, -1, keepdims=True)
    np.exp(x, out=x)
    x /= np.add.reduce(x, -1, keepdims=True)
    return x


def _floats(array: Array, shape: tuple[int, ...]) -> Array:
    """Kernels check no index, so every shape that a file gives is checked as it is read."""
    require(array.shape == shape and np.isfinite(array).all(), "network")
    return array.astype(np.float32)


class Band(NamedTuple):
    """Some rows of the adaptive softmax. All bands but the first see the hidden vector through a projection."""

    rows: slice
    table: Matrix
    biases: Array
    projection: Matrix | None

    def logits(self, hidden: Array) -> Array:
        logits = self.table(self.projection(hidden) if self.projection else hidden)
        logits += self.biases
        return logits


class Transformer:
    def __init__(self, arrays: Mapping[str, Array]) -> None:
        """From a model file's arrays."""
        own = {name.removeprefix("network."): each for name, each in arrays.items() if name.startswith("network.")}
        spans, width = own["spans"].tolist(), len(own["gain"])
        require(all(type(span) is int and 1 < span <= _LONGEST_SPAN for span in spans), "network")
        require(width > 0 and width % HEAD_WIDTH == 0, "network")

        def matrix(name: str, inputs: int, outputs: int | None = None) -> Matrix:
            require(outputs in (None, len(own[name])), "network")
            return Matrix(own[name], own[f"{name}.scales"], inputs)

        def layer(number: int) -> Layer:
            name = f"layers.{number}"
            return Layer(
                number,
                spans[number],
                sum(spans[:number]),
                _floats(own[f"{name}.attention_mix"], (width,)),
                _floats(own[f"{name}.feed_forward_mix"], (width,)),
                qkv=matrix(f"{name}.qkv", width, 3 * width),
                out=matrix(f"{name}.out", width, width),
                up=matrix(f"{name}.up", width),
                down=matrix(f"{name}.down", len(own[f"{name}.up"]), width),
            )

        def band(number: int, first: int) -> Band:
            projection = matrix(f"projections.{number - 1}", width) if number else None
            table = matrix(f"embeddings.{number}", len(projection.scales) if projection else width)
            size = len(table.scales)
            return Band(slice(first, first + size), table, _floats(own[f"biases.{number}"], (size,)), projection)

        self._layers = list(map(layer, range(len(spans))))
        self._gain, self._gates = _floats(own["gain"], (width,)), matrix("gates", width)
        self._gate_biases = _floats(own["gate_biases"], self._gates.scales.shape)
        sizes = [len(own[f"embeddings.{number}"]) for number in range(len(self._gate_biases))]
        self.bands = [band(number, first) for number, first in enumerate(accumulate(sizes, initial=0))]
        self._slopes = slopes(width // HEAD_WIDTH).ravel()
        # A layer looks back over its span, and one token further for each of its two shifts.
        self.reach = 1 + sum(span + 1 for span in spans)
        slots = np.zeros((sum(spans), 2 * len(self._slopes), HEAD_WIDTH), np.float32)
        self.start = Past(0, slots, np.zeros((2 * len(spans), width), np.float32))

    def forward(self, texts: Sequence[Sequence[int]], pasts: Sequence[Past]) -> tuple[Array, list[Past]]:
        """Go on from each past with some more rows.

        Returns the vector that predicts what follows each of all those tokens, and each text's past after its last.
        """
        ends = [past.length + len(rows) for rows, past in zip(texts, pasts, strict=True)]
        batch = _Batch(
            np.array([number for number, rows in enumerate(texts) for _ in rows], np.intp),
            np.array([at for past, end in zip(pasts, ends, strict=True) for at in range(past.length, end)], np.intp),
            np.array([past.keys_values for past in pasts]),
            np.array([past.inputs for past in pasts]),
        )
        x = _normalised(self._embedded([row for rows in texts for row in rows]))
        for layer in self._layers:
            self._through(layer, x, batch)
        return _normalised(x) * self._gain, list(map(Past, ends, batch.keys_values, batch.inputs))

    def head_logits(self, hidden: Array) -> Array:
        """For each row of the first band, and then for each other band as a whole."""
        return np.concatenate([self.bands[0].logits(hidden), self._gates(hidden) + self._gate_biases], axis=1)

    def _through(self, layer: Layer, x: Array, batch: _Batch) -> None:
        """Add a layer's attention to x, which is [tokens, width], and then its feed-forward block's squared ReLU."""
        shifted, attended = np.empty_like(x), np.zeros((len(x), len(self._slopes), HEAD_WIDTH), np.float32)
        _normalise_and_shift(x, layer.attention_mix, batch.texts, batch.inputs, 2 * layer.number, shifted)
        qkv = layer.qkv(shifted).reshape(len(x), 3 * len(self._slopes), HEAD_WIDTH)
        _attend(
            qkv,
            batch.texts,
            batch.positions,
            batch.keys_values,
            layer.first_slot,
            np.empty(layer.span),
            self._slopes,
            attended,
        )
        x += layer.out(attended.reshape(x.shape))
        _normalise_and_shift(x, layer.feed_forward_mix, batch.texts, batch.inputs, 2 * layer.number + 1, shifted)
        x += layer.down(np.square(np.maximum(layer.up(shifted), 0)))

    def _embedded(self, rows: Sequence[int]) -> Array:
        """A narrow band's embeddings are padded with zeros."""
        x = np.zeros((len(rows), len(self._gain)), np.float32)
        for place, row in enumerate(rows):
            band = next(each for each in self.bands if row < each.rows.stop)
            table, at = band.table, row - band.rows.start
            x[place, : table.weights.shape[1]] = table.weights[at] * table.scales[at]
        return x
