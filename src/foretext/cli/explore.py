"""foretext explore."""

import argparse
import json
import sys
from contextlib import nullcontext

from foretext.build.options import TrainOptions
from foretext.cli.options import add_force_option, add_input_options, add_tokenizer_options, chosen
from foretext.corpus.corpus import Corpus
from foretext.errors import ForetextError
from foretext.measure.report import render
from foretext.measure.survey import survey
from foretext.outputs import REPORT, Outputs


def define_explore(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", dest="report", metavar="FILE", help="HTML, or JSON if it ends in .json")
    parser.add_argument("--json", action="store_true", help="print the same facts as JSON")
    parser.add_argument("--stop-words", metavar="LIST", help="english (the default), or a file")
    parser.add_argument("--memory", metavar="SIZE", help="as for train")
    add_force_option(parser)
    add_input_options(parser)
    add_tokenizer_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    if not options.report and not options.json:
        raise ForetextError("Say where the report goes: -o report.html, or --json.")
    choices = TrainOptions(**chosen(options, TrainOptions), progress=sys.stderr.isatty())
    corpus = Corpus(options.files, choices)
    outputs = Outputs([*corpus.paths, *choices.side_inputs], options.force)
    with outputs.claim(options.report, REPORT).open() if options.report else nullcontext() as file:
        facts = survey(corpus, choices)
        as_json = json.dumps(facts, ensure_ascii=False)
        if file:
            file.write((as_json if options.report.lower().endswith(".json") else render(facts)).encode())
    if options.json:
        print(as_json)
    else:
        print(f"Wrote {options.report}.", file=sys.stderr)
