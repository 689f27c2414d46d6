"""What a model reads before the writer's text, to set it to everyday writing.

Left alone, it expects the start of a web page or a program. A primer is a few positions of keys and values, fitted
by `benchmarks.fit_primer` for one set of weights, and named by their checksum. Other models read EVERYDAY instead.
"""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

CHECKSUM_FILE = "checksum"
PRIMERS = Path(__file__).parents[2] / "data/primers"
# On dev text SmolLM2 predicts better after a newline than after its end-of-text token, and GPT-2 about the same.
DOCUMENT_START = "\n"
EVERYDAY = (
    "Thanks so much! See you tomorrow.\nCan you give me a hand with this?\n"
    "The council said on Monday that it would reopen the road.\nI love this song lol\n"
)
SHORT_TEXT = 32  # characters; a longer text sets the tone better than EVERYDAY does


def primer_path(converted: Path) -> Path:
    return PRIMERS / f"{(converted / CHECKSUM_FILE).read_text()}.npy"


def read_primer(converted: Path) -> NDArray[np.float16] | None:
    """[keys and values of each layer, head, position, head size], if this model has a primer."""
    path = primer_path(converted)
    return np.load(path) if path.is_file() else None
