"""Forgetting a word, removing an entry, and taking either back."""

import pytest

import foretext
from foretext.profile import Profile
from foretext.profile.exchange import export_profile, import_profile

ADDRESS = ("14 Mill Road,\nLeeds", "home")


@pytest.fixture
def writer(english, tmp_path):
    predictor = foretext.load(english.model, profile=tmp_path / "profile.db")
    predictor.add(*ADDRESS)
    return predictor


def on_disk(folder):
    return b"".join(each.read_bytes() for each in folder.glob("profile.db*")).lower()


def test_forget_takes_the_word_and_leaves_the_entry_of_that_name(writer):
    writer.learn("go home")
    said = writer.forget("home")
    assert writer.profile.entries() == [ADDRESS] and writer.profile.words() == [("go", 1)]
    assert "entry" in said and "kept" in said


def test_forget_still_takes_an_entry_that_is_no_learned_word(writer):
    writer.learn("the mill")
    writer.add("14 Mill")
    assert "Removed" in writer.forget("14 Mill") and "Removed" in writer.forget("home")
    assert writer.profile.entries() == [] and len(writer.profile.words()) == 2


@pytest.mark.parametrize("name", ["home", "14 Mill Road,\r\nLeeds "])
def test_remove_takes_the_entry_and_leaves_the_word(writer, tmp_path, name):
    writer.learn("home")
    writer.remove(name)
    assert writer.profile.words() == [("home", 1)] and b"leeds" not in on_disk(tmp_path)
    with pytest.raises(foretext.ForetextError, match="no entry"):
        writer.remove(name)


def test_an_entrys_text_does_not_name_another_by_its_shortcut(writer):
    writer.add("home")
    writer.profile.remove("home")
    assert writer.profile.entries() == [ADDRESS]


def test_a_word_goes_with_whatever_an_apostrophe_joins_to_it(writer, tmp_path):
    writer.learn("Zorvik Zorvik'll Zorvik’d've Zorvik's d'Zorvik Don Don'll don't O O'Brien it's s")
    for word in ("Zorvik", "Don", "O", "s"):
        writer.forget(word)
    assert dict(writer.profile.words()).keys() == {"don't", "O'Brien", "it's"} and b"zorvik" not in on_disk(tmp_path)


def test_adding_an_entry_again_keeps_its_shortcut_unless_it_gives_another(writer):
    writer.add(ADDRESS[0])
    assert writer.profile.entries() == [ADDRESS]
    writer.add(ADDRESS[0], "addr")
    assert writer.profile.entries() == [(ADDRESS[0], "addr")]


def test_an_export_carries_the_counts_of_a_blocked_word(writer, tmp_path):
    writer.learn("feed Zorvik soup\n" * 2)
    writer.block("Zorvik")
    exported, other = export_profile(writer.profile), Profile(tmp_path / "other.db")
    import_profile(other, [exported.decode()], "export")
    assert export_profile(other) == exported
    other.erase()
    other.block("soup")
    import_profile(other, [exported.decode()], "export")
    assert dict(other.words()) == {"feed": 2, "Zorvik": 2}


def test_what_was_removed_is_restored_whole(writer, tmp_path):
    profile = writer.profile
    profile.learn("Feed Zorvik, then Zorvik'll sleep\nZorvik Zorvik Quandle\n" * 2)
    profile.allow("Zorvik")

    def rows():
        return [profile.database.read(f"SELECT * FROM {table}") for table in ("grams", "forms", "rules", "entries")]

    before = rows()
    removed = [profile.forget_word("Zorvik"), profile.forget_word("Quandle"), profile.remove_entries([ADDRESS[0]])]
    assert not any(word in on_disk(tmp_path) for word in (b"zorvik", b"quandle", b"leeds"))
    for each in reversed(removed):
        profile.restore(each)
    assert rows() == before


def test_restoring_one_word_brings_back_no_other_that_was_forgotten_since(writer, tmp_path):
    writer.learn("feed Zorvik Quandle")
    removed = writer.profile.forget_word("Zorvik")
    writer.forget("Quandle")
    writer.profile.restore(removed)
    assert b"quandle" not in on_disk(tmp_path) and writer.profile.followers("", "feed", 5) == (1, [("zorvik", 1)])
