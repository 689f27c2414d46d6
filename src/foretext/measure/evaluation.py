"""Measure a predictor on some files: for each file, and over all. The figures are defined in docs/evaluation.md."""

from collections.abc import Callable, Sequence
from itertools import chain
from math import isfinite
from typing import Any, NamedTuple

import numpy as np
from xxhash import xxh3_64

from foretext.build.progress import Progress
from foretext.corpus.corpus import Corpus, as_passages
from foretext.errors import ForetextError
from foretext.measure.estimates import Estimate, mean, ratio
from foretext.measure.typist import Trial, type_line
from foretext.model.model import Model
from foretext.predict.predictor import Predictor

Figures = dict[str, Any]


class Text(NamedTuple):
    name: str
    lines: list[str]


def read_texts(corpus: Corpus) -> list[Text]:
    texts = [Text(source.name, list(corpus.lines(source))) for source in corpus.sources]
    if not any(text.lines for text in texts):
        raise ForetextError("No lines are left to measure on. Give more text, or a larger --sample.")
    return [text for text in texts if text.lines]


def fingerprint(texts: Sequence[Text]) -> str:
    """Figures can be compared only if this is the same."""
    digest = xxh3_64()
    for text in texts:
        for passage in chain(as_passages(text.lines), ["\n"]):
            digest.update(passage.encode(errors="replace"))
    return digest.hexdigest()


def accuracy(
    predictor: Predictor,
    texts: Sequence[Text],
    slots: int = 5,
    log: Callable[[str, Trial], object] | None = None,
    progress: bool = False,
) -> list[Figures]:
    """The figures of each text, then their mean. With no slots, keys are not counted."""
    import psutil

    rates, times = [], []
    for name, lines in texts:
        sums = np.zeros((len(lines), 5))  # for each line: words; those ranked first, second and third; keys spared
        seconds = []
        for number, line in enumerate(Progress(progress)(lines, name)):
            for trial in type_line(predictor, number + 1, line, slots):
                sums[number] += (1, trial.rank == 1, trial.rank == 2, trial.rank == 3, trial.spared)
                seconds.append(trial.seconds)
                if log:
                    log(name, trial)
        if not seconds:
            raise ForetextError(f"{name} has no words to predict. Leave it out.")
        words, first, second, third, spared = sums.T
        rate = {
            "top1": ratio(100 * first, words),
            "top3": ratio(100 * (first + second + third), words),
            "score": ratio(100 * (3 * first + 2 * second + third) / 3, words),
        }
        rates.append(rate | ({"saved": ratio(100 * spared, np.array(list(map(len, lines))))} if slots else {}))
        times.append(np.array(seconds))
    rates.append({name: mean([rate[name] for rate in rates]) for name in rates[0]})
    times.append(np.concatenate(times))
    rows = [
        _figures(rate, lambda value: min(max(value, 0), 100))
        | {
            "predictions": len(each),
            "median_us": 1e6 * float(np.median(each)),
            "p99_us": 1e6 * float(np.quantile(each, 0.99)),
        }
        for rate, each in zip(rates, times, strict=True)
    ]
    rows[-1]["memory_bytes"] = psutil.Process().memory_info().rss
    return rows


def perplexity(model: Model, texts: Sequence[Text]) -> list[Figures]:
    """The figures of each text, then those of all their tokens together."""
    columns = [np.concatenate(list(model.bulk.score(as_passages(text.lines))), axis=1) for text in texts]
    rows = []
    for logs, tokens, unknown_logs, unknown in [*columns, np.concatenate(columns, axis=1)]:
        rates = {"perplexity": ratio(-logs, tokens), "perplexity_known": ratio(unknown_logs - logs, tokens - unknown)}
        counts = {"tokens": int(tokens.sum()), "unknown_rate": 100 * float(unknown.sum() / tokens.sum())}
        rows.append(_figures(rates, lambda value: 10 ** min(value, 300)) | counts)
    return rows


def _figures(rates: dict[str, Estimate], shown: Callable[[float], float]) -> Figures:
    figures: Figures = {}
    for name, estimate in rates.items():
        figures[name] = shown(estimate.value)
        figures[f"{name}_interval"] = list(map(shown, estimate.interval())) if isfinite(estimate.error) else None
    return figures
