"""Fit the coefficients of proofread/odds.py on development text, and write them into the package. Needs torch.

    FORETEXT_DATA=... python -m benchmarks.tune_proofreading

Children's writing gives the mistakes, and edited prose the places that only look like one. The ranking is a conditional
logit over each mistake's rivals, and the detection a logistic regression on the rival that it puts first.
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

PENALTY = 0.3
EDITED = {"hc-en/dev/news.txt": 1, "everyday-en/dev/advice.txt": 3, "everyday-en/dev/mail.txt": 2}  # every nth line


def rows():
    for name in ("children", "news"):
        yield from map(json.loads, lines(data(f"proofreading/dev/{name}.jsonl")))
    for name, every in EDITED.items():
        yield from ({"text": line, "errors": [], "unmarked": True} for line in list(lines(data(name)))[::every])


def trials(decoder, row):
    """Each case, whether it is a mistake, which of its rivals are right, and the writer's sloppiness."""
    reader, (starts, texts) = proofreader.reader_of(decoder), zip(*sentences(row["text"]), strict=True)
    tokens = list(map(reader.tokens, texts))
    sloppiness = proofreader.sloppiness(list(map(reader.sentence, tokens)))
    for case in reader.cases(tokens):
        number, first, last, rivals = case.suspect
        start, end = starts[number] + tokens[number][first].start, starts[number] + tokens[number][last - 1].end
        errors = [each for each in row["errors"] if each[0] < end and start < each[1]]
        meant = errors[0][2].lower() if errors and errors[0][:2] == [start, end] else None
        right = [" ".join(map(decoder.model.vocabulary.key, each.words)) == meant for each in rivals]
        # Nobody has marked the edited text, and there a word that the lexicon lacks may well be a misspelling.
        if not (row.get("unmarked") and case.kind == "non-word" and row["text"][start].islower()):
            yield case, bool(errors), right, sloppiness[number]


def fit(choices):
    """Each choice has its options' evidence, and which of them are right."""
    shape = len(choices), max(len(right) for _, right in choices)
    evidence, (present, right) = np.zeros((*shape, len(choices[0][0][0]))), np.zeros((2, *shape), bool)
    for place, (options, own) in enumerate(choices):
        evidence[place, : len(own)], present[place, : len(own)], right[place, : len(own)] = options, True, own
    evidence, present, right = map(torch.tensor, (evidence, present, right))
    coefficients = torch.zeros(evidence.shape[2], dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([coefficients], max_iter=500, line_search_fn="strong_wolfe")

    def loss():
        optimiser.zero_grad()
        scores = evidence @ coefficients
        losses = scores.masked_fill(~present, -1e9).logsumexp(1) - scores.masked_fill(~right, -1e9).logsumexp(1)
        total = losses.sum() + PENALTY * coefficients.square().sum()
        total.backward()
        return total

    optimiser.step(loss)
    return coefficients.detach().numpy().round(3)


def fit_kind(kind, found):
    ranking = fit([(case.evidence, right) for case, _, right, _ in found if any(right)])
    best = [[*max(case.evidence, key=ranking.dot), sloppy] for case, _, _, sloppy in found]
    detection = fit(
        [([own, np.zeros(len(own))], [each[1], not each[1]]) for own, each in zip(best, found, strict=True)]
    )
    return {
        f"{kind} ranking": dict(zip(Evidence._fields, ranking.tolist(), strict=True)),
        f"{kind} detection": dict(zip([*Evidence._fields, "sloppiness"], detection.tolist(), strict=True)),
    }


if __name__ == "__main__":
    torch.set_num_threads(1)
    english, fitted = foretext.load().decoders[0], {}
    every = [trial for row in rows() if row["text"].strip() for trial in trials(english, row)]
    for kind in ("word", "non-word"):
        fitted |= fit_kind(kind, [each for each in every if each[0].kind == kind])
    Path(COEFFICIENTS).write_bytes(json.dumps(fitted, indent=2).encode() + b"\n")
