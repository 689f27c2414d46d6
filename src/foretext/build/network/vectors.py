"""Read word vectors for the network's embeddings to start from, in the text format of GloVe, word2vec and fastText."""

import numpy as np

from foretext.arrays import Array
from foretext.atomic import StrPath
from foretext.build.words import Words
from foretext.corpus.lists import read_lines
from foretext.errors import ForetextError
from foretext.model.vocabulary import Vocabulary


def read_vectors(path: StrPath, words: Words, row_of_word: Array, width: int) -> tuple[Array, Array]:
    """The rows whose words the file lists, and the first `width` values of each one's vector."""
    vocabulary, shared = Vocabulary(words.arrays), row_of_word[words.rare]
    found: dict[int, list[str]] = {}
    for line in read_lines(path):
        written, _, values = line.partition(" ")
        word = vocabulary.find(words.tokenizer.fold(written))
        if word is not None and row_of_word[word] != shared:
            found.setdefault(int(row_of_word[word]), values.split()[:width])
    try:
        vectors = np.array(list(found.values()), np.float32)
    except ValueError:
        vectors = np.zeros(0, np.float32)
    if not vectors.size or not np.isfinite(vectors).all():
        raise ForetextError(
            f"{path} has no usable vectors for this text. Each line needs a word and then the same count of numbers."
        )
    return np.array(list(found)), vectors
