"""Eligibility traces, kept with a list of their non-zero entries so that updates skip the rest."""

import numpy as np

from rlteach.arrays import Array

_NEGLIGIBLE = 1e-13


def td_lambda_update(w: Array, e: Array, traced: Array, delta: float, alpha: Array) -> None:
    """Every recently used entry shares the TD error δ, in proportion to its trace."""
    for k in traced:
        w[k] += alpha[k] * delta * e[k]


class Traces:
    """A trace `e` for each entry of a table or each weight, and the step size it last had."""

    def __init__(self, size: int) -> None:
        self.e, self.alpha = np.zeros(size), np.zeros(size)
        self._entries, self._listed = np.zeros(size, np.uint32), np.zeros(size, bool)
        self._count = self._fades = 0

    def in_use(self) -> Array:
        return self._entries[: self._count]

    def add(self, k: int, amount: float, alpha: float) -> None:
        self.e[k] += amount
        self.alpha[k] = alpha
        if not self._listed[k]:
            self._listed[k], self._entries[self._count] = True, k
            self._count += 1

    def fade(self, factor: float) -> None:
        """Multiply every trace by `factor`. Now and then, drop those that have died away."""
        for k in self.in_use():
            self.e[k] *= factor
        self._fades += 1
        if factor == 0 or self._fades % 32 == 0:
            kept = 0
            for k in self.in_use():
                if abs(self.e[k]) > _NEGLIGIBLE:
                    self._entries[kept] = k
                    kept += 1
                else:
                    self.e[k], self._listed[k] = 0.0, False
            self._count = kept
