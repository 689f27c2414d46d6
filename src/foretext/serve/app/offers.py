"""The answer to a key: edits for the bar, and ranked words for the table."""

from typing import Any

from foretext.predict.edits import apostrophe_of, target_at
from foretext.predict.predictor import Predictor
from foretext.serve.app.messages import Typed
from foretext.serve.app.views import figure, shown_words
from foretext.text.language import language
from foretext.text.spacing import space_after, space_before


def to_word_end(predictor: Predictor, typed: Typed) -> str:
    """The text that the table and the comparison rank words for. A pick there replaces a whole word, as in the bar."""
    target = target_at(predictor.decoders[0], typed.before, typed.after)
    return (typed.before + typed.after)[: len(target.before) + len(target.typed)]


def offers(predictor: Predictor, typed: Typed) -> dict[str, Any]:
    text, scores = to_word_end(predictor, typed), predictor.model.method.scores_only
    rest, rules = (typed.before + typed.after)[len(text) :], language(predictor.languages[0])
    ranked = []
    for (word, _, order, start), value in shown_words(predictor, text, typed.rows):
        written = word.replace("'", apostrophe_of(text))
        lead = space_before(text, rules) if start == len(text) else ""
        edit = {"start": start, "end": len(text), "text": lead + written + space_after(word, rest, rules)}
        ranked.append(edit | {"label": word, "order": order, "value": value, "shown": figure(value, scores)})
    return {
        "id": typed.id,
        "edits": [each._asdict() for each in predictor.edits(typed.before, typed.after, typed.slots)],
        "ranked": ranked,
        "context": predictor.context(text),
        "measure": "Score" if scores else "Probability",
    }
