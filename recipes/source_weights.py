"""How much of each English source the dev text asks for: the weights of a mixture of trigram models, fitted by EM.

python -m recipes.source_weights

A source whose weight is far below its share of the words is narrow, and `corpus.KEPT` thins it.
"""

import tempfile
from pathlib import Path

import numpy as np

import foretext
from benchmarks.texts import data, files, lines
from benchmarks.timing import table
from foretext.model.encoding import Encoder
from foretext.model.vocabulary import START, UNKNOWN
from recipes.corpus import cleaned, sources


def token_probabilities(model: foretext.Model, text: list[str]) -> np.ndarray:
    tokens = Encoder(model.container.arrays, model.tokenizer).sentences("\n".join([*text, ""]).encode(), UNKNOWN).tokens
    return np.where(tokens == UNKNOWN, 1e-9, model.bulk.probabilities(tokens))[tokens != START]


def fitted(probabilities: np.ndarray) -> np.ndarray:
    """From [sources, tokens]."""
    weights = np.full(len(probabilities), 1 / len(probabilities))
    for _ in range(60):
        shares = weights[:, None] * probabilities
        weights = (shares / shares.sum(axis=0)).mean(axis=1)
    return weights


def main(folder: Path) -> None:
    dev = {"hc-en": files("hc-en/dev"), **{path.stem: [path] for path in files("everyday-en/dev")}}
    texts = {name: list(lines(*paths)) for name, paths in (dev | {"aac": [data("aac/dev.txt")]}).items()}
    sizes, scored = {}, []
    for name, paths in sources().items():
        (folder / "source.txt").write_text("\n".join(cleaned(name, paths)), encoding="utf-8")
        model = foretext.train(folder / "source.txt", order=3, format="text", public_text=True)
        sizes[name] = model.info()["tokens"]
        scored.append([token_probabilities(model, text) for text in texts.values()])
    weights = np.array([fitted(np.array(each)) for each in zip(*scored, strict=True)])
    row = table("source", "share of tokens", *texts)
    for (name, size), each in zip(sizes.items(), weights.T, strict=True):
        row(name, *(f"{100 * share:.1f}" for share in (size / sum(sizes.values()), *each)))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        main(Path(name))
