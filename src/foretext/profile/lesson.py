"""What a text teaches: its words, pairs and triples, with secrets taken out before it is tokenised."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from typing import NamedTuple

from foretext.model.vocabulary import SPECIALS, START, UNKNOWN
from foretext.text.secrets import HIDDEN
from foretext.text.tokenizer import Tokenizer
from foretext.text.tokens import ends_sentence, straighten

Gram = tuple[str, str, str]  # two words of context, '' where it is shorter, and the word
TOKENIZER = Tokenizer()  # a profile outlives any one model, so it has its own way to read
LINE_START = SPECIALS[START]  # as a context it starts a line, and as a word it is the break before one
GAP = SPECIALS[UNKNOWN]  # stands for a secret or a blocked word; nothing is learned across it


class Lesson(NamedTuple):
    grams: Counter[Gram]
    forms: dict[str, str]  # each word as last written within a sentence
    opening_forms: dict[str, str]  # and at a sentence's start, where its capital says little
    lines: Sequence[Sequence[str]] = ()  # the keys of each line


def keys_of(gram: Gram) -> list[str]:
    return " ".join(gram).split()


def lesson_of(lines: Sequence[Sequence[str]], refused: Callable[[str], bool]) -> Lesson:
    """From the chunks of each line, as `without_secrets` gives them. Words that are `refused` are left out.

    A line's first word follows LINE_START, and before that the last word of the line above: a name follows "regards".
    """
    lesson, read_lines = Lesson(Counter(), {}, {}), []

    @cache
    def read(chunk: str) -> tuple[list[str], dict[str, str], bool]:
        if chunk == HIDDEN:
            return [GAP], {}, False
        tokens = TOKENIZER.tokens(chunk + " ")
        keys = [GAP if refused(key) else key for key in map(TOKENIZER.key, tokens)]
        forms = {key: TOKENIZER.form(token) for key, token in zip(keys, tokens, strict=True) if TOKENIZER.is_word(key)}
        return [key for key in keys if key], forms, ends_sentence(straighten(chunk))

    above = GAP
    for number, chunks in enumerate(lines, 1):
        keys, opening = [above, LINE_START], True
        for chunk in chunks:
            more, forms, ends = read(chunk)
            keys += more
            (lesson.opening_forms if opening else lesson.forms).update(forms)
            opening = ends
        above = next((key for key in reversed(keys[2:]) if key == GAP or TOKENIZER.is_word(key)), GAP)
        keys += [LINE_START] * (number < len(lines))
        read_lines.append(keys)
        triples = [gram for gram in zip(keys, keys[1:], keys[2:], strict=False) if gram[2] != GAP]
        lesson.grams.update([("", "", word) for _, _, word in triples])
        lesson.grams.update([("", second, word) for _, second, word in triples if second != GAP])
        lesson.grams.update([gram for gram in triples if GAP not in gram])
    return lesson._replace(lines=read_lines)
