import random
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from foretext.errors import ForetextError
from foretext.lm.pretrained import TokenModel
from foretext.lm.pretrained.primer import EVERYDAY, primer_path
from foretext.lm.pretrained.runtime import Runtime
from foretext.lm.pretrained.store import converted
from tests.lm.pretrained.reference import VOCABULARY, write_checkpoint


def spell(model, tokens):
    return b"".join(model.token_bytes[token] for token in tokens).decode()


def test_a_repeated_question_needs_no_pass(folder):
    model = TokenModel(folder)
    first = model.distribution([5, 6, 7])
    model.distribution([5, 6, 7, 8, 9])
    assert np.array_equal(model.distribution((5, 6, 7)), first)
    assert model.passes == 2
    assert first.dtype == np.float32
    assert not first.flags.writeable


def test_only_new_tokens_are_run(folder, monkeypatch):
    model, new, forward = TokenModel(folder), [], Runtime.forward

    def counting(self, tokens, known):
        new.append(len(tokens) - known)
        return forward(self, tokens, known)

    monkeypatch.setattr(Runtime, "forward", counting)
    text = list(range(100))
    for tokens in (text, [*text, 1], [*text, 2, 3], [9] * 50, [*text, 1, 4], [*text[:60], 7, 7], text[:30]):
        model.distribution(tokens)
    assert new == [100, 1, 2, 50, 1, 2, 1]


def test_threads_that_overflow_the_cache_get_the_answers_of_a_lone_caller(folder):
    def questions(seed):
        rng, tokens = random.Random(seed), [1]
        for _ in range(40):
            tokens = tokens[: rng.choice([len(tokens)] * 9 + [rng.randint(1, len(tokens))])]
            tokens = tokens + rng.choices(range(VOCABULARY), k=rng.choice([1, 1, 2, 20]))
            yield tokens

    shared, lone = TokenModel(folder, cache_bytes=0), TokenModel(folder)
    with ThreadPoolExecutor(8) as pool:
        answers = list(pool.map(lambda seed: [shared.distribution(tokens) for tokens in questions(seed)], range(8)))
    for seed, actual in enumerate(answers):
        np.testing.assert_allclose(actual, [lone.distribution(tokens) for tokens in questions(seed)], rtol=1e-4)


@pytest.mark.parametrize("tokens", [[], [-1], [VOCABULARY], [1] * 385])
def test_bad_tokens_are_refused(folder, tokens):
    with pytest.raises(ForetextError, match="1 to 384 tokens"):
        TokenModel(folder).distribution(tokens)


def test_all_text_is_plain_text(folder):
    model = TokenModel(folder)
    for text in ("", "<|endoftext|>", "naïve\u00ad 語 🙂\0\x7f\r\n"):
        assert spell(model, model.encode(text)) == text
    assert spell(model, model.encode("a\ud800b")) == "a\ufffdb"
    assert model.token_bytes[0] == model.token_bytes[VOCABULARY - 1] == b""
    assert model.encode_batch([" the", "", "he the"]) == [[259], [], [258, 259]]


def test_the_longest_window_fits(folder):
    model = TokenModel(folder)
    longest = max((model.window("x" * n) for n in range(1100)), key=len)
    assert len(longest) == 384
    assert model.distribution(longest).sum() == pytest.approx(1, abs=1e-4)
    assert spell(model, model.window("")) == EVERYDAY and spell(model, model.window("x" * 40)) == "\n" + "x" * 40


def test_a_primer_acts_as_the_tokens_that_it_was_taken_from(folder, tmp_path, monkeypatch):
    monkeypatch.setattr("foretext.lm.pretrained.primer.PRIMERS", tmp_path)
    bare, home = TokenModel(folder, quantized=False), converted(folder, quantized=False)
    runtime = Runtime(home)
    runtime.forward([7, 8, 9], known=0)
    np.save(primer_path(home), runtime.memory[:, :, :3])
    primed = TokenModel(folder, quantized=False)
    for tokens in ([1, 2], [1, 2, 3], [5] * 381, [1, 4]):
        np.testing.assert_allclose(primed.distribution(tokens), bare.distribution([7, 8, 9, *tokens]), rtol=1e-4)
    assert primed.distribution([5] * 384).sum() == pytest.approx(1, abs=1e-4)

    write_checkpoint(folder, "llama", seed=1)
    assert spell(bare, TokenModel(folder).window("")) == EVERYDAY  # other weights do not get it


def test_the_real_model_has_a_primer(real_model):
    assert spell(real_model, real_model.window("Hi")) == "\n\nHi"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Thank you very ", " much"),
        ("My dog is called Biscuit. Every morning, rain or shine, I go for a long walk with my", " dog"),
    ],
)
def test_the_real_model_predicts(real_model, text, expected):
    probabilities = real_model.distribution(real_model.window(text))
    assert spell(real_model, [probabilities.argmax()]) == expected
    assert probabilities.sum() == pytest.approx(1, abs=1e-3)


def test_the_real_model_reads_special_tokens_as_text(real_model):
    text = "<|endoftext|> <|im_start|>"
    assert spell(real_model, real_model.encode(text)) == text


def test_the_real_model_answers_alike_typed_or_pasted(real_model):
    tokens = real_model.window("We walked along the river until it was too dark to see the path. " * 10)[:129]
    typed = [real_model.distribution(tokens[:n]) for n in range(1, 130)]
    for length in (3, 33, 129):
        pasted = TokenModel().distribution(tokens[:length])
        np.testing.assert_allclose(pasted, typed[length - 1], rtol=1e-4)
