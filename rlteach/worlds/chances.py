"""Checks the numbers that people bring: arrays, and rows of chances that may have been rounded."""

from collections.abc import Callable
from typing import Any

import numpy as np

from rlteach import checks
from rlteach.arrays import Array

_MOST_ROUNDING = 0.02  # in the sum of one row, however long it is


def read_numbers(name: str, values: Any) -> Array:
    """An array of floats, in which None is NaN."""
    try:
        checks.fits_memory(8 * np.size(values), f"{name} is too large")
        return np.asarray(values, float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None


def check_finite(name: str, array: Array) -> Array:
    if array.size and not -checks.LARGEST <= array.min() <= array.max() <= checks.LARGEST:
        raise ValueError(f"{name} must hold finite numbers within ±{checks.LARGEST:g}, and no NaN")
    return array


def scaled_chances(chances: Array, row: Array, name_of_row: Callable[[int], str]) -> Array:
    """Chances that sum to exactly 1 in each row. A row may be out by what rounding explains, if
    it is given to three or more places."""
    for k in row[chances < 0][:1]:
        raise ValueError(f"{name_of_row(k)} has a negative chance: chances run from 0 to 1")
    totals, counts = np.bincount(row, chances), np.bincount(row, chances > 0)
    slack = np.full(len(totals), 1e-6)
    for places in 6, 5, 4, 3:
        rounded = np.bincount(row, abs(chances - chances.round(places)) > 1e-7) == 0
        slack = np.where(rounded, counts * 0.5 * 10.0**-places + 1e-6, slack)
    for k in row[(abs(totals - 1) > np.minimum(slack, _MOST_ROUNDING))[row]][:1]:
        raise ValueError(f"{name_of_row(k)} must sum to 1, but sums to {totals[k]:.7g}")
    return chances / totals[row]


def start_chances(start: Any, n: int) -> Array:
    chances = check_finite("start", read_numbers("start", start))
    if chances.shape != (n,):
        raise ValueError(f"start must be a state, or a chance for each of the {n} states")
    return scaled_chances(chances, np.zeros(n, int), lambda _: "start")
