"""foretext.kenlm, by hand and beside KenLM's own module where that is installed."""

import copy
import gzip
import pickle
from itertools import product

import pytest
from pytest import approx

import foretext
from foretext import kenlm
from foretext.model.arpa import write_arpa

ARPA = """\\data\\
ngram 1=6
ngram 2=3
ngram 3=1

\\1-grams:
-99\t<s>\t-0.5
-1\t</s>
-2\t<unk>
-0.7\ta\t-0.1
-0.6\tb\t-0.25
-0.9\tc

\\2-grams:
-0.3\t<s> a
-0.2\ta b\t-0.05
-0.4\tb c

\\3-grams:
-0.1\ta b c

\\end\\
"""
ODD = ["", " ", "<unk>", "<s>", "a </s>", "<s> a b </s>", "a </s> b", "a\tb\nc\u00a0d", "é 🙂 a", "<UNK> a"]


@pytest.fixture
def model(tmp_path):
    (tmp_path / "a.arpa").write_text(ARPA)
    return kenlm.Model(tmp_path / "a.arpa")


def walk(module, model, words, bos=True):
    """Each word's figures, and the state after it."""
    state, rows, states = module.State(), [], []
    (model.BeginSentenceWrite if bos else model.NullContextWrite)(state)
    for word in words:
        after, again = module.State(), module.State()
        full = model.BaseFullScore(state, word, after)
        assert model.BaseScore(state, word, again) == full.log_prob and again == after
        rows += [full.log_prob, full.ngram_length, int(full.oov)]
        states.append(state := after)
    return rows, states


def test_by_hand(model):
    assert model.order == 3 and model.score(b"a b c") == approx(-0.3 - 0.2 - 0.1 - 1)
    assert model.perplexity("a b c") == approx(10 ** (1.6 / 4))
    assert next(model.full_scores("b", bos=False)) == approx((-0.6, 1, False))
    assert walk(kenlm, model, ["a", "b", "x y", "</s>"])[0] == approx([-0.3, 2, 0, -0.2, 2, 0, -2.3, 1, 1, -1, 1, 0])
    assert "a" in model and b"</s>" in model and "x" not in model and "<unk>" not in model


def test_a_state_holds_only_what_bears_on_the_next_word(model):
    def after(text):
        return walk(kenlm, model, text.split())[1][-1]

    assert after("c a b") == after("a b") != after("c b") and after("b c") == after("x") == kenlm.State()
    assert len({after("a"), after("b a"), copy.copy(after("a")), copy.deepcopy(after("a"))}) == 1


def test_a_model_pickles_and_a_missing_one_raises_oserror(model, tmp_path):
    assert pickle.loads(pickle.dumps(model)).score("a") == model.score("a")
    with pytest.raises(OSError, match="Check the path") as raised:
        kenlm.Model(tmp_path / "missing.arpa", kenlm.Config())
    assert isinstance(raised.value, foretext.ForetextError)


def test_a_model_of_raw_text_reads_each_word_as_it_reads_a_line(trained, tmp_path):
    trained("Well, we sail.\nWe row.\n").save(tmp_path / "m")
    model = kenlm.Model(tmp_path / "m")
    assert sum(walk(kenlm, model, ["WELL,", "we", "row.", "</s>"])[0][::3]) == approx(model.score("Well, we row."))


def test_another_models_state_is_harmless(model, trained, tmp_path):
    trained("a b c d e f g h i j k z").save(tmp_path / "m")
    state = walk(kenlm, kenlm.Model(tmp_path / "m"), ["z"])[1][0]
    assert state != kenlm.State() and model.BaseScore(state, "a", state) == approx(-0.7)


def assert_same(ours, theirs, lines, states=True):
    real = pytest.importorskip("kenlm")
    assert ours.order == theirs.order
    pairs = set()
    for line, (bos, eos) in product(lines, product([True, False], repeat=2)):
        # KenLM sums in 32 bits, so on a long line its total strays from the sum of its own terms.
        assert ours.score(line, bos, eos) == approx(theirs.score(line, bos, eos), abs=1e-4, rel=1e-6)
        mine, other = ([float(x) for row in each.full_scores(line, bos, eos) for x in row] for each in (ours, theirs))
        assert mine == approx(other, abs=1e-4)
    for line, bos in product(lines, [True, False]):
        words = [*line.split(" "), "</s>"]
        (mine, my_states), (other, other_states) = walk(kenlm, ours, words, bos), walk(real, theirs, words, bos)
        assert mine == approx(other, abs=1e-4)
        assert ours.perplexity(line) == approx(theirs.perplexity(line), rel=1e-4)
        assert [word in ours for word in words] == [word in theirs for word in words]
        pairs.update(zip(my_states, other_states, strict=True))
    if states:  # the same ones are equal
        assert len(pairs) == len({mine for mine, _ in pairs}) == len({other for _, other in pairs})


@pytest.mark.parametrize("change", [("", ""), ("<unk>", "<UNK>"), ("<unk>", "d")], ids=["plain", "<UNK>", "no <unk>"])
def test_odd_text_equals_kenlm(tmp_path, change):
    real = pytest.importorskip("kenlm")
    (tmp_path / "a.arpa").write_text(ARPA.replace(*change))
    ours, theirs = kenlm.Model(tmp_path / "a.arpa"), real.Model(str(tmp_path / "a.arpa"))
    # KenLM keeps an <unk> that it made up in its state, to no effect.
    assert_same(ours, theirs, [*ODD, "a b c", "c b a b x"], states="d" not in change)


@pytest.mark.parametrize("options", [{"order": 5}, {"order": 3, "min_count": 2}], ids=str)
def test_penn_treebank_equals_kenlm(data, trained, tmp_path, options):
    real = pytest.importorskip("kenlm")
    model = trained(gzip.decompress((data / "ptb/train.txt.gz").read_bytes()), pretokenized=True, **options)
    model.save(tmp_path / "m")
    write_arpa(model, tmp_path / "m.arpa")
    theirs, lines = real.Model(str(tmp_path / "m.arpa")), (data / "ptb/test.txt").read_text().splitlines()
    for name in ("m", "m.arpa"):
        assert_same(kenlm.Model(tmp_path / name), theirs, ODD + lines[::20])
