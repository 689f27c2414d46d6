"""The stages in order."""

import os
import tempfile
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import fields, replace
from pathlib import Path
from typing import IO, Any

import numpy as np

from foretext.arrays import Array
from foretext.build.budget import Budget
from foretext.build.census import take_census
from foretext.build.count import Rules
from foretext.build.held_out import HeldOut, holding_out, is_earlier
from foretext.build.options import TrainOptions
from foretext.build.pack import pack
from foretext.build.partitions import count_ngrams
from foretext.build.progress import Progress
from foretext.build.store import Store, scratch_store
from foretext.build.words import Words, make_words
from foretext.build.workers import start_workers
from foretext.corpus.corpus import Corpus, blocks
from foretext.corpus.sources import Paths, find_sources
from foretext.errors import ForetextError, needs_extra
from foretext.model.encoding import Encoder
from foretext.model.model import Model, open_model
from foretext.model.smoothing import Method
from foretext.model.vocabulary import UNKNOWN
from foretext.outputs import ARPA, CHECKPOINT, MODEL, Output, Outputs

_FAVOR = 4  # how many more times the network sees favoured text in each pass


def train(files: Paths, export: Callable[[Model, Output], None] | None = None, **choices: Any) -> Model:
    """With `export`, the output is ARPA, which that function writes."""
    if unknown := choices.keys() - {field.name for field in fields(TrainOptions)}:
        raise ForetextError(f"train has no option {min(unknown)!r}. `foretext train --help` lists them.")
    options = TrainOptions(**choices)
    budget = Budget.of(options.memory)
    corpus = Corpus(files, options, budget.longest_line)
    if options.held_out is not None and is_earlier(options.held_out, options.output):
        corpus.leave_out(options.held_out)
    side_inputs = [
        source.path for path in options.side_inputs if path is not None for source in find_sources(path, ["*"])
    ]
    outputs = Outputs([*corpus.paths, *side_inputs], options.force)
    output = None if options.output is None else outputs.claim(options.output, ARPA if export else MODEL)
    if options.checkpoint_path:
        outputs.claim(options.checkpoint_path, CHECKPOINT)
    sources = [os.path.basename(source.name) for source in corpus.sources]
    with ExitStack() as stack:
        held_out = None
        if options.held_out is not None:
            held_out = stack.enter_context(holding_out(outputs.reserve(options.held_out), options))
        model = train_on(corpus.all_passages(), sources, options, budget, None if export else output, held_out)
        if export and output:
            export(model, output)
    if options.checkpoint is None and options.checkpoint_path:
        Path(options.checkpoint_path).unlink(missing_ok=True)
    return model


def train_on(
    text: Iterable[str],
    sources: list[str],
    options: TrainOptions,
    budget: Budget,
    output: Output | None = None,
    held_out: HeldOut | None = None,
) -> Model:
    """Train on passages of whole lines. With no output, the model is in a file that has no name."""
    scratch = options.scratch or (os.path.dirname(os.path.abspath(options.output)) if options.output else None)
    with ExitStack() as stack:
        draft = stack.enter_context(output.open()) if output else None
        store = stack.enter_context(scratch_store(scratch, 0 if options.scheduler else budget.held))
        file = draft or stack.enter_context(tempfile.TemporaryFile(dir=scratch))
        if options.max_size or options.quantize or options.best:
            from foretext.build.shrink import shrink

            with tempfile.TemporaryFile(dir=store.folder) as whole:
                _write_exact(whole, text, sources, options, budget, store, held_out)
                shrink(Model.from_file(whole, "the new model"), file, options, budget)
        else:
            _write_exact(file, text, sources, options, budget, store, held_out)
        if not output:
            return Model.from_file(file, "the new model")
    return open_model(output.path)


def _write_exact(
    file: IO[bytes],
    text: Iterable[str],
    sources: list[str],
    options: TrainOptions,
    budget: Budget,
    store: Store,
    held_out: HeldOut | None,
) -> None:
    tokenizer, progress = options.tokenizer(), Progress(options.progress)
    with start_workers(options.scheduler, budget.threads) as workers:
        parts = progress(blocks(held_out.split(text) if held_out else text, budget.block_bytes), "Reading")
        census = take_census(parts, store, workers, budget, may_forget=options.vocabulary_size is not None)
        lines = sum(block.lines for block in census.blocks)
        words = make_words(census, tokenizer, options, store, workers)
        del census
        network = _network(words, options, budget, progress) if options.network_passes else {}
        banned = words.rare if options.drop_unknown and words.rare != UNKNOWN else None
        rules = Rules(options.order, words.size, options.min_counts, options.min_lines, banned, budget.records)
        pieces, tallies, tokens = count_ngrams(words.blocks, rules, store, workers, progress)
    header = {
        "order": options.order,
        "method": str(Method.parse(options.method)),
        "reading": words.tokenizer.to_json(),
        "tallies": tallies,
        "tokens": tokens,
        "lines": lines,
        "sources": sources[:20] + ([f"and {len(sources) - 20} more"] if len(sources) > 20 else []),
        "options": options.recorded(),
    }
    if held_out:
        header["held_out"] = held_out.checksum.hexdigest()
    pack(file, header, words.arrays | network, pieces)


def _network(words: Words, options: TrainOptions, budget: Budget, progress: Progress) -> dict[str, Array]:
    with needs_extra("network", "--network-passes"):
        from foretext.build.network.fit import train_network

    if sum(block.rows("tokens") for block in words.blocks) > budget.ngrams:
        raise ForetextError("--network-passes holds the whole text in memory. Use --sample, or raise --memory.")
    parts = [block.read("tokens") for block in words.blocks]
    if options.favor is not None:
        encoder = Encoder(words.arrays, words.tokenizer)
        favored = blocks(Corpus(options.favor, replace(options, sample=1.0)).all_passages(), budget.block_bytes)
        parts += [encoder.sentences(block, words.rare).tokens for block in favored] * _FAVOR
    return train_network(np.concatenate(parts), words, options, progress)
