"""foretext browser."""

import argparse
import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import foretext
from foretext.errors import ForetextError
from foretext.serve.browser import assembly
from foretext.serve.browser.registration import (
    Browser,
    browsers,
    chromium_profile,
    extension_folder,
    register,
    unregister,
)

_CHROMIUM_STEPS = """\
In Chrome, Chromium or Edge, open chrome://extensions, switch on "Developer mode",
choose "Load unpacked", and give it that folder."""
_FIREFOX_STEPS = """\
In Firefox, open about:debugging#/runtime/this-firefox, choose "Load Temporary Add-on",
and give it manifest.json in that folder. Firefox keeps it until it closes."""


def define_browser(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    for name, run, summary in (
        ("install", _install, "let your browsers start foretext, and show how to load the extension"),
        ("uninstall", _uninstall, "undo that; your profile and settings stay"),
    ):
        action = actions.add_parser(name, help=summary)
        action.add_argument("--user-data-dir", metavar="DIR", help="only for the Chromium that runs with this folder")
        action.add_argument("--json", action="store_true", help='print only {"extension": FOLDER}')
        action.set_defaults(run=run)


def _install(options: argparse.Namespace) -> None:
    found = [browser for browser in _chosen(options) if browser.found]
    if not found:
        raise ForetextError("Found no Chrome, Chromium, Edge or Firefox. Start your browser once, and try again.")
    extension = extension_folder(options.user_data_dir)
    with _changing(extension):
        assembly.assemble(extension)
    for browser in found:
        with _changing(browser.hosts):
            register(browser, extension)
    foretext.load().suggest("I")  # This compiles the kernels, so that the first key in a browser need not.
    steps = dict.fromkeys(_FIREFOX_STEPS if browser.name == "Firefox" else _CHROMIUM_STEPS for browser in found)
    _report(
        options,
        extension,
        f"Registered foretext with {', '.join(browser.name for browser in found)}. The extension is in",
        f"    {extension}",
        *steps,
        "Then reload the pages that are open, and type in any text box.",
    )


def _uninstall(options: argparse.Namespace) -> None:
    removed = []
    for browser in _chosen(options):
        with _changing(browser.hosts):
            if unregister(browser):
                removed.append(browser.name)
    extension = extension_folder(options.user_data_dir)
    with _changing(extension):
        assembly.remove(extension)
    outcome = f"Unregistered foretext from {', '.join(removed)}." if removed else "foretext was not registered."
    _report(options, extension, f"{outcome} Remove the extension itself on the browser's page of extensions.")


def _chosen(options: argparse.Namespace) -> list[Browser]:
    return browsers() if options.user_data_dir is None else [chromium_profile(options.user_data_dir)]


@contextmanager
def _changing(folder: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        cause = f"Cannot change {error.filename or folder}: {error.strerror}"
        raise ForetextError(f"{cause}. Check that you may write there.") from error


def _report(options: argparse.Namespace, extension: Path, *paragraphs: str) -> None:
    print(json.dumps({"extension": str(extension)}) if options.json else "\n\n".join(paragraphs))
