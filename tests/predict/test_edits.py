import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import foretext
from foretext.decode.selection import Option, choose
from foretext.text.language import language
from foretext.text.spacing import joined, space_after, space_before

PIECES = [
    *"   \n.,!?'’\"()-3é🙂",
    "I",
    "the",
    "thank",
    "you",
    "freind",
    "recie",
    "ve",
    "'s",
    "l'",
    "don",
    "amhungry",
    "\r\n",
]


def applied(edit, before, after):
    whole = before + after
    return f"{whole[: edit.start]}{edit.text}|{whole[edit.end :]}"


def results(predictor, text, k=8):
    """| is the cursor."""
    before, after = text.split("|")
    return [applied(each, before, after) for each in predictor.edits(before, after, k)]


@pytest.mark.parametrize(
    ("text", "result"),
    [
        ("See you tomor|", "See you tomorrow |"),
        ("See you tomor|.", "See you tomorrow|."),
        ("See you tomor| then", "See you tomorrow| then"),
        ("See you tomor|\n\nSam", "See you tomorrow |\n\nSam"),
        ("I will recie|ve the", "I will receive| the"),
        ("my freind|'s car", "my friend's| car"),
        ("my fre|ind’s car", "my friend’s| car"),
        ("Thank you very |indeed", "Thank you very much |indeed"),
        ("Hello. tomor|", "Hello. Tomorrow |"),
        ("It’s late and I don|", "It’s late and I don’t |"),
        ('He said "see you tomor|"', 'He said "see you tomorrow|"'),
        pytest.param("word " * 100_000 + "see you tomor|", "word " * 100_000 + "see you tomorrow |", id="long"),
    ],
)
def test_the_first_edit(english, text, result):
    assert results(english, text)[0] == result


def test_a_word_after_a_mark_brings_its_space(english):
    assert "Done. I |" in results(english, "Done.|") and "so (I |" in results(english, "so (|", 20)


def test_a_whole_word_is_its_own_best_reading_and_a_possessive_takes_no_plural(english):
    assert results(english, "to ca|t it", 1) == ["to cat| it"]
    assert "my friends's| car" not in results(english, "my freind|'s car")


def test_nothing_is_put_inside_a_number_or_a_link(english):
    assert results(english, "in 20|26") == results(english, "see https://exam|ple.org") == []


def test_kinds_and_order(english):
    found = english.edits("I am looking forw", "", 8)
    assert [(each.label, each.kind) for each in found[:2]] == [("forward to", "phrase"), ("forward", "word")]
    assert found[1:] == sorted(found[1:], key=lambda each: -each.probability) and 0.5 < found[0].probability <= 1
    assert english.edits("just becuase", "", 8)[0].kind == "correction"


@settings(max_examples=150)
@given(st.lists(st.sampled_from(PIECES), max_size=8).map("".join), st.integers(0, 40), st.integers(1, 8))
def test_an_edit_changes_only_the_word_at_the_cursor_and_doubles_no_space(english, text, cursor, k):
    before, after = text[:cursor], text[cursor:]
    found = english.edits(before, after, k)
    assert len({applied(each, before, after) for each in found}) == len(found) <= k
    for each in found:
        assert each.start <= len(before) <= each.end <= len(text)
        assert re.fullmatch(r"[\w'’]*", text[each.start : each.end])
        assert each.label in (each.text.strip(), f"{text[each.start : each.end]} → {each.text.strip()}")
        assert text[len(before) : each.end].lower() in each.label.lower()
        assert "  " not in text[: each.start][-1:] + each.text + text[each.end :][:1]


def test_spaces_follow_the_language():
    english, french, german = map(language, ("en", "fr", "de"))
    assert {space_before(text, english) for text in ["Done.", "so,", 'a "b"', "(a)", "🙂", "12", "dogs'"]} == {" "}
    assert {space_before(text, english) for text in ["", "Done. ", "a\n", "a (", 'a "', "a **", "well-"]} == {""}
    assert space_before("de l’", french) == space_after("l'", "", french) == space_before("er sagt „", german) == ""
    assert joined("merci", "!", french) == "merci !" and joined("thanks", "!", english) == "thanks!"
    assert space_after("merci", "!", french) == " " and space_before("„Ja“", german) == " "


def test_a_phrase_takes_a_slot_only_if_it_saves_more_than_a_word():
    word, phrase = Option(("a",), 0.5, 1.3), Option(("a", "b"), 0.2, 2.3)
    assert choose([word, phrase, Option(("c",), 0.1, 1.3)], 2) == [0, 1]  # 0.2 x 1 key more, against 0.1 x 1.3
    assert choose([word, phrase, Option(("c",), 0.18, 1.3)], 2) == [0, 2]
    assert choose([Option(("c",), 0.6, 1.3), word, Option(("a", "b"), 0.3, 2.3)], 2) == [0, 1]  # not without its word


def test_a_word_that_was_passed_over_gives_up_its_slot_unless_it_is_the_likeliest():
    options = [Option(("a",), 0.4, 1.3, True), Option(("b",), 0.2, 1.3, True), Option(("c",), 0.1, 1.3)]
    assert choose(options, 2) == [0, 2]


def test_a_name_is_written_as_the_writer_writes_it(writer):
    assert "WhatsApp" in [each.label for each in writer.edits("It is on Whatsa")]
    writer.learn("It is on Whatsapp now")
    assert "Whatsapp" in [each.label for each in writer.edits("It is on Whatsa")]


def test_a_small_letter_is_offered_beside_the_capital_that_the_word_before_calls_for(english):
    assert {"House", "house"} <= {each.label for each in english.edits("at the White hou", "", 5)}


def test_tab_gets_the_edit_that_saves_the_most():
    word, other = Option(("a",), 0.5, 1.3), Option(("c",), 0.1, 1.3)
    assert choose([word, Option(("a", "b"), 0.4, 2.3), other], 3) == [1, 0, 2]  # 0.4 x 2.3 keys, against 0.5 x 1.3
    assert choose([word, Option(("a", "b"), 0.2, 2.3), other], 3) == [0, 1, 2]
    assert choose([word._replace(saving=0.1), other], 2) == [1, 0]  # the word is typed out already


def test_phrases_do_not_vanish_after_a_mark(english):
    assert english.phrases("Great!") and [each.word for each in english.phrases("Great!")] == [
        each.word for each in english.phrases("Great! ")
    ]


@pytest.fixture
def writer(english, tmp_path):
    return foretext.load(english.model, profile=tmp_path / "profile.db")


def test_a_sign_off_in_many_letters_is_offered_whole(writer):
    for number in range(20):
        body = f"Here is the list for week {number}."
        writer.profile.learn_document(["Hi Priya,", body, "Kind regards,", "Margaret Thistlewood"])
    assert "Kind regards,\nMargaret Thistlewood |" in results(writer, "Kind r|")
    assert "regards,\nMargaret Thistlewood" in [each.word for each in writer.phrases("Thanks.\n\nKind r")]


def test_an_entry_is_offered_exactly_from_its_start_or_its_shortcut(writer, tmp_path):
    writer.add("14 Mill Road,\r\nLeeds LS1 4AB", shortcut="home")
    writer.add("van der Wijk")
    writer.add("eNiGmatix")
    for typed in ("14", "14 m", "ho", "home"):
        assert "I live at 14 Mill Road,\nLeeds LS1 4AB |" in results(writer, f"I live at {typed}|"), typed
    assert writer.edits("at home", "")[0][3:5] == ("14 Mill Road, ↵ Leeds LS1 4AB", "entry")
    assert "van der Wijk|." in results(writer, "Van d|.") and "eNiGmatix |" in results(writer, "eni|")
    assert "eNiGmatix" in [each.word for each in writer.suggest("an enig")]
    writer.remove("home")
    assert not [each for each in writer.edits("at home", "") if each.kind == "entry"]
    assert b"Mill Road" not in b"".join(each.read_bytes() for each in tmp_path.glob("profile.db*"))


@pytest.mark.parametrize("entry", [("",), (" \n",), ("a" * 6000,), ("a", "two words"), (None,), ("a\ud800",)])
def test_a_bad_entry_is_refused(writer, entry):
    with pytest.raises(foretext.ForetextError):
        writer.add(*entry)
