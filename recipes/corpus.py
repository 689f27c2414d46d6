"""The English model's text: the public sources, thinned and cleaned, and the model-written lines in english/written."""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from benchmarks.texts import data, files, lines

WRITTEN = Path(__file__).parent / "english" / "written"
# The share of each narrow source that is kept. `python -m recipes.source_weights` shows what dev text asks for.
KEPT = {
    "casino": 0.15,
    "common-voice": 0.7,
    "persuasion-for-good": 0.3,
    "self-dialogue": 0.3,
    "sgd": 0.08,
    "stackexchange-startups": 0.6,
    "star": 0.25,
    "taskmaster4": 0.3,
    "topical-chat": 0.35,
    "ubuntu-irc": 0.15,
}
FAVORED = ("aac", "enron", "written")
_RUN = 20  # lines are kept or dropped in runs, so that the network sees lines that belong together
_RETWEET = re.compile(r"\b(?:RT|MT)\b:? ?|\brt\b:? ?")
_TWITTER = re.compile(
    r"(?i)follow(?! ?-?up)(?!\w* (?:the|a|an|in|by|your|his|her|their|through)\b)|retweet|tweeps|#ff\b"
    r"|for (?:the|your|a) (?:rt|mention|ff|shout ?out|tweet)|(?:please|pls|plz|to) rt|\brt if"
)
_LONGEST_TWEET = 140
_TATOEBA_NAMES = re.compile(r"\b(?:Tom|Mary|Sami|Layla|Fadil|Boston)\b")
_REPEATABLE = 7  # a line of more words than this is kept once


def sources() -> dict[str, list[Path]]:
    public = {path.name.partition(".")[0]: [path] for path in files("hc-en/train") + files("everyday-en/train")}
    return public | {"aac": [data("aac/train.txt")], "written": sorted(WRITTEN.glob("*.txt"))}


def cleaned(name: str, paths: list[Path]) -> Iterator[str]:
    """A source's lines, without Twitter's habits or Tatoeba's stock characters."""
    for line in lines(*paths):
        if name == "twitter" or (name == "mixed" and len(line) <= _LONGEST_TWEET):
            line = "" if _TWITTER.search(line) else _RETWEET.sub("", line).strip()
        if line and not (name == "tatoeba" and _TATOEBA_NAMES.search(line)):
            yield line


def write_corpus(corpus: Path, favored: Path) -> None:
    generator, seen = random.Random(0), set()
    with corpus.open("w", encoding="utf-8") as everything, favored.open("w", encoding="utf-8") as extra:
        for name, paths in sources().items():
            for number, line in enumerate(cleaned(name, paths)):
                if number % _RUN == 0:
                    keeping = generator.random() < KEPT.get(name, 1)
                if not keeping or (line in seen and line.count(" ") >= _REPEATABLE):
                    continue
                seen.add(line)
                print(line, file=everything)
                if name in FAVORED:
                    print(line, file=extra)
