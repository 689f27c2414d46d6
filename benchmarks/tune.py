"""Fit the gates of foretext/lm/weights.py on development text, by log likelihood, and write data/gates.json.

python -m benchmarks.tune

It needs PyTorch, and downloads the pretrained model. Each source is asked once about each word, and all the gates are
then fitted together on those answers. The texts cover what writers meet: replies with a long history, a short one and
none, single lines, and a model of one's own on its own kind of text and on another. Each counts with the pretrained
model and without.
"""

import json
import tempfile
from pathlib import Path
from typing import NamedTuple

import torch

import foretext
from benchmarks.texts import data, files, lines
from foretext.lm.evidence import Gated
from foretext.lm.mixture import Mixture
from foretext.lm.weights import GATES, MOST, Situation
from foretext.measure.typist import words_of
from foretext.text.tokens import straighten

FLOOR = 1e-8  # for a word that no model knows
PENALTY = 4.0  # on the squares of the coefficients of standardised evidence
SCORED, HISTORY = 1200, 50_000  # words of each writer
PRETRAINED = Situation._fields.index("pretrained")


class Trial(NamedTuple):
    group: str
    base: float  # the word's probability by the model file alone
    gated: dict  # for each gate, lowest first: the evidence, and its source's probability for the word


def trials(group, predictor, text, context=""):
    decoder = predictor.decoders[0]
    model, reader, components = decoder.model, decoder.reader, decoder.mixture.components
    base = Mixture([each for each in components if not isinstance(each.weight, Gated)], decoder.mixture.ids)
    for start, written in words_of(text, model.tokenizer):
        state = base.state(reader.read(text[:start], reader.message(context)))
        word, gated = model.reader.word(decoder.key(straighten(written))), {}
        for _, source, weight, _ in reversed(components):
            if isinstance(weight, Gated) and (prediction := source.predict(state.context)):
                prediction, novel = prediction.given(state.probabilities), isinstance(word, str)
                value = prediction.novel_probability(word) if novel else prediction.probabilities(base.ids[[word]])[0]
                gated[weight.gate] = list(map(float, weight.situation(state) + prediction.support())), float(value)
        if not state.context.after_label:
            yield Trial(group, state.probability(word), gated)


def last(messages, words):
    """Take the last messages off a list."""
    taken = []
    while messages and words > 0:
        taken.append(messages.pop())
        words -= len(taken[-1]["text"].split())
    return taken[::-1]


def of_writer(path, folder):
    messages = [json.loads(line) for line in lines(path)]
    for group, history, neural in (("history", HISTORY, True), ("week", 3000, False), ("newcomer", 0, False)):
        scored, personal = (
            last(messages, SCORED),
            foretext.load(profile=folder / f"{path.stem}-{group}.db", neural=neural),
        )
        for message in last(messages.copy(), history):
            personal.learn(message["text"])
        for number, message in enumerate(scored):
            context = message["context"] if number % 4 else ""
            yield from trials(group, personal, message["text"], context)
            yield from trials("fresh", personal.replace(profile=None), message["text"], context)
            personal.learn(message["text"])
        personal.profile.close()


def gather(folder):
    neural = foretext.load(neural=True)
    for path in files("writers/dev"):
        yield from of_writer(path, folder)
    dev = list(lines(*files("hc-en/dev"), *files("everyday-en/dev"), data("aac/dev.txt")))
    for predictor, sample in ((neural, dev[::70]), (neural.replace(neural=None), dev[1::15])):
        for line in sample:
            yield from trials("lines", predictor, line)
    dialogues = list(lines(data("everyday-en/train/sgd.txt.gz")))
    tenth = len(dialogues) // 10
    own = foretext.load(foretext.train(texts=dialogues[: -2 * tenth]), neural=True)
    for group, sample in (("own", dialogues[-2 * tenth : -tenth : tenth // 200]), ("own, astray", dev[::210])):
        for line in sample:
            yield from trials(group, own, line)


def without_pretrained(trial):
    gated = {
        name: ([0.0 if place == PRETRAINED else each for place, each in enumerate(evidence)], value)
        for name, (evidence, value) in trial.gated.items()
        if name != "pretrained"
    }
    return Trial(trial.group, trial.base, gated)


class Fitted:
    """One gate, with the trials in which its source has a say."""

    def __init__(self, name, found):
        places = [place for place, trial in enumerate(found) if name in trial.gated]
        evidence, values = zip(*(found[place].gated[name] for place in places), strict=True)
        self.places, self.values, evidence = map(torch.tensor, (places, values, evidence))
        self.least, self.most = evidence.quantile(0.001, 0), evidence.quantile(0.999, 0)
        evidence = evidence.clamp(self.least, self.most)
        self.mean, self.scale = evidence.mean(0), 1 / evidence.std(0).clamp(min=0.1)
        self.standardised = (evidence - self.mean) * self.scale
        self.bias, self.coefficients = torch.tensor(-2.0).requires_grad_(), torch.zeros_like(self.mean).requires_grad_()

    def mixed_into(self, rest):
        share = MOST * torch.sigmoid(self.bias + self.standardised @ self.coefficients)
        return rest.index_put((self.places,), torch.lerp(rest[self.places], self.values, share))

    def to_json(self):
        coefficients = (self.coefficients * self.scale).detach()
        lists = {"coefficients": coefficients, "least": self.least, "most": self.most}
        bias = round(float(self.bias.detach() - coefficients @ self.mean), 3)
        return {"bias": bias} | {name: [round(each, 3) for each in one.tolist()] for name, one in lists.items()}


def fit(found):
    found += [without_pretrained(each) for each in found if "pretrained" in each.gated]
    gates = {name: Fitted(name, found) for name in max((each.gated for each in found), key=len)}
    base = torch.tensor([each.base for each in found])
    parameters = [each for gate in gates.values() for each in (gate.bias, gate.coefficients)]
    optimiser = torch.optim.LBFGS(parameters, max_iter=200, line_search_fn="strong_wolfe")

    def likelihoods():
        probabilities = base
        for gate in gates.values():
            probabilities = gate.mixed_into(probabilities)
        return torch.log(probabilities + FLOOR)

    def loss():
        optimiser.zero_grad()
        total = (
            PENALTY * sum(gate.coefficients.square().sum() for gate in gates.values()) - likelihoods().sum()
        ) / 1000
        total.backward()
        return total

    optimiser.step(loss)
    groups, values = [(each.group, "pretrained" in each.gated) for each in found], likelihoods().detach()
    for group in sorted(set(groups)):
        own = values[torch.tensor([each == group for each in groups])]
        print(f"{group[0]}{' with the pretrained model' * group[1]}: {own.mean():.3f} nats over {len(own):,} words")
    return gates


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        fitted = fit(list(gather(Path(name))))
    rows = ",\n".join(f"  {json.dumps(name)}: {json.dumps(gate.to_json())}" for name, gate in fitted.items())
    Path(GATES).write_bytes(f"{{\n{rows}\n}}\n".encode())
