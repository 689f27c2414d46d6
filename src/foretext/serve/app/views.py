"""The comparison and the explanation. htmltools escapes every string, so markup in a word stays text."""

from collections.abc import Callable
from math import isclose

import numpy as np
from shiny.ui import Tag, TagList, tags

from foretext.predict.explain import Explanation, Step
from foretext.predict.predictor import Predictor
from foretext.predict.suggestion import Suggestion
from foretext.serve.writer.predictors import Predictors

_COMPARED = 4


def figure(value: float, score: bool) -> str:
    """A probability as a percentage, and a score as a plain number."""
    if score:
        return f"{value:.4f}" if value >= 1e-4 else f"{value:.0e}"
    return f"{value:.1%}" if value >= 0.01 else f"{value:.2%}" if value >= 1e-4 else "<0.01%"


def shown_words(predictor: Predictor, text: str, k: int) -> list[tuple[Suggestion, float]]:
    """Suggestions, each with the value that the page shows: a score, or the probability given the letters typed."""
    found, scores = predictor.suggest(text, k), predictor.model.method.scores_only
    values = [each.probability for each in found] if scores else predictor.given_letters(text, found)
    return list(zip(found, values, strict=True))


def comparison(predictors: Predictors, predictor_of: Callable[[str], Predictor], text: str) -> TagList:
    cards = [_card(method, predictor_of(method), text) for method in predictors.methods]
    note = "This model came from ARPA, which has no counts, so it has no other methods."
    return TagList(tags.div(*cards, class_="methods"), tags.p(note) if predictors.imported else None)


def _card(method: str, predictor: Predictor, text: str) -> Tag:
    scores = predictor.model.method.scores_only
    buttons = [
        tags.button(tags.bdi(word), " ", tags.small(figure(value, scores)), data_word=word, data_method=method)
        for (word, *_), value in shown_words(predictor, text, _COMPARED)
    ]
    personal = predictor.profile is not None and predictor.profile.state != "off"
    mixed = ", mixed" if predictor.neural or not predictor.plain else ", with profile" if personal else ""
    return tags.div(
        tags.h3(method),
        tags.p(("score" if scores else "probability") + mixed, class_="quiet"),
        tags.ol(*map(tags.li, buttons)) if buttons else tags.p("Nothing matches."),
        class_="card",
    )


def explanation(predictor: Predictor, text: str, word: str = "") -> TagList:
    """Without a word, the winner's."""
    method = predictor.model.method
    word = word or next((each.word for each in predictor.suggest(text, 1)), "")
    if not word:
        return TagList(tags.h2("Nothing matches"), tags.p(f"{method} has no word to offer here."))
    explained = predictor.explain(text, word)
    rows = (TagList(tags.dt(name), tags.dd(value)) for name, value in _sums(explained, method.scores_only))
    return TagList(
        tags.h2("Why “", tags.bdi(word), "”?"),
        tags.p(f"Under {method}. Each source adds its weight × its own value for the word.", class_="quiet"),
        tags.dl(*rows, class_="parts"),
        tags.h3("The n-grams, from the shortest context to the longest"),
        *_steps(explained.steps, word.split()[0], method.name),
    )


def _sums(explained: Explanation, scores: bool) -> list[tuple[str, str]]:
    """The rows that lead from the sources to the figure on the word's card, which is the last."""
    rows = [
        (f"{name}: {_number(weight)} × {_number(value)}", _number(weight * value))
        for name, weight, value in explained.terms
    ]
    if explained.probability and not isclose(explained.slip, 1, rel_tol=1e-4):
        slip = "the slip and the second word" if " " in explained.word else "a slip that gives the letters typed"
        rows.append((f"Times the probability of {slip}", f"× {_number(explained.slip)}"))
    if scores:
        return [*rows, ("The score", figure(explained.probability, True))]
    if explained.given_letters == explained.probability:
        return [*rows, ("The probability", figure(explained.probability, False))]
    rows.append(("Together", _number(explained.probability)))
    return [*rows, ("Its share of all that fits the letters typed", figure(explained.given_letters, False))]


def _steps(steps: list[Step], word: str, method: str) -> list[Tag]:
    if not steps:
        return [tags.p("The n-grams do not know this word.")]
    notes = []
    if not all(step.exact for step in steps):
        notes.append("A count marked ≈ was rounded to save space, so it can pass that of a shorter n-gram.")
    if method == "stupid-backoff":
        notes.append("Each longer context that the model lacks costs the backoff weight once more.")
    items = (_step(step, word, method, below) for below, step in zip([None, *steps], steps, strict=False))
    return [tags.ol(*items, class_="steps"), tags.p(" ".join(notes), class_="quiet")]


def _step(step: Step, word: str, method: str, below: Step | None) -> Tag:
    facts, about = [], "" if step.exact else "≈"
    if step.occurrences is not None:
        facts.append(f"count {about}{step.occurrences:,}")
    if step.counted != step.occurrences:
        facts.append(f"used as {about}{step.counted:,} (the different words before it)")
    if step.discount:
        facts.append(f"discount {_number(step.discount)}")
    if step.order > 1 and method not in ("add-k", "longest-match"):
        facts.append(f"backoff weight {_number(step.weight)}")
    return tags.li(
        tags.div(f"Order {step.order}: ", tags.bdi(" ".join([*step.context, ""]), tags.b(word))),
        tags.small(", ".join(facts)),
        tags.code(_arithmetic(step, method, below), tags.b(_number(step.probability))),
    )


def _arithmetic(step: Step, method: str, below: Step | None) -> str:
    """The left side of the step's equation, as in `smoothing.blend`. Below the first step, all words are alike."""
    term, shared = _number(step.term), _number(step.probability - step.term)
    backoff = f"{_number(step.weight)} × {_number(below.probability)}" if below else f"{shared} for every word"
    if step.counted:
        count = f"({step.counted:,} − {_number(step.discount)})" if step.discount else f"{step.counted:,}"
        term = f"{count} / {_number(step.denominator)}"
    if method == "add-k":
        return f"{term} + {shared} for every word = "
    if method.endswith("kneser-ney"):
        return f"{term} + {backoff} = "
    return f"{term} = " if step.term else f"not seen, so {backoff} = "


def _number(value: float) -> str:
    if value >= 1000:
        return f"{value:,.0f}"
    return f"{value:.2e}" if 0 < value < 1e-6 else np.format_float_positional(value, 4, fractional=False, trim="-")
