"""Options that several commands share."""

import argparse
from typing import Any

import foretext
from foretext.model.smoothing import METHODS
from foretext.system_locale import system_locale

METHOD_HELP = f"{', '.join(METHODS)}; a parameter follows a colon, as in katz:0.5"


def add_predictor_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--model", action="append", metavar="FILE", help="repeat to mix; default: the English model")
    parser.add_argument("--method", help=METHOD_HELP)
    add_mix_options(parser)


def add_mix_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--language", action="append", metavar="CODE", help="en, de, es or fr; repeat to mix")
    parser.add_argument("--neural", action="store_true", help="mix in a neural model, which its first use downloads")
    parser.add_argument("--neural-model", metavar="NAME", help="a hub name or a folder; implies --neural")
    parser.add_argument("--plain", action="store_true", help="the n-grams alone: no network, speller or own words")
    parser.add_argument("--offensive", action="store_true", help="also offer offensive words")


def mix_choices(options: argparse.Namespace) -> dict[str, Any]:
    """Keywords for `foretext.load`."""
    neural = options.neural_model or options.neural
    return {"language": options.language, "neural": neural, "plain": options.plain, "offensive": options.offensive}


def add_profile_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_mutually_exclusive_group()
    group.add_argument("--profile", metavar="FILE", help="default: your own, once you have switched it on")
    group.add_argument("--no-profile", action="store_true", help="use no profile")


def named_models(options: argparse.Namespace, copy: bool | None) -> list[foretext.Model]:
    """A server needs a `copy`, so that the file may be overwritten while it runs. A short run is quicker without."""
    return [foretext.open_model(path, copy=copy) for path in options.model or []]


def load_for_writer(
    options: argparse.Namespace, copy: bool | None = True, *, served: bool = False
) -> foretext.Predictor:
    """For a command with the predictor and profile options. If it is `served`, its writers may be anywhere."""
    from foretext.locations import existing_profile

    profile = None if options.no_profile else existing_profile(options.profile)
    choices = mix_choices(options)
    choices["locale"] = "" if served else system_locale()
    return foretext.load(named_models(options, copy), method=options.method, profile=profile, **choices)


def add_input_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "files", nargs="+", metavar="FILE", help="text, a table, a document, mail, a zip, a folder or -"
    )
    group = parser.add_argument_group("input", argument_default=argparse.SUPPRESS)
    group.add_argument("--encoding", help="default: utf-8, or what a byte-order mark says")
    group.add_argument("--member", action="append", metavar="PATTERN", help="which files of a .zip, as in '*en_US*'")
    group.add_argument("--exclude", action="append", metavar="PATTERN", help="files to leave out, as in '*.jpg'")
    group.add_argument("--author", metavar="NAME", help="of e-mail and chats, keep one sender's messages")
    group.add_argument("--column", metavar="NAME", help="the text column of CSV, TSV or JSON Lines")
    group.add_argument("--format", help="text, csv, html, mbox and so on; default: from the suffix")
    group.add_argument("--sample", type=float, metavar="SHARE", help="use this share of the lines, as in 0.1")
    group.add_argument("--seed", type=int, metavar="N", help="for sampling; default: 0")


def add_force_option(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--force", action="store_true", help="replace a file that is not an earlier output; never an input or a profile"
    )


def add_tokenizer_options(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("cleaning", argument_default=argparse.SUPPRESS)
    group.add_argument("--pretokenized", action="store_true", help="split on white space; fold and clean nothing")
    group.add_argument("--lowercase", action="store_true", help="offer words in lower case")
    group.add_argument("--ascii", action="store_true", help="fold letters to ASCII")
    group.add_argument("--sentences", action="store_true", help="let no n-gram cross the end of a sentence")
    group.add_argument("--drop", metavar="KINDS", help="any of punctuation,numbers,links,handles")


def chosen(options: argparse.Namespace, kind: Any) -> dict[str, Any]:
    """The options given that are fields of a dataclass."""
    return {name: value for name, value in vars(options).items() if name in kind.__dataclass_fields__}
