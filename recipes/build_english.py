"""Build the included English model. It takes about four hours on one core that has bfloat16.

    python -m recipes.build_english FOLDER

FOLDER keeps the corpus, the lexicon, the word vectors and the checkpoint, so a second run resumes the first.
"""

import sys
from pathlib import Path

import foretext
from benchmarks.texts import data
from foretext.model.model import EMBEDDED
from recipes.corpus import write_corpus
from recipes.lexicon import training_files, write_lexicon
from recipes.vectors import write_vectors


def main(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    corpus, favored, lexicon, vectors = (folder / f"{name}.txt" for name in ("corpus", "favored", "lexicon", "vectors"))
    write_corpus(corpus, favored)
    write_lexicon(training_files(data("")), lexicon)
    write_vectors([line.split()[0] for line in lexicon.read_text("utf-8").splitlines()], vectors)
    foretext.train(
        corpus,
        output=EMBEDDED,
        format="text",
        language="en",
        public_text=True,
        lexicon=lexicon,
        capitals=True,
        min_lines=2,
        network_passes=5.5,
        favor=favored,
        word_vectors=vectors,
        checkpoint=folder / "network.checkpoint",
        max_size="25MB",
        quantize=True,
        progress=True,
    )


if __name__ == "__main__":
    main(Path(sys.argv[1] if len(sys.argv) == 2 else sys.exit(__doc__)))
