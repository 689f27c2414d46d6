"""The smoothing methods. Each is a discounted term for the words seen after a context, and a backoff weight.

    P(w | h) = (count(h w) - D) / denominator(h)  +  weight(h) x P(w | h without its first word)

An interpolated method adds the second part for every word; the others add it only where the first is absent.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from foretext.arrays import Array
from foretext.errors import ForetextError

METHODS = ("modified-kneser-ney", "kneser-ney", "katz", "stupid-backoff", "longest-match", "add-k")
DEFAULT = METHODS[0]
IMPORTED = "arpa"
SCORES_ONLY = ("stupid-backoff", "longest-match")
KATZ_THRESHOLD = 5  # Good-Turing discounts counts up to this
TALLIED = KATZ_THRESHOLD + 2  # a file holds how many n-grams had each count below this, before pruning
KNESER_NEY, KATZ, CONSTANT, ADD_K, STORED = range(5)
_LEAST_WEIGHT = 1e-10  # discounts of 0 would leave unseen words impossible

# Each method's parameter: its name, its default (None: estimated from the counts), and the most it may be.
_PARAMETERS: dict[str, tuple[str, float | None, float]] = {
    "kneser-ney": ("discount", None, 1.0),
    "katz": ("discount", None, 0.999),
    "stupid-backoff": ("alpha", 0.4, 1.0),
    "add-k": ("k", 1.0, 1e6),
}


class Method(NamedTuple):
    name: str
    parameter: float | None = None

    @classmethod
    def parse(cls, text: str) -> "Method":
        """'katz', or with its parameter, 'katz:0.5'."""
        name, colon, value = str(text).partition(":")
        if name not in METHODS:
            raise ForetextError(f"Unknown method {name!r}. Choose from {', '.join(METHODS)}.")
        if name not in _PARAMETERS:
            if colon:
                raise ForetextError(f"{name} takes no parameter. Write it without the colon.")
            return cls(name)
        label, default, most = _PARAMETERS[name]
        if not colon:
            return cls(name, default)
        try:
            if 1e-9 <= (parameter := float(value)) <= most:
                return cls(name, parameter)
        except ValueError:
            pass
        raise ForetextError(f"The {label} of {name} is a number above 0 and up to {most:g}, as in {name}:0.5.")

    def __str__(self) -> str:
        return self.name if self.parameter is None else f"{self.name}:{self.parameter:.15g}"

    @property
    def scores_only(self) -> bool:
        """Its values rank words, but do not sum to 1."""
        return self.name in SCORES_ONLY


class Smoother(NamedTuple):
    """A method at one order."""

    rule: int
    discounts: Array  # D for each count up to TALLIED; the last serves all higher counts
    parameter: float
    words: int  # V: the vocabulary with <unk> and </s>, without <s>


def smoother(method: Method, order: int, counts_of_counts: Mapping[str, Sequence[int]], words: int) -> Smoother:
    """`counts_of_counts` holds t, where t[k] n-grams of this order had count k, for 'raw' and 'adjusted' counts."""
    name, fixed = method
    rule, discounts, parameter = CONSTANT, [0.0], 0.0
    if name == "modified-kneser-ney":
        rule, discounts = KNESER_NEY, _three_discounts(counts_of_counts["adjusted"])
    elif name == "kneser-ney":
        t = counts_of_counts["adjusted"]
        rule, discounts = KNESER_NEY, [fixed or (t[1] / (t[1] + 2 * t[2]) if t[1] and t[2] else 0.5)]
    elif name == "katz":
        rule, discounts = KATZ, [0.0] if order == 1 else [fixed] if fixed else _good_turing(counts_of_counts["raw"])
    elif name == "add-k":
        rule, parameter = ADD_K, fixed or 0.0
    elif name == "stupid-backoff" and order > 1:
        parameter = fixed or 0.0
    elif name == IMPORTED:
        rule = STORED
    return Smoother(rule, np.array([0.0, *discounts] + discounts[-1:] * (TALLIED - len(discounts))), parameter, words)


def _three_discounts(t: Sequence[int]) -> list[float]:
    """Chen and Goodman: D_k = k - (k + 1) Y t_(k+1) / t_k, with Y = t_1 / (t_1 + 2 t_2)."""
    if t[1] and t[2] and t[3]:
        y = t[1] / (t[1] + 2 * t[2])
        discounts = [k - (k + 1) * y * t[k + 1] / t[k] for k in (1, 2, 3)]
        if all(0 <= discount <= k for k, discount in enumerate(discounts, 1)):
            return discounts
    return [0.5, 1.0, 1.5]


def _good_turing(t: Sequence[int]) -> list[float]:
    """Katz: a count c up to K becomes (c* - c m) / (1 - m).

    Here c* = (c + 1) t_(c+1) / t_c, and m = (K + 1) t_(K+1) / t_1.
    Sparse counts can put that outside (0, c]; K is then lowered, and at last a fixed 0.5 is used.
    """
    for top in range(KATZ_THRESHOLD, 1, -1):
        if all(t[1 : top + 1]) and (m := (top + 1) * t[top + 1] / t[1]) < 1:
            discounts = [c - ((c + 1) * t[c + 1] / t[c] - c * m) / (1 - m) for c in range(1, top + 1)]
            if all(0 <= discount < c for c, discount in enumerate(discounts, 1)):
                return [*discounts, 0.0]
    return [0.5]


def discounted(smoother: Smoother, count: Any) -> Any:
    """count - D, for one count or an array of them."""
    return count - smoother.discounts[np.minimum(count, TALLIED)]


def weigh(smoother: Smoother, total: float, kept: float, covered: float) -> tuple[float, float]:
    """A context's denominator and backoff weight.

    total:   the counts of its continuations, pruned ones included
    kept:    the discounted counts of those that remain
    covered: Katz only: the probability that the shorter context gives to the same words
    """
    if smoother.rule == KNESER_NEY:
        return total, max(1 - kept / total, _LEAST_WEIGHT)
    if smoother.rule == KATZ:
        if kept > total - 1e-9:  # nothing was discounted: count one unseen word, so that none is impossible
            total += 1
        return total, (1 - kept / total) / max(1 - covered, 1e-300)
    if smoother.rule == ADD_K:  # (count + k) / (total + k V); the weight goes to 1 / V, not to the shorter context
        total += smoother.parameter * smoother.words
        return total, 1 - kept / total
    return total, smoother.parameter


def blend(smoother: Smoother, term: Any, weight: float, shorter: Any) -> Any:
    """P(w | h) from its term and P(w | the shorter context), for one word or an array of them."""
    if smoother.rule == KNESER_NEY:
        return term + weight * shorter
    if smoother.rule == ADD_K:
        return term + weight / smoother.words
    return term + weight * shorter * (term == 0)
