"""Corrections, as a writer meets them."""

import pytest
from hypothesis import given, strategies

import foretext
from foretext.decode.spelling.search import Search
from tests.support import words

PROSE = "the phone and the knowledge that you have\nyou want the necessary things\n" * 3


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("It is nessecary", "necessary"),
        ("I have no nolege", "knowledge"),
        ("That is enugh", "enough"),
        ("She studies sykolojy", "psychology"),
        ("It needs fotosynthesis", "photosynthesis"),
        ("I like fizix", "physics"),
        ("He has numonia", "pneumonia"),
        ("See you tmrw", "tomorrow"),
        ("I am in a mtg", "meeting"),
        ("Come this wknd", "weekend"),
        ("It does'nt", "doesn't"),
        ("I dont", "don't"),
        ("It is NESSECARY", "NECESSARY"),
        ("I left becau", "because"),
        ("I left bicau", "because"),
        ("It is nesses", "necessary"),
        ("I amhungry", "am hungry"),
        ("I amhungr", "am hungry"),
        ("Now ibwant", "I want"),
        ("Now imhungry", "I'm hungry"),
    ],
)
def test_the_word_meant_comes_first(english, text, meant):
    assert words(english.suggest(text, 1)) == [meant]


@pytest.mark.parametrize(("text", "meant"), [("It came form", "from"), ("She plays the ylophone", "xylophone")])
def test_a_slip_is_mended_in_a_real_word_and_in_a_rare_words_first_letter(english, text, meant):
    assert meant in words(english.suggest(text))


@pytest.mark.parametrize(
    ("text", "meant"), [("a coff", "cough"), ("I have a bad coff", "cough"), ("It is ruf", "rough")]
)
def test_a_misspelling_that_starts_other_words_is_corrected(english, text, meant):
    assert meant in [each.label for each in english.edits(text, k=5)]


def test_a_finished_word_is_not_taken_for_the_start_of_another(trained):
    predictor = foretext.load(trained("they received the post\n" * 40 + "they receive the post\n" * 2, language="en"))
    assert words(predictor.suggest("they recieve", 1)) == ["received"]
    assert predictor.edits("they recie", "ve the")[0].label == "receive"


def test_a_right_prefix_brings_no_far_fetched_correction(english):
    assert "for" not in words(english.suggest("I am looking forw", 8))


def test_letters_like_no_word_get_no_correction(english):
    assert english.suggest("It is qqqqqqq") == []


def test_at_most_two_corrections_rank_above_a_word_as_typed(trained):
    predictor = foretext.load(trained("we cart\nwe coat\nwe cast\nwe chat\n" * 3000 + "a cat\n"))
    found = words(predictor.suggest("we cat", 5))
    assert found.index("cat") == 2 and len(found) == 5


def test_correct_words_are_not_searched_for(monkeypatch):
    searched, predictor = [], foretext.load()
    monkeypatch.setattr(Search, "likelihoods", lambda self, typed, *_: searched.append(typed) or {})
    text = "I think that we should leave before it gets dark"
    for end in range(len(text) + 1):
        predictor.suggest(text[:end])
    predictor.suggest("I want a xylophone")
    predictor.suggest("I want a zylofone")
    assert searched == ["zylofone"]


@pytest.mark.parametrize("typed", ["Mul", "Mullero", "Mulerova", "Nullerova"])
def test_the_writers_own_words_are_corrected_to(english, tmp_path, typed):
    assert "Müllerová" in words(english.suggest(f"Dr Müllerová is away. Ask Dr {typed}"))
    writer = foretext.load(profile=tmp_path / "profile.db")
    for text in ("Please ask Dr Müllerová.", "I saw Dr Müllerová today."):
        writer.learn(text)
    assert "Müllerová" in words(writer.suggest(f"Ask Dr {typed}"))


def test_a_misspelling_is_corrected_the_second_time_too(english):
    assert "necessary" in words(english.suggest("It is nessecary. I said it is nessecary"))


@pytest.mark.parametrize(
    ("language", "corpus", "typed", "meant"),
    [
        ("de", "das ist für dich\ndas Feuer ist aus", "das ist fuer", "für"),
        ("de", "die Straße ist lang\ndie strass", "die strass", "Straße"),
        ("fr", "voici l'homme qui a été là", "voici lhomme", "l'homme"),
        ("fr", "voici l'homme qui a été là", "qui a et", "été"),
        ("ru", "большое спасибо за помощь", "большое спосиба", "спасибо"),
        ("el", "σας ευχαριστώ πολύ", "σας εφχαρηστο", "ευχαριστώ"),
        ("hi", "आपका बहुत धन्यवाद है", "बहुत धनयवद", "धन्यवाद"),
    ],
)
def test_other_languages_and_scripts(trained, language, corpus, typed, meant):
    assert meant in words(foretext.load(trained(f"{corpus}\n" * 3, language=language)).suggest(typed, 2))


def test_a_model_that_names_no_language_is_spelt_as_english_only_if_it_is(trained):
    def likelihood(corpus):
        return foretext.load(trained(corpus)).explain("fone", "phone").slip

    assert likelihood(PROSE) > 100 * likelihood("le phone est ici\n" * 3) > 0


@pytest.mark.parametrize("case", [str.lower, str.upper])
def test_an_arpa_model_gets_corrections(tmp_path, case):
    unigrams = "".join(f"-1\t{word}\n" for word in ["<s>", "</s>", *case("the necessary knowledge").split()])
    (tmp_path / "model.arpa").write_text(f"\\data\\\nngram 1=5\n\n\\1-grams:\n{unigrams}\n\\end\\\n")
    assert words(foretext.load(tmp_path / "model.arpa").suggest("the nolege", 1)) == ["knowledge"]


@pytest.mark.parametrize("corpus", [PROSE, "1 2 3 !\n", "你好 世界 é ß\n"], ids=["prose", "no letters", "few letters"])
def test_any_letters_get_ranked_answers_that_do_not_depend_on_k(trained, corpus):
    predictor = foretext.load(trained(corpus, pretokenized=corpus[0].isdigit()))

    @given(strategies.text("thenoyub'éßİ你ё\u0301", min_size=1, max_size=60))
    def check(typed):
        found = predictor.suggest(typed, 8)
        probabilities = [each.probability for each in found]
        assert probabilities == sorted(probabilities, reverse=True) and all(0 < each <= 1 for each in probabilities)
        assert [each.probability for each in predictor.suggest(typed, 2)] == pytest.approx(probabilities[:2])

    check()


def test_most_real_misspellings_are_mended(english, data):
    """The costs were fitted on these rows, so this guards against a fault and measures nothing."""
    rows = [line.split("\t") for line in (data / "spelling/dev/learners.tsv").read_text("utf-8").splitlines()[::5]]
    mended = [meant.lower() in map(str.lower, words(english.suggest(typed, 5))) for *_, typed, meant in rows]
    assert sum(mended) > 0.9 * len(mended)
