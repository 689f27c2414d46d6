"""foretext train."""

import argparse
import os
import sys
import time

import foretext
from foretext.build.options import TrainOptions
from foretext.cli.models import describe_adaptation
from foretext.cli.options import METHOD_HELP, add_force_option, add_input_options, add_tokenizer_options, chosen
from foretext.sizes import show_size


def define_train(parser: argparse.ArgumentParser) -> None:
    parser.argument_default = argparse.SUPPRESS
    parser.add_argument(
        "-o", "--output", required=True, metavar="FILE", help="the model; ARPA if it ends in .arpa[.gz]"
    )
    parser.add_argument(
        "--base", metavar="MODEL", help="adapt this to the text: a language such as en, or a model file"
    )
    parser.add_argument("--order", type=int, metavar="N", help="the longest n-gram, 1 to 10; default: 5")
    parser.add_argument("--method", help=METHOD_HELP)
    parser.add_argument("--language", metavar="CODE", help="of the text, such as de; it chooses rules and word lists")
    parser.add_argument("--quiet", action="store_true", default=False, help="print nothing but errors")
    add_force_option(parser)
    add_input_options(parser)
    add_tokenizer_options(parser)
    add = parser.add_argument_group("privacy").add_argument
    add("--public-text", action="store_true", help="the text is public: keep what may be a password or an address")
    add("--shared", action="store_true", help="for other people's use: keep only what five documents have")
    add("--line-documents", action="store_true", help="for --shared: each line of plain text is a document")
    add = parser.add_argument_group("held-out text").add_argument
    add("--held-out", metavar="FILE", help="write some lines here, and do not train on them")
    add("--held-out-share", type=float, metavar="SHARE", help="default: 0.1")
    add = parser.add_argument_group("vocabulary").add_argument
    add("--stop-words", metavar="LIST", help="remove these words: a file, english, french, german or spanish")
    add("--vocabulary-size", type=int, metavar="N", help="keep the N commonest tokens; the rest become <unk>")
    add("--vocabulary-coverage", type=float, metavar="SHARE", help="keep the fewest that cover this share of the text")
    add("--dictionary", metavar="FILE", help="keep only the words in this file")
    add("--lexicon", metavar="FILE", help="offer exactly these words, also those that the text lacks")
    add("--capitals", action="store_true", help="learn which capitals a word takes after the previous one")
    add = parser.add_argument_group("pruning (none unless asked)").add_argument
    add("--min-count", type=counts, metavar="N[,N...]", help="the least count of an n-gram, for orders 2, 3 and so on")
    add("--min-lines", type=int, metavar="N", help="the least number of lines that a word or an n-gram occurs in")
    add("--drop-unknown", action="store_true", help="drop n-grams that hold a word outside the vocabulary")
    add("--best", type=int, metavar="N", help="keep each context's N best words; for longest-match")
    add("--max-size", metavar="SIZE", help="keep what contributes most, up to a size such as 17MB")
    add("--quantize", action="store_true", help="store an n-gram's counts in one byte")
    add = parser.add_argument_group("the network").add_argument
    add(
        "--network-passes",
        type=float,
        metavar="N",
        help="also train a small transformer, in N slow passes; with --base, at most 2 by default",
    )
    add("--network-width", type=int, metavar="N", help="a multiple of 64; default: 256")
    add("--favor", metavar="FILE", help="text that the network sees more often")
    add("--word-vectors", metavar="FILE", help="start from these embeddings, in the text format of GloVe")
    add("--checkpoint", metavar="FILE", help="save to this and resume from it; default: beside the model, until done")
    add = parser.add_argument_group("resources").add_argument
    add("--memory", metavar="SIZE", help="stay under this, as in 2GB; default: 80%% of what is available")
    add("--scratch", metavar="FOLDER", help="for temporary files; default: beside the model")
    add("--scheduler", metavar="ADDRESS", help="run on this Dask cluster, whose workers share the scratch folder")
    parser.set_defaults(run=_run)


def counts(text: str) -> list[int]:
    return [int(each) for each in text.split(",")]


def _run(options: argparse.Namespace) -> None:
    began = time.perf_counter()
    choices = chosen(options, TrainOptions)
    choices["progress"] = not options.quiet
    model = foretext.train(options.files, **choices)
    if not options.quiet:
        grams = sum(len(level.words) for level in model.levels[1:])
        print(
            f"Wrote {options.output}: {grams:,} n-grams from {model.container.header['tokens']:,} tokens, "
            f"{show_size(os.path.getsize(options.output))}, in {time.perf_counter() - began:.1f} s.",
            file=sys.stderr,
        )
        if "base" in choices:
            print(*describe_adaptation(model.info()["adaptation"]).values(), sep="\n", file=sys.stderr)
        if model.omissions:
            print(model.omissions, file=sys.stderr)
        if model.container.header["hidden"]:
            print("If the text is public, --public-text turns off the filter for secrets.", file=sys.stderr)
