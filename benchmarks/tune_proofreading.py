"""Fit the coefficients of proofread/odds.py on development text, and write them into the package. Needs torch.

    FORETEXT_DATA=... python -m benchmarks.tune_proofreading

Children's writing gives the mistakes, and edited prose the places that only look like one. It is a conditional logit:
at each doubt, the rival that was meant should win, and otherwise what was written.
"""

import json
from pathlib import Path

import numpy as np
import torch

import foretext
from benchmarks.texts import data, lines
from foretext.proofread import proofreader
from foretext.proofread.odds import COEFFICIENTS, Evidence
from foretext.proofread.sentences import sentences

NAMES = [*Evidence._fields, "sloppiness"]
PENALTY = 0.3
EDITED = {"hc-en/dev/news.txt": 1, "everyday-en/dev/advice.txt": 3, "everyday-en/dev/mail.txt": 2}  # every nth line


def rows():
    for name in ("children", "news"):
        yield from map(json.loads, lines(data(f"proofreading/dev/{name}.jsonl")))
    for name, every in EDITED.items():
        yield from ({"text": line, "errors": [], "unmarked": True} for line in list(lines(data(name)))[::every])


def trials(decoder, row):
    """Each doubt's kind, its rivals' evidence, and which were right, after what was written."""
    starts, texts = zip(*sentences(row["text"]), strict=True)
    known = proofreader.reader_of(decoder).read(list(texts))
    read = [known[each] for each in texts]
    for offset, sentence, sloppy in zip(starts, read, proofreader.sloppiness(read), strict=True):
        for doubt in sentence.doubts:
            start, end = offset + doubt.start, offset + doubt.end
            errors = [each for each in row["errors"] if each[0] < end and start < each[1]]
            meant = errors[0][2].lower() if errors and errors[0][:2] == [start, end] else None
            right = [" ".join(map(decoder.model.vocabulary.key, each)) == meant for each in doubt.rivals]
            if errors and not any(right):  # Any mark is better than none.
                right = [True] * len(right)
            # Nobody has marked this text, and a word that the lexicon lacks may well be a real misspelling.
            if not (row.get("unmarked") and doubt.kind == "non-word" and row["text"][start].islower()):
                yield doubt.kind, [[*each, sloppy] for each in doubt.evidence], [not errors, *right]


def fit(found):
    widest = max(len(right) for _, right in found)
    evidence, present, right = np.zeros((len(found), widest, len(NAMES))), *np.zeros((2, len(found), widest), bool)
    for place, (rivals, own) in enumerate(found):
        evidence[place, 1 : len(own)], present[place, : len(own)], right[place, : len(own)] = rivals, True, own
    evidence, present, right = map(torch.tensor, (evidence, present, right))
    coefficients = torch.zeros(len(NAMES), dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([coefficients], max_iter=400, line_search_fn="strong_wolfe")

    def loss():
        optimiser.zero_grad()
        odds = evidence @ coefficients
        total = odds.masked_fill(~present, -1e9).logsumexp(1) - odds.masked_fill(~right, -1e9).logsumexp(1)
        total = total.sum() + PENALTY * coefficients[torch.arange(len(NAMES)) != NAMES.index("bias")].square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return {name: round(value, 3) for name, value in zip(NAMES, coefficients.tolist(), strict=True)}


if __name__ == "__main__":
    torch.set_num_threads(1)
    proofreader.HOPELESS = -np.inf
    english = foretext.load().decoders[0]
    every = [trial for row in rows() if row["text"].strip() for trial in trials(english, row)]
    fitted = {kind: fit([each[1:] for each in every if each[0] == kind]) for kind in ("word", "non-word")}
    Path(COEFFICIENTS).write_bytes(json.dumps(fitted, indent=2).encode() + b"\n")
