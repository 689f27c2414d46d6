import gzip
import os
from itertools import pairwise

import numpy as np
import pytest
from pytest import approx

import foretext
from foretext.arpa.read import _sort_order, read_arpa
from foretext.cli import main
from foretext.model.arpa import write_arpa
from foretext.outputs import Output
from tests.support import as_text, distribution, words, zipf_sentences

# No <unk>; some backoffs missing; "b c" is absent though "a b c" is there; one word holds a no-break space.
WILD = """A comment may come first, and quote a heading:
\\1-grams:
\\data\\
ngram  1=     6
ngram  2=     2
ngram  3=     1

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-0.6\tb\t-2.5e-1
-0.7 a -0.1
-.9\tc
-inf\tx\u00a0y

\\2-grams:
-0.2\ta b\t0.05
-0.3\t<s> a

\\3-grams:
-0.1\ta b c

\\end\\
"""


def read(tmp_path, text, encoding="utf-8"):
    (tmp_path / "a.arpa").write_bytes(text.encode(encoding))
    return read_arpa(tmp_path / "a.arpa")


@pytest.mark.parametrize(("end", "encoding"), [("\n", "utf-8"), ("\r\n", "utf-8-sig"), ("\r\n", "utf-16")])
def test_arpa_as_others_write_it(tmp_path, end, encoding):
    model = read(tmp_path, WILD.replace("\n", end), encoding)
    expected = {
        "a b c": -0.3 - 0.2 - 0.1 - 1,
        "a b a": -0.3 - 0.2 + (0.05 - 0.25 - 0.7) + (-0.1 - 1),
        "c": -0.5 - 0.9 - 1,
    }
    assert [model.score(line) for line in expected] == approx(list(expected.values()), abs=1e-6)
    assert model.score_many(expected).tolist() == approx(list(expected.values()), abs=1e-6)
    assert model.vocabulary.find("x\u00a0y") and words(foretext.load(model).predict("a b", 1)) == ["c"]
    with pytest.raises(foretext.ForetextError, match="no counts"):
        model.with_method("katz")


@pytest.mark.parametrize("name", ["a.lm", "a.3bo", "a.lm.gz", "a"])
def test_arpa_is_known_by_its_content(tmp_path, name):
    (tmp_path / name).write_bytes(gzip.compress(WILD.encode()) if name.endswith(".gz") else WILD.encode())
    assert main(["convert", str(tmp_path / name), str(tmp_path / "m.foretext")]) == 0
    for path in (tmp_path / name, tmp_path / "m.foretext"):
        assert foretext.open_model(path).score("c") == approx(-0.5 - 0.9 - 1)


@pytest.mark.parametrize("name", ["letter.txt", "letter.arpa"])
def test_convert_replaces_another_kind_of_file_only_if_forced(tmp_path, capsys, name):
    source, target = tmp_path / "a.arpa", tmp_path / name
    source.write_bytes(WILD.encode())
    target.write_text("Dear Sir")
    assert main(["convert", str(source), str(target)]) == 1 and target.read_text() == "Dear Sir"
    assert main(["convert", str(source), str(source), "--force"]) == 1 and "also an input" in capsys.readouterr().err
    assert main(["convert", str(source), str(target), "--force"]) == 0
    assert foretext.open_model(target).score("c") == approx(-0.5 - 0.9 - 1)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no modes")
def test_a_converted_model_is_no_more_readable_than_its_source(tmp_path):
    names = [tmp_path / name for name in ("a.arpa", "b.foretext", "c.foretext", "d.arpa")]
    names[0].write_bytes(WILD.encode())
    names[0].chmod(0o600)
    for source, target in pairwise(names):
        assert main(["convert", str(source), str(target)]) == 0 and target.stat().st_mode & 0o777 == 0o600


def test_markers_may_be_in_upper_case(tmp_path):
    text = WILD.replace("\tc\n", "\t<UNK>\n").replace("a b c", "a b <UNK>")
    for each in (text, text.replace("<s>", "<S>").replace("</s>", "</S>")):
        assert read(tmp_path, each).score("a b unseen") == approx(-0.3 - 0.2 - 0.1 - 1)


def test_upper_case_unk_is_a_word_beside_the_usual_one(tmp_path):
    model = read(tmp_path, WILD.replace("\tc\n", "\t<UNK>\n").replace("a b c", "a b b").replace("x\u00a0y", "<unk>"))
    assert model.vocabulary.find("<UNK>") and model.score("<UNK>") == approx(-0.5 - 0.9 - 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_irstlms_intermediate_format_is_refused(tmp_path, encoding):
    with pytest.raises(foretext.ForetextError, match=r"iARPA.*compile-lm"):
        read(tmp_path, "iARPA\n" + WILD, encoding)


def test_convert_takes_the_encoding_that_it_advises(tmp_path, capsys):
    (tmp_path / "a.arpa").write_bytes(WILD.replace("x\u00a0y", "café").encode("cp1252"))
    command = ["convert", str(tmp_path / "a.arpa"), str(tmp_path / "m")]
    assert main(command) == 1 and "--encoding cp1252" in capsys.readouterr().err
    assert main([*command, "--encoding", "cp1252"]) == 0
    assert foretext.open_model(tmp_path / "m").vocabulary.find("café")


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("-0.3\t<s> a", "high\t<s> a", "line 18: it should start"),
        ("-0.3\t<s> a", "0.3\t<s> a", "line 18: it should start"),
        ("-0.3\t<s> a", "-0.3\t<s>", "line 18: it has too few"),
        ("-0.3\t<s> a", "-0.3\t<s> a b", "line 18: it has too many"),
        ("-0.3\t<s> a", "-0.3\t<s> z", "line 18: it has a word"),
        ("-0.3\t<s> a", "-0.3\ta b", "line 18: this n-gram is listed twice"),
        ("-.9\tc", "-.9\tb", "line 13: this word is listed twice"),
        ("a b c", "b a c", "line 21: its first 2 words"),
        ("2=     2", "2=99999999999", "line 20: .* line 5 promised"),
        ("ngram  2", "gram 2", "line 5"),
        ("\\3-grams:", "\\4-grams:", "line 20"),
        ("\\end\\\n", "", "line 23: .*the file ends"),
    ],
)
def test_a_malformed_file_names_its_line(tmp_path, old, new, message):
    with pytest.raises(foretext.ForetextError, match=message):
        read(tmp_path, WILD.replace(old, new))


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"order": 1},
        {"min_count": 2},
        {"method": "katz"},
        {"max_size": "20kB"},
        {"vocabulary_size": 40},
        {"min_count": 999},
    ],
    ids=str,
)
def test_a_round_trip_keeps_every_probability(trained, tmp_path, options):
    sentences = zipf_sentences(2000)
    model = trained(as_text(sentences), **options)
    write_arpa(model, tmp_path / "a.arpa.gz")
    imported = read_arpa(tmp_path / "a.arpa.gz", Output(tmp_path / "a.foretext"))
    for context in ([], ["unseen"], *sentences[:10]):
        assert distribution(imported, context) == approx(distribution(model, context), rel=2e-5)
    write_arpa(imported, tmp_path / "b.arpa")
    lines = as_text(zipf_sentences(50, seed=1)).splitlines()
    assert read_arpa(tmp_path / "b.arpa").score_many(lines) == approx(model.score_many(lines), abs=1e-4)


def test_a_corpus_that_spells_the_markers_still_exports(trained, tmp_path):
    model = trained("<s> a </s> <unk>\n", pretokenized=True)
    write_arpa(model, tmp_path / "a.arpa")
    assert read_arpa(tmp_path / "a.arpa").score("<s>_ a </s>_ <unk>") == approx(
        model.score("<s> a </s> <unk>"), abs=1e-4
    )


def test_scores_cannot_be_exported(trained, tmp_path):
    with pytest.raises(foretext.ForetextError, match="backoff probabilities"):
        write_arpa(trained("a b", method="stupid-backoff"), tmp_path / "a.arpa")


@pytest.mark.parametrize("bits", [0, 5, 40, 63])
def test_keys_of_any_width_sort_stably(bits):
    keys = np.random.default_rng(0).integers(0, 2**bits, 1000).repeat(2)
    assert np.array_equal(_sort_order(keys), keys.argsort(kind="stable"))


@pytest.mark.parametrize("name", ["m.arpa", "m.ARPA.gz"])
def test_the_name_of_an_output_chooses_arpa(trained, tmp_path, name):
    path, opened = tmp_path / name, gzip.open if name.endswith(".gz") else open
    for write in (lambda: trained("a b", output=path), lambda: trained("a b").save(path)) * 2:
        write()
        with opened(path, "rb") as file:
            assert b"\n\\data\\\nngram 1=5\n" in file.read()


@pytest.mark.parametrize("options", [{}, {"sentences": True, "stop_words": "english"}, {"vocabulary_size": 5}], ids=str)
def test_a_model_of_raw_text_keeps_its_tokeniser_through_arpa(trained, tmp_path, options):
    model, line = trained("Thank you, Sam. Thank you all!\nSam sails, Kim rows.\n", **options), "Thank you, Kim. Bye!"
    write_arpa(model, tmp_path / "a.arpa")
    main(["convert", str(tmp_path / "a.arpa"), str(tmp_path / "b.foretext")])
    main(["convert", str(tmp_path / "b.foretext"), str(tmp_path / "c.arpa")])
    for name in ("a.arpa", "b.foretext", "c.arpa"):
        assert foretext.open_model(tmp_path / name).score(line) == approx(model.score(line), abs=1e-4)


@pytest.mark.parametrize("note", ["{", "{}", '{"reading": {"drop": 3}}'])
def test_a_damaged_comment_is_refused(tmp_path, note):
    (tmp_path / "a.arpa").write_text(f"# foretext {note}\n{WILD}", "utf-8")
    with pytest.raises(foretext.ForetextError, match="line 1: foretext's comment"):
        foretext.open_model(tmp_path / "a.arpa")
