"""foretext explore."""

import argparse
import json
import sys

import foretext
from foretext.build.options import TrainOptions
from foretext.cli.options import add_force_option, add_input_options, add_tokenizer_options, chosen
from foretext.errors import ForetextError


def define_explore(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-o", "--output", metavar="FILE", help="HTML, or JSON if it ends in .json")
    parser.add_argument("--json", action="store_true", help="print the same facts as JSON")
    parser.add_argument(
        "--stop-words", metavar="LIST", help="a file, english, french, german or spanish; default: the one that fits"
    )
    parser.add_argument("--memory", metavar="SIZE", help="as for train")
    add_force_option(parser)
    add_input_options(parser)
    add_tokenizer_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    if not options.output and not options.json:
        raise ForetextError("Say where the report goes: -o report.html, or --json.")
    progress = sys.stderr.isatty()
    report = foretext.explore(options.files, **chosen(options, TrainOptions), progress=progress)
    if options.json:
        print(json.dumps(report, ensure_ascii=False))
    else:
        print(f"Wrote {options.output}.", file=sys.stderr)
