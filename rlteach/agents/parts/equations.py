"""Solves a counted model's equations, U(i) = R(i) + γ Σ M(i, j) U(j), by elimination.

Going from the last state to the first, each equation is rewritten in terms of earlier states
only. Its pivot is the chance of leaving the state, which keeps its digits where 1 − M(i, i) would
not. The links are not known in advance, so only those that arise are stored.
"""

import numpy as np

from rlteach.agents.parts.model import NONE, Model
from rlteach.arrays import Array
from rlteach.rng import signed

MAX_LINKS = 12_000_000


def solve_model(model: Model, gamma: float, U: Array) -> None:
    """Fill U. A loop from which no way out has been seen yet is worth 0."""
    n = len(U)
    row, stops, ends = np.zeros(n), np.zeros(n), np.zeros(n + 1, np.uint32)
    room = min(n * (n + 1) // 2, MAX_LINKS)
    links, chances = np.empty(room, np.uint32), np.empty(room)
    for i in range(n - 1, -1, -1):
        gain, low, high, t = model.R[i], i, i, model.first[i, 0]
        stop = 1.0 if t == NONE else 1 - gamma
        while t != NONE:
            j = signed(model.successor[t])
            row[j] += gamma * model.M[t]
            gain += model.M[t] * model.bonus[t]
            low, high, t = min(low, j), max(high, j), model.following[t]
        for k in range(high, i, -1):  # put in the equations of the later states
            p, row[k] = row[k], 0.0
            if p > 0:
                gain, stop = gain + p * U[k], stop + p * stops[k]
                for link in range(ends[k + 1], ends[k]):
                    row[links[link]] += p * chances[link]
                if ends[k + 1] < ends[k]:
                    low = min(low, links[ends[k + 1]])
        row[i], leave, size = 0.0, stop, np.int64(ends[i + 1])
        for k in range(low, i):
            leave += row[k]
        if size + i - low > room:
            raise ValueError("this model is too tangled to solve exactly: give ADP some sweeps")
        for k in range(low, i):
            if row[k] > 0:
                links[size], chances[size], row[k] = k, row[k] / leave, 0.0
                size += 1
        ends[i] = size
        U[i], stops[i] = (gain / leave, stop / leave) if leave > 0 else (0.0, 1.0)
    for i in range(n):
        for link in range(ends[i + 1], ends[i]):
            U[i] += chances[link] * U[links[link]]
