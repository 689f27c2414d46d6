"""foretext lsp."""

import argparse
import sys
from typing import TYPE_CHECKING

from foretext.cli.options import add_predictor_options, add_profile_options
from foretext.cli.serving import add_settings_options, overrides_of, writer_predictor
from foretext.locations import default_profile, existing_profile
from foretext.profile.settings import read_settings

if TYPE_CHECKING:
    from foretext.serve.writer.session import WriterSession


def define_lsp(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("-k", type=int, default=5, metavar="N", help="how many words to offer; default: 5")
    parser.add_argument("--stdio", action="store_true", help="accepted because some editors add it; it is the only way")
    parser.add_argument("--no-check", action="store_true", help="do not mark likely mistakes")
    add_predictor_options(parser)
    add_settings_options(parser)
    add_profile_options(parser)
    parser.set_defaults(run=_run)


def start_session(options: argparse.Namespace) -> "WriterSession":
    """With what the flags ask for, and where they are silent, what the writer's settings do."""
    from foretext.serve.writer.session import WriterSession
    from foretext.serve.writer.shared import Shared

    overrides = overrides_of(options)
    profile = None if options.no_profile else existing_profile(options.profile) or default_profile()
    settings = read_settings()
    language = settings.languages[0]
    first = writer_predictor(options, None if overrides.models else language)
    writer = WriterSession(Shared(first, profile, overrides, language), owner=True)
    writer.follow(settings)
    return writer


def _run(options: argparse.Namespace) -> None:
    from foretext.serve.logs import log_without_text
    from foretext.serve.lsp.server import create_server

    writer = start_session(options)
    writer.ask(lambda predictor: predictor.suggest("", options.k), refined=True)  # so that a bad -k is refused now
    log_without_text()
    with open(sys.stdout.fileno(), "wb", closefd=False) as output:  # pygls closes what it is given
        create_server(writer, options.k, checking=not options.no_check).start_io(stdout=output)
