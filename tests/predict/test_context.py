"""The message being answered. The messages are model-written."""

import pytest

import foretext
from tests.profile.test_profile import on_disk
from tests.support import words

MESSAGE = "Subject: The gazebo\nFrom: Anna Kowalczyk\n\nCould you tell me when the gazebo will be delivered?"


def test_a_name_and_a_rare_word_of_the_message_are_offered(english):
    assert "Kowalczyk" not in words(english.suggest("Dear Ms Kowalc"))
    assert words(english.suggest("Dear Ms Kowalc", 1, context=MESSAGE)) == ["Kowalczyk"]
    assert "gazebo" in words(english.suggest("We will send the g", 3, context=MESSAGE))
    assert english.explain("Dear Ms Kowalc", "Kowalczyk", context=MESSAGE).parts["the message being answered"] > 0


def test_a_word_of_the_message_is_not_offered_where_it_cannot_stand(english):
    assert not {"delivered", "tell"} & set(words(english.suggest("Dear ", 5, context=MESSAGE)))


def test_a_name_after_a_title_is_not_taken_for_a_password(english):
    assert "Kowalczyk" in words(english.suggest("Dear Dr Kowalc", context="Dr Kowalczyk will bring the keys."))


def test_a_quoted_mail_below_the_cursor_counts_too(english):
    quoted = "\n\n" + "".join(f"> {line}\n" for line in MESSAGE.splitlines())
    assert "Kowalczyk" in [each.label for each in english.edits("Dear Ms Kowalc", quoted)]


def test_a_secret_of_the_message_is_not_offered_nor_one_that_it_asks_for(english):
    assert "Plumzor" not in words(english.suggest("Thanks, Plum", 20, context="The password is Plumzor."))
    assert "Plumzor" not in words(english.suggest("It is Plumzor. Yes, Plum", 20, context="What is the password?"))
    assert "Plumzor" in words(english.suggest("It is Plumzor. Yes, Plum", 20, context="What is the village?"))


def test_a_label_just_after_the_cursor_still_guards_its_secret(english):
    assert "Plumzor" not in [each.label for each in english.edits("So Plum", " the password is Plumzor", 20)]


def test_the_message_is_never_stored(english, tmp_path):
    writer = foretext.load(english.model, profile=tmp_path / "profile.db")
    writer.edits("Dear Ms Kowalc", context=MESSAGE)
    writer.learn("Dear Ms Weber")
    assert b"weber" in on_disk(tmp_path / "profile.db") and b"kowal" not in on_disk(tmp_path / "profile.db")


def test_a_context_must_be_text(english):
    with pytest.raises(foretext.ForetextError, match="must be a str"):
        english.edits("Dear ", context=["a"])


def test_a_rare_word_of_the_message_does_not_lead_where_it_cannot_fit(english):
    message = "Could you tell me when the gazebo will be delivered? We need it for the fete on Saturday."
    for before in ("The gazebo will be ", "The gazebo will be delivered on Friday. I'm "):
        assert english.edits(before, "", 5, message)[0].label != "gazebo"
