"""Train each recipe in docs/recipes.md on hc-en/train, with its options and --public-text. Measure it on hc-en/test.

python -m benchmarks.recipes
"""

import json
import re
import shlex
import tempfile
from pathlib import Path

from spellchecker import SpellChecker

from benchmarks.texts import data, derived
from benchmarks.timing import FORETEXT, median_run, run, table
from foretext.sizes import show_size

PAGE = Path(__file__).parents[1] / "docs/recipes.md"


def main(model):
    words = derived("words.txt", SpellChecker(distance=1).word_frequency.words)
    row = table("recipe", "top-1", "top-3", "keys saved", "file", "training", "median query")

    def measure(name, path, training):
        found = json.loads(
            run(FORETEXT, "evaluate", data("hc-en/test"), "--model", path, "--only", "accuracy", "--json").output
        )
        rates = (f"{found[key]:.1f}" for key in ("top1", "top3", "saved"))
        row(name, *rates, show_size(Path(path).stat().st_size), training, f"{found['median_us']:.0f} µs")

    for name, options in re.findall(
        r"^foretext train corpus -o (\w+)\.foretext(.*)", PAGE.read_text().replace("\\\n", ""), re.M
    ):
        chosen = [words if each == "words.txt" else each for each in shlex.split(options)]
        trained = median_run(1, FORETEXT, "train", data("hc-en/train"), "--public-text", "-o", model, *chosen)
        measure(name, model, f"{trained.seconds:.1f} s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder, "model"))
