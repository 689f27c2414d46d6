"""`--lexicon` and `--capitals`."""

import pytest
from pytest import approx

import foretext
from foretext.build.lexicon import read_lexicon
from foretext.corpus.lists import read_words
from foretext.text.tokenizer import Tokenizer
from tests.support import probabilities, words

TEXT = "it is definately here\nit is definitely here\nwe met in london\n" * 5


@pytest.fixture
def lexicon(tmp_path):
    def write(text, encoding="utf-8"):
        (tmp_path / "lexicon.txt").write_text(text, encoding, newline="")
        return tmp_path / "lexicon.txt"

    return write


@pytest.mark.parametrize("options", [{}, {"max_size": "1MB", "quantize": True, "min_lines": 2}])
def test_a_lexicon_decides_what_is_offered_and_supplies_words(trained, lexicon, options):
    listed = lexicon("it 900\nis 900\ndefinitely 50\nLondon 50\nwhatnot 1\nWhatsApp 20\nwell-known 5\n")
    model = trained(TEXT, lexicon=listed, **options)
    predictor = foretext.load(model)
    assert words(predictor.suggest("it is defin")) == ["definitely"] and "here" not in words(predictor.predict("", 50))
    assert words(predictor.suggest("on what")) == ["WhatsApp", "whatnot"] and "known" in words(
        predictor.suggest("a kn")
    )
    assert words(predictor.suggest("in lo", 1)) == ["London"] and sum(probabilities(model, ["it"])) == approx(1)


def test_a_profile_teaches_a_word_that_the_lexicon_lacks(trained, lexicon, tmp_path):
    predictor = foretext.load(trained(TEXT, lexicon=lexicon("it\nis\n")), profile=tmp_path / "profile.db")
    predictor.learn("it is here\n" * 2)
    assert "here" in words(predictor.suggest("it is h"))


@pytest.mark.parametrize(
    ("text", "encoding"), [("don’t\t3\r\n\r\nLondon\t1\r\n", "utf-16"), ("don't 3\nLondon 1", "utf-8-sig")]
)
def test_a_lexicon_reads_the_same_however_it_is_saved(trained, lexicon, text, encoding):
    assert trained(TEXT, lexicon=lexicon(text, encoding)).vocabulary.keys(3) == ["<unk>", "don't", "london"]


@pytest.mark.parametrize("pretokenized", [False, True])
@pytest.mark.parametrize(
    "text", ["tea,30\nbun,2\n", 'sep=;\nWort;Anzahl\n"tea";"30"\n;\nbun; 2;\n', "word count\ntea 30\nbun 2\n"]
)
def test_a_lexicon_from_a_spreadsheet_keeps_its_counts(tmp_path, text, pretokenized):
    (tmp_path / "a.csv").write_text(text)
    assert read_lexicon(tmp_path / "a.csv", Tokenizer(pretokenized=pretokenized)) == {
        "tea": ("tea", 30),
        "bun": ("bun", 2),
    }


@pytest.mark.parametrize(
    ("name", "text"), [("a.txt", "hello/MS\nTom/M\n"), ("a.dic", "2\n# note\nhello/ms po:noun\nTom/12,3\t4\n")]
)
def test_hunspells_flags_are_no_words(tmp_path, name, text):
    (tmp_path / name).write_text(text)
    assert read_lexicon(tmp_path / name, Tokenizer()) == {"hello": ("hello", 0), "tom": ("Tom", 0)}
    assert read_words(tmp_path / name) == ["hello", "Tom"]


def test_a_count_on_the_first_line_shows_a_hunspell_dictionary(lexicon):
    assert list(read_lexicon(lexicon("2\nNASA/M\ntea/sb\n"), Tokenizer())) == ["nasa", "tea"]
    assert list(read_lexicon(lexicon("TCP/IP\nand/or\n"), Tokenizer())) == ["tcp", "ip", "and", "or"]


def test_a_hunspell_dictionary_whose_affixes_would_be_lost_is_refused(tmp_path):
    (tmp_path / "en.dic").write_text("1\nwalk/D\n")
    (tmp_path / "en.aff").write_text("SFX D Y 1\nSFX D 0 ed .\n")
    with pytest.raises(foretext.ForetextError, match=r"Hunspell.*unmunch"):
        read_lexicon(tmp_path / "en.dic", Tokenizer())


@pytest.mark.parametrize(
    "text", ["New York\n", "New York\ntea 1\n", "tea,1,234\n", "tea 1 2\n", "tea -1\n", "tea nan\n", "12\n"]
)
def test_a_bad_lexicon_is_refused(trained, lexicon, text):
    with pytest.raises(foretext.ForetextError, match="one word a line"):
        trained(TEXT, lexicon=lexicon(text))


def test_capitals_follow_the_word_before(trained):
    text = "we saw the White House today\n" * 3 + "we saw a small house and the white house\n" * 9
    text += "we met at Manor House\nwe met at Opera House\n" + "see you in May\n" * 20 + "then we may go\n" * 3
    predictor = foretext.load(trained(text, capitals=True, max_size="1MB"))
    for typed, offered in {
        "the White ho": "House",
        "the white ho": "house",
        "a small ho": "house",
        "at Somerset ho": "House",  # after any name
        "Small ho": "house",  # a sentence's first capital makes no name
        "we ma": "may",
        "in ma": "May",
    }.items():
        assert words(predictor.suggest(typed, 1)) == [offered], typed
