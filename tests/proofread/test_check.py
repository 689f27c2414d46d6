"""`Predictor.check`, and the same corrections in the bar. The sentences are model-written."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import foretext
from foretext.predict.predictor import MAX_CHECKED
from foretext.proofread.cases import Cases

REAL_WORDS = [
    ("They lost ", "there", " homes in the flood.", "their"),
    ("Spain is not bigger ", "then", " France.", "than"),
    ("I did not ", "no", " what to say.", "know"),
    ("We could ", "of", " gone by train.", "have"),
    ("She ate ", "a", " apple for lunch.", "an"),
    ("I stayed in ", "be cause", " it rained.", "because"),
    ("I think ", "your", " going to like it.", "you're"),
]


def found(predictor, text):
    return [(text[each.start : each.end], *each.replacements[:1]) for each in predictor.check(text)]


@pytest.mark.parametrize(("before", "written", "after", "meant"), REAL_WORDS)
def test_a_wrong_real_word_is_found_and_the_right_one_is_not(english, before, written, after, meant):
    assert found(english, before + written + after) == [(written, meant)]
    assert found(english, before + meant + after) == []


@pytest.mark.parametrize(("before", "written", "after", "meant"), REAL_WORDS)
def test_the_bar_mends_it_by_the_words_after_it(english, before, written, after, meant):
    edit, text = english.edits(before + written, after, 5)[0], before + written + after
    assert text[: edit.start] + edit.text + text[edit.end :] == before + meant + after


@pytest.mark.parametrize(("text", "label"), [("We could of", "have"), ("I stayed in be cause", "because")])
def test_the_bar_mends_it_at_the_end_of_a_text_too(english, text, label):
    assert label in [each.label for each in english.edits(text, "", 5)]


def test_a_right_word_is_not_crowded_by_its_homophones(english):
    assert {each.kind for each in english.edits("It is one of", "", 5)} <= {"word", "phrase"}


def test_misspellings_keep_their_places_capitals_and_apostrophes(english):
    text = "😀 It’s late.\r\n\r\nBecos I dont have the the adress, I haveto ask."
    expected = [
        ("Becos", "Because"),
        ("dont", "don’t"),
        ("the the", "the"),
        ("adress", "address"),
        ("haveto", "have to"),
    ]
    assert found(english, text) == expected


@pytest.mark.parametrize(
    "text",
    [
        "I met Siobhan Kowalczyk and Priyanka in Tonbury.",
        "See https://exampel.com/teh or write to teh@exampel.com, @recieve or #definately.",
        "Call `recieve teh` first, then recieve_all(), myRecieve and src/recieve.py.",
        "Run this:\n```\nrecieve teh adress\n```\nThen wait.",
        "We deploy with kubectl. The kubectl tool reads the same file.",
        "The colour of the theatre, or the color of the theater.",
        "",
        " \n",
    ],
)
def test_names_links_code_and_terms_are_left_alone(english, text):
    assert found(english, text) == []


def test_a_repeated_misspelling_is_no_term(english):
    assert found(english, "I need a sertificate. The sertificate is late.") == [("sertificate", "certificate")] * 2


def test_a_kept_word_is_left_alone_and_a_blocked_one_is_never_offered(english, tmp_path):
    predictor, text = foretext.load(english.model, profile=tmp_path / "profile.db"), "It is late becos of the adress."
    assert len(found(predictor, text)) == 2
    predictor.keep("becos")
    predictor.block("address")
    [mistake] = predictor.check(text)
    assert text[mistake.start : mistake.end] == "adress" and "address" not in mistake.replacements
    predictor.profile.close()


def test_a_replacement_is_in_the_writers_variety(english):
    assert found(english, "My neighbour loves the colour. It is his favrite.") == [("favrite", "favourite")]
    assert found(english, "My neighbor loves the color. It is his favrite.") == [("favrite", "favorite")]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        (
            "de",
            "Ich glaube, das er morgen kommt. Vieleicht bringt er die Gartenschlauchrolle.",
            [("das", "dass"), ("Vieleicht", "Vielleicht")],
        ),
        ("es", "Mañana voy ha comer con mi madre. Es muy inportante.", [("ha", "a"), ("inportante", "importante")]),
        ("fr", "Je vais a la gare. C'est beacoup trop loin.", [("a", "à"), ("beacoup", "beaucoup")]),
        (
            ["de", "en"],
            "Ich komme vieleicht morgen. They lost there homes.",
            [("vieleicht", "vielleicht"), ("there", "their")],
        ),
    ],
)
def test_other_languages(language, text, expected):
    assert found(foretext.load(language=language), text) == expected


def test_after_one_key_only_the_changed_sentence_is_read(english, monkeypatch):
    text, read, cases = "It rained all week. They lost there homes. We sent food", [], Cases.of
    english.check(text)
    monkeypatch.setattr(Cases, "of", lambda self, tokens: read.extend(tokens) or cases(self, tokens))
    assert found(english, text + "s") == [("there", "their")]
    assert [[token.written for token in each] for each in read] == [["We", "sent", "foods"]]


def test_what_cannot_be_checked_is_refused(english):
    with pytest.raises(foretext.ForetextError, match="in parts"):
        english.check("a" * (MAX_CHECKED + 1))
    with pytest.raises(foretext.ForetextError, match="pretokenized"):
        foretext.load(foretext.train(texts=["a b c"], pretokenized=True)).check("a b")


@pytest.mark.parametrize("method", [None, "stupid-backoff"])
def test_a_small_model_of_ones_own_checks_too(method):
    model = foretext.train(texts=["the parcel arrived today", "the parcel is late"] * 20)
    assert found(foretext.load(model, method=method), "the parcle arrived today") == [("parcle", "parcel")]


@settings(max_examples=60, deadline=None, derandomize=True)
@given(
    st.lists(
        st.sampled_from(["teh", "there", " ", "\n", ". ", "`", "’", "é", "İ", "\0", "-", "a" * 700])
        | st.text(max_size=3)
    )
)
def test_any_text_gives_ordered_places_of_whole_words(english, parts):
    text, end = "".join(parts), 0
    for mistake in english.check(text):
        assert end <= mistake.start < mistake.end <= len(text) and text[mistake.start].isalpha()
        assert text[mistake.start : mistake.end] not in mistake.replacements
        end = mistake.end
