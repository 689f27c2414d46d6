"""The comparison and the explanation. htmltools escapes every string, so markup in a word stays text."""

import numpy as np
from shiny.ui import Tag, TagList, tags

from foretext.predict.explain import Step
from foretext.predict.predictor import Predictor
from foretext.serve.app.predictors import Predictors

_COMPARED = 4


def figure(value: float, score: bool) -> str:
    """A probability as a percentage, and a score as a plain number."""
    if score:
        return f"{value:.4f}" if value >= 1e-4 else f"{value:.0e}"
    return f"{value:.1%}" if value >= 0.01 else f"{value:.2%}" if value >= 1e-4 else "<0.01%"


def comparison(predictors: Predictors, text: str) -> TagList:
    cards = [_card(method, predictors.pair(method).full, text) for method in predictors.methods]
    note = "This model came from ARPA, which has no counts, so it has no other methods."
    return TagList(tags.div(*cards, class_="methods"), tags.p(note) if predictors.first.model.imported else None)


def _card(method: str, predictor: Predictor, text: str) -> Tag:
    scores = predictor.model.method.scores_only
    buttons = [
        tags.button(tags.bdi(word), " ", tags.small(figure(value, scores)), data_word=word, data_method=method)
        for word, value, _, _ in predictor.suggest(text, _COMPARED)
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
    steps, parts = explained.steps, explained.parts
    measure = "score" if method.scores_only else "probability"
    words = predictor.model.vocabulary.size - 1
    lower = [1 / words, *(step.probability for step in steps)]
    shares = [*parts.items(), (f"The {measure}", sum(parts.values()))]
    if lower[-1]:  # the n-grams come first
        name, value = shares[0]
        shares[0] = f"{name}: {_number(value / lower[-1])} × {_number(lower[-1])}", value
    return TagList(
        tags.h2("Why “", tags.bdi(word), "”?"),
        tags.p(f"Under {method}, from the shortest context to the longest that the model knows.", class_="quiet"),
        tags.ol(
            *(_step(step, word, method.name, below, words) for step, below in zip(steps, lower, strict=False)),
            class_="steps",
        ),
        tags.h3("What each source adds"),
        tags.dl(*(TagList(tags.dt(name), tags.dd(_number(value))) for name, value in shares), class_="parts"),
        tags.p(_footnote(method.name, predictor.plain), class_="quiet"),
    )


def _step(step: Step, word: str, method: str, below: float, words: int) -> Tag:
    facts = []
    if step.occurrences is not None:
        facts.append(f"count {step.occurrences:,}")
    if step.counted != step.occurrences:
        facts.append(f"used as {step.counted:,} (the different words before it)")
    if step.discount:
        facts.append(f"discount {_number(step.discount)}")
    if step.order > 1 and method not in ("add-k", "longest-match"):
        facts.append(f"backoff weight {_number(step.weight)}")
    return tags.li(
        tags.div(f"Order {step.order}: ", tags.bdi(" ".join([*step.context, ""]), tags.b(word))),
        tags.small(", ".join(facts)),
        tags.code(_arithmetic(step, method, below, words), tags.b(_number(step.probability))),
    )


def _arithmetic(step: Step, method: str, below: float, words: int) -> str:
    """The left side of the step's equation, as in `smoothing.blend`. `below` is the result of the step before."""
    term, backoff = _number(step.term), f"{_number(step.weight)} × {_number(below)}"
    if step.counted:
        count = f"({step.counted:,} − {_number(step.discount)})" if step.discount else f"{step.counted:,}"
        term = f"{count} / {_number(step.denominator)}"
    if method == "add-k":
        return f"{term} + {_number(step.weight)} / {words:,} = "
    if method.endswith("kneser-ney"):
        return f"{term} + {backoff} = "
    return f"{term} = " if step.term else f"not seen, so {backoff} = "


def _footnote(method: str, plain: bool) -> str:
    if method == "stupid-backoff":
        return "Each longer context that the model lacks costs the backoff weight once more."
    return "" if plain else "If the word mends a slip in the letters typed, a penalty comes after this."


def _number(value: float) -> str:
    if value >= 1000:
        return f"{value:,.0f}"
    return f"{value:.2e}" if 0 < value < 1e-6 else np.format_float_positional(value, 4, fractional=False, trim="-")
