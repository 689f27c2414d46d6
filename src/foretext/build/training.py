"""The stages in order."""

import os
import tempfile
from collections.abc import Iterable
from contextlib import ExitStack, closing
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import IO, Any

import numpy as np

from foretext.arrays import Array
from foretext.build.base_model import open_base
from foretext.build.budget import Budget
from foretext.build.census import take_census
from foretext.build.clues import CorpusClues
from foretext.build.count import Rules
from foretext.build.held_out import HeldOut, holding_out, is_earlier
from foretext.build.merge import merge
from foretext.build.options import TrainOptions
from foretext.build.pack import pack
from foretext.build.partitions import count_ngrams
from foretext.build.progress import Progress
from foretext.build.reading import read_block, with_margins
from foretext.build.store import Store, scratch_store
from foretext.build.words import Words, make_words
from foretext.build.workers import start_workers
from foretext.corpus.corpus import Corpus, blocks
from foretext.corpus.sources import Paths
from foretext.corpus.strings import Texts
from foretext.errors import ForetextError, needs_extra
from foretext.model.arpa import check_exportable, write_arpa
from foretext.model.encoding import Encoder
from foretext.model.model import Model, open_binary
from foretext.model.smoothing import Method
from foretext.model.vocabulary import FIRST_WORD, UNKNOWN, Vocabulary
from foretext.outputs import ARPA, CHECKPOINT, Output, Outputs, model_kind

_FAVOR = 4  # how many more times the network sees favoured text in each pass


def train(files: Paths | None, *, texts: Texts | None = None, **choices: Any) -> Model:
    options, base = TrainOptions.of("train", choices), None
    if options.base is not None:
        base, options = open_base(options)
    if options.passes:
        with needs_extra("network", "--base" if base else "--network-passes"):
            import_module("foretext.build.network.fit")
    export = options.output is not None and model_kind(options.output) == ARPA
    if export:
        check_exportable(Method.parse(options.method).name)
    budget = Budget.of(options.memory)
    corpus = Corpus(files, options, budget.longest_line, texts)
    if options.held_out is not None and is_earlier(options.held_out, options.output):
        corpus.leave_out(options.held_out)
    outputs = Outputs([*corpus.paths, *options.side_inputs], options.force)
    output = None if options.output is None else outputs.claim(options.output, model_kind(options.output))
    if options.checkpoint_path:
        outputs.claim(options.checkpoint_path, CHECKPOINT)
    sources = [os.path.basename(source.name) for source in corpus.sources]
    if options.hides_secrets:
        corpus.keep_unused_lines()
    if options.shared:
        corpus.mark_documents(options.line_documents)
        sources = ["not named"]  # A file's name may be a person's.
    with ExitStack() as stack:
        held_out = None
        if options.held_out is not None:
            held_out = stack.enter_context(holding_out(outputs.reserve(options.held_out), options))
        text = stack.enter_context(closing(corpus.all_passages()))
        model = train_on(text, sources, options, budget, None if export else output, held_out, base)
        model.private, model.omissions = outputs.private(), omissions(corpus, model)
        if export and output:
            write_arpa(model, output.path, private=output.private)
    if options.checkpoint is None and options.checkpoint_path:
        Path(options.checkpoint_path).unlink(missing_ok=True)
    return model


def omissions(corpus: Corpus, model: Model) -> str:
    """What was left out of a model that has just been trained, and why. It is empty if nothing was."""
    hidden = model.container.header["hidden"]
    secrets = f"Left out {hidden:,} word{'s' * (hidden > 1)} that may be, or be near, a password or an address."
    return f"{corpus.omissions()} {secrets if hidden else ''}".strip()


def train_on(
    text: Iterable[str],
    sources: list[str],
    options: TrainOptions,
    budget: Budget,
    output: Output | None = None,
    held_out: HeldOut | None = None,
    base: Model | None = None,
) -> Model:
    """Train on passages of whole lines. With no output, the model is in a file that has no name."""
    scratch = options.scratch or (os.path.dirname(os.path.abspath(options.output)) if options.output else None)
    with ExitStack() as stack:
        draft = stack.enter_context(output.open()) if output else None
        store = stack.enter_context(scratch_store(scratch, 0 if options.scheduler else budget.held))
        file = draft or stack.enter_context(tempfile.TemporaryFile(dir=scratch))
        shrinks = options.max_size or options.quantize or options.best
        whole = stack.enter_context(tempfile.TemporaryFile(dir=scratch)) if shrinks else file
        counted = stack.enter_context(tempfile.TemporaryFile(dir=scratch)) if base else whole
        _write_exact(counted, text, sources, options, budget, store, held_out, base)
        if base:
            merge(base, Model.from_file(counted, "the new model"), whole)
        if shrinks:
            from foretext.build.shrink import shrink

            shrink(Model.from_file(whole, "the new model"), file, options, budget)
        if not output:
            return Model.from_file(file, "the new model")
    return open_binary(output.path)


def _write_exact(
    file: IO[bytes],
    text: Iterable[str],
    sources: list[str],
    options: TrainOptions,
    budget: Budget,
    store: Store,
    held_out: HeldOut | None,
    base: Model | None,
) -> None:
    tokenizer, order = (base.tokenizer, base.order) if base else (options.tokenizer(), options.order)
    progress = Progress(options.progress)
    with start_workers(options.scheduler, budget.threads) as workers:
        parts = progress(blocks(held_out.split(text) if held_out else text, budget.block_bytes), "Reading")
        clues = CorpusClues(budget.remembered) if options.hides_secrets else None
        census = take_census(parts, clues, store, workers, budget, may_forget=options.vocabulary_size is not None)
        lines, hidden = sum(block.lines for block in census.blocks), sum(block.hidden for block in census.blocks)
        words = make_words(census, tokenizer, options, store, workers, base)
        del census
        _need_a_word(words, hidden)
        network, adaptation = dict[str, Array](), None
        if base:
            network, adaptation = _fine_tuned(base, words, options, budget, progress)
        elif options.passes:
            network = _network(words, clues, options, budget, progress)
        banned = words.rare if options.drop_unknown and words.rare != UNKNOWN else None
        rules = Rules(order, words.size, options.min_counts, options.min_documents, banned, budget.records)
        pieces, counts_of_counts, tokens = count_ngrams(words.blocks, rules, store, workers, progress)
    header = {
        "order": order,
        "method": str(Method.parse(options.method)),
        "reading": words.tokenizer.to_json(),
        "tallies": counts_of_counts,
        "tokens": tokens,
        "lines": lines,
        "hidden": hidden,
        "sources": sources[:20] + ([f"and {len(sources) - 20} more"] if len(sources) > 20 else []),
        "options": options.recorded(),
    }
    if held_out:
        header["held_out"] = held_out.checksum.hexdigest()
    if adaptation:
        header["adaptation"] = adaptation
    pack(file, header, words.arrays | network, pieces)


def _need_a_word(words: Words, hidden: int) -> None:
    """A model of numbers and marks could suggest nothing. Pretokenized text may be made of anything."""
    keys = map(Vocabulary(words.arrays).key, reversed(range(FIRST_WORD, words.size)))
    if not words.tokenizer.pretokenized and not any(map(words.tokenizer.is_word, keys)):
        if hidden:
            raise ForetextError(
                "There is no word to train on once possible passwords and addresses are taken out, with the text "
                "near them. Give more prose, or if it holds nothing private, add --public-text."
            )
        raise ForetextError(
            "There is no word to train on, only numbers, links or marks. Give prose, or add --pretokenized."
        )


def _fine_tuned(
    base: Model, words: Words, options: TrainOptions, budget: Budget, progress: Progress
) -> tuple[dict[str, Array], dict[str, Any]]:
    from foretext.build.network.fine_tune import fine_tune

    tokens = sum(block.rows("tokens") for block in words.blocks)
    if tokens * base.order + sum(len(level.words) for level in base.levels) > budget.ngrams:
        raise ForetextError("--base holds the text and all the n-grams in memory. Use --sample, or raise --memory.")
    text = np.concatenate([block.read("tokens") for block in words.blocks])
    return fine_tune(base, text, words, options, progress)


def _network(
    words: Words, clues: CorpusClues | None, options: TrainOptions, budget: Budget, progress: Progress
) -> dict[str, Array]:
    from foretext.build.network.fit import train_network

    if sum(block.rows("tokens") for block in words.blocks) > budget.ngrams:
        raise ForetextError("--network-passes holds the whole text in memory. Use --sample, or raise --memory.")
    parts = [block.read("tokens") for block in words.blocks]
    if options.favor is not None:
        encoder = Encoder(words.arrays, words.tokenizer)
        favored = blocks(
            Corpus(options.favor, replace(options, sample=1.0, author=None)).all_passages(), budget.block_bytes
        )
        read = (read_block(clues, *block.values()) for block in with_margins(favored))
        parts += [encoder.of_chunks(each.stream, each.chunks, words.rare).tokens for each in read] * _FAVOR
    return train_network(np.concatenate(parts), words, options, progress)
