"""foretext lsp."""

import argparse
import sys

from foretext.cli.options import add_predictor_options, add_profile_options, load_for_writer


def define_lsp(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-k", type=int, default=5, metavar="N", help="how many words to offer; default: 5")
    parser.add_argument("--stdio", action="store_true", help="accepted because some editors add it; it is the only way")
    add_predictor_options(parser)
    add_profile_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    from foretext.serve.logs import log_without_text
    from foretext.serve.lsp.server import create_server

    predictor = load_for_writer(options)
    predictor.suggest("", options.k)  # so that a bad -k is refused now, and not at every key press
    log_without_text()
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # pygls closes what it is given
        create_server(predictor, options.k).start_io(stdout=output)
