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
from foretext.measure.evaluation import Figures, accuracy, fingerprint, perplexity, read_texts
from foretext.measure.typist import Trial
from foretext.model.model import Model
from foretext.model.smoothing import METHODS
from foretext.opening import open_model
from foretext.outputs import LOG, Outputs
from foretext.predict.loading import load
from foretext.predict.predictor import MAX_K

ModelChoice = StrPath | Model | None


class _Run(NamedTuple):
    label: dict[str, str]
    models: list[Model]  # mixed for accuracy; perplexity is that of the last


def evaluate(
    files: Paths | None = None,
    *,
    texts: Texts | None = None,
    model: ModelChoice | list[ModelChoice] = None,
    method: str | list[str] | None = None,
    language: str | Sequence[str] | None = None,
    only: str | None = None,
    keys: int = 5,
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
    _check(only, keys, log)
    methods = [each for given in _listed(method) for each in (METHODS if given == "all" else [given])]
    runs = [run for choice in _listed(model) for run in _runs(choice, language, methods)]
    for run in runs:  # fail before any long work
        for each in run.models:
            each.container.verify()
        if only == "perplexity":
            run.models[-1].need_probabilities("perplexity")
    corpus = Corpus(files, InputOptions.of("evaluate", choices), texts=texts)
    outputs = Outputs([*corpus.paths, *(each.path for run in runs for each in run.models)], force)
    output = None if log is None else outputs.claim(log, LOG)
    read = read_texts(corpus)
    results: list[list[Figures]] = [
        [*({"file": text.name} for text in read), {"file": "all", **run.label, "fingerprint": fingerprint(read)}]
        for run in runs
    ]
    with output.open() if output else nullcontext() as file:
        if only != "perplexity":
            for run, rows in zip(runs, results, strict=True):
                predictor = load(run.models, neural=neural, plain=plain, offensive=offensive)
                _add(rows, accuracy(predictor, read, keys, partial(_log, file, run.label) if file else None, progress))
        if only != "accuracy":  # last, so that the compiler is no part of the memory measured above
            for run, rows in zip(runs, results, strict=True):
                scored = run.models[-1]
                _add(
                    rows, [{"perplexity": None}] * len(rows) if scored.method.scores_only else perplexity(scored, read)
                )
    figures = [{**overall, "files": per_file} for *per_file, overall in results]
    return (
        figures
        if isinstance(model, list | tuple) or isinstance(method, list | tuple) or method == "all"
        else figures[0]
    )


def _check(only: str | None, keys: int, log: StrPath | None) -> None:
    if only not in (None, "perplexity", "accuracy"):
        raise ForetextError(f"--only is perplexity or accuracy, not {only!r}.")
    if not isinstance(keys, int) or not 0 <= keys <= MAX_K:
        raise ForetextError(f"--keys is a number of slots, from 0 to {MAX_K}.")
    if only == "perplexity" and log is not None:
        raise ForetextError(
            "--log records each word's suggestions, and --only perplexity makes none. Leave one out. "
            "`foretext score` gives each line's probability."
        )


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
