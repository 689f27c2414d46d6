"""foretext evaluate."""

import argparse
import json
import sys
from contextlib import ExitStack
from functools import partial
from itertools import product
from typing import IO

import foretext
from foretext.cli.options import METHOD_HELP, add_force_option, add_input_options, add_mix_options, chosen, mix_choices
from foretext.corpus.corpus import Corpus, InputOptions
from foretext.errors import ForetextError
from foretext.measure.evaluation import Figures, accuracy, fingerprint, perplexity, read_texts
from foretext.measure.typist import Trial
from foretext.model.smoothing import METHODS
from foretext.outputs import LOG, Outputs
from foretext.predict.predictor import MAX_K
from foretext.sizes import show_size

_COLUMNS = {
    "perplexity": "perplexity",
    "perplexity_known": "known only",
    "unknown_rate": "unknown %",
    "top1": "top-1 %",
    "top3": "top-3 %",
    "score": "3-2-1 %",
    "saved": "saved %",
    "predictions": "words",
    "median_us": "median µs",
    "memory_bytes": "memory",
}


def define_evaluate(parser: argparse.ArgumentParser) -> None:
    add_input_options(parser)
    parser.add_argument("--model", action="append", metavar="FILE", help="repeat to compare; default: the embedded one")
    parser.add_argument("--method", action="append", help=f"repeat to compare; all, or {METHOD_HELP}")
    add_mix_options(parser)
    parser.add_argument("--only", choices=["perplexity", "accuracy"], help="skip the other")
    parser.add_argument("--keys", type=int, default=5, metavar="N", help="slots for keys saved; 0 skips it; default: 5")
    parser.add_argument("--log", metavar="FILE", help="write one JSON line for each word")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each model and method")
    add_force_option(parser)
    parser.set_defaults(run=_run)


def _run(options: argparse.Namespace) -> None:
    if not 0 <= options.keys <= MAX_K:
        raise ForetextError(f"--keys is a number of slots, from 0 to {MAX_K}.")
    methods = [each for given in options.method or [None] for each in (METHODS if given == "all" else [given])]
    runs = list(product(options.model or [None], methods))
    for path, method in runs:  # fail before any long work
        model = foretext.open_model(path, method=method)
        model.container.verify()
        if options.only == "perplexity":
            model.need_probabilities("perplexity")
    corpus = Corpus(options.files, InputOptions(**chosen(options, InputOptions)))
    outputs = Outputs([*corpus.paths, *(options.model or [])], options.force)
    output = outputs.claim(options.log, LOG) if options.log else None
    texts = read_texts(corpus)
    results: list[list[Figures]] = [[{"file": name} for name in [*(text.name for text in texts), "all"]] for _ in runs]
    with ExitStack() as stack:
        log = stack.enter_context(output.open()) if output else None
        for (path, method), rows in zip(runs, results, strict=True):
            model = foretext.open_model(path, method=method)
            label = {"model": path or "embedded", "method": str(model.method)}
            rows[-1] |= label | {"fingerprint": fingerprint(texts)}
            if options.only != "perplexity":
                predictor, progress = foretext.load(model, **mix_choices(options)), sys.stderr.isatty()
                _add(
                    rows, accuracy(predictor, texts, options.keys, partial(_log, log, label) if log else None, progress)
                )
    if options.only != "accuracy":  # last, so that the compiler is no part of the memory measured above
        for (path, method), rows in zip(runs, results, strict=True):
            model = foretext.open_model(path, method=method)
            _add(rows, [{"perplexity": None}] * len(rows) if model.method.scores_only else perplexity(model, texts))
    if options.json:
        for *files, overall in results:
            print(json.dumps({**overall, "files": files}, ensure_ascii=False))
    else:
        _show(results)


def _add(rows: list[Figures], more: list[Figures]) -> None:
    for row, figures in zip(rows, more, strict=True):
        row |= figures


def _log(file: IO[bytes], label: dict[str, str], name: str, trial: Trial) -> None:
    file.write(json.dumps({**label, "file": name, **trial._asdict()}).encode() + b"\n")


def _show(results: list[list[Figures]]) -> None:
    keys = [key for key in _COLUMNS if any(key in rows[-1] for rows in results)]
    table = [["model", "method", "file", *(_COLUMNS[key] for key in keys)]]
    for rows in results:
        for row in rows if len(rows) > 2 else [rows[-1] | {"file": rows[0]["file"]}]:
            table.append([rows[-1]["model"], rows[-1]["method"], row["file"], *(_cell(row, key) for key in keys)])
    widths = [max(map(len, column)) for column in zip(*table, strict=True)]
    for cells in table:
        print("  ".join(cell.ljust(width) for cell, width in zip(cells, widths, strict=True)).rstrip())
    print("\n± spans a 95% confidence interval.")
    if any(rows[-1].get("perplexity", 0) is None for rows in results):
        print("Stupid backoff and longest match give scores, not probabilities, so they have no perplexity.")


def _cell(row: Figures, key: str) -> str:
    value, interval = row.get(key), row.get(f"{key}_interval")
    if value is None:
        return "-"
    if key == "memory_bytes":
        return show_size(value)
    if key in ("predictions", "median_us"):
        return f"{value:,.0f}"
    return f"{value:.2f}" + (f" ±{(interval[1] - interval[0]) / 2:.1f}" if interval else "")
