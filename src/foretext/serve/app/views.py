"""The comparison and the explanation. htmltools escapes every string, so markup in a word stays text."""

from collections.abc import Callable
from math import isclose

import numpy as np
from shiny.ui import Tag, TagList, tags

from foretext.predict.explain import Explanation, Step, explain
from foretext.predict.key_press import KeyPress
from foretext.predict.predictor import Predictor
from foretext.predict.reading import Offer
from foretext.serve.writer.predictors import Predictors

_COMPARED = 4


def figure(value: float, score: bool) -> str:
    """A probability as a percentage, and a score as a plain number."""
    if score:
        return f"{value:.4f}" if value >= 1e-4 else f"{value:.0e}"
    return f"{value:.1%}" if value >= 0.01 else f"{value:.2%}" if value >= 1e-4 else "<0.01%"


def shown_value(press: KeyPress, offer: Offer) -> float:
    """A score, or the probability given the letters typed."""
    return offer.probability if offer.reading.decoder.model.method.scores_only else press.given_letters(offer)


def comparison(
    predictors: Predictors, predictor_of: Callable[[str], Predictor], before: str, after: str, context: str
) -> TagList:
    cards = [_card(method, predictor_of(method), before, after, context) for method in predictors.methods]
    note = "This model came from ARPA, which has no counts, so it has no other methods."
    return TagList(tags.div(*cards, class_="methods"), tags.p(note) if predictors.imported else None)


def _card(method: str, predictor: Predictor, before: str, after: str = "", context: str = "") -> Tag:
    scores = predictor.model.method.scores_only
    with predictor.model.reporting_damage():
        press = predictor.key_press(before, after, context)
        shown = [(press.words(each), figure(shown_value(press, each), scores)) for each in press.offers(_COMPARED)]
    buttons = [
        tags.button(tags.bdi(word), " ", tags.small(value), data_word=word, data_method=method) for word, value in shown
    ]
    personal = predictor.profile is not None and predictor.profile.state != "off"
    mixed = ", mixed" if predictor.neural or not predictor.plain else ", with profile" if personal else ""
    return tags.div(
        tags.h3(method),
        tags.p(("score" if scores else "probability") + mixed, class_="quiet"),
        tags.ol(*map(tags.li, buttons)) if buttons else tags.p("Nothing matches."),
        class_="card",
    )


def explanation(predictor: Predictor, before: str, after: str = "", word: str = "", context: str = "") -> TagList:
    """Without a word, the winner's."""
    method = predictor.model.method
    with predictor.model.reporting_damage():
        press = predictor.key_press(before, after, context)
        word = word or next(map(press.words, press.offers(1)), "")
        if not word:
            return TagList(tags.h2("Nothing matches"), tags.p(f"{method} has no word to offer here."))
        explained = explain(press, word)
    rows = (TagList(tags.dt(name), tags.dd(value)) for name, value in _sums(explained, method.scores_only))
    return TagList(
        tags.h2("Why “", tags.bdi(word), "”?"),
        tags.p(f"Under {method}. Each source adds its weight × its own value for the word.", class_="quiet"),
        tags.dl(*rows, class_="parts"),
        tags.h3("The n-grams, from the shortest context to the longest"),
        *_steps(explained, method.name),
    )


def _sums(explained: Explanation, scores: bool) -> list[tuple[str, str]]:
    """The rows that lead from the sources to the figure on the word's card, which is the last."""
    rows = [
        (f"{name}: {_number(weight)} × {_number(value)}", _number(weight * value))
        for name, weight, value in explained.terms
    ]
    if explained.probability and not isclose(explained.slip, explained.fit, rel_tol=1e-4):
        slip = "the slip and the second word" if " " in explained.word else "a slip that gives the letters typed"
        rows.append((f"Times the probability of {slip}", f"× {_number(explained.slip / explained.fit)}"))
    if explained.fit != 1:
        rows.append(("Times how well the words after the cursor follow it", f"× {_number(explained.fit)}"))
    if scores:
        return [*rows, ("The score", figure(explained.probability, True))]
    if explained.given_letters == explained.probability:
        return [*rows, ("The probability", figure(explained.probability, False))]
    rows.append(("Together", _number(explained.probability)))
    return [*rows, ("Its share of all that fits the letters typed", figure(explained.given_letters, False))]


def _steps(explained: Explanation, method: str) -> list[Tag]:
    steps = explained.steps
    if not steps:
        return [tags.p("The n-grams do not know this word.")]
    notes = []
    if not all(step.exact for step in steps):
        notes.append("A count marked ≈ was rounded to save space, so it can pass that of a shorter n-gram.")
    items = [_step(step, method, below) for below, step in zip([None, *steps], steps, strict=False)]
    if explained.backoff != 1:
        factor, value = explained.backoff, steps[-1].probability
        arithmetic = tags.code(f"{_number(factor)} × {_number(value)} = ", tags.b(_number(factor * value)))
        items.append(
            tags.li(tags.div("The backoff weight, once for each longer context that is not known"), arithmetic)
        )
    return [tags.ol(*items, class_="steps"), tags.p(" ".join(notes), class_="quiet")]


def _step(step: Step, method: str, below: Step | None) -> Tag:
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
        tags.div(f"Order {step.order}: ", tags.bdi(" ".join([*step.context, ""]), tags.b(step.word))),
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
