"""In a model of characters every symbol is a prediction. In a model of words, marks and tags are not."""

import pytest

import foretext

LINES = "the cat's box is 4 m wide.\nthe quick dog jumps over the fence.\n" * 5


@pytest.mark.parametrize("space", ["<sp>", "<space>", "_", "▁", "#", "|", "SPACE"])
@pytest.mark.parametrize("suffix", ["foretext", "arpa"])
def test_the_space_and_the_marks_are_predicted(trained, tmp_path, space, suffix):
    def spelt(text):
        return "".join(each if each == "\n" else f"{space if each == ' ' else each} " for each in text)

    trained(spelt(LINES), pretokenized=True, order=5, output=tmp_path / f"letters.{suffix}")
    predictor = foretext.load(tmp_path / f"letters.{suffix}")
    for before, symbol in (("the", space), ("the cat", "'"), ("box is ", "4"), ("m wide", ".")):
        assert predictor.suggest(spelt(before))[0].word == symbol
        assert predictor.edits(spelt(before), k=1)[0].text == f"{symbol} "
    assert not {"<s>", "</s>", "<unk>"} & {each.word for each in predictor.suggest(spelt("m wide."), 100)}


def test_a_model_of_words_still_withholds_its_tags_and_marks(trained):
    predictor = foretext.load(trained("i saw a <sp> cat .\ni saw a _ dog .\n" * 5, pretokenized=True))
    assert {each.word for each in predictor.suggest("i saw a ", 100)} == {"i", "saw", "a", "cat", "dog"}
