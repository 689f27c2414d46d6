"""What a text teaches: its words, pairs and triples, with secrets taken out before it is tokenised."""

from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from foretext.model.vocabulary import SPECIALS, START, UNKNOWN
from foretext.text.secrets import HIDDEN, without_secrets
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import ends_sentence, straighten

Gram = tuple[str, str, str]  # two words of context, '' where it is shorter, and the word
TOKENIZER = Tokenizer()  # a profile outlives any one model, so it has its own way to read
LINE_START = SPECIALS[START]
GAP = SPECIALS[UNKNOWN]  # stands for a secret or a blocked word; nothing is learned across it


class Lesson(NamedTuple):
    grams: Counter[Gram]
    forms: dict[str, str]  # each word as last written within a sentence
    opening_forms: dict[str, str]  # and at a sentence's start, where its capital says little


def lesson_of(lines: Iterable[str], refused: Callable[[str], bool]) -> Lesson:
    """Words that are `refused` are left out."""
    lesson = Lesson(Counter(), {}, {})

    @cache
    def read(chunk: str) -> tuple[list[str], dict[str, str], bool]:
        if chunk == HIDDEN:
            return [GAP], {}, False
        tokens = TOKENIZER.tokens(chunk + " ")
        keys = [GAP if refused(key) else key for key in map(TOKENIZER.key, tokens)]
        forms = {key: TOKENIZER.form(token) for key, token in zip(keys, tokens, strict=True) if TOKENIZER.is_word(key)}
        return [key for key in keys if key], forms, ends_sentence(straighten(chunk))

    for line in lines:
        keys, opening = [GAP, LINE_START], True
        for chunk in without_secrets(line):
            more, forms, ends = read(chunk)
            keys += more
            (lesson.opening_forms if opening else lesson.forms).update(forms)
            opening = ends
        triples = [gram for gram in zip(keys, keys[1:], keys[2:], strict=False) if gram[2] != GAP]
        lesson.grams.update([("", "", word) for _, _, word in triples])
        lesson.grams.update([("", second, word) for _, second, word in triples if second != GAP])
        lesson.grams.update([gram for gram in triples if GAP not in gram])
    return lesson
