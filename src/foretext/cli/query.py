"""foretext predict, suggest and phrases."""

import argparse
import json
import sys
from collections.abc import Iterator

from foretext.cli.options import add_predictor_options, add_profile_options, load_for_writer
from foretext.errors import ForetextError
from foretext.predict.suggestion import Suggestion


def _define(parser: argparse.ArgumentParser, call: str) -> None:
    parser.add_argument("text", nargs="?", metavar="TEXT", help="default: one query a line from standard input")
    parser.add_argument("-k", type=int, default=3, metavar="N", help="how many suggestions; default: 3")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each query")
    parser.add_argument("--encoding", default="utf-8", help="of standard input and --context-file")
    context = parser.add_mutually_exclusive_group()
    context.add_argument("--context", default="", metavar="MESSAGE", help="the message being answered")
    context.add_argument("--context-file", metavar="FILE", help="the same, from text, mail, a document or -")
    add_predictor_options(parser)
    add_profile_options(parser)
    parser.set_defaults(run=_run, call=call)


def define_predict(parser: argparse.ArgumentParser) -> None:
    _define(parser, "predict")


def define_suggest(parser: argparse.ArgumentParser) -> None:
    _define(parser, "suggest")


def define_phrases(parser: argparse.ArgumentParser) -> None:
    _define(parser, "phrases")


def _run(options: argparse.Namespace) -> None:
    context = _read_context(options) if options.context_file else options.context
    predictor = load_for_writer(options, copy=None if options.text is None else False)
    ask, measure = getattr(predictor, options.call), "score" if predictor.model.method.scores_only else "probability"
    for texts in [[options.text]] if options.text is not None else _queries(options.encoding):
        for text in texts:
            found: list[Suggestion] = ask(text, options.k, context)
            if options.json:
                answer = {"suggestions": [each._asdict() for each in found], "measure": measure}
                print(json.dumps(answer, ensure_ascii=False))
            elif options.text is None:
                print("\t".join(map(_one_line, found)))
            else:
                _show(found, measure)
        sys.stdout.flush()


def _read_context(options: argparse.Namespace) -> str:
    """The end of the file's prose, with one character more than is read, to show that it was cut."""
    from foretext.corpus.corpus import Corpus, InputOptions
    from foretext.lm.context import MESSAGE_WINDOW

    if options.context_file == "-" and options.text is None:
        raise ForetextError("Standard input cannot hold both the message and the queries. Give TEXT, or name a file.")
    context = ""
    for passage in Corpus([options.context_file], InputOptions(encoding=options.encoding)).all_passages():
        context = (context + passage)[-MESSAGE_WINDOW - 1 :]
    return context


def _queries(encoding: str) -> Iterator[list[str]]:
    """The lines of standard input, as soon as they arrive."""
    from foretext.corpus.decoding import decode_passages

    for passage in decode_passages(sys.stdin.buffer.read1, "standard input", encoding):  # type: ignore[union-attr]
        yield passage.split("\n")[:-1]


def _one_line(suggestion: Suggestion) -> str:
    return suggestion.word.replace("\n", " ↵ ").replace("\t", " ")


def _show(found: list[Suggestion], measure: str) -> None:
    if not found:
        print("Nothing matches this text.", file=sys.stderr)
    width = max((len(_one_line(each)) for each in found), default=0)
    for each in found:
        print(f"{_one_line(each):<{width}}  {measure} {each.probability:<9.3g}  order {each.order}")
