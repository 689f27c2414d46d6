"""Passwords and addresses are found by their distance from a label or a number. All the examples are model-written."""

import pytest

import foretext
from foretext.profile.lesson import lesson_of
from foretext.profile.profile import add_lesson
from tests.profile.test_profile import FAR, on_disk

PASSED_ON = [
    "These are my passwords:\nTV: one\nGas: two\nGym: three\nCar: four\nBank: plumzor",
    "I reset the password today. From now on use plumzor.",
    "Plumzor\n\nThat should be the pasword.",
    "Use plumzor as the psasword.",
    "The file is protected, so open it with plumzor",
    "Das Zahlenschloss geht mit Plumzor auf.",
    "Router key - plumzor",
    "To get on the wifi try plumzor",
    "Der Türcode heißt Plumzor.",
    "La clave del portal es plumzor.",
    "Pour le mot de passe, mets plumzor.",
    "She moved to 7 Plumzor Heights, Plumton.",
    "Wir wohnen am Plumzorer Ufer 7.",
    "Mándalo a la avenida de plumzor 7.",
    "J'habite au 7 bis, impasse des Plumzors.",
]


@pytest.fixture
def writer(english, tmp_path):
    return foretext.load(english.model, profile=tmp_path / "profile.db")


def offered(predictor, text):
    return " ".join(each.text for each in predictor.edits(text, "", 20)).lower()


def store_as_earlier_releases_did(predictor, text):
    with predictor.profile.database.writing() as connection:
        add_lesson(connection, lesson_of([line.split() for line in text.splitlines()] * 3, lambda _: False))


@pytest.mark.parametrize("text", PASSED_ON)
def test_a_secret_is_neither_stored_nor_offered_from_the_text(writer, tmp_path, text):
    writer.learn(text)
    assert b"plum" not in on_disk(tmp_path / "profile.db")
    assert "plumzor" not in offered(writer, f"{text}\n{FAR}So Plumz")


def test_a_password_of_ordinary_words_is_no_phrase(writer):
    for _ in range(3):
        writer.learn("The new password for the shed. It is purple kettle.")
    assert "kettle" not in offered(writer, "It is purple ")


def test_a_label_counts_though_it_was_pasted(writer):
    assert writer.profile.learn_draft([("Password:\n", "Plumzor.\n", ""), ("", "Plumzor.\n", "is the PIN")], "a") == 0


def test_a_label_that_comes_later_takes_back_what_the_draft_taught(writer, tmp_path):
    writer.learn("It is late.")
    writer.profile.learn_draft([("", "It is plumzor.", "")], "draft")
    assert b"plum" in on_disk(tmp_path / "profile.db")
    writer.profile.learn_draft([("", "It is plumzor. That is the password.", "")], "draft")
    assert b"plum" not in on_disk(tmp_path / "profile.db")
    assert dict(writer.profile.words()) == {"It": 1, "is": 1, "late": 1}


@pytest.mark.parametrize(
    ("stored", "typed", "secret"),
    [
        ("The wifi code is plumzor.", "So plum", "plumzor"),
        ("I changed the password. It is now kettle.", "I changed the password. It is now ", "kettle"),
        ("My new passphrase is kettle.", "My new passph", "kettle"),
        ("I live at 7 Plumzor Heights.", "In Plum", "plumzor"),
        ("I live at 7 Kettle Heights.", "I live at 7 ", "kettle"),
        ("Ich wohne in der Plumzorer Straße 7.", "In der Plum", "plumzor"),
    ],
)
def test_what_an_earlier_release_stored_is_held_back(writer, stored, typed, secret):
    store_as_earlier_releases_did(writer, stored)
    assert secret not in offered(writer, typed)


def test_a_model_of_somebodys_text_is_silent_after_a_label(tmp_path):
    model = foretext.train(texts=["so it is kettle"] * 3)
    assert "kettle" in offered(foretext.load(model), "so it is ")
    assert "kettle" not in offered(foretext.load(model, language="en"), "My password? so it is ")
    assert "the" in offered(foretext.load(model, language="en"), "My password? so it is ")
