"""What each release saved opens whole, and answers as it did."""

import json
import shutil
from pathlib import Path

import pytest
from pytest import approx

import foretext
from foretext.profile import Profile
from foretext.profile.exchange import export_profile, import_profile
from foretext.profile.settings import Settings, read_settings, settings_path, write_private
from tests.support import words

FIRST, SECOND = "0e18429", "2fc197e"


@pytest.fixture(params=["small", "of real text"])
def released(request):
    """A folder for each release, of the files that it saved. released/make.py made the small ones."""
    if request.param == "small":
        return Path(__file__).with_name("released")
    return request.getfixturevalue("beside_data")("released")


@pytest.mark.parametrize("release", [FIRST, SECOND])
def test_each_model_answers_as_recorded(released, release):
    recorded = json.loads((released / release / "answers.json").read_text())
    assert recorded.keys() == {path.name for path in (released / release).glob("*.foretext")}
    for name, answers in recorded.items():
        check_answers(released / release / name, answers)


def check_answers(path, answers):
    predictor = foretext.load(path, plain=True)
    predictor.model.verify()
    assert {text: predictor.model.score(text) for text in answers["score"]} == approx(answers["score"], abs=1e-4)
    assert {text: words(predictor.predict(text)) for text in answers["plain"]} == answers["plain"]
    for text, probabilities in answers.get("network", {}).items():
        for word, probability in probabilities.items():
            [term] = [each for each in foretext.load(path).explain(f"{text} ", word).terms if each.name == "network"]
            assert term.probability == approx(probability, abs=1e-4)
    for text, parts_by_word in answers.get("parts", {}).items():
        for word, parts in parts_by_word.items():
            assert foretext.load(path).explain(f"{text} ", word).parts == approx(parts, rel=1e-4)


def test_word_classes_still_take_part(beside_data):
    """The expected figures are what release 0.1 gives."""
    predictor = foretext.load(beside_data("released") / FIRST / "classes.foretext")
    assert predictor.explain("Can you help ", "me").parts == approx(
        {"n-grams": 0.542722, "word classes": 0.440070}, rel=1e-5
    )


@pytest.mark.parametrize("release", [FIRST, SECOND])
def test_a_profile_and_its_export_migrate_whole(released, release, english, tmp_path):
    exported = (released / release / "profile.json").read_text("utf-8")
    opened, imported = (
        Profile(shutil.copyfile(released / release / "profile.db", tmp_path / "old.db")),
        Profile(tmp_path / "new.db"),
    )
    import_profile(imported, [exported], "export")
    for profile in (opened, imported):
        assert json.loads(export_profile(profile)) == {"entries": []} | json.loads(exported) | {"foretext_profile": 3}
        name = "Zorvik" if release == FIRST else "Thistlewood"
        assert name in words(foretext.load(english.model, profile=profile).suggest(name[:-3]))
    foretext.load(english.model, profile=opened).add("Station Road")
    assert ("Station Road", None) in Profile(tmp_path / "old.db").entries()


def test_the_settings_are_read_whole(released):
    write_private(settings_path(), (released / SECOND / "foretext-settings.json").read_text())
    assert read_settings() == Settings(False, ("de", "en"), ("example.com",), ("mail.example.org",))
