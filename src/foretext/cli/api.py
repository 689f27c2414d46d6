"""foretext api."""

import argparse
from functools import partial
from typing import TYPE_CHECKING

from foretext.cli.options import add_predictor_options, load_for_writer
from foretext.cli.serving import add_server_options, announce, check_models, exposure_of, with_lists
from foretext.errors import ForetextError

if TYPE_CHECKING:
    from starlette.types import ASGIApp

_MAX_WORKERS = 256


def define_api(parser: argparse.ArgumentParser) -> None:
    add_predictor_options(parser)
    parser.add_argument("--profile", metavar="FILE", help="suggest from this profile too; default: none")
    parser.add_argument("--workers", type=int, default=1, metavar="N", help="processes, sharing one model; default: 1")
    add_server_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    from foretext.serve.server import listen, run

    if not 1 <= options.workers <= _MAX_WORKERS:
        raise ForetextError(f"--workers must be from 1 to {_MAX_WORKERS}, not {options.workers}.")
    options.no_profile = not options.profile
    exposure = exposure_of(options)
    with listen(exposure, options.port) as listener:
        if options.workers == 1:
            site = _site(options)
            announce(listener, exposure, "/api")
            run(lambda: site, listener)
        else:
            _site(options)  # so that a mistake is reported once, and a neural model is converted once
            announce(listener, exposure, "/api")
            run(partial(_site, options), listener, workers=options.workers)


def _site(options: argparse.Namespace) -> "ASGIApp":
    from foretext.serve.server import site

    predictor = with_lists(load_for_writer(options, served=True), options)
    check_models(predictor, options)
    return site(predictor, exposure_of(options))
