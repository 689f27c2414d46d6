import pytest

from foretext.lm.pretrained.window import last_tokens

TEXT = " ".join(f"word{n}" for n in range(2000))


def words(text):
    return text.split(" ")


def test_a_short_text_is_read_whole_less_its_trailing_spaces():
    assert last_tokens("Hi,\nyou  ", list, 383) == list("Hi,\nyou")
    assert last_tokens("Hi\n", list, 383) == list("Hi\n")
    assert last_tokens("Hi\n \n\n", lambda text: [text], 383) == ["Hi", "\n", "\n"]
    assert last_tokens("", list, 383) == []


def test_the_start_moves_seldom_and_falls_between_words():
    windows = [last_tokens(TEXT[:end], words, 383) for end in range(2048, 2048 + 10 * 512)]
    assert 5 <= len({window[1] for window in windows}) <= 25
    assert {window[0] for window in windows} == {""}


def test_a_sliding_tail_gives_the_same_window_as_the_whole_text():
    for end in range(3000, 4000, 37):
        assert last_tokens(TEXT[end - 2000 : end], words, 383) == last_tokens(TEXT[:end], words, 383)


def test_a_trailing_space_never_moves_the_start():
    for text in (TEXT[:end].rstrip() for end in range(1000, 1600)):
        assert last_tokens(text + " ", words, 383) == last_tokens(text, words, 383)


@pytest.mark.parametrize("unit", ["word ", "x", "a\n", "語"])
def test_only_the_end_of_a_huge_text_is_encoded(unit):
    assert 900 <= len(last_tokens(unit * 1_000_000, list, 10**9)) <= 1500


def test_dense_text_is_cut_in_strides_of_tokens():
    windows = [last_tokens("".join(map(chr, range(256, 256 + n))), list, 383) for n in range(384, 1024)]
    assert all(256 <= len(window) <= 383 for window in windows)
    assert len({window[0] for window in windows}) == (1024 - 384) // 128
