"""foretext app."""

import argparse
import sys
import threading

import foretext
from foretext.cli.options import add_predictor_options, add_profile_options, mix_choices
from foretext.cli.serving import add_server_options, announce, exposure_of


def define_app(parser: argparse.ArgumentParser) -> None:
    add_predictor_options(parser)
    add_profile_options(parser)
    parser.add_argument("--no-browser", action="store_true", help="do not open the app in a browser")
    add_server_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    import webbrowser

    from foretext.locations import default_profile
    from foretext.serve.app import create_app
    from foretext.serve.server import listen, run, site, url_of

    exposure = exposure_of(options)
    with listen(exposure, options.port) as listener:
        predictor = foretext.load(options.model, method=options.method, **mix_choices(options))
        app = create_app(predictor, exposure, None if options.no_profile else options.profile or default_profile())
        announce(listener, exposure)
        if sys.stdout.isatty() and not options.no_browser:
            # The socket is already listening. A thread, because some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[url_of(listener)], daemon=True).start()
        run(lambda: site(predictor, exposure, app), listener)
