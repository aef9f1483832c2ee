"""A policy kept as preferences: the more an action is preferred, the likelier it is."""

import math

import numpy as np

from rlteach.arrays import Array


def softmax(preferences: Array, allowed: Array, chances: Array) -> Array:
    """Fill `chances`, each in proportion to e to the power of the action's preference."""
    top, total = -np.inf, 0.0
    for a in range(len(chances)):
        top = max(top, preferences[a] if allowed[a] else -np.inf)
    for a in range(len(chances)):
        chances[a] = math.exp(preferences[a] - top) if allowed[a] else 0.0
        total += chances[a]
    for a in range(len(chances)):
        chances[a] = chances[a] / total if total > 0 else allowed[a] / sum(allowed)
    return chances


def reinforce(pref: Array, i: int, a: int, chances: Array, signal: float, beta: float) -> None:
    """A positive signal makes action a likelier in state i, at the expense of the others."""
    for b in range(len(chances)):
        pref[i, b] += beta * signal * ((b == a) - chances[b])
