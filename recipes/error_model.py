"""Fit the English error model, which is the cost of each rewrite of up to two letters.

python -m recipes.error_model [--model FILE] [--hold-out FOLDER]

The pairs are the real misspellings of spelling/dev, and slips of the keyboard made up here. First they are aligned and
their rewrites counted, as Brill and Moore did. Then the costs are tuned to rank the word meant above its rivals, which
are the speller's own shortlist. Only costs are written, and only for rewrites seen in several different words.

With --hold-out, the rows for a third of the words meant are not fitted on, but written to FOLDER to be scored.
"""

import argparse
import hashlib
import random
from collections import Counter
from itertools import product
from pathlib import Path
from string import ascii_lowercase
from typing import NamedTuple

import numba
import numpy as np

import foretext
from benchmarks.texts import files, lines
from foretext.atomic import replacing
from foretext.decode.spelling.keyboard import MISSED, OTHER, Keyboard
from foretext.decode.spelling.letters import EDGE, plain
from foretext.decode.spelling.shortlist import Shortlists
from foretext.model.frequencies import word_frequencies
from foretext.text.language import DATA, language

TARGET = Path(DATA, "languages", "en", "rewrites.txt")
HEADING = """\
# English misspellings: the letters meant, the letters typed, and -log P of that rewrite. _ is a word's edge.
# Written by recipes/error_model.py. They are statistics of Roger Mitton's Birkbeck and Holbrook corpora, and of
# TOEFL-Spell (Flor, Fried and Rozovskaya; CC BY-SA 4.0).
"""
WEIGHTS = {"birkbeck": 1.0, "children": 3.0, "learners": 2.0, "keyboard": 0.25}  # of each source's pairs
MADE_UP = 12_000
RIVALS = 40
LEAST_WORDS = 3  # a rewrite must be seen in this many different words
SMOOTHING = 5.0  # added to the count of the letters meant
STIFFNESS = 3.0  # the L2 penalty on moving a cost from its counted value

SYMBOLS = EDGE + ascii_lowercase
UNITS = ["", *SYMBOLS, *map("".join, product(SYMBOLS, repeat=2))]  # a rewrite is numbered meant * len(UNITS) + typed
NUMBER = {unit: number for number, unit in enumerate(UNITS)}
_SYMBOLS, _UNITS, _LONGEST = len(SYMBOLS), len(UNITS), 24


class Pair(NamedTuple):
    source: int
    typed: str
    meant: str
    weight: float


def encoded(words: list[str]) -> np.ndarray:
    """[words, places]: each word's symbols with both edges, then -1."""
    text = "".join(f"`{word}`".ljust(_LONGEST + 2, "_") for word in words)
    return (np.frombuffer(text.encode(), np.int8) - ord("`")).reshape(len(words), -1)


def usable(word: str) -> bool:
    return word.isascii() and word.isalpha() and len(word) <= _LONGEST


@numba.njit
def _unit(symbols, end, length):
    if length < 2:
        return length * (1 + symbols[end - 1])
    return 1 + _SYMBOLS + symbols[end - 2] * _SYMBOLS + symbols[end - 1]


@numba.njit
def aligned(meant, typed, costs):
    """[pairs, steps]: the rewrites on each pair's cheapest path, then zeros. Letters typed right are among them."""
    paths = np.zeros((len(meant), 2 * _LONGEST), np.int32)
    table, came = np.zeros((_LONGEST + 3, _LONGEST + 3), np.float32), np.zeros((_LONGEST + 3, _LONGEST + 3), np.int32)
    for pair in range(len(meant)):
        word, letters = meant[pair], typed[pair]
        m, n = (word >= 0).sum(), (letters >= 0).sum()
        for j in range(m + 1):
            for i in range(n + 1):
                best, step = np.float32(np.inf if i + j else 0), 0
                for a in range(min(j, 2) + 1):
                    row = _unit(word, j, a) * _UNITS
                    for b in range(a == 0, min(i, 2) + 1):
                        cost = table[j - a, i - b] + costs[row + _unit(letters, i, b)]
                        if cost < best:
                            best, step = cost, 3 * a + b
                table[j, i], came[j, i] = best, step
        for place in range(paths.shape[1]):
            if m + n:
                a, b = divmod(came[m, n], 3)
                paths[pair, place] = _unit(word, m, a) * _UNITS + _unit(letters, n, b)
                m, n = m - a, n - b
    return paths


def number(meant: str, typed: str) -> int:
    return NUMBER[meant] * _UNITS + NUMBER[typed]


def sides(rewrite: int) -> tuple[str, str]:
    return UNITS[rewrite // _UNITS], UNITS[rewrite % _UNITS]


def keyboard_costs(keyboard: Keyboard) -> np.ndarray:
    """What the speller falls back on for a rewrite that is not fitted."""
    costs = np.full(_UNITS * _UNITS, np.inf, np.float32)
    for meant, typed in product(["", *ascii_lowercase], repeat=2):
        costs[number(meant, typed)] = OTHER if typed else MISSED
    for typed in UNITS:
        for meant, cost in (keyboard.slips(typed) if typed.isalpha() else {}).items():
            costs[number(meant, typed)] = cost
        costs[number(typed, typed)] = 0
    return costs


def slipped(word: str, keyboard: Keyboard, chance: random.Random) -> str:
    """With a key beside the right one hit instead or as well, or with a letter dropped, doubled or swapped."""
    at = chance.randrange(len(word))
    letter, following, near = word[at], word[at + 1 : at + 2], chance.choice(keyboard.beside[word[at]])
    slips = [near + following, following, letter * 2 + following, following + letter]
    slips.append(chance.choice([near + letter, letter + near]) + following)
    return word[:at] + chance.choice(slips) + word[at + 2 :]


def counted(pairs: list[Pair], costs: np.ndarray, fallback: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The rewrites to fit, and all costs. Each step of a path counts, and so do short runs of steps."""
    paths = aligned(encoded([pair.meant for pair in pairs]), encoded([pair.typed for pair in pairs]), costs)
    seen, occurrences, words = Counter(), Counter(), {}
    for pair, path in zip(pairs, paths, strict=True):
        word, steps = EDGE + pair.meant + EDGE, [sides(step) for step in path[path > 0][::-1].tolist()]
        for length in range(3):
            for at in range(len(word) + 1 - length):
                occurrences[word[at : at + length]] += pair.weight
        for first in range(len(steps)):
            for end in range(first + 1, first + 4):
                meant, typed = map("".join, zip(*steps[first:end], strict=True))
                if end > len(steps) or len(meant) > 2 or len(typed) > 2:
                    break
                if meant != typed and (typed or len(meant) == 1):
                    seen[meant, typed] += pair.weight
                    words.setdefault((meant, typed), set()).add(pair.meant)
    fitted = [each for each in seen if len(words[each]) >= LEAST_WORDS]
    rewrites, costs = np.array([number(*each) for each in fitted]), fallback.copy()
    costs[rewrites] = [-np.log(seen[each] / (occurrences[each[0]] + SMOOTHING)) for each in fitted]
    return rewrites, costs


def tuned(pairs, rivals, log_priors, rewrites, costs, rounds=3):
    """Maximise the likelihood of each word meant, which is the first of its rivals, under a softmax over them.

    The score of a word is its prior's logarithm times a weight for each source, less the costs of its rewrites.
    """
    meant, typed = encoded([w for each in rivals for w in each]), encoded([p.typed for p in pairs]).repeat(RIVALS, 0)
    weights, sources = np.array([pair.weight for pair in pairs]), np.array([pair.source for pair in pairs])
    place = np.full(len(costs), -1, np.int32)
    place[rewrites] = np.arange(len(rewrites))
    start, costs = costs[rewrites].astype(float), costs.copy()
    shift, prior_weights = np.zeros(len(rewrites)), np.full(len(WEIGHTS), 0.8)
    for _ in range(rounds):
        paths = aligned(meant, typed, costs)
        rival, step = np.nonzero(costs[paths] > 0)
        used = paths[rival, step]
        free = place[used] >= 0
        fixed = np.bincount(rival[~free], costs[used[~free]], len(paths))
        rival, used = rival[free], place[used[free]]
        for _ in range(25):
            spent = (fixed + np.bincount(rival, (start + shift)[used], len(paths))).reshape(-1, RIVALS)
            scores = prior_weights[sources, None] * log_priors - spent
            posterior = np.exp(scores - scores.max(axis=1, keepdims=True))
            posterior /= posterior.sum(axis=1, keepdims=True)
            error = (posterior - (np.arange(RIVALS) == 0)) * weights[:, None]
            variance = posterior * (1 - posterior) * weights[:, None]
            # A damped Newton step for each cost on its own.
            slope = STIFFNESS * shift - np.bincount(used, error.ravel()[rival], len(shift))
            shift -= 0.3 * slope / (STIFFNESS + np.bincount(used, variance.ravel()[rival], len(shift)))
            shift = np.maximum(shift, 0.2 - start)
            prior_weights -= (
                0.1 * np.bincount(sources, (error * log_priors).sum(axis=1)) / np.bincount(sources, weights)
            )
        costs[rewrites] = start + shift
    return costs


def real_pairs(hold_out: Path | None) -> list[Pair]:
    """Some words were misspelt by hundreds of people in a test, so each pair of a word counts for a little less."""
    pairs = []
    for path in files("spelling/dev"):
        rows = [line.split("\t") for line in lines(path)]
        if hold_out:
            hold_out.mkdir(parents=True, exist_ok=True)
            held = "".join("\t".join(row) + "\n" for row in rows if is_held_out(row[-1]))
            (hold_out / path.name).write_text(held, encoding="utf-8")
            rows = [row for row in rows if not is_held_out(row[-1])]
        spellings = [(plain(row[-2]), plain(row[-1])) for row in rows]
        uses, source = Counter(meant for _, meant in spellings), list(WEIGHTS).index(path.stem)
        pairs += [Pair(source, typed, meant, WEIGHTS[path.stem] * uses[meant] ** -0.3) for typed, meant in spellings]
    return pairs


def is_held_out(word: str) -> bool:
    return hashlib.sha256(plain(word).encode()).digest()[0] % 3 == 0


def made_up_pairs(frequencies: Counter[str], keyboard: Keyboard) -> list[Pair]:
    chance, words = random.Random(0), [word for word in frequencies if usable(word) and len(word) > 3]
    chosen = chance.choices(words, [frequencies[word] ** 0.75 for word in words], k=MADE_UP)
    source = list(WEIGHTS).index("keyboard")
    return [Pair(source, slipped(word, keyboard, chance), word, WEIGHTS["keyboard"]) for word in chosen]


def main(model: foretext.Model, hold_out: Path | None) -> None:
    english, shares = language("en"), word_frequencies(model)
    keyboard, words = Keyboard(english.keyboards), [plain(key) for key in model.vocabulary.keys()]  # noqa: SIM118
    frequencies = Counter[str]()
    for word, share in zip(words, shares.tolist(), strict=True):
        frequencies[word] += max(share, 1e-10)
    pairs = real_pairs(hold_out) + made_up_pairs(frequencies, keyboard)
    pairs = [p for p in pairs if usable(p.typed) and usable(p.meant) and p.typed != p.meant and p.meant in frequencies]

    shortlists, rivals = Shortlists(model.vocabulary, shares, english, ascii_lowercase), []
    for pair in pairs:
        nearest = dict.fromkeys(words[word] for word in shortlists.nearest(pair.typed, 2 * RIVALS).words)
        others = [word for word in nearest if usable(word) and word not in (pair.meant, pair.typed)]
        rivals.append([pair.meant, *others[: RIVALS - 1]])
    log_priors = np.log([[frequencies[word] for word in each] for each in rivals])

    fallback = keyboard_costs(keyboard)
    rewrites, costs = counted(pairs, fallback, fallback)
    # Aligned again by the costs of single letters alone, so that each step can be counted with its neighbours.
    single, aligning = rewrites[[max(map(len, sides(each))) == 1 for each in rewrites]], fallback.copy()
    aligning[single] = costs[single]
    rewrites, costs = counted(pairs, aligning, fallback)
    costs = tuned(pairs, rivals, log_priors, rewrites, costs)
    rows = ["{}\t{}\t{:.1f}".format(*sides(each), costs[each]).replace(EDGE, "_") for each in rewrites]
    with replacing(TARGET) as file:
        file.write((HEADING + "\n".join(sorted(rows)) + "\n").encode())
    print(f"{len(rewrites):,} rewrites from {len(pairs):,} pairs are in {TARGET}.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--model", help="whose vocabulary and frequencies to use; default: the included one")
    parser.add_argument("--hold-out", type=Path, metavar="FOLDER")
    options = parser.parse_args()
    main(foretext.load(options.model).model, options.hold_out)
