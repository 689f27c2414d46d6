"""foretext as a predictor that LMChallenge can pipe to, for its word completion challenge.

    lmc run "python -m benchmarks.lmchallenge_adapter" wc < text.txt | lmc stats

It takes the options of `foretext suggest` that choose a model, and uses no profile.
"""

import argparse
import sys
from math import log

import foretext
from foretext.cli.options import add_predictor_options, mix_choices

DEPTH = 20  # LMChallenge reports up to Hit@20


def completions(predictor, context):
    """What may follow `context` directly, with log probabilities. The protocol cannot say "change what is typed"."""
    for each in predictor.suggest(context, DEPTH):
        typed = context[each.start :]
        if each.word.startswith(typed) and each.word != typed:
            yield each.word[len(typed) :], log(max(each.probability, 1e-99))


def reply(predictor, line):
    """The answer to one line of the protocol. `train` and `clear` have none, and are ignored."""
    command, _, context = line.removesuffix("\n").partition("\t")
    if command != "predict":
        return ""
    if "\t" in context:
        raise foretext.ForetextError("The adapter scores no given candidates. Run wc, on a text that has no tabs.")
    return "\t".join(f"{ending}\t{score:f}" for ending, score in completions(predictor, context)) + "\n"


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    add_predictor_options(parser)
    options = parser.parse_args()
    sys.stdin.reconfigure(encoding="utf-8", newline="\n")
    sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    try:
        predictor = foretext.load(options.model, method=options.method, **mix_choices(options))
        for line in sys.stdin:
            sys.stdout.write(reply(predictor, line))
    except foretext.ForetextError as error:
        sys.exit(f"foretext: {error}")


if __name__ == "__main__":
    main()
