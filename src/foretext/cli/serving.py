"""The options that the servers share, and the steps that they take.

add_server_options(parser)
...
exposure = exposure_of(options)
with listen(exposure, options.port) as listener:
    announce(listener, exposure)
    run(lambda: site(predictor, exposure, app), listener)
"""

import argparse
import socket
from typing import TYPE_CHECKING

import foretext
from foretext.cli.options import mix_choices, named_models
from foretext.errors import ForetextError
from foretext.profile.settings import Overrides
from foretext.system_locale import system_locale

if TYPE_CHECKING:
    from foretext.serve.guard import Exposure


def add_server_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("server")
    group.add_argument("--port", type=int, default=8000, metavar="N", help="default: 8000; 0 takes any free port")
    group.add_argument("--host", default="127.0.0.1", metavar="ADDRESS", help="default: 127.0.0.1, this machine alone")
    group.add_argument(
        "--allow-host", action="append", default=[], metavar="NAME", help="a public name of this server; repeatable"
    )
    group.add_argument(
        "--allow-origin", action="append", default=[], metavar="ORIGIN", help="a site that may call /api; repeatable"
    )
    group.add_argument(
        "--public-text", action="store_true", help="the text of each --model is public, so any visitor may see it"
    )
    group.add_argument("--entries", metavar="FILE", help="offer these to everyone; a line each: [shortcut, tab,] text")
    group.add_argument("--blocked", metavar="FILE", help="offer these to no one; a word or a name on each line")


def with_lists(predictor: "foretext.Predictor", options: argparse.Namespace) -> "foretext.Predictor":
    from foretext.predict.fixed_lists import read_lists

    return predictor.with_lists(read_lists(options.entries, options.blocked))


def add_settings_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--no-neural", action="store_true", help="no neural model, even if your settings have it on")


def overrides_of(options: argparse.Namespace) -> Overrides:
    neural = options.neural or options.neural_model
    if neural and options.no_neural:
        raise ForetextError("--no-neural contradicts --neural and --neural-model. Leave one out.")
    return Overrides(bool(options.model or options.language), bool(neural or options.no_neural or options.plain))


def writer_predictor(
    options: argparse.Namespace, language: str | None = None, *, public: bool = False
) -> "foretext.Predictor":
    """For a server that follows the writer's settings. Its sessions add the profile.

    `language` is for when no flag names a language or a model. The writers of a `public` one do not share its locale.
    """
    choices = mix_choices(options)
    choices["language"] = options.language or language
    choices["locale"] = "" if public else system_locale()
    return foretext.load(named_models(options, copy=True), method=options.method, **choices)


def exposure_of(options: argparse.Namespace) -> "Exposure":
    """What the server options ask for. A public one with --profile is refused, before the profile is opened."""
    from foretext.serve.guard import Exposure

    exposure = Exposure(options.host, tuple(options.allow_host), tuple(options.allow_origin))
    if exposure.public and getattr(options, "profile", None):
        raise ForetextError("With --host or --allow-host, visitors would see your profile. Leave out --profile.")
    return exposure


def check_models(predictor: "foretext.Predictor", options: argparse.Namespace) -> None:
    """A model recites its text, so a public server takes a user's model of raw text only if it was made to share."""
    if exposure_of(options).public and not options.public_text:
        for model in predictor.models:
            if not (model.included or model.shared or model.tokenizer.pretokenized):
                raise ForetextError(
                    f"Visitors could read the text of {model.container.name} from its suggestions. "
                    "Train it again with --shared, or if that text is public, add --public-text."
                )


def announce(listener: socket.socket, exposure: "Exposure", path: str = "") -> None:
    """Print the server's address, as the last word of the first line of standard output."""
    from foretext.serve.server import url_of

    print(f"foretext is at {url_of(listener)}{path}")
    print("Others can reach it, so it uses no profile. " * exposure.public + "Press Ctrl-C to stop.", flush=True)
