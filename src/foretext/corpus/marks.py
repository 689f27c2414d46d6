"""Marks that the trainer reads among a corpus's lines. Each is a Unicode noncharacter, and stands as a chunk."""

from itertools import compress

import numpy as np

DOCUMENT_END = "\ufdd1"  # on a line of its own
# This starts a line that is not trained on. The line stays in the text, since it may be the label of a secret.
UNUSED = "\ufdd2"


def split_lines(passage: str, share: float, chance: "np.random.Generator") -> tuple[str, str]:
    """The passage with only a random share of its lines in use, and with only the rest.

    Blank and marked lines draw no number, so they do not change the choice.
    """
    lines = [line + "\n" for line in passage.split("\n") if line.strip()]
    drawn = [number for number, line in enumerate(lines) if not line.startswith((DOCUMENT_END, UNUSED))]
    chosen = chance.random(len(drawn)) < share
    first, second = lines.copy(), lines
    for part, unused in ((first, ~chosen), (second, chosen)):
        for number in compress(drawn, unused.tolist()):
            part[number] = f"{UNUSED} {part[number]}"
    return "".join(first), "".join(second)


def without_lines(passage: str, *marks: str) -> str:
    return "".join([line + "\n" for line in passage.split("\n")[:-1] if not line.startswith(marks)])
