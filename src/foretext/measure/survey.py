"""The facts of a corpus: its files, its lines, its words and its commonest n-grams."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np

from foretext.arrays import Array
from foretext.build.budget import Budget
from foretext.build.options import TrainOptions
from foretext.build.training import train_on
from foretext.corpus.corpus import Corpus
from foretext.corpus.lists import stop_words
from foretext.model.baking import spell
from foretext.model.model import Model
from foretext.model.trie import WIDE, count_at

TOP = 20


def survey(corpus: Corpus, options: TrainOptions) -> dict[str, Any]:
    """`options.stop_words` names the words to leave out of half of the n-gram lists; it removes nothing else."""
    stops = stop_words(options.stop_words or "english")
    files: list[dict[str, Any]] = []
    lengths: Counter[int] = Counter()
    model = train_on(
        _measuring(corpus, files, lengths), [], replace(options, stop_words=None), Budget.of(options.memory)
    )
    is_word = np.array(list(map(model.tokenizer.is_word, model.vocabulary.keys())))
    is_content = is_word.copy()
    is_content[[model.vocabulary.find(model.tokenizer.fold(word)) or 0 for word in stops]] = False
    counts = -np.sort(-model.word_counts[is_word])
    covered = counts.cumsum()
    ranks = np.unique(np.geomspace(1, max(len(counts), 1), 120).round().astype(int))[: len(counts)]
    return {
        "files": files,
        "words": int(counts.sum()),
        "distinct_words": len(counts),
        "coverage": {
            str(share): min(int(covered.searchsorted(share * counts.sum() / 100)) + 1, len(counts))
            for share in (50, 90)
        },
        "zipf": [{"rank": int(rank), "count": int(counts[rank - 1])} for rank in ranks],
        "line_lengths": _histogram(lengths),
        "ngrams": [
            {"order": n, "with_stop_words": _top(model, n, is_word), "without_stop_words": _top(model, n, is_content)}
            for n in range(1, model.order + 1)
        ],
    }


def _measuring(corpus: Corpus, files: list[dict[str, Any]], lengths: Counter[int]) -> Iterator[str]:
    """Pass the text on, and note each file's size, and its lines and runs between white space."""
    for source in corpus.sources:
        own: Counter[int] = Counter()
        size = words = 0
        for passage in corpus.passages(source):
            own.update(map(len, filter(None, map(str.strip, passage.split("\n")))))
            size, words = size + len(passage.encode(errors="replace")), words + len(passage.split())
            yield passage
        lengths += own
        name = os.path.basename(source.name)
        files.append(
            {"name": name, "bytes": size, "lines": own.total(), "words": words, "longest_line": max(own, default=0)}
        )


def _histogram(lengths: Counter[int]) -> list[dict[str, int]]:
    """About 24 bins of equal width; the last also takes the longest 1%."""
    sizes, lines = np.array(sorted(lengths.items())).T
    usual = sizes[lines.cumsum().searchsorted(0.99 * lines.sum())]
    width = int(usual // 24 + 1)
    counts = np.bincount(np.minimum(sizes, usual) // width, lines).astype(int).tolist()
    ends = [*range(width - 1, width * (len(counts) - 1), width), int(sizes[-1])]
    return [
        {"from": i * width, "to": end, "lines": count} for i, (end, count) in enumerate(zip(ends, counts, strict=True))
    ]


def _top(model: Model, n: int, allowed: Array) -> list[dict[str, Any]]:
    """The commonest n-grams made of allowed words alone. Rarer ones are looked at only while too few are found."""
    raw = model.levels[n].raw
    for least in (WIDE, 32, 8, 2, 1):
        grams = np.flatnonzero(raw.codes >= least)
        words = spell(model.levels, n, grams)
        fitting = allowed[words].all(axis=0)
        if np.count_nonzero(fitting) >= TOP:
            break
    grams, words = grams[fitting], words[:, fitting]
    counts = raw.codes[grams].astype(np.int64)
    counts[counts == WIDE] = [count_at(raw, gram) for gram in grams[counts == WIDE]]
    return [
        {"text": " ".join(map(model.vocabulary.form, words[:, place].tolist())), "count": int(counts[place])}
        for place in np.argsort(-counts, kind="stable")[:TOP]
    ]
