"""The answer to a key: edits for the bar, and ranked words for the table."""

from typing import Any

from foretext.predict.bar import bar
from foretext.predict.predictor import Predictor
from foretext.serve.app.messages import Typed
from foretext.serve.app.views import figure, shown_value


def offers(predictor: Predictor, typed: Typed) -> dict[str, Any]:
    scores, ranked = predictor.model.method.scores_only, dict[str, dict[str, Any]]()
    with predictor.model.reporting_damage():
        press = predictor.key_press(typed.before, typed.after, typed.context)
        for offer in press.offers(max(typed.rows, 2 * typed.slots))[: typed.rows]:
            edit, value = press.edit(offer), shown_value(press, offer)
            row = {"order": offer.order, "value": value, "shown": figure(value, scores)}
            ranked.setdefault(edit.label, edit._asdict() | row)
        edits = bar(press, typed.slots)
    return {
        "id": typed.id,
        "edits": [each._asdict() for each in edits],
        "ranked": list(ranked.values()),
        "context": predictor.context(typed.before),
        "measure": "Score" if scores else "Probability",
    }
