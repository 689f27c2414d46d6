from math import log

import pytest

from benchmarks.lmchallenge_adapter import reply
from foretext import ForetextError


def test_next_words_come_with_log_probabilities(english):
    fields = reply(english, "predict\tThank you very \n").removesuffix("\n").split("\t")
    expected = english.predict("Thank you very", 20)
    assert fields[::2] == [each.word for each in expected]
    assert list(map(float, fields[1::2])) == pytest.approx([log(each.probability) for each in expected], abs=1e-5)


def test_a_completion_is_the_rest_of_the_word_and_never_a_correction(english):
    assert "air" in reply(english, "predict\tmy wheelch\n").split("\t")
    assert reply(english, "predict\tmy wheelvh\n") == "\n"


def test_other_commands(english):
    assert reply(english, "train\tsome text\n") == reply(english, "clear\n") == ""
    with pytest.raises(ForetextError, match="candidates"):
        reply(english, "predict\tI am \tthe\tthey\n")
