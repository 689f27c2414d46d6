"""foretext app."""

import argparse
import sys
import threading

from foretext.cli.options import add_predictor_options, add_profile_options
from foretext.cli.serving import (
    add_server_options,
    add_settings_options,
    announce,
    check_models,
    exposure_of,
    overrides_of,
    with_lists,
    writer_predictor,
)


def define_app(parser: argparse.ArgumentParser) -> None:
    add_predictor_options(parser)
    add_settings_options(parser)
    add_profile_options(parser)
    parser.add_argument("--no-browser", action="store_true", help="do not open the app in a browser")
    add_server_options(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    import webbrowser

    from foretext.locations import default_profile
    from foretext.serve.app import create_app
    from foretext.serve.app.secret import Secret
    from foretext.serve.server import listen, run, site, url_of

    exposure, overrides = exposure_of(options), overrides_of(options)
    with listen(exposure, options.port) as listener:
        predictor = with_lists(writer_predictor(options, public=exposure.public), options)
        check_models(predictor, options)
        secret = None if exposure.public else Secret()
        profile = None if options.no_profile else options.profile or default_profile()
        app = create_app(predictor, secret, profile, overrides)
        announce(listener, exposure, f"/?token={secret.token}" if secret else "")
        if sys.stdout.isatty() and not options.no_browser:
            address = url_of(listener) + (f"/?token={secret.ticket()}" if secret else "")
            # The socket is already listening. A thread, because some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        run(lambda: site(predictor, exposure, app), listener)
