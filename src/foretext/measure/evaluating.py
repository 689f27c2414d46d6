"""foretext.evaluate: which models are measured on which text, and where the log goes."""

import json
import os
from collections.abc import Sequence
from contextlib import nullcontext
from functools import partial
from typing import IO, Any, NamedTuple

from foretext.atomic import StrPath
from foretext.corpus.corpus import Corpus, InputOptions
from foretext.corpus.sources import Paths
from foretext.corpus.strings import Texts
from foretext.errors import ForetextError
from foretext.measure.evaluation import Figures, accuracy, bar_savings, perplexity
from foretext.measure.texts import Text, fingerprint, read_texts
from foretext.measure.typist import Trial
from foretext.model.model import Model
from foretext.model.smoothing import METHODS
from foretext.opening import open_model
from foretext.outputs import LOG, Outputs
from foretext.predict.loading import load
from foretext.predict.predictor import MAX_K

ModelChoice = StrPath | Model | None
_NO_PERPLEXITY = dict.fromkeys(["perplexity", "perplexity_interval", "perplexity_known", "perplexity_known_interval"])
_CONFLICTS = (
    ("--only perplexity", ("--log", "--edits"), "makes no suggestions"),
    ("--only perplexity", ("--learn", "--neural", "--context-column"), "measures the n-grams alone"),
    ("--edits", ("--keys 0",), "needs a slot"),
    ("--log", ("--edits",), "records single words"),
    ("--sample", ("--documents", "--context-column"), "would drop lines from within a document"),
)


class _Run(NamedTuple):
    label: dict[str, str]
    models: list[Model]  # They are mixed.


def evaluate(
    files: Paths | None = None,
    *,
    texts: Texts | None = None,
    model: ModelChoice | list[ModelChoice] = None,
    method: str | list[str] | None = None,
    language: str | Sequence[str] | None = None,
    only: str | None = None,
    keys: int = 5,
    edits: bool = False,
    documents: bool = False,
    context_column: str | None = None,
    learn: bool = False,
    last: int | None = None,
    log: StrPath | None = None,
    force: bool = False,
    progress: bool = False,
    neural: bool | StrPath = False,
    plain: bool = False,
    offensive: bool = False,
    **choices: Any,
) -> Any:
    """Measure a model on files, or else strings. Returns the dict that `foretext evaluate --json` prints.

    A list of models or of methods, or the method "all", gives a list with a dict for each pair. The other options are
    those of the command.
    """
    options = InputOptions.of("evaluate", choices)
    _check(only, keys, last)
    _check_together(
        {
            "--only perplexity": only == "perplexity",
            "--edits": edits,
            "--keys 0": keys == 0,
            "--log": log is not None,
            "--learn": learn,
            "--neural": bool(neural),
            "--documents": documents,
            "--context-column": context_column is not None,
            "--sample": options.sample < 1,
        }
    )
    methods = [each for given in _listed(method) for each in (METHODS if given == "all" else [given])]
    runs = [run for choice in _listed(model) for run in _runs(choice, language, methods)]
    for run in runs:  # fail before any long work
        for each in run.models:
            each.container.verify()
        if only == "perplexity":
            if len(run.models) > 1:
                raise ForetextError("A mixture of models has no perplexity. Give one --language, or only --model.")
            run.models[0].need_probabilities("perplexity")
    corpus = Corpus(files, options, texts=texts)
    outputs = Outputs([*corpus.paths, *(each.path for run in runs for each in run.models)], force)
    output = None if log is None else outputs.claim(log, LOG)
    read = [text.last(last, learn) if last else text for text in read_texts(corpus, documents, context_column)]
    results: list[list[Figures]] = [
        [*({"file": text.name} for text in read), {"file": "all", **run.label, "fingerprint": fingerprint(read)}]
        for run in runs
    ]
    mixed = [False] * len(runs)  # whether the suggestions came from more than the n-grams
    with output.open() if output else nullcontext() as file:
        for number, (run, rows) in enumerate(zip(runs, results, strict=True)) if only != "perplexity" else ():
            predictor = load(run.models, neural=neural, plain=plain, offensive=offensive)
            mixed[number] = learn or bool(neural) or not predictor.plain
            if edits:
                _add(rows, bar_savings(predictor, read, keys, progress, learn))
            else:
                record = partial(_log, file, run.label) if file else None
                _add(rows, accuracy(predictor, read, keys, record, progress, learn))
        if only != "accuracy" and not edits:  # last, so that the compiler is no part of the memory measured above
            for run, rows, is_mixed in zip(runs, results, mixed, strict=True):
                _add(rows, _perplexity(run.models, read, is_mixed))
    figures = [{**overall, "files": per_file} for *per_file, overall in results]
    return (
        figures
        if isinstance(model, list | tuple) or isinstance(method, list | tuple) or method == "all"
        else figures[0]
    )


def _perplexity(models: list[Model], texts: list[Text], mixed: bool) -> list[Figures]:
    """Only the n-grams are scored, so their perplexity would mislead beside the accuracy of a mixture."""
    if len(models) > 1 or models[0].method.scores_only:
        return [_NO_PERPLEXITY] * (len(texts) + 1)
    return [row | _NO_PERPLEXITY if mixed else row for row in perplexity(models[0], texts)]


def _check(only: str | None, keys: int, last: int | None) -> None:
    if only not in (None, "perplexity", "accuracy"):
        raise ForetextError(f"--only is perplexity or accuracy, not {only!r}.")
    if not isinstance(keys, int) or not 0 <= keys <= MAX_K:
        raise ForetextError(f"--keys is a number of slots, from 0 to {MAX_K}.")
    if last is not None and not (isinstance(last, int) and last > 0):
        raise ForetextError(f"--last is a number of words, 1 or more, not {last!r}.")


def _check_together(given: dict[str, bool]) -> None:
    for option, others, reason in _CONFLICTS:
        for other in others:
            if given[option] and given[other]:
                raise ForetextError(f"{option} {reason}, so it cannot go with {other}. Leave one out.")


def _listed(choice: Any) -> list[Any]:
    return list(choice) if isinstance(choice, list | tuple) else [choice]


def _runs(choice: ModelChoice, language: str | Sequence[str] | None, methods: list[str | None]) -> list[_Run]:
    """The model is opened once for all its methods."""
    opened = choice if choice is None or isinstance(choice, Model) else open_model(choice, copy=False)
    name = "embedded" if opened is None else os.fspath(opened.path or "unsaved")
    label = {"language": ",".join(_listed(language))} if language else {}
    mixtures = [list(load(opened, language=language, method=method).models) for method in methods]
    return [_Run({"model": name, "method": str(models[-1].method), **label}, models) for models in mixtures]


def _add(rows: list[Figures], more: list[Figures]) -> None:
    for row, figures in zip(rows, more, strict=True):
        row |= figures


def _log(file: IO[bytes], label: dict[str, str], name: str, trial: Trial) -> None:
    file.write(json.dumps({**label, "file": name, **trial._asdict()}).encode() + b"\n")
