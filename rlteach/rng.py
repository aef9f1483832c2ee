"""Each run's own random numbers, with the method names of numpy's generator."""

import math
from typing import Any

import numpy as np

_64_BITS = 2**64 - 1


class Generator:
    """SplitMix64, whose whole state is one number. Single draws are quick, and can be compiled.
    Any other method, and any draw with a `size`, is numpy's, seeded from this stream."""

    def __init__(self, state: int) -> None:
        self.state = state

    def bits(self) -> int:
        """64 random bits."""
        self.state = x = (self.state + 0x9E3779B97F4A7C15) & _64_BITS
        x = ((x ^ (x >> 30)) * 0xBF58476D1CE4E5B9) & _64_BITS
        x = ((x ^ (x >> 27)) * 0x94D049BB133111EB) & _64_BITS
        return x ^ (x >> 31)

    def below(self, n: int) -> int:
        """One of 0 … n − 1, for n up to 2³¹."""
        return signed(self.bits() >> 32) * n >> 32

    def random(self, size: Any = None) -> Any:
        if size is not None:
            return self.numpy().random(size)
        return signed(self.bits() >> 11) * 2.0**-53

    def integers(self, low: Any, high: Any = None, size: Any = None) -> Any:
        if size is not None:
            return self.numpy().integers(low, high, size)
        if high is None:
            return self._between(0, int(low))
        return self._between(int(low), int(high))

    def _between(self, low: int, high: int) -> int:
        if high <= low:
            raise ValueError("rng.integers needs at least one number to choose from")
        if high - low > 2**24:
            return low + signed(self.bits() >> 1) % (high - low)
        return low + self.below(high - low)

    def uniform(self, low: Any = 0.0, high: Any = 1.0, size: Any = None) -> Any:
        return low + (high - low) * self.random(size)

    def normal(self, loc: Any = 0.0, scale: Any = 1.0, size: Any = None) -> Any:
        if size is not None:
            return self.numpy().normal(loc, scale, size)
        radius = math.sqrt(-2 * math.log(1 - self.random()))
        return loc + scale * radius * math.cos(2 * math.pi * self.random())

    def choice(self, a: Any, size: Any = None, replace: bool = True, p: Any = None) -> Any:
        if size is not None:
            return self.numpy().choice(a, size, replace, p)
        if isinstance(a, (int, np.int64)):  # noqa: UP038
            return self._index(a, p)
        return a[self._index(len(a), p)]

    def _index(self, n: Any, p: Any) -> int:
        if p is None:
            return self._between(0, int(n))
        if len(p) != n or min(p) < 0 or not abs(sum(p) - 1) < 1e-7:
            raise ValueError("rng.choice needs p to hold a chance for each choice, summing to 1")
        return self.weighted(p)

    def weighted(self, weights: Any) -> int:
        """A place in `weights`, with chance in proportion to the weight there."""
        left = self.random() * sum(weights)
        chosen = 0
        for k in range(len(weights)):
            if weights[k] > 0 and left >= 0:
                chosen = k
            left -= weights[k]
        return chosen

    def numpy(self) -> np.random.Generator:
        return np.random.default_rng(self.bits())

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or not hasattr(np.random.Generator, name):
            raise AttributeError(f"rng has no {name!r}: it has the methods of numpy's Generator")
        return getattr(self.numpy(), name)


def signed(bits: Any) -> int:
    """An unsigned number as an ordinary one. Compiled, `int` alone would leave it unsigned."""
    return int(np.int64(bits))


def seeds(seed: int, runs: int) -> list[list[int]]:
    """For each run, the first state of the world's generator and of the agent's."""
    return np.random.SeedSequence(seed).generate_state(2 * runs, np.uint64).reshape(-1, 2).tolist()
