"""Word vectors for the network to start from: the principal components of SmolLM2-135M's token embeddings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download

from foretext.lm.pretrained.checkpoint import Weights
from foretext.lm.pretrained.tokenizer import BytePairEncoder

SOURCE, WIDTH = "HuggingFaceTB/SmolLM2-135M", 256
_FITTED = 30_000  # the components are those of the commonest words


def write_vectors(words: Sequence[str], output: Path) -> None:
    """`words` come commonest first. A word's vector is the sum over its tokens."""
    folder = Path(snapshot_download(SOURCE, allow_patterns=["*.json", "*.safetensors"]))
    embeddings = Weights(folder)["embed_tokens.weight"]
    tokenizer = BytePairEncoder(folder / "tokenizer.json", len(embeddings))
    embeddings = embeddings - embeddings.mean(axis=0)
    vectors = np.array([embeddings[tokenizer.encode(f" {word}")].sum(axis=0) for word in words])
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors[:_FITTED].mean(axis=0)
    components = np.linalg.eigh(vectors[:_FITTED].T @ vectors[:_FITTED])[1][:, ::-1][:, :WIDTH]
    with output.open("w", encoding="utf-8") as file:
        for word, vector in zip(words, vectors @ components, strict=True):
            print(word, *(f"{value:.4f}" for value in vector.tolist()), file=file)
