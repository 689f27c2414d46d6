"""The last stage, if asked for. In: an exact model. Out: a smaller one, pruned by score and quantised."""

from typing import IO

import numpy as np

from foretext.arrays import Array, word_type
from foretext.build.budget import Budget
from foretext.build.columns import count_column, fan_column
from foretext.build.options import TrainOptions
from foretext.build.pack import pack
from foretext.build.partitions import first_levels
from foretext.build.pruning import Unpacked, pruning_scores, unpack
from foretext.build.quantize import quantized_columns
from foretext.build.store import Stored
from foretext.build.words import vocabulary_arrays
from foretext.corpus.ragged import Ragged
from foretext.errors import ForetextError
from foretext.model.model import Model
from foretext.model.vocabulary import FIRST_WORD
from foretext.sizes import parse_size, show_size

_SHORT_IDS = 2**16 - 1


def shrink(model: Model, file: IO[bytes], options: TrainOptions, budget: Budget) -> None:
    if (grams := sum(len(level.words) for level in model.levels)) > budget.ngrams:
        raise ForetextError(
            f"Shrinking {grams:,} n-grams needs more than {show_size(budget.cap)} of memory. "
            "Drop the rarest first with --min-count 2 or higher, or raise --memory."
        )
    unpacked = unpack(model)
    limit = parse_size(options.max_size or 2**62)
    arrays = model.container.arrays
    word_bytes = np.diff(arrays["key_offsets"]) + np.diff(arrays["form_offsets"]) + 8.0
    word_bytes += sum(each.itemsize for name, each in arrays.items() if name.endswith("of_word"))
    # Fewer words leave room for more n-grams, as ids then take two bytes. Both sizes are tried.
    may_cut = options.max_size and not model.has_lexicon
    sizes = {model.vocabulary.size, min(model.vocabulary.size, _SHORT_IDS if may_cut else 2**32)}
    choices = [(size, pruning_scores(model, unpacked, size, options.best, word_bytes)) for size in sorted(sizes)]
    room = float(limit)
    while True:
        fits = [_fit(scores, word_bytes, size, options.quantize, room) for size, scores in choices]
        _, used, keep = max(fits, key=lambda each: each[0])
        file.seek(0)
        file.truncate()
        _write(model, unpacked, keep, options.quantize, file)
        size = file.seek(0, 2)
        if size <= limit:
            return
        if room < 0:
            raise ForetextError(f"No model fits in {show_size(limit)}. Raise --max-size above {show_size(size)}.")
        room = min(room, used) - (size - limit) - limit / 5000


def _fit(
    scores: list[Array], word_bytes: Array, words: int, quantize: bool, room: float
) -> tuple[float, float, list[Array]]:
    """The best n-grams that are estimated to fit: their summed score, their bytes, and a mask for each order."""
    id_bytes = word_type(words).itemsize
    costs = [id_bytes + (1 if quantize else 3) + 2.1] * (len(scores) - 1) + [id_bytes + 1.0]

    def above(least: float) -> tuple[float, list[Array]]:
        keep = [each > least for each in scores]
        return float(word_bytes[keep[0]].sum() + np.dot(costs, list(map(np.count_nonzero, keep)))), keep

    used, keep = above(0)
    if used > room:
        low, high = -40.0, 40.0  # the logarithm of the least score kept
        for _ in range(24):
            middle = (low + high) / 2
            low, high = (middle, high) if above(np.exp(middle))[0] > room else (low, middle)
        used, keep = above(np.exp(high))
    lost = sum(float(each[~mask].sum(dtype=np.float64)) for each, mask in zip(scores, keep, strict=True))
    total = sum(float(each[np.isfinite(each)].sum(dtype=np.float64)) for each in scores)
    return total - lost, used, keep


def _write(model: Model, unpacked: list[Unpacked], keep: list[Array], quantize: bool, file: IO[bytes]) -> None:
    keep = [np.ones(1, bool), *keep]
    words = np.flatnonzero(keep[1])
    new_ids = (keep[1].cumsum() - 1).astype(word_type(len(words)))
    columns: dict[str, Array] = {}
    for n, (grams, mask) in enumerate(zip(unpacked, keep, strict=True)):
        counts = {"raw": grams.raw[mask]}
        if n < model.order:
            below, gone = unpacked[n + 1], ~keep[n + 1]
            lost = grams.lost + np.bincount(below.parents[gone], below.adjusted[gone], len(mask)).astype(np.int64)
            counts |= {"adjusted": grams.adjusted[mask]} | ({"lost": lost[mask]} if lost.any() else {})
            columns |= fan_column(n, np.bincount(below.parents[keep[n + 1]], minlength=len(mask))[mask])
        if quantize and 1 < n < model.order:
            columns |= quantized_columns(n, counts)
        else:
            for name, values in counts.items():
                columns |= count_column(n, name, values)
        columns[f"{n}.words"] = new_ids[model.levels[n].words[mask]]
    arrays = model.container.arrays
    keys, forms = (
        Ragged(arrays[f"{name}s"].copy(), arrays[f"{name}_offsets"].astype(np.int64)).take(words[FIRST_WORD:])
        for name in ("key", "form")
    )
    others = {
        name: each[words] if name.endswith("of_word") else each
        for name, each in arrays.items()
        if name.startswith(("network.", "lexicon.", "capitals."))
    }
    pack(
        file,
        model.container.header,
        vocabulary_arrays(keys, forms) | others,
        [Stored(columns | first_levels(len(words)))],
    )
