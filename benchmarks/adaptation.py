"""What `train --base en` gains on a writer's last 2,000 words, and what it loses on everyday English.

python -m benchmarks.adaptation                                   # the figures in docs/training.md
python -m benchmarks.adaptation --folder dev --every 20 mail-2    # while tuning
"""

import argparse
import json
import time

import foretext
from benchmarks.texts import data, files, lines
from benchmarks.timing import table
from foretext.measure.evaluation import accuracy
from foretext.measure.texts import Text


def figures(predictor, texts):
    return accuracy(predictor, texts)[-1]


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("writers", nargs="*", default=["desk", "mail-1"])
    parser.add_argument("--folder", choices=["dev", "test"], default="test", help="of writers and of everyday-en")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth line of everyday-en")
    options = parser.parse_args()
    everyday = [Text(path.name, list(lines(path))[:: options.every]) for path in files(f"everyday-en/{options.folder}")]
    english = foretext.load()
    general = figures(english, everyday)["saved"]
    row = table("writer", "model", "top-3", "keys saved", "on everyday-en", "training")
    for name in options.writers:
        messages = lines(data(f"writers/{options.folder}/{name}.jsonl"))
        text = Text(name, [json.loads(each)["text"].replace("’", "'") for each in messages]).last(2000, True)
        wall, cpu = time.perf_counter(), time.process_time()
        adapted = foretext.load(foretext.train(texts=text.history, base="en"))
        took = f"{time.perf_counter() - wall:.0f} s, {time.process_time() - cpu:.0f} s of CPU"
        mixed = foretext.load(foretext.train(texts=text.history), language="en")
        for label, predictor, *rest in (
            ("English", english, f"{general:.1f}", ""),
            ("n-grams of the text, mixed with English", mixed, "", ""),
            ("--base en", adapted, f"{figures(adapted, everyday)['saved']:.1f}", took),
        ):
            found = figures(predictor, [text])
            row(name, label, f"{found['top3']:.1f}", f"{found['saved']:.1f}", *rest)


if __name__ == "__main__":
    main()
