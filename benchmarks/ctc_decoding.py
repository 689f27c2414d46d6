"""Whether pyctcdecode finds the same beams with foretext.kenlm as with KenLM, and how long it takes.

python -m benchmarks.ctc_decoding    # needs `pip install kenlm`

pyctcdecode asks for NumPy 1, which foretext cannot use, so it is installed apart and without its requirements.
The speech is made up: each letter of a sentence from ptb/test is one frame, with noise.
"""

import json
import string
import subprocess
import sys
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

from benchmarks.texts import WORK, data, lines
from benchmarks.timing import FORETEXT, run, table, timed

LABELS = ["", " ", "'", *string.ascii_lowercase]
HOME = WORK / "pyctcdecode"


def frames(sentence, chance):
    """Log probabilities, with a blank after each letter."""
    path = [label for letter in sentence for label in (LABELS.index(letter), 0)]
    logits = 1.5 * chance.standard_normal((len(path), len(LABELS)))
    logits[np.arange(len(path)), path] += 7
    return logits - np.log(np.exp(logits).sum(axis=1, keepdims=True))


def decode(module, model, arpa):
    """In a process of its own, with `module` in the place of kenlm: print each sentence's beams, and the time."""
    sys.modules["kenlm"] = import_module(module)
    sys.path.append(str(HOME))
    from pyctcdecode import build_ctcdecoder
    from pyctcdecode.language_model import load_unigram_set_from_arpa

    decoder, chance = build_ctcdecoder(LABELS, model, load_unigram_set_from_arpa(arpa)), np.random.default_rng(0)
    spoken = [each for each in lines(data("ptb/test.txt")) if set(each) <= set(LABELS)][:40]
    decoder.decode(frames("warm up", chance))
    seconds, found = timed(lambda: [decoder.decode_beams(frames(each, chance), beam_width=50) for each in spoken])
    print(json.dumps([seconds, [[(text, score) for text, *_, score in beams] for beams in found]]))


def main(folder):
    if not HOME.exists():
        install = ["install", "--quiet", "--no-deps", "--target", HOME, "pyctcdecode==0.5.0", "pygtrie<3"]
        subprocess.run([sys.executable, "-m", "pip", *install], check=True)
    ours, arpa = folder / "ptb.foretext", folder / "ptb.arpa"
    run(FORETEXT, "train", data("ptb/train.txt.gz"), "--pretokenized", "-o", ours)
    run(FORETEXT, "convert", ours, arpa)

    def beams_with(module, model):
        seconds, found = json.loads(run(sys.executable, "-m", __spec__.name, module, model, arpa).output)
        texts = [[text for text, _ in beams] for beams in found]
        return seconds, texts, [score for beams in found for _, score in beams]

    peer_seconds, peer_texts, peer_scores = beams_with("kenlm", arpa)
    row = table("foretext.kenlm reading", "sentences with the same beams", "beams", "largest gap", "time, to KenLM's")
    for name, model in (("our file", ours), ("ARPA", arpa)):
        seconds, texts, scores = beams_with("foretext.kenlm", model)
        same = sum(mine == theirs for mine, theirs in zip(texts, peer_texts, strict=True))
        gap = f"{np.abs(np.subtract(scores, peer_scores)).max():.1e}" if same == len(texts) else "-"
        row(name, f"{same} of {len(texts)}", len(scores), gap, f"{seconds / peer_seconds:.2f}x")


if __name__ == "__main__":
    if sys.argv[1:]:
        decode(*sys.argv[1:])
    else:
        WORK.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=WORK) as name:
            main(Path(name))
