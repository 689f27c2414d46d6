"""A server opens each model once, and lets go of the pretrained one."""

import gc
import weakref
from itertools import permutations
from pathlib import Path

import pytest

import foretext
from foretext.predict import loading
from foretext.profile.settings import Overrides, Settings, change_settings
from foretext.serve.languages import Languages
from foretext.serve.writer import neural
from foretext.serve.writer.session import WriterSession
from foretext.serve.writer.shared import Shared
from tests.lm.pretrained.conftest import cache, folder, runtime  # noqa: F401  These are fixtures.
from tests.serve.browser.driving import until
from tests.serve.browser.test_host import EDITS, answers
from tests.serve.lsp.test_settings import answer, started

CHOICES = [each for size in (1, 2, 3, 4) for each in permutations(["en", "de", "es", "fr"], size)]


@pytest.fixture
def opened(monkeypatch):
    """The name of each included model, as often as it is opened."""
    names, open_model = [], loading.open_model
    monkeypatch.setattr(
        loading, "open_model", lambda path, **how: names.append(Path(path).stem) or open_model(path, **how)
    )
    return names


def test_every_choice_of_languages_shares_four_models_and_their_caches(opened, tmp_path):
    languages = Languages(first := foretext.load(profile=tmp_path / "profile.db"))
    first.learn("feed Zorvik")
    predictors = [languages.predictor(codes) for codes in [*CHOICES, ("DE", "de")]]
    assert [tuple(each.languages) for each in predictors] == [*CHOICES, ("de",)]
    assert sorted(opened) == ["english", "french", "german", "spanish"]
    assert len({id(decoder) for each in predictors for decoder in each.decoders}) == 4
    alone = foretext.load(language=["fr", "de"], profile=first.profile)
    assert languages.predictor(["fr", "de"]).suggest("Vielen Dank ") == alone.suggest("Vielen Dank ")


def test_the_apps_visitors_share_the_models_of_each_method():
    shared = Shared(foretext.load(), None, Overrides())
    held = [shared.predictors(codes).get("katz", None) for codes in CHOICES[:16]]
    assert len({id(decoder) for each in held for decoder in each.decoders}) == 4


def test_a_writer_of_german_alone_opens_no_english(opened):
    change_settings(languages=["de"])
    assert answers(EDITS | {"before": "Vielen Dank "})[0]["edits"]
    assert answer(started(), "Vielen Dank ")[0].startswith("für")
    assert opened == ["german", "german"]


def test_switching_the_pretrained_model_off_frees_it(folder, two_languages, monkeypatch):  # noqa: F811
    monkeypatch.setitem(neural.MODELS, "135M", neural.HubModel(str(folder), 1))
    writer = WriterSession(Shared(foretext.load(), None, Overrides()), owner=True)
    for languages in (("en",), ("de", "en")):
        writer.follow(Settings(neural=True, languages=languages))
        writer.follow_neural()
        until(lambda: writer.shared.neural.tokens)
        assert writer.refinement(lambda predictor: predictor.edits("Thank you "))()
    tokens = weakref.ref(writer.shared.neural.tokens)
    writer.shared.neural.switch(False)
    assert tokens() is None


def test_the_library_frees_a_pretrained_model_with_its_last_predictor(folder, trained):  # noqa: F811
    refined = foretext.load(trained("we like tea\n" * 3), neural=folder)
    assert refined.suggest("we ") and foretext.load(refined.model, neural=folder).neural is refined.neural
    tokens, without = weakref.ref(refined.neural), refined.replace(neural=None)
    del refined
    gc.collect()
    assert tokens() is None and without.suggest("we ")


def test_what_was_predicted_before_a_lesson_is_freed_without_a_collection(english, tmp_path):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db")
    predictor.learn("Thank you very much.")
    gc.disable()
    try:
        predictor.edits("I am looking forw")
        old = weakref.ref(predictor.decoders[0].mixture)
        predictor.learn("See you soon.")
        predictor.edits("See")
        assert old() is None
    finally:
        gc.enable()
        predictor.profile.close()
