"""What release 0.1 saved opens whole, and answers as it did."""

import json
import shutil

import pytest
from pytest import approx

import foretext
from foretext.profile import Profile
from foretext.profile.exchange import export_profile, import_profile
from tests.support import words


@pytest.mark.parametrize("name", ["counts.foretext", "classes.foretext"])
def test_a_model_answers_as_recorded(released, name):
    answers = json.loads((released / "answers.json").read_text())[name]
    predictor = foretext.load(released / name, plain=True)
    assert {text: predictor.model.score(text) for text in answers["score"]} == approx(answers["score"], abs=1e-4)
    assert {text: words(predictor.predict(text)) for text in answers["plain"]} == answers["plain"]


def test_word_classes_still_take_part(released):
    """The expected figures are what release 0.1 gives."""
    predictor = foretext.load(released / "classes.foretext")
    assert predictor.explain("Can you help ", "me").parts == approx(
        {"n-grams": 0.542722, "word classes": 0.440070}, rel=1e-5
    )


def test_a_profile_and_its_export_migrate_whole(released, english, tmp_path):
    exported = (released / "profile.json").read_text("utf-8")
    opened, imported = (
        Profile(shutil.copyfile(released / "profile.db", tmp_path / "old.db")),
        Profile(tmp_path / "new.db"),
    )
    import_profile(imported, [exported], "export")
    for profile in (opened, imported):
        assert json.loads(export_profile(profile)) == json.loads(exported) | {"foretext_profile": 2, "entries": []}
        assert "Zorvik" in words(foretext.load(english.model, profile=profile).suggest("Zor"))
