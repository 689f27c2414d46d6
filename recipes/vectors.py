"""Word vectors for the network to start from: the principal components of SmolLM2-135M's token embeddings."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from huggingface_hub import snapshot_download

from foretext.lm.pretrained.checkpoint import Tensors
from foretext.lm.pretrained.tokenizer import BytePairEncoder

SOURCE, WIDTH = "HuggingFaceTB/SmolLM2-135M", 256
_FITTED = 30_000  # the components are those of the commonest words


def write_vectors(words: Sequence[str], output: Path) -> None:
    """`words` come commonest first. A word's vector is the sum over its tokens."""
    folder = Path(snapshot_download(SOURCE, allow_patterns=["*.json", "*.safetensors"]))
    embeddings = Tensors(folder)["embed_tokens.weight"]
    tokenizer = BytePairEncoder(folder / "tokenizer.json", len(embeddings))
    embeddings = embeddings - embeddings.mean(axis=0)
    vectors = np.array([embeddings[tokenizer.encode(f" {word}")].sum(axis=0) for word in words])
    write_components(words, vectors, WIDTH, _FITTED, output)


def write_components(words: Sequence[str], vectors: np.ndarray, width: int, fitted: int, output: Path) -> None:
    """Each word and the first principal components of its vector, fitted on the first words, in GloVe's format."""
    vectors = vectors / np.linalg.norm(vectors, axis=1, keepdims=True)
    vectors -= vectors[:fitted].mean(axis=0)
    components = np.linalg.eigh(vectors[:fitted].T @ vectors[:fitted])[1][:, ::-1][:, :width]
    row = "%s" + " %.4f" * width + "\n"
    with output.open("w", encoding="utf-8") as file:
        file.writelines(row % (word, *each.tolist()) for word, each in zip(words, vectors @ components, strict=True))
