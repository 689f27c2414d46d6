"""Measure a predictor on some files: for each file, and over all. The figures are defined in docs/evaluation.md."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from math import isfinite
from typing import Any

import numpy as np

from foretext.arrays import Array
from foretext.build.progress import Progress
from foretext.corpus.corpus import as_passages
from foretext.errors import ForetextError
from foretext.measure.bar_typist import PICK_COSTS, presses_to_type
from foretext.measure.estimates import Estimate, mean, ratio
from foretext.measure.learning import with_temporary_profile
from foretext.measure.texts import Text
from foretext.measure.typist import Trial, type_line
from foretext.model.model import Model
from foretext.predict.predictor import Predictor

Figures = dict[str, Any]


def _in_turn(predictor: Predictor, text: Text, learn: bool, progress: bool) -> Iterator[tuple[Predictor, str, str]]:
    """Each document with its context, and the predictor to type it with.

    With `learn`, that has a new profile, which knows the history and learns each document once it has been typed.
    """
    counted = Progress(progress)
    with with_temporary_profile(predictor) if learn else nullcontext(predictor) as current:
        for document in counted(text.history, f"learning {text.name}") if learn else ():
            current.learn(document)
        for number, document in enumerate(counted(text.documents, text.name)):
            yield current, document, text.contexts[number] if text.contexts else ""
            if learn:
                current.learn(document)


def accuracy(
    predictor: Predictor,
    texts: Sequence[Text],
    slots: int = 5,
    log: Callable[[str, Trial], object] | None = None,
    progress: bool = False,
    learn: bool = False,
) -> list[Figures]:
    """The figures of each text, then their mean. With no slots, keys are not counted."""
    import psutil

    rates, times = [], []
    for text in texts:
        sums = np.zeros((len(text.documents), 5))  # for each: words; those ranked first, second and third; keys spared
        seconds = []
        for number, (current, document, context) in enumerate(_in_turn(predictor, text, learn, progress)):
            for trial in type_line(current, number + 1, document, slots, context):
                sums[number] += (1, trial.rank == 1, trial.rank == 2, trial.rank == 3, trial.spared)
                seconds.append(trial.seconds)
                if log:
                    log(text.name, trial)
        if not seconds:
            raise ForetextError(f"{text.name} has no words to predict. Leave it out.")
        words, first, second, third, spared = sums.T
        rate = {
            "top1": ratio(100 * first, words),
            "top3": ratio(100 * (first + second + third), words),
            "score": ratio(100 * (3 * first + 2 * second + third) / 3, words),
        }
        rates.append(rate | ({"saved": ratio(100 * spared, _lengths(text))} if slots else {}))
        times.append(np.array(seconds))
    times.append(np.concatenate(times))
    rows = [
        figures
        | {
            "predictions": len(each),
            "median_us": 1e6 * float(np.median(each)),
            "p99_us": 1e6 * float(np.quantile(each, 0.99)),
        }
        for figures, each in zip(_percentages(rates), times, strict=True)
    ]
    rows[-1]["memory_bytes"] = psutil.Process().memory_info().rss
    return rows


def bar_savings(
    predictor: Predictor, texts: Sequence[Text], slots: int = 5, progress: bool = False, learn: bool = False
) -> list[Figures]:
    """The presses that a bar of edits saves on each text, then their mean."""
    rates = []
    for text in texts:
        turns, keys = _in_turn(predictor, text, learn, progress), _lengths(text)
        presses = np.array([presses_to_type(current, document, slots, context) for current, document, context in turns])
        rates.append({name: ratio(100 * (keys - each), keys) for name, each in zip(PICK_COSTS, presses.T, strict=True)})
    return _percentages(rates)


def perplexity(model: Model, texts: Sequence[Text]) -> list[Figures]:
    """The figures of each text, then those of all their tokens together."""
    columns = [np.concatenate(list(model.bulk.score(as_passages(text.lines()))), axis=1) for text in texts]
    rows = []
    for logs, tokens, unknown_logs, unknown in [*columns, np.concatenate(columns, axis=1)]:
        rates = {"perplexity": ratio(-logs, tokens), "perplexity_known": ratio(unknown_logs - logs, tokens - unknown)}
        counts = {"tokens": int(tokens.sum()), "unknown_rate": 100 * float(unknown.sum() / tokens.sum())}
        rows.append(_figures(rates, lambda value: 10 ** min(value, 300)) | counts)
    return rows


def _lengths(text: Text) -> Array:
    return np.array(list(map(len, text.documents)))


def _percentages(rates: list[dict[str, Estimate]]) -> list[Figures]:
    """The figures of each text's rates, then those of their mean."""
    overall = {name: mean([rate[name] for rate in rates]) for name in rates[0]}
    return [_figures(rate, lambda value: min(max(value, 0), 100)) for rate in [*rates, overall]]


def _figures(rates: dict[str, Estimate], shown: Callable[[float], float]) -> Figures:
    figures: Figures = {}
    for name, estimate in rates.items():
        figures[name] = shown(estimate.value)
        figures[f"{name}_interval"] = list(map(shown, estimate.interval())) if isfinite(estimate.error) else None
    return figures
