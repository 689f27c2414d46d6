"""foretext evaluate."""

import argparse
import json
import sys

import foretext
from foretext.cli.options import METHOD_HELP, add_force_option, add_input_options, add_mix_options, chosen, mix_choices
from foretext.corpus.corpus import InputOptions
from foretext.measure.evaluation import Figures
from foretext.sizes import show_size

_COLUMNS = {
    "perplexity": "perplexity",
    "perplexity_known": "known only",
    "unknown_rate": "unknown %",
    "top1": "top-1 %",
    "top3": "top-3 %",
    "score": "3-2-1 %",
    "saved": "saved %",
    "bar": "bar %",
    "presses": "presses %",
    "chords": "chords %",
    "predictions": "words",
    "median_us": "median µs",
    "memory_bytes": "memory",
}


def define_evaluate(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("--model", action="append", metavar="FILE", help="repeat to compare; default: the included one")
    parser.add_argument("--method", action="append", help=f"repeat to compare; all, or {METHOD_HELP}")
    add_mix_options(parser)
    parser.add_argument("--only", choices=["perplexity", "accuracy"], help="skip the other")
    parser.add_argument("--keys", type=int, default=5, metavar="N", help="slots for keys saved; 0 skips it; default: 5")
    parser.add_argument("--edits", action="store_true", help="measure the bar of edits, in place of single words")
    parser.add_argument("--documents", action="store_true", help="type each row, mail or file whole, not line by line")
    parser.add_argument(
        "--context-column", metavar="NAME", help="the message that each row answers; implies --documents"
    )
    parser.add_argument("--learn", action="store_true", help="a temporary profile learns each file as it goes")
    parser.add_argument(
        "--last", type=int, metavar="WORDS", help="type only each file's end; --learn learns the rest first"
    )
    parser.add_argument("--log", metavar="FILE", help="write one JSON line for each word")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each model and method")
    add_force_option(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    results = foretext.evaluate(
        options.files,
        model=options.model or [None],
        method=options.method,
        only=options.only,
        keys=options.keys,
        edits=options.edits,
        documents=options.documents,
        context_column=options.context_column,
        learn=options.learn,
        last=options.last,
        log=options.log,
        force=options.force,
        progress=sys.stderr.isatty(),
        **mix_choices(options),
        **chosen(options, InputOptions),
    )
    if options.json:
        for result in results:
            print(json.dumps(result, ensure_ascii=False))
    else:
        _show(results)
        if options.only == "perplexity":
            print("Perplexity is that of the n-grams alone.")


def _show(results: list[Figures]) -> None:
    keys = [key for key in _COLUMNS if any(result.get(key) is not None for result in results)]
    table = [["model", "method", "file", *(_COLUMNS[key] for key in keys)]]
    for result in results:
        files = result["files"]
        for row in [*files, result] if len(files) > 1 else [result | {"file": files[0]["file"]}]:
            table.append([result["model"], result["method"], row["file"], *(_cell(row, key) for key in keys)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        print("  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip())
    print("\n± spans a 95% confidence interval.")
    if "bar" in keys:
        print("A pick costs one press in bar, and two in chords. In presses the first edit costs one, and another two.")
    if any(result.get("perplexity", 0) is None for result in results):
        print("There is no perplexity for a mixture (try --plain), or for stupid backoff and longest match.")


def _cell(row: Figures, key: str) -> str:
    value, interval = row.get(key), row.get(f"{key}_interval")
    if value is None:
        return "-"
    if key == "memory_bytes":
        return show_size(value)
    if key in ("predictions", "median_us"):
        return f"{value:,.0f}"
    return f"{value:.2f}" + (f" ±{(interval[1] - interval[0]) / 2:.1f}" if interval else "")
