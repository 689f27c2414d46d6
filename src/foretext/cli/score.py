"""foretext score."""

import argparse
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any

from foretext.cli.options import METHOD_HELP
from foretext.corpus.decoding import decode_passages
from foretext.corpus.sources import find_sources
from foretext.model.bulk import BulkScorer
from foretext.model.scorer import perplexity_of
from foretext.opening import open_model
from foretext.parallel import cores, in_order

_COLUMNS = "%.4f\t%d\t%d\t%.2f\n"
_JSON = '{"log10_probability": %.6f, "tokens": %d, "unknown": %d, "perplexity": %.4f}\n'


def define_score(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Each line of input gives one of output, with tabs between: its log10 probability, its tokens (its end is "
        "one), how many of them the model does not know, and its perplexity."
    )
    parser.add_argument("files", nargs="*", default=["-"], metavar="FILE", help="plain text; default: standard input")
    parser.add_argument("--model", metavar="FILE", help="a model or ARPA; default: the included English model")
    parser.add_argument("--method", help=METHOD_HELP)
    parser.add_argument("--encoding", default="utf-8", help="default: utf-8, or what a byte-order mark says")
    parser.add_argument("--json", action="store_true", help="print an object for each line")
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    bulk = open_model(options.model, method=options.method, copy=False).bulk
    figures = partial(_figures, bulk, _JSON if options.json else _COLUMNS)
    with ThreadPoolExecutor(cores()) as pool, ThreadPoolExecutor(1) as printer:
        # A thread of its own prints, so a program that sends a line and waits for the answer gets it.
        def submit(function: Callable[[str], str], passage: str) -> Future[Any]:
            return printer.submit(_print, pool.submit(function, passage))

        for _ in in_order(submit, figures, _passages(options.files, options.encoding), 2 * cores()):
            pass


def _passages(paths: list[str], encoding: str) -> Iterator[str]:
    """Lines as they arrive, blank ones too, so that the output lines up with them."""
    for source in find_sources(paths):
        with source.open() as file:
            read = file.read1 if source.path == "-" else file.read  # type: ignore[attr-defined]
            yield from decode_passages(read, source.name, encoding)


def _figures(bulk: BulkScorer, layout: str, passage: str) -> str:
    logs, tokens, _, unknown = bulk.score_block(passage.encode(errors="replace"))
    columns = (logs, tokens.astype(int), unknown.astype(int), perplexity_of(logs, tokens))
    return "".join(map(layout.__mod__, zip(*(column.tolist() for column in columns), strict=True)))


def _print(lines: Future[str]) -> None:
    sys.stdout.write(lines.result())
    sys.stdout.flush()
