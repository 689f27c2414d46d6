"""The transformer in PyTorch, for training. `foretext.model.transformer` runs the same weights for queries."""

from collections.abc import Mapping, Sequence
from itertools import accumulate

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional as F

from foretext.arrays import Array
from foretext.model.transformer import EPSILON, HEAD_WIDTH, slopes

SPANS = (16, 16, 64, 16)  # how many tokens each layer attends to, its own included
# The adaptive softmax (Grave and others, 2017): each band's most rows, and its width in eighths of the layers'.
# The rarest words are in three bands so that each seldom has enough probability for a query to need it.
BANDS = ((2048, 8), (8192, 4), (4096, 3), (6144, 3), (12288, 3))
_EXPANSION = 3
EMBEDDING_SCALE = 0.1


def _normalised(x: Tensor) -> Tensor:
    return F.rms_norm(x, x.shape[-1:], eps=EPSILON)


def _shifted(x: Tensor, mix: Tensor, continues: Tensor) -> Tensor:
    """Each token's vector mixed with the previous token's, which is 0 at a document's start."""
    return x + mix * (F.pad(x[:, :-1], (0, 0, 1, 0)) * continues - x)


class Layer(nn.Module):
    def __init__(self, width: int, span: int) -> None:
        super().__init__()
        self.span = span
        self.attention_mix = nn.Parameter(torch.linspace(0, 0.6, width))
        self.feed_forward_mix = nn.Parameter(torch.linspace(0.6, 0, width))
        self.qkv = nn.Linear(width, 3 * width, bias=False)
        self.out = nn.Linear(width, width, bias=False)
        self.up = nn.Linear(width, _EXPANSION * width, bias=False)
        self.down = nn.Linear(_EXPANSION * width, width, bias=False)
        nn.init.zeros_(self.out.weight)
        nn.init.zeros_(self.down.weight)
        self.slopes = torch.from_numpy(slopes(width // HEAD_WIDTH))

    def forward(self, x: Tensor, distances: Tensor, visible: Tensor, continues: Tensor) -> Tensor:
        rows, length, width = x.shape
        qkv = self.qkv(_shifted(_normalised(x), self.attention_mix, continues))
        q, k, v = qkv.view(rows, length, 3, -1, HEAD_WIDTH).permute(2, 0, 3, 1, 4)  # each [rows, heads, length, 64]
        scores = (q @ k.mT).float() * HEAD_WIDTH**-0.5 - self.slopes * distances
        weights = scores.masked_fill(~visible | (distances >= self.span), -torch.inf).softmax(-1)
        x = x + self.out((weights @ v).transpose(1, 2).reshape(rows, length, width))
        hidden = self.up(_shifted(_normalised(x), self.feed_forward_mix, continues))
        result: Tensor = x + self.down(F.relu(hidden).square())
        return result


class Transformer(nn.Module):
    """Embeddings are tied. The first band's softmax also chooses among the other bands."""

    def __init__(self, width: int, band_rows: Sequence[int]) -> None:
        super().__init__()
        self.width, self.firsts = width, [0, *accumulate(band_rows)]
        widths = [width * eighths // 8 for _, eighths in BANDS[: len(band_rows)]]
        self.embeddings = nn.ParameterList(
            EMBEDDING_SCALE * torch.randn(shape) for shape in zip(band_rows, widths, strict=True)
        )
        self.biases = nn.ParameterList(torch.zeros(rows) for rows in band_rows)
        self.projections = nn.ParameterList(torch.eye(each, width) for each in widths[1:])
        self.gates = nn.Parameter(torch.zeros(len(widths) - 1, width))
        self.gate_biases = nn.Parameter(torch.zeros(len(widths) - 1))
        self.gain = nn.Parameter(torch.full((width,), 0.25))
        self.layers = nn.ModuleList(Layer(width, span) for span in SPANS)

    @classmethod
    def of(cls, weights: Mapping[str, Array]) -> "Transformer":
        """With the weights that `read_weights` gives."""
        band_rows = [len(weights[f"biases.{number}"]) for number in range(len(weights["gates"]) + 1)]
        with torch.random.fork_rng():
            network = cls(len(weights["gain"]), band_rows)
        for name, parameter in network.named_parameters():
            parameter.data = torch.tensor(weights[name.removesuffix(".weight")])
        return network

    def embed(self, rows: Tensor) -> Tensor:
        """A narrow band's embeddings are padded with zeros."""
        x = torch.zeros(*rows.shape, self.width)
        for first, table in zip(self.firsts, self.embeddings, strict=False):
            inside = (rows >= first) & (rows < first + len(table))
            x[inside] = F.pad(F.embedding(rows[inside] - first, table), (0, self.width - table.shape[1]))
        return x

    def forward(self, embedded: Tensor, starts: Tensor) -> Tensor:
        """From [rows, length, width], and where documents start, to the vectors that predict each next token."""
        places, documents = torch.arange(embedded.shape[1]), starts.cumsum(1)
        distances = places[:, None] - places
        visible = ((documents[:, :, None] == documents[:, None]) & (distances >= 0))[:, None]
        x = _normalised(embedded)
        for layer in self.layers:
            x = layer(x, distances, visible, ~starts[..., None])
        return _normalised(x) * self.gain

    def softmaxes(self, hidden: Tensor, targets: Tensor) -> list[tuple[Tensor, Tensor, Tensor, Tensor]]:
        """For each band: the vectors, weights, biases and targets of the softmax whose cross-entropy it adds."""
        bands = torch.bucketize(targets, torch.tensor(self.firsts[1:]), right=True)
        head = torch.cat([self.embeddings[0], self.gates]), torch.cat([self.biases[0], self.gate_biases])
        found = [(hidden, *head, torch.where(bands == 0, targets, self.firsts[1] + bands - 1))]
        for band, projection in enumerate(self.projections, 1):
            if (inside := bands == band).any():
                narrow = F.linear(hidden[inside], projection)
                found.append((narrow, self.embeddings[band], self.biases[band], targets[inside] - self.firsts[band]))
        return found

    def arrays(self) -> dict[str, Array]:
        """The weights as the model file holds them: each matrix as int8 rows, with a scale for each row."""
        arrays = {"spans": np.array(SPANS, np.uint16)}
        for name, parameter in self.named_parameters():
            name, values = name.removesuffix(".weight"), parameter.detach().numpy()
            if values.ndim == 2:
                scales = np.maximum(np.abs(values).max(axis=1, keepdims=True), 1e-12) / 127
                arrays |= {name: np.round(values / scales).astype(np.int8), f"{name}.scales": scales}
            else:
                arrays[name] = values
        return arrays


def read_weights(arrays: Mapping[str, Array]) -> dict[str, Array]:
    """A model file's network in floats: the inverse of `Transformer.arrays`."""
    own = {name.removeprefix("network."): each for name, each in arrays.items() if name.startswith("network.")}
    return {name: np.multiply(each, own.get(f"{name}.scales", 1), dtype=np.float32) for name, each in own.items()}


def cross_entropy(hidden: Tensor, weights: Tensor, biases: Tensor, targets: Tensor) -> Tensor:
    logits = F.linear(hidden, weights).float() + biases
    return (logits.logsumexp(1) - logits.gather(1, targets[:, None])[:, 0]).sum()
