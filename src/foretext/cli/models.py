"""foretext info and convert."""

import argparse
import json

from foretext.cli.options import METHOD_HELP, add_force_option
from foretext.errors import ForetextError
from foretext.model.model import is_model
from foretext.opening import open_model
from foretext.outputs import ARPA, Outputs, model_kind
from foretext.sizes import show_size


def define_info(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", nargs="?", metavar="MODEL", help="default: the included English model")
    parser.add_argument("--json", action="store_true")
    parser.set_defaults(run=_info)


def define_convert(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("source", metavar="IN", help="a model, or ARPA under any name")
    parser.add_argument("target", metavar="OUT", help="a model, or ARPA if it ends in .arpa or .arpa.gz")
    parser.add_argument("--method", help=METHOD_HELP)
    parser.add_argument("--encoding", default="utf-8", help="of ARPA; default: utf-8, or what a byte-order mark says")
    add_force_option(parser)
    parser.set_defaults(run=_convert)


def _info(options: argparse.Namespace) -> None:
    card = open_model(options.model, copy=False).info()
    if options.json:
        print(json.dumps(card, ensure_ascii=False))
        return
    flags = (
        f"--{name.replace('_', '-')}" + ("" if value is True else f" {_listed(value)}")
        for name, value in card["options"].items()
    )
    rows = {
        "file": f"{show_size(card['bytes'])}, format {card['format']}, checksum verified",
        "method": card["method"],
        "order": card["order"],
        "n-grams": f"{sum(card['ngrams']):,} = " + " + ".join(f"{each:,}" for each in card["ngrams"]),
        "sources": ", ".join(card["sources"]),
        "text": f"{card['tokens']:,} tokens in {card['lines']:,} lines" if card["tokens"] else "not recorded",
        "options": " ".join(flags) or "none",
    }
    if "adaptation" in card:
        rows |= describe_adaptation(card["adaptation"])
    for label, value in rows.items():
        print(f"{label:<8} " + "".join(each if each.isprintable() else "?" for each in str(value)))


def describe_adaptation(facts: dict[str, float]) -> dict[str, str]:
    """What `--base` did, under the labels that `info` gives it."""
    before, after = facts["base_perplexity"], facts["perplexity"]
    gain = (
        f"The network's perplexity on held-out text fell by {1 - after / before:.0%}, "
        f"from the base's {before:.1f} to {after:.1f} at pass {facts['passes']:.2g}."
        if 0 < after < before
        else "The network gained nothing on held-out text, and stays as it was. The text is short, or like the base's."
    )
    added = "The text's {tokens:,} tokens added {words:,} to the base's words, and {rows:,} to its network's rows."
    return {"adapted": added.format_map(facts), "gain": gain}


def _listed(value: object) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def _convert(options: argparse.Namespace) -> None:
    to_arpa = model_kind(options.target) == ARPA
    output = Outputs([options.source], options.force).claim(options.target, model_kind(options.target))
    if is_model(options.source):
        model = open_model(options.source, method=options.method, copy=False)
        if not to_arpa:
            model.save(options.target, force=options.force)
    else:
        from foretext.arpa.read import read_arpa

        if options.method:
            raise ForetextError("ARPA has no counts to smooth again. Leave out --method.")
        model = read_arpa(options.source, None if to_arpa else output, options.encoding)
    if to_arpa:
        from foretext.model.arpa import write_arpa

        write_arpa(model, output.path, private=output.private)
