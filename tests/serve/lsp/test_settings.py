import argparse

import pytest

from foretext import ForetextError
from foretext.cli.lsp import define_lsp, load_with_settings
from foretext.predict import predictor
from foretext.profile.settings import change_settings


def loaded(*flags):
    define_lsp(parser := argparse.ArgumentParser())
    return load_with_settings(parser.parse_args(flags))


def test_the_languages_are_the_writers_unless_a_flag_chooses(two_languages):
    assert loaded().languages == ["en"]
    change_settings(languages=["de", "en"])
    assert (loaded().languages, loaded("--language", "en").languages) == (["de", "en"], ["en"])


def test_a_neural_model_from_the_settings_is_tried_but_not_required(two_languages, monkeypatch, capsys):
    def missing(choice):
        raise ForetextError("No extra.")

    monkeypatch.setattr(predictor, "_token_model", missing)
    change_settings(neural=True)
    for flags, warning in (([], True), (["--no-neural"], False), (["--plain"], False)):
        assert loaded(*flags).neural is None
        assert ("without the neural model. No extra." in capsys.readouterr().err) == warning
    with pytest.raises(ForetextError, match="No extra"):
        loaded("--neural")
