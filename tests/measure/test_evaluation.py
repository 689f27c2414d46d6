import json
import subprocess
import sys

import numpy as np
import pytest
from pytest import approx

import foretext
from foretext.measure.estimates import ratio
from foretext.measure.evaluation import accuracy, perplexity
from foretext.measure.texts import Text
from foretext.measure.typist import words_of
from foretext.text.tokenizer import Tokenizer


def test_accuracy_by_hand(trained):
    predictor = foretext.load(trained("go north\n" * 3 + "go south\n" * 2), method="add-k")
    texts, log = [Text("a", ["go north", "go south"]), Text("b", ["go west"])], []
    first, second, both = accuracy(predictor, texts, 1, lambda _, trial: log.append(trial))
    assert [trial.rank for trial in log] == [1, 1, 1, 2, 1, None]
    assert (first["top1"], first["top3"], first["score"]) == approx((100 * 3 / 4, 100, 100 * (3 + 3 + 3 + 2) / 12))
    assert first["saved"] == approx(100 * ((2 + 4) + (2 + 3)) / 16)  # "south" shows after its s
    assert (second["top1"], both["top1"], both["predictions"]) == (50, (75 + 50) / 2, 6)


def test_perplexity_by_hand(trained):
    # a, b, </s> and <unk>; each context was seen once
    [_, both] = perplexity(trained("a b\n", order=2, method="add-k"), [Text("t", ["a z"])])
    a, unknown, end = 2 / 5, 1 / 5, (1 + 1) / (3 + 4)
    assert both["perplexity"] == approx((a * unknown * end) ** (-1 / 3))
    assert (both["perplexity_known"], both["unknown_rate"]) == approx(((a * end) ** (-1 / 2), 100 / 3))


def test_intervals_cover_the_truth_though_words_cluster_in_lines():
    chance, covered = np.random.default_rng(0), 0
    for _ in range(400):
        words = chance.integers(1, 40, 200)
        low, high = ratio(chance.binomial(words, chance.uniform(0, 0.6, 200)), words).interval()
        covered += low < 0.3 < high
    assert 365 <= covered <= 395


def test_words_are_right_in_other_languages():
    line = "l’école हिन्दी किताबें don't 3 @me"
    assert [word for _, word in words_of(line, Tokenizer())] == ["l’", "école", "हिन्दी", "किताबें", "don't", "3", "@me"]


@pytest.mark.parametrize(("name", "every"), [("aac/dev.txt", 1), ("hc-en/dev/twitter.txt", 8)])
def test_the_outside_scorer_agrees(data, beside_data, english, name, every):
    scorer = beside_data("tools/score.py")
    theirs = json.loads(subprocess.check_output([sys.executable, scorer, "--every", str(every), data / name]))
    lines = [line.strip() for line in (data / name).read_text().split("\n")][::every]
    ours = accuracy(english, [Text(name, lines)], 0)[-1]
    assert [ours[key] for key in ("top1", "top3", "score")] == approx(
        [theirs[key] for key in ("top1", "top3", "score")], abs=0.05
    )
