"""What a writer repeats is remembered beyond triples. The sentences are model-written."""

import pytest

import foretext
from foretext.profile import Profile
from foretext.profile.exchange import export_profile, import_profile
from tests.profile.test_profile import on_disk

# Triples cannot tell these apart after "of the".
STOCK = [
    "Your parcel left one of the depots in Zorvik this morning.",
    "Our office keeps one of the spare forms for late orders.",
    "Every van carries one of the blue crates at the back.",
]


@pytest.fixture
def desk(english, tmp_path):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db")
    for sentence in STOCK * 6:
        predictor.learn(sentence)
    return predictor


def long_grams(profile):
    return profile.database.read("SELECT * FROM grams WHERE first LIKE '% %' ORDER BY 1, 2, 3")


@pytest.mark.parametrize("sentence", STOCK)
def test_a_stock_sentence_comes_whole_after_two_words(desk, sentence):
    start = " ".join(sentence.split()[:2]) + " "
    assert sentence in [start + each.label for each in desk.edits(start, "", 5)]


def test_what_was_written_once_is_not_stored_at_length(tmp_path):
    profile = Profile(tmp_path / "profile.db")
    for _ in range(3):  # A draft is offered again at each sentence.
        profile.learn_draft([("", STOCK[0], "")], "one draft")
    assert long_grams(profile) == []
    for _ in range(3):
        profile.learn_draft([("", STOCK[0], "")], "another")
    assert {count for *_, count in long_grams(profile)} == {1}


def test_forget_and_erase_remove_them_and_undo_restores_them(desk, tmp_path):
    stored = long_grams(desk.profile)
    removed = desk.profile.forget_word("Zorvik")
    assert b"zorvik" not in on_disk(tmp_path / "profile.db") and long_grams(desk.profile)
    desk.profile.restore(removed)
    assert long_grams(desk.profile) == stored
    desk.profile.erase()
    assert b"depots" not in on_disk(tmp_path / "profile.db")


def test_an_export_carries_them(desk, tmp_path):
    other = Profile(tmp_path / "other.db")
    import_profile(other, [export_profile(desk.profile).decode()], "export")
    assert long_grams(other) == long_grams(desk.profile) != []
