"""The facts of a corpus: its files, its lines, its words and its commonest n-grams."""

import os
from collections import Counter
from collections.abc import Generator
from contextlib import closing
from dataclasses import replace
from pathlib import PurePath
from typing import Any

import numpy as np

from foretext.arrays import Array
from foretext.build.budget import Budget
from foretext.build.options import TrainOptions
from foretext.build.training import train_on
from foretext.corpus.corpus import Corpus
from foretext.corpus.lists import STOP_LISTS, stop_words
from foretext.measure.excerpts import Excerpts
from foretext.model.baking import spell
from foretext.model.model import Model
from foretext.model.trie import WIDE, count_at

TOP = 20
_LEAST_STOP_SHARE = 0.28


def survey(corpus: Corpus, options: TrainOptions) -> dict[str, Any]:
    """`options.stop_words` names the words to leave out of half of the n-gram lists; it removes nothing else."""
    named = None if options.stop_words is None else stop_words(options.stop_words)
    files: list[dict[str, Any]] = []
    lengths: Counter[int] = Counter()
    excerpts = Excerpts()
    with closing(_measuring(corpus, files, lengths)) as text:
        whole = replace(options, stop_words=None, public_text=True)  # The report describes the corpus as it is.
        model = train_on(map(excerpts.keep, text), [], whole, Budget.of(options.memory))
    is_word = np.array(list(map(model.tokenizer.is_word, model.vocabulary.keys())))
    is_content = is_word.copy()
    stop_list = options.stop_words or _fitting_list(model, is_word)
    is_content[_ids(model, named or (stop_words(stop_list) if stop_list else []))] = False
    counts = -np.sort(-model.word_counts[is_word])
    covered = counts.cumsum()
    ranks = np.unique(np.geomspace(1, max(len(counts), 1), 120).round().astype(int))[: len(counts)]
    return {
        "files": files,
        "stop_words": stop_list and os.path.basename(stop_list),
        "words": int(counts.sum()),
        "distinct_words": len(counts),
        "coverage": {
            str(share): min(int(covered.searchsorted(share * counts.sum() / 100)) + 1, len(counts))
            for share in (50, 90)
        },
        "zipf": [{"rank": int(rank), "count": int(counts[rank - 1])} for rank in ranks],
        "line_lengths": _histogram(lengths),
        "ngrams": [
            {
                "order": n,
                "with_stop_words": _top(model, n, is_word, excerpts),
                "without_stop_words": _top(model, n, is_content, excerpts),
            }
            for n in range(1, model.order + 1)
        ],
    }


def _ids(model: Model, words: list[str]) -> list[int]:
    return list({word for each in words if (word := model.vocabulary.find(model.tokenizer.fold(each))) is not None})


def _fitting_list(model: Model, is_word: Array) -> str | None:
    """A language's stop words are about half of a text in that language, and little of any other."""
    uses = {name: model.word_counts[_ids(model, stop_words(name))].sum() for name in STOP_LISTS}
    best = max(uses, key=lambda name: uses[name])
    return best if uses[best] > _LEAST_STOP_SHARE * model.word_counts[is_word].sum() else None


def _distinct_names(paths: list[str]) -> list[str]:
    """Each file's name, with as many of its folders as it takes to tell it from the others."""
    parts = [PurePath(path).parts for path in paths]
    endings = Counter(each[-length:] for each in set(parts) for length in range(1, len(each) + 1))
    return [
        PurePath(*next((each[-n:] for n in range(1, len(each)) if endings[each[-n:]] == 1), each)).as_posix()
        for each in parts
    ]


def _measuring(corpus: Corpus, files: list[dict[str, Any]], lengths: Counter[int]) -> Generator[str, None, None]:
    """Pass the text on, and note each file's size, and its lines and runs between white space."""
    for source, name in zip(corpus.sources, _distinct_names([each.name for each in corpus.sources]), strict=True):
        own: Counter[int] = Counter()
        size = words = 0
        for passage in corpus.passages(source):
            own.update(map(len, filter(None, map(str.strip, passage.split("\n")))))
            size, words = size + len(passage.encode(errors="replace")), words + len(passage.split())
            yield passage
        lengths += own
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


def _top(model: Model, n: int, allowed: Array, excerpts: Excerpts) -> list[dict[str, Any]]:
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
    top = []
    for place in np.argsort(-counts, kind="stable")[:TOP]:
        text = " ".join(map(model.vocabulary.form, words[:, place].tolist()))
        if n > 1 and not (model.tokenizer.pretokenized or model.tokenizer.lowercase):
            text = excerpts.as_written(text)
        top.append({"text": text, "count": int(counts[place])})
    return top
