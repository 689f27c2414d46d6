"""Scoring beside KenLM's Python module and its `query`; and whether the scores agree.

python -m benchmarks.scoring         # needs cmake, Boost and `pip install kenlm`
"""

import tempfile
from functools import partial
from itertools import islice, product
from pathlib import Path

import kenlm as module
import numpy as np

import foretext
import foretext.kenlm
from benchmarks.peers import kenlm
from benchmarks.texts import WORK, data, derived, files, lines, pretokenized, tokenized
from benchmarks.timing import FORETEXT, median_run, run, table, timed


def models(name, text, folder):
    """An unpruned 5-gram model of a text: our file, and KenLM's probing binary, which is kept."""
    ours, binary = folder / f"{name}.foretext", WORK / f"{name}.kenlm"
    run(FORETEXT, "train", text, "--pretokenized", "-o", ours)
    if not binary.exists():
        run(FORETEXT, "convert", ours, folder / "peer.arpa")
        run(kenlm("build_binary"), "probing", folder / "peer.arpa", folder / "peer.bin")
        (folder / "peer.bin").rename(binary)
    return ours, binary


def one_by_one(model, sentences):
    return sum(map(model.score, sentences))


def word_by_word(maker, model, sentences):
    total, state, after = 0.0, maker.State(), maker.State()
    for sentence in sentences:
        model.BeginSentenceWrite(state)
        for word in [*sentence.split(), "</s>"]:
            total += model.BaseScore(state, word, after)
            state, after = after, state
    return total


def race(row, label, sentences, mine, theirs):
    """Each call returns the sentences' total. They take turns, and the first turn only warms up."""
    turns = np.array([[timed(partial(call, sentences)) for call in (mine, theirs)] for _ in range(4)][1:])
    assert np.allclose(turns[:, 0, 1], turns[:, 1, 1], rtol=1e-6), "the scores differ"
    tokens = sum(len(each.split()) + 1 for each in sentences)
    ours, peer = np.median(turns[:, :, 0], axis=0) / tokens * 1e9
    row(label, f"{ours:.0f} ns", f"{peer:.0f} ns", f"{peer / ours:.2f}x")


def calls(row, name, ours, binary, sentences):
    model, layer, peer = foretext.open_model(ours), foretext.kenlm.Model(ours), module.Model(str(binary))
    singly, peer_singly = partial(one_by_one, model), partial(one_by_one, peer)
    short = [" ".join(each.split()[:5]) for each in sentences]
    race(row, f"{name}: a sentence a call", sentences, singly, peer_singly)
    race(row, f"{name}: the same with foretext.kenlm", sentences, partial(one_by_one, layer), peer_singly)
    race(row, f"{name}: five words a call", short, singly, peer_singly)
    race(row, f"{name}: score_many", sentences, lambda text: model.score_many(text).sum(), peer_singly)
    by_word = partial(word_by_word, foretext.kenlm, layer), partial(word_by_word, module, peer)
    race(row, f"{name}: BaseScore", sentences[:4000], *by_word)


def largest_gaps(ours, theirs, sentences):
    """In log10: of a token, of a sentence beside the exact sum of KenLM's tokens, and beside its 32-bit sum."""
    gaps = np.zeros(3)
    for sentence, (bos, eos) in product(sentences, product([True, False], repeat=2)):
        mine, other = (np.array(list(each.full_scores(sentence, bos, eos)), float) for each in (ours, theirs))
        assert np.array_equal(mine[:, 1:], other[:, 1:]), "the n-gram lengths or the unknown words differ"
        total = ours.score(sentence, bos, eos)
        differences = np.abs(mine - other).max(), total - other[:, 0].sum(), total - theirs.score(sentence, bos, eos)
        gaps = np.maximum(gaps, np.abs(differences))
    return gaps


def main(folder):
    ptb, ptb_binary = models("ptb", data("ptb/train.txt.gz"), folder)
    large, large_binary = models("hc-en", pretokenized(), folder)
    test = list(lines(data("ptb/test.txt")))
    scored = derived("scored.txt", lambda: islice(islice(lines(pretokenized()), 0, None, 3), 190_000))

    row = table("time for a token", "foretext", "KenLM", "ratio")
    calls(row, "ptb", ptb, ptb_binary, test * 10)
    calls(row, "hc-en, training text", large, large_binary, list(lines(scored))[:60_000])
    calls(row, "hc-en, new text", large, large_binary, list(tokenized(lines(*files("hc-en/dev")))))

    row = table("whole process, 5.5M tokens", "foretext score", "query -v sentence", "ratio")
    repeated = derived("ptb-repeated.txt", lambda: test * 67)
    for name, ours, binary, text in (("ptb", ptb, ptb_binary, repeated), ("hc-en", large, large_binary, scored)):
        mine = median_run(3, FORETEXT, "score", "--model", ours, stdin=text)
        theirs = median_run(3, kenlm("query"), "-v", "sentence", binary, stdin=text)
        unknown = [line.split()[2] for line in mine.output.splitlines()]
        assert unknown == [line.split()[3] for line in theirs.output.splitlines()], "the unknown words differ"
        row(name, f"{mine.seconds:.2f} s", f"{theirs.seconds:.2f} s", f"{theirs.seconds / mine.seconds:.2f}x")

    row = table("largest log10 gap on ptb/test", "a token", "a sentence", "a sentence, summed by KenLM")
    run(FORETEXT, "convert", ptb, folder / "ptb.arpa")
    for name, path in (("from our file", ptb), ("from ARPA", folder / "ptb.arpa")):
        gaps = largest_gaps(foretext.kenlm.Model(path), module.Model(str(ptb_binary)), test)
        row(name, *(f"{gap:.1e}" for gap in gaps))


if __name__ == "__main__":
    WORK.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=WORK) as name:
        main(Path(name))
