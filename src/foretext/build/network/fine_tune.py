"""Stage 3, with --base. In: the corpus as word ids. Out: the base's transformer, fine-tuned, and what that gained."""

from copy import deepcopy
from math import exp
from typing import Any

import numpy as np
import torch
from torch.nn import functional as F

from foretext.arrays import Array
from foretext.build.network.batches import LEAST_COUNT, LENGTH, Batch, Windows
from foretext.build.network.fit import file_arrays, loss_function, mixed_precision, split_parameters, step
from foretext.build.network.module import Transformer, read_weights
from foretext.build.network.replay import sample_text
from foretext.build.options import TrainOptions
from foretext.build.progress import Progress
from foretext.build.words import Words, base_ids
from foretext.model.model import Model
from foretext.model.transformer import ROWS
from foretext.model.vocabulary import FIRST_WORD, START, Vocabulary

_MATRIX_RATE, _OTHER_RATE = 0.0007, 0.004  # Adam's, for the layers' matrices and for the rest; both fall linearly
_FEWEST_STEPS = 500
_SMALLEST_BATCH, _LARGEST_BATCH = 4, 32  # in windows
_REPLAY = 0.25  # windows of the base's random text, for each of the user's
_MOST_DRAWN = 1_000_000  # tokens of it; a longer run reads them again
_DISTILLATION = 0.4  # the weight of the loss on that text
_MOST_NEW_ROWS = 2048  # every query computes them all
_HELD_OUT_SHARE, _MOST_HELD_OUT = 0.05, 64  # the latter in windows
_CHECKS_A_PASS, _PATIENCE = 2, 2  # training stops after so many checks in a row that are no better than the best
_FEWEST_BETWEEN_CHECKS = 4  # steps; Adam's first few often do harm


def fine_tune(
    base: Model, tokens: Array, words: Words, options: TrainOptions, progress: Progress
) -> tuple[dict[str, Array], dict[str, Any]]:
    """The network's arrays, and the facts for the header's `adaptation`."""
    tokens, passes, ids = tokens[tokens != START], options.passes, base_ids(base, Vocabulary(words.arrays))
    counts = np.bincount(tokens, minlength=words.size)
    with base.reporting_damage():
        weights, row_of_word, new_rows = _with_new_rows(base, ids, words.rare, counts)
        network = Transformer.of(weights)
    is_held = _held_out(len(tokens))
    windows, held_out = Windows(tokens[~is_held], row_of_word, passes), Windows(tokens[is_held], row_of_word, 1)
    size = int(np.clip(len(windows) // _FEWEST_STEPS, _SMALLEST_BATCH, _LARGEST_BATCH))
    wanted = int(_REPLAY * len(windows) * LENGTH)
    drawn = sample_text(base, min(wanted, _MOST_DRAWN), np.random.default_rng(options.seed), progress)
    general = Windows(ids[drawn], row_of_word, 1)
    matrices, others = split_parameters(network)
    optimisers: list[torch.optim.Optimizer] = [
        torch.optim.Adam(matrices, _MATRIX_RATE, fused=True),
        torch.optim.Adam(others, _OTHER_RATE, fused=True),
    ]
    loss, original = loss_function(network, compiled=False), deepcopy(network).requires_grad_(False)

    @torch.no_grad()
    def perplexity() -> float:
        return exp(loss(held_out.batch(0, len(held_out))).item())

    before = best = perplexity()
    best_step, best_weights = 0, deepcopy(network.state_dict())
    steps = range(0, len(windows), size)
    between_checks = max(round(len(steps) / passes / _CHECKS_A_PASS), _FEWEST_BETWEEN_CHECKS)
    for number, first in enumerate(progress(steps, "Fine-tuning the network", len(steps)), 1):
        rehearsed = general.batch(round(_REPLAY * first), round(_REPLAY * size))
        total = loss(windows.batch(first, size)) + _DISTILLATION * _distillation_loss(network, original, rehearsed)
        step(total, optimisers, 1 - first / len(windows))
        if (len(steps) - number) % between_checks:  # They are counted from the end, so that the last step has one.
            continue
        if (now := perplexity()) < best:
            best, best_step, best_weights = now, number, deepcopy(network.state_dict())
        elif number - best_step >= _PATIENCE * between_checks:
            break
    network.load_state_dict(best_weights)
    facts = {"rows": new_rows, "passes": passes * best_step / len(steps), "base_perplexity": before, "perplexity": best}
    return file_arrays(network, row_of_word), facts


def _distillation_loss(network: Transformer, original: Transformer, batch: Batch) -> torch.Tensor:
    """The mean cross-entropy with the original's whole distribution as the target (Li and Hoiem, 2016).

    That holds the network to its general language with far less text than the drawn words would as targets.
    """
    inputs, starts, targets = map(torch.from_numpy, batch)

    def logits(of: Transformer) -> list[torch.Tensor]:
        with mixed_precision():
            bands = of.softmaxes(of(of.embed(inputs), starts).flatten(0, 1), targets.flatten())
            return [F.linear(hidden, weights).float() + biases for hidden, weights, biases, _ in bands]

    pairs = zip(logits(network), logits(original), strict=True)
    losses = [F.cross_entropy(new, old.softmax(1), reduction="sum") for new, old in pairs]
    return torch.stack(losses).sum() / targets.numel()


def _held_out(tokens: int) -> Array:
    """Which tokens are held out: stretches of about a window, spread evenly over the text."""
    count = int(np.clip(tokens * _HELD_OUT_SHARE / LENGTH, 1, _MOST_HELD_OUT))
    length, held = int(np.clip(tokens * _HELD_OUT_SHARE, 1, LENGTH)), np.zeros(tokens, bool)
    for number in range(count):
        first = (2 * number + 1) * tokens // (2 * count)
        held[first : first + length] = True
    return held


def _with_new_rows(base: Model, ids: Array, rare: int, counts: Array) -> tuple[dict[str, Array], Array, int]:
    """The base's weights with more rows at the end of the first band, each word's row, and how many rows are new.

    The text's commonest words among those that share a row each get a copy of it. The biases divide that row's
    probability among the copies by count, so every other word starts with the probability that it had in the base.
    """
    weights, base_rows = read_weights(base.container.arrays), base.container.arrays[ROWS]
    shared, first = int(base_rows[base.vocabulary.unknown]), len(weights["biases.0"])
    rows = np.full(len(counts), shared)
    rows[ids] = base_rows
    eligible = (rows == shared) & (counts >= LEAST_COUNT)
    eligible[[*range(FIRST_WORD), rare]] = False
    room = min(_MOST_NEW_ROWS, np.iinfo(np.uint16).max - int(base_rows.max()))
    chosen = np.flatnonzero(eligible)[np.argsort(-counts[eligible], kind="stable")[:room]]
    total = counts[rows == shared].sum() + 1
    table, biases = weights["embeddings.0"], weights["biases.0"]
    weights["embeddings.0"] = np.concatenate([table, table[[shared] * len(chosen)]])
    weights["biases.0"] = np.append(biases, biases[shared] + np.log(counts[chosen] / total, dtype=np.float32))
    weights["biases.0"][shared] += np.log(1 - counts[chosen].sum() / total)
    rows[rows >= first] += len(chosen)
    rows[chosen] = first + np.arange(len(chosen))
    return weights, rows.astype(np.uint16), len(chosen)
