"""Suggestions of several words: a likely word, continued for as long as the next is a clear favourite."""

from typing import TYPE_CHECKING

from foretext.predict.query import WINDOW
from foretext.predict.suggestion import Suggestion

if TYPE_CHECKING:
    from foretext.predict.predictor import Predictor

_LONGEST = 5
_LEAST_STEP = 0.2  # the probability of each further word
_LEAST_WHOLE = 0.003  # that of the phrase, against a certain first word if some of it is typed


def phrases(predictor: "Predictor", text: str, k: int) -> list[Suggestion]:
    firsts = predictor.suggest(text, min(k + 1, 12))
    scale = sum(each.probability for each in firsts) if firsts and firsts[0].start < len(text) else 1
    found = []
    for phrase in firsts:
        before = text[max(phrase.start - WINDOW - 1, 0) : phrase.start]
        for _ in range(_LONGEST - 1):
            if phrase.probability * _LEAST_STEP < _LEAST_WHOLE * scale:
                break
            following = predictor.predict(f"{before}{_gap(before, phrase.start == len(text))}{phrase.word}", 1)
            if not following or following[0].probability < _LEAST_STEP:
                break
            word, probability, order, _ = following[0]
            if word in phrase.word.split():
                break
            joined = phrase.word + ("" if phrase.word.endswith("'") else " ") + word
            phrase = Suggestion(joined, phrase.probability * probability, max(phrase.order, order), phrase.start)
        if " " in phrase.word:
            found.append(phrase)
    return sorted(found, key=lambda each: -each.probability)[:k]


def _gap(before: str, next_word: bool) -> str:
    return " " if next_word and before[-1:].isalnum() else ""
