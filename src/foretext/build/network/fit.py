"""Stage 3, if asked for. In: the corpus as word ids. Out: the trained transformer's arrays for the model file."""

import shutil
import time
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from xxhash import xxh3_64_hexdigest

from foretext.arrays import Array
from foretext.build.network.batches import LENGTH, Batch, Windows, assign_rows
from foretext.build.network.checkpoint import Checkpoint
from foretext.build.network.module import BANDS, EMBEDDING_SCALE, Transformer, cross_entropy
from foretext.build.network.vectors import read_vectors
from foretext.build.options import TrainOptions
from foretext.build.progress import Progress
from foretext.build.words import Words

_MATRIX_RATE, _OTHER_RATE = 0.008, 0.003  # Muon trains the layers' matrices, and Adam the rest
_WARM_UP, _COOL_DOWN = 0.005, 0.7  # the shares of the run over which the rates rise from 0 and fall to 0
_FEWEST_STEPS = 2000  # a short run takes smaller batches, to get about this many steps
_SMALLEST_BATCH, _LARGEST_BATCH = 4, 64  # in windows
_WORTH_COMPILING = 2_000_000  # tokens; compiling takes about a minute
_SAVE_SECONDS = 120


def train_network(tokens: Array, words: Words, options: TrainOptions, progress: Progress) -> dict[str, Array]:
    counts = np.bincount(tokens, minlength=words.size)
    row_of_word, band_rows = assign_rows(counts, words.rare, [rows for rows, _ in BANDS])
    windows = Windows(tokens, row_of_word, options.passes)
    with torch.random.fork_rng():
        torch.manual_seed(options.seed)
        network = Transformer(options.network_width, band_rows)
    _start_from_unigrams(network, np.bincount(row_of_word, counts))
    if options.word_vectors is not None:
        _start_from_vectors(network, *read_vectors(options.word_vectors, words, row_of_word, network.width))
    optimisers, seen, checkpoint = _optimisers(network), 0, None
    if path := options.checkpoint_path:
        checkpoint = Checkpoint(path, f"{xxh3_64_hexdigest(tokens.data)}-{network.width}", network, optimisers)
        seen = checkpoint.restore()

    size = int(np.clip(len(windows) // _FEWEST_STEPS, _SMALLEST_BATCH, _LARGEST_BATCH))
    loss, saved = loss_function(network, (len(windows) - seen) * LENGTH > _WORTH_COMPILING), time.monotonic()
    steps = range(seen, len(windows), size)
    for first in progress(steps, "Training the network", len(steps)):
        pace = min((first + size) / len(windows) / _WARM_UP, 1, (1 - first / len(windows)) / _COOL_DOWN)
        step(loss(windows.batch(first, size)), optimisers, pace)
        if checkpoint and (first == steps[-1] or time.monotonic() - saved > _SAVE_SECONDS):
            checkpoint.save(first + size)
            saved = time.monotonic()
    return file_arrays(network, row_of_word)


def step(loss: torch.Tensor, optimisers: list[torch.optim.Optimizer], pace: float) -> None:
    """Update the weights, with each optimiser at `pace` times its own rate."""
    loss.backward()  # type: ignore[no-untyped-call]
    for optimiser in optimisers:
        optimiser.param_groups[0]["lr"] = pace * optimiser.defaults["lr"]
        optimiser.step()
        optimiser.zero_grad()


def file_arrays(network: Transformer, row_of_word: Array) -> dict[str, Array]:
    return {f"network.{name}": array for name, array in (network.arrays() | {"row_of_word": row_of_word}).items()}


@torch.no_grad()
def _start_from_unigrams(network: Transformer, row_counts: Array) -> None:
    bands = [torch.from_numpy(each) for each in np.split(row_counts + 1, network.firsts[1:-1])]
    total = float(row_counts.sum())
    network.biases[0].copy_((bands[0] / total).log())
    for number, counts in enumerate(bands[1:]):
        network.gate_biases[number] = (counts.sum() / total).log()
        network.biases[number + 1].copy_((counts / counts.sum()).log())


@torch.no_grad()
def _start_from_vectors(network: Transformer, rows: Array, vectors: Array) -> None:
    """A narrow band takes each vector's first values."""
    for first, table in zip(network.firsts, network.embeddings, strict=False):
        inside = (rows >= first) & (rows < first + len(table))
        values = torch.from_numpy(vectors[inside, : table.shape[1]])
        scaled = EMBEDDING_SCALE * torch.nn.functional.rms_norm(values, values.shape[1:])
        table[torch.from_numpy(rows[inside] - first), : values.shape[1]] = scaled


def split_parameters(network: Transformer) -> tuple[list[torch.nn.Parameter], list[torch.nn.Parameter]]:
    """The layers' matrices, and all the others."""
    matrices = [each for each in network.layers.parameters() if each.ndim == 2]
    return matrices, [each for each in network.parameters() if not any(each is matrix for matrix in matrices)]


def _optimisers(network: Transformer) -> list[torch.optim.Optimizer]:
    matrices, others = split_parameters(network)
    return [
        torch.optim.Muon(matrices, _MATRIX_RATE, weight_decay=0.05),
        # A rare word's gradient comes seldom, so its scale is remembered for long.
        torch.optim.AdamW(others, _OTHER_RATE, betas=(0.9, 0.998), eps=1e-10, weight_decay=0.02, fused=True),
    ]


def mixed_precision() -> torch.autocast:
    """Matrices are multiplied in bfloat16, if the processor has it."""
    return torch.autocast("cpu", torch.bfloat16, enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16")))


def loss_function(network: Transformer, compiled: bool) -> Callable[[Batch], torch.Tensor]:
    """A batch's mean cross-entropy. It is `compiled` only if there is a C++ compiler."""
    forward: Callable[..., Any] = network
    band_loss: Callable[..., Any] = cross_entropy
    if compiled and shutil.which("g++"):
        forward, band_loss = torch.compile(network, dynamic=False), torch.compile(cross_entropy, dynamic=True)

    def loss(batch: Batch) -> torch.Tensor:
        inputs, starts, targets = map(torch.from_numpy, batch)
        with mixed_precision():
            hidden = forward(network.embed(inputs), starts).flatten(0, 1)
            losses = [band_loss(*band) for band in network.softmaxes(hidden, targets.flatten())]
        return torch.stack(losses).sum() / targets.numel()

    return loss
