"""Rates with 95% confidence intervals. The words of a line or document are not independent, so it is the unit."""

from collections.abc import Sequence
from math import hypot, nan, sqrt
from typing import NamedTuple

from foretext.arrays import Array

_Z = 1.96


class Estimate(NamedTuple):
    value: float
    error: float  # NaN if there is only one line

    def interval(self) -> tuple[float, float]:
        return self.value - _Z * self.error, self.value + _Z * self.error


def ratio(tops: Array, bottoms: Array) -> Estimate:
    """sum(tops) / sum(bottoms), with the ratio estimator's standard error. Each item is a line."""
    lines, total = len(tops), float(bottoms.sum())
    if not total:
        return Estimate(nan, nan)
    value = float(tops.sum()) / total
    spread = float(((tops - value * bottoms) ** 2).sum())
    return Estimate(value, sqrt(spread * lines / (lines - 1)) / total if lines > 1 else nan)


def mean(estimates: Sequence[Estimate]) -> Estimate:
    """Of independent estimates that weigh the same."""
    count = len(estimates)
    return Estimate(sum(each.value for each in estimates) / count, hypot(*(each.error for each in estimates)) / count)
