"""foretext lsp."""

import argparse
import sys

from foretext.cli.options import add_predictor_options, add_profile_options, load_for_writer
from foretext.cli.serving import add_settings_options, fixed_by
from foretext.errors import ForetextError
from foretext.predict.predictor import Predictor
from foretext.profile.settings import read_settings


def define_lsp(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-k", type=int, default=5, metavar="N", help="how many words to offer; default: 5")
    parser.add_argument("--stdio", action="store_true", help="accepted because some editors add it; it is the only way")
    add_predictor_options(parser)
    add_settings_options(parser)
    add_profile_options(parser)
    parser.set_defaults(run=_run)


def load_with_settings(options: argparse.Namespace) -> Predictor:
    """What the flags ask for, and where they are silent, what the writer's settings do."""
    fixed, settings = fixed_by(options), read_settings()
    if not fixed.models:
        options.language = list(settings.languages)
    predictor = load_for_writer(options)
    if settings.neural and not fixed.neural:
        try:
            return predictor.replace(neural=True)
        except ForetextError as error:  # the editor may run another installation than the app did
            print(f"foretext: Going on without the neural model. {error}", file=sys.stderr)
    return predictor


def _run(options: argparse.Namespace) -> None:
    from foretext.serve.logs import log_without_text
    from foretext.serve.lsp.server import create_server

    predictor = load_with_settings(options)
    predictor.suggest("", options.k)  # so that a bad -k is refused now, and not at every key press
    log_without_text()
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # pygls closes what it is given
        create_server(predictor, options.k).start_io(stdout=output)
