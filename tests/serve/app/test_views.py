"""The cards and the explanations, as HTML."""

import re

import pytest

import foretext
from foretext.model.smoothing import METHODS
from foretext.serve.app import views
from foretext.serve.app.messages import Typed
from foretext.serve.app.offers import offers
from tests.serve.app.writer import CORPUS

TEXTS = [
    "",
    "We sat in my ",
    "I want to gar",
    "Thank you very much for teh",
    "I went to the store. I went to the ",
    "Ask Quorvina and Quo",
    "Feed Zor",
    "Thankyou",
]


def rows(explanation):
    return re.findall(r"<dt>(.*?)</dt>\s*<dd>(.*?)</dd>", str(explanation))


def card(predictor, text):
    return re.findall(r"<bdi>(.*?)</bdi>\s*<small>(.*?)</small>", str(views._card("", predictor, text)))


@pytest.mark.parametrize("method", METHODS)
def test_each_explanation_adds_up_to_its_card(small_model, tmp_path, method):
    predictor, checked = foretext.load(small_model, method=method, profile=tmp_path / "profile.db"), 0
    predictor.learn("Feed Zorvik in my kitchen.\n" * 3)
    for text in TEXTS:
        for (word, figure), suggestion in zip(card(predictor, text), predictor.suggest(text, 4), strict=True):
            shown = rows(views.explanation(predictor, text, "", word))
            assert shown[-1][1] == figure
            terms = [(*name.split(": ")[1].split(" × "), value) for name, value in shown if "×" in name]
            terms = [tuple(map(float, term)) for term in terms]
            slip = next((float(value[2:]) for _, value in shown if value.startswith("×")), 1)
            assert all(0 < weight <= 1 and weight * own == pytest.approx(part, 2e-3) for weight, own, part in terms)
            assert slip * sum(part for *_, part in terms) == pytest.approx(suggestion.probability, 2e-3)
            checked += 1
    assert checked > 8


def test_a_card_gives_the_probability_given_the_letters(small_model):
    word, figure = card(foretext.load(small_model), "Thank you very gard")[0]
    assert word == "garden" and float(figure.rstrip("%")) > 90


def test_an_unknown_name_is_shown_with_no_counts(small_model):
    shown = str(views.explanation(foretext.load(small_model), "Ask Quorvina and Quo"))
    assert "do not know this word" in shown and "count" not in shown


def test_quantised_counts_are_marked(trained, small_model):
    for model, rounded in ((trained(CORPUS, quantize=True), True), (small_model, False)):
        assert ("count ≈" in str(views.explanation(foretext.load(model), "We sat in my "))) == rounded


def answer(predictor, before, after=""):
    return offers(predictor, Typed(id=1, before=before, after=after))


def test_the_table_and_the_cards_agree_with_the_bar(english):
    assert answer(english, "Hello. th")["ranked"][0]["text"] == "The "
    assert answer(english, "in 20", "26")["ranked"] == []
    for before, after in (("I will rec", "ieve it"), ("He is prob", "not coming")):
        found = answer(english, before, after)
        assert found["edits"][0].items() <= found["ranked"][0].items()
        assert f"<bdi>{found['edits'][0]['text'].strip()}</bdi>" in str(views.explanation(english, before, after))


def test_the_counts_are_shown_under_the_word_that_they_belong_to(english):
    shown = str(views.explanation(english, "Ask Quorvina and ", "", "the"))
    assert "&lt;unk&gt; and" in shown and "quorvina" not in shown
    assert "<b>friend</b>" in str(views.explanation(english, "my fre", "ind's car"))


def test_stupid_backoff_shows_its_factor_for_the_contexts_that_it_lacks(small_model):
    predictor = foretext.load(small_model, method="stupid-backoff")
    [best] = predictor.suggest("Quorvina xqzt my gar", 1)
    shown = str(views.explanation(predictor, "Quorvina xqzt my gar"))
    assert float(re.findall(r"= <b>(.*?)</b>", shown)[-1]) == pytest.approx(best.probability, 1e-3)
