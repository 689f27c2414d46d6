"""The German, Spanish and French models: keys saved, alone and beside English. No figure depends on the machine.

python -m benchmarks.languages [accuracy] [together] [switching] [--every N] [--english FILE]

`accuracy` reads the test text, and the dialogue of the game Fish Fillets (Debian's `fillets-ng-data`), which no model
was trained on. The other two read the development text.
"""

import argparse
import re
from pathlib import Path

import numpy as np

import foretext
from benchmarks.texts import data, files, lines
from benchmarks.timing import table
from foretext.measure.evaluation import accuracy
from foretext.measure.texts import Text
from foretext.sizes import show_size

SLOTS = 5
_WORDS_AFTER_CHANGE = 4


def keys_saved(predictor, text):
    return accuracy(predictor, [Text("text", text)], SLOTS)[-1]["saved"]


def game_dialogue(folder, code):
    scripts = (path.read_text("utf-8") for path in sorted(folder.glob(f"*/dialogs_{code}.lua")))
    spoken = (line for script in scripts for line in re.findall(r'^dialogStr\("(.+)"\)', script, re.MULTILINE))
    return list(dict.fromkeys(line.replace('\\"', '"') for line in spoken))


def alone(options):
    row = table("language", "text", "included model", "plain `train`", "size of the plain model")
    for code in ("de", "es", "fr"):
        plain = foretext.train(files(f"everyday-{code}/train"), public_text=True)
        texts = {"test": list(lines(data(f"everyday-{code}/test.txt"))), "game": game_dialogue(options.game, code)}
        for name, text in texts.items():
            if text:
                predictors = foretext.load(language=code), foretext.load(plain)
                saved = (f"{keys_saved(each, text[:: options.every]):.1f}" for each in predictors)
                row(code, name, *saved, show_size(plain.info()["bytes"]))


def bilingual(options):
    """Each language's predictor and development text, and the predictor for both."""
    german, english = foretext.load(language="de"), foretext.load(options.english)
    texts = (list(lines(data(name)))[:: options.every] for name in ("everyday-de/dev.txt", "everyday-en/dev/chat.txt"))
    each = dict(zip(("German", "English"), zip((german, english), texts, strict=True), strict=True))
    return each, foretext.load([german.model, english.model])


def together(options):
    """Every line starts a new text, so its first word comes with no sign of its language."""
    languages, both = bilingual(options)
    row = table("text", "its own model", "both models", "points lost")
    for name, (predictor, text) in languages.items():
        own, mixed = keys_saved(predictor, text), keys_saved(both, text)
        row(name, f"{own:.1f}", f"{mixed:.1f}", f"{own - mixed:.1f}")


def follows(both, right, wrong, before):
    """Whether the bar for both languages shares more words with the right one's own bar than with the wrong one's."""
    bar, right_bar, wrong_bar = ({word.word for word in each.suggest(before, SLOTS)} for each in (both, right, wrong))
    return len(bar & right_bar) > len(bar & wrong_bar)


def switching(options):
    """How often the bar is in a sentence's language, after a sentence in the other one."""
    languages, both = bilingual(options)
    row = table("changing to", *(f"after {count} words" for count in range(_WORDS_AFTER_CHANGE)), "changes")
    for name, other in zip(languages, reversed(languages), strict=True):
        (right, text), (wrong, other_text) = languages[name], languages[other]
        ended = [line for line in other_text if line[-1] in ".?!"]
        sentences = [words for words in map(str.split, text) if len(words) >= _WORDS_AFTER_CHANGE]
        hits = [
            [follows(both, right, wrong, " ".join([last, *words[:count], ""])) for count in range(_WORDS_AFTER_CHANGE)]
            for last, words in zip(ended, sentences, strict=False)
        ]
        row(name, *(f"{share:.0%}" for share in np.mean(hits, axis=0)), len(hits))


def main():
    parts = {"accuracy": alone, "together": together, "switching": switching}
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(parts)}; default: all")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use every Nth line")
    parser.add_argument("--english", type=Path, metavar="FILE", help="another English model than the included one")
    parser.add_argument("--game", type=Path, default=Path("/usr/share/games/fillets-ng/script"), metavar="FOLDER")
    options = parser.parse_args()
    if unknown := set(options.parts) - parts.keys():
        parser.error(f"there is no part {min(unknown)!r}")
    for name in options.parts or parts:
        parts[name](options)


if __name__ == "__main__":
    main()
