"""Build the included German, Spanish or French model.

    FORETEXT_DATA=DIR python -m recipes.build_european de WORK

The inputs to training are written to the folder WORK, and the model to src/foretext/data. A run that is repeated keeps
the inputs and the network that WORK already has. docs/languages.md lists what must be installed.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open
from tokenizers import Tokenizer

import foretext
from foretext.text.language import DATA
from recipes.dictionaries import HUNSPELL, Morphy, hunspell
from recipes.european_corpus import FOLDERS, WRITTEN, sources
from recipes.european_lexicon import lexicon
from recipes.lexicon import write_frequencies
from recipes.vectors import write_components

WORDS = 65_000  # With its marks a model then has fewer than 65,536 tokens, whose ids take two bytes.
WIDTH = 128
PASSES = {"de": 3.62, "es": 3.92, "fr": 3.08}  # 9 million tokens each
EMBEDDINGS = "FacebookAI/xlm-roberta-base"
_COPIES_OF_WRITTEN = 3  # With fewer, pruning drops the formulas, and `--capitals` does not trust them.
_FITTED = 12_000  # The components are those of the commonest words.


def write_text(code: str, work: Path) -> None:
    text = sources(code)
    dictionary = Morphy(work / "node_modules") if code == "de" else partial(hunspell, HUNSPELL[code])
    everything = [line for each in text.values() for line in each] + text[WRITTEN] * (_COPIES_OF_WRITTEN - 1)
    for name, lines in (("corpus", everything), ("favored", text[WRITTEN])):
        (work / f"{code}.{name}.txt").write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")
    write_frequencies(lexicon(code, text, dictionary, WORDS), work / f"{code}.lexicon.tsv")


def write_vectors(code: str, work: Path) -> None:
    """The principal components of XLM-RoBERTa's token embeddings, summed over each word's tokens."""
    words = (work / f"{code}.lexicon.tsv").read_text(encoding="utf-8").split()[::2]
    tokenizer = Tokenizer.from_file(hf_hub_download(EMBEDDINGS, "tokenizer.json")).compile()
    with safe_open(hf_hub_download(EMBEDDINGS, "model.safetensors"), "np") as file:
        embeddings = file.get_tensor("roberta.embeddings.word_embeddings.weight")
    pieces = [tokenizer.encode(word, add_special_tokens=False).ids for word in words]
    mean = embeddings[[piece for each in pieces[:_FITTED] for piece in each]].mean(axis=0)
    vectors = np.array([embeddings[each].sum(axis=0) - len(each) * mean for each in pieces])
    write_components(words, vectors, WIDTH, _FITTED, work / f"{code}.vectors.txt")


def train(code: str, work: Path, output: Path, **changes: object) -> foretext.Model:
    options = {
        "format": "text",
        "language": code,
        "public_text": True,
        "lexicon": work / f"{code}.lexicon.tsv",
        "capitals": True,
        "network_passes": PASSES[code],
        "network_width": WIDTH,
        "word_vectors": work / f"{code}.vectors.txt",
        "favor": work / f"{code}.favored.txt",
        "checkpoint": work / f"{code}.checkpoint",
        "min_count": 2,
        "max_size": "6MB",
        "quantize": True,
        "progress": True,
    }
    return foretext.train(work / f"{code}.corpus.txt", output=output, **options | changes)


def main() -> None:
    parser = argparse.ArgumentParser(description="Build an included model from the corpora under $FORETEXT_DATA.")
    parser.add_argument("language", choices=FOLDERS)
    parser.add_argument("work", type=Path)
    code, work = vars(parser.parse_args()).values()
    work.mkdir(parents=True, exist_ok=True)
    if not (work / f"{code}.vectors.txt").exists():
        write_text(code, work)
        write_vectors(code, work)
    train(code, work, Path(DATA, f"{FOLDERS[code].name}.foretext"))


if __name__ == "__main__":
    main()
