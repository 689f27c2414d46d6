"""Fit the coefficients of proofread/odds.py on development text, and write them into the package. Needs torch.

    FORETEXT_DATA=... python -m benchmarks.tune_proofreading

Children's writing gives the mistakes, and edited prose the places that only look like one. The ranking is a conditional
logit over each mistake's rivals, and the detection a logistic regression on the rival that it puts first.
"""

import json
import re
from itertools import islice
from pathlib import Path

import numpy as np
import torch

import foretext
from benchmarks.texts import data, lines
from foretext.proofread.odds import COEFFICIENTS, Evidence
from foretext.proofread.proofreader import reader_of, sloppiness
from foretext.proofread.sentences import sentences

PENALTY = 0.3
# Every nth line of each, and whether it has been through an editor's hands
UNMARKED = {
    "hc-en/dev/news.txt": (1, True),
    "everyday-en/dev/advice.txt": (3, False),
    "everyday-en/dev/mail.txt": (2, False),
}
MORE_TERMS, MORE_LINES = "hc-en/train/news.txt.gz", 12_000  # for its unknown words alone: the model has seen the rest


def rows(model):
    for name in ("children", "news"):
        yield from map(json.loads, lines(data(f"proofreading/dev/{name}.jsonl")))
    for name, (every, edited) in UNMARKED.items():
        yield from ({"text": line, "errors": [], "unedited": not edited} for line in list(lines(data(name)))[::every])
    for line in islice(lines(data(MORE_TERMS)), MORE_LINES):
        if any(isinstance(each, str) for each in model.reader.words(" ".join(re.findall(r"(?<= )[a-z]+(?= )", line)))):
            yield {"text": line, "errors": [], "seen": True}


def trials(decoder, row):
    """Each case, whether it is a mistake, which of its rivals are right, and the writer's sloppiness."""
    reader, (starts, texts) = reader_of(decoder), zip(*sentences(row["text"]), strict=True)
    tokens = list(map(reader.tokens, texts))
    cases = list(reader.cases.of(tokens))
    sloppy = sloppiness(reader.sentences(tokens, cases))
    for case in cases:
        number, first, last, rivals = case.suspect
        start, end = starts[number] + tokens[number][first].start, starts[number] + tokens[number][last - 1].end
        errors = [each for each in row["errors"] if each[0] < end and start < each[1]]
        meant = errors[0][2].lower() if errors and errors[0][:2] == [start, end] else None
        right = [" ".join(map(decoder.model.vocabulary.key, each.words)) == meant for each in rivals]
        # In unedited text, a word that the lexicon lacks may well be a misspelling.
        small_and_unknown = case.kind == "non-word" and row["text"][start].islower()
        if not row.get("unedited" if small_and_unknown else "seen"):
            yield case, bool(errors), right, sloppy[number]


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
    choices = []
    for case, wrong, right, sloppy in found:
        best = int(np.argmax(np.dot(case.evidence, ranking)))
        # A mark on a real word helps only with the right replacement. On a non-word, the mark alone is of use.
        worth_marking, evidence = wrong if kind != "word" else right[best], [*case.evidence[best], sloppy]
        choices.append(([evidence, np.zeros(len(evidence))], [worth_marking, not worth_marking]))
    detection = fit(choices)
    return {
        f"{kind} ranking": dict(zip(Evidence._fields, ranking.tolist(), strict=True)),
        f"{kind} detection": dict(zip([*Evidence._fields, "sloppiness"], detection.tolist(), strict=True)),
    }


if __name__ == "__main__":
    torch.set_num_threads(1)
    english, fitted = foretext.load().decoders[0], {}
    every = [trial for row in rows(english.model) if row["text"].strip() for trial in trials(english, row)]
    for kind in ("word", "rare word", "non-word"):
        fitted |= fit_kind(kind, [each for each in every if each[0].kind == kind])
    Path(COEFFICIENTS).write_bytes(json.dumps(fitted, indent=2).encode() + b"\n")
