"""foretext check."""

import argparse
import json
from collections.abc import Iterator
from itertools import chain

from foretext.cli.options import add_predictor_options, add_profile_options, load_for_writer
from foretext.corpus.decoding import passages
from foretext.corpus.formats import TABLES, by_suffix
from foretext.corpus.sources import Source, find_sources, skippable
from foretext.errors import ForetextError
from foretext.serve.lsp.mistakes import Located, locate_mistakes
from foretext.serve.lsp.prose import prose_lines

_FOUND, _FAILED = 1, 2  # as diff has them


def define_check(parser: argparse.ArgumentParser) -> None:
    parser.epilog = (
        "Each mistake gives a line, file:line:column: word -> replacements. The status is 0 if there are none, "
        f"{_FOUND} if there are some, and {_FAILED} if the check failed."
    )
    parser.add_argument("files", nargs="+", metavar="FILE", help="plain text, Markdown, a folder of them, or -")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each mistake")
    parser.add_argument("--encoding", default="utf-8", help="default: utf-8, or what a byte-order mark says")
    parser.add_argument("--exclude", action="append", default=[], metavar="PATTERN", help="files to leave out")
    parser.add_argument("--member", action="append", default=[], metavar="PATTERN", help="which files of a .zip")
    add_predictor_options(parser)
    add_profile_options(parser)
    parser.set_defaults(run=_run, failed=_FAILED)


def _run(options: argparse.Namespace) -> int:
    sources = find_sources(options.files, options.member, options.exclude)
    languages = [_language(source) for source in sources]
    predictor, status = load_for_writer(options, copy=False), 0
    for source, language in zip(sources, languages, strict=True):
        with skippable(source):
            for mistake in locate_mistakes(prose_lines(_lines(source, options.encoding), language), predictor.check):
                print((_as_json if options.json else _as_line)(source.name, mistake))
                status = _FOUND
    return status


def _language(source: Source) -> str:
    """As an editor would name it. Other formats are refused, as their readers keep no lines and columns."""
    kind = by_suffix(source)
    if kind not in (None, "md", *TABLES):
        with skippable(source):
            raise ForetextError(f"Cannot check {source.name}: it is {kind}, not text or Markdown. Save it as text.")
    return "markdown" if kind == "md" else "text"


def _lines(source: Source, encoding: str) -> Iterator[str]:
    return chain.from_iterable(passage.split("\n")[:-1] for passage in passages(source, encoding))


def _as_line(name: str, mistake: Located) -> str:
    mended = f" -> {', '.join(mistake.replacements)}" if mistake.replacements else ""
    return f"{name}:{mistake.start.row + 1}:{mistake.start.column + 1}: {mistake.written}{mended}"


def _as_json(name: str, mistake: Located) -> str:
    start, end = mistake.start, mistake.end
    place = {"line": start.row + 1, "column": start.column + 1, "end_line": end.row + 1, "end_column": end.column + 1}
    found = {"file": name, **place, "word": mistake.written, "replacements": mistake.replacements}
    return json.dumps(found, ensure_ascii=False)
