import argparse
from contextlib import closing
from pathlib import Path

import pytest

from foretext import ForetextError
from foretext.cli.lsp import define_lsp, start_session
from foretext.locations import default_profile
from foretext.predict import predictor
from foretext.profile import Profile
from foretext.profile.entries import Entry
from foretext.profile.settings import change_settings, settings_path
from foretext.serve.lsp.server import edits_and_problems
from foretext.serve.writer import neural
from tests.serve.browser.driving import settles


def started(*flags):
    define_lsp(parser := argparse.ArgumentParser())
    return start_session(parser.parse_args(flags))


def answer(writer, text):
    edits, problems = edits_and_problems(writer, text, "", 1)
    return edits[0].label, " ".join(problems)


def test_the_languages_are_the_writers_unless_a_flag_chooses(two_languages):
    assert started().predictor().languages == ["en"]
    change_settings(languages=["de", "en"])
    assert started().predictor().languages == ["de", "en"]
    assert started("--language", "en").predictor().languages == ["en"]


def test_settings_and_a_new_profile_are_followed_without_a_restart(two_languages):
    writer = started()
    change_settings(languages=["de"])
    assert answer(writer, "Vielen Dank ") == ("für", "")
    with closing(Profile(default_profile())) as profile:
        profile.add([Entry("Zorvik Lane", None)])
    assert answer(writer, "Zorv") == ("Zorvik Lane", "")


def test_writing_goes_on_with_a_damaged_profile_and_broken_settings(two_languages):
    change_settings(languages=["de"])
    Path(default_profile()).write_bytes(b"SQLite format 3\0" + bytes(100))
    writer = started()
    Path(settings_path()).write_text("{")
    word, problems = answer(writer, "Vielen Dank ")
    assert word == "für" and "not JSON" in problems and "profile, which is damaged" in problems


def test_a_neural_model_from_the_settings_is_tried_but_not_required(two_languages, monkeypatch):
    def missing(*choice):
        raise ForetextError("No runtime.")

    monkeypatch.setattr(predictor, "_token_model", missing)
    monkeypatch.setattr(neural, "TokenModel", missing)
    change_settings(neural=True)
    writer = started()
    warning = "Going on without the neural model. No runtime."
    settles(lambda: answer(writer, "Thank you very "), ("much", warning))
    for flag in ("--no-neural", "--plain"):
        writer = started(flag)
        assert answer(writer, "Thank you very ") == ("much", "")
        assert writer.shared.neural.status(writer.settings)["state"] == "off"
    with pytest.raises(ForetextError, match="No runtime"):
        started("--neural")
