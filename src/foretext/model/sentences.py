"""Sample a sentence, with the rows that queries use."""

import numpy as np

from foretext.model.base import BackoffModel
from foretext.model.vocabulary import END, START, UNKNOWN


def sample(model: BackoffModel, text: str, words: int, seed: int) -> str:
    chance = np.random.default_rng(seed)
    context = (START, *model.reader.ids(model.reader.words(text.rpartition("\n")[2])))
    for _ in range(words):
        probabilities = model.distribution(context).probabilities(slice(0, model.vocabulary.size))
        probabilities[[START, UNKNOWN, model.vocabulary.unknown]] = 0
        word = int(chance.choice(len(probabilities), p=probabilities / probabilities.sum()))
        if word == END:
            break
        form = model.vocabulary.form(word)
        tight = not text or text[-1].isspace() or (form[0] in ".,;:!?)" and not model.tokenizer.pretokenized)
        text += form if tight else f" {form}"
        context = (*context[-model.order :], word)
    return text
