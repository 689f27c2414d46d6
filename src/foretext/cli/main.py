"""Choose a command, and turn failures into short messages."""

import argparse
import atexit
import gc
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module

from foretext.cli.process import endings_as_interrupts, is_closed_pipe, prepare_streams, settle_streams
from foretext.errors import ForetextError

# name: the module whose `define_NAME(parser)` sets up the command, and a summary
_COMMANDS = {
    "app": ("app", "write with suggestions in a web app, which also serves the HTTP API"),
    "predict": ("query", "the word after a phrase"),
    "suggest": ("query", "complete the word in progress, or else give the next word"),
    "phrases": ("query", "suggestions of several words"),
    "check": ("check", "find the likely mistakes in a text"),
    "train": ("train", "make a model from text"),
    "evaluate": ("evaluate", "measure models on text"),
    "score": ("score", "the probability of each line of text"),
    "explore": ("explore", "write a report on a corpus"),
    "convert": ("models", "convert a model to or from ARPA"),
    "info": ("models", "verify a model and show how it was made"),
    "profile": ("profile", "manage what foretext has learned from your writing"),
    "api": ("api", "serve the HTTP API alone"),
    "lsp": ("lsp", "serve suggestions to an editor"),
    "browser": ("browser", "get suggestions in every text box of your browser"),
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        from importlib.metadata import version

        print(f"foretext {version('foretext')}")
        parser.exit()


def main(arguments: Sequence[str] | None = None) -> int:
    if arguments is None:
        arguments = sys.argv[1:]
        # The process is ours, and makes few cycles. Looking for them took a tenth of a short run.
        gc.set_threshold(100_000)
        atexit.register(gc.freeze)
    prepare_streams()
    failed = 1  # A command for which 1 is a finding has another status for a failure.
    try:
        with endings_as_interrupts():
            options = _parse(arguments)
            failed = getattr(options, "failed", failed)
            status: int = options.run(options) or 0
            sys.stdout.flush()
    except ForetextError as error:
        return _fail(str(error), failed)
    except MemoryError:
        return _fail("Out of memory. Close other programs, or give a smaller input or a lower --memory.", failed)
    except KeyboardInterrupt:
        return _fail("Interrupted. No file was left half written.", 130)
    except OSError as error:  # Whatever opens a file reports its own failures, which leaves the standard streams.
        if is_closed_pipe(error):
            return 141
        return _fail(
            f"Cannot use {error.filename or 'standard input or output'}: {error.strerror or error}. "
            "Check that it is open, and that its disk has room.",
            failed,
        )
    finally:
        settle_streams()
    return status


def _parse(arguments: Sequence[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="foretext", description="Next-word prediction.", allow_abbrev=False)
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, (module, summary) in _COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary[0].upper() + summary[1:] + ".")
        if arguments and name == arguments[0]:
            getattr(import_module(f"foretext.cli.{module}"), f"define_{name}")(command)
    try:
        return parser.parse_args(arguments or ["--help"])
    finally:
        sys.stdout.flush()  # --help prints and exits


def _fail(message: str, status: int) -> int:
    with suppress(OSError):
        print(f"foretext: {message}", file=sys.stderr)
    return status
