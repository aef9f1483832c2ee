"""What `solve` and `evaluate` give back."""

from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from rlteach.arrays import TIE, Array
from rlteach.pictured import Pictured
from rlteach.worlds.world import ByState, World


def action_values(world: World, U: Array) -> Array:
    """Q(i, a) = R(i) + γ Σ M(a, i, j) U(j), as [state, action]."""
    i, a, j, chance, reward = world.transitions
    future = reward + world.gamma * U[j] if world.gamma else reward
    Q = world.tables.R[:, None] + per_action(world, chance * future)
    return np.where(world.allowed, Q, -np.inf)


def per_action(world: World, values: Array) -> Array:
    """Sum a value for each transition into [state, action]."""
    i, a, *_ = world.transitions
    shape = len(world.states), len(world.actions)
    return np.bincount(i * shape[1] + a, values, shape[0] * shape[1]).reshape(shape)


def tied_best(world: World, Q: Array, tolerance: float | Array = TIE) -> Array:
    """A mask of the best actions in each state."""
    return (Q.max(axis=-1, keepdims=True) - tolerance <= Q) & world.allowed


def at_start(world: World, U: Array) -> Array:
    """The expected utility of the first state, for U as [..., state]."""
    starts = np.flatnonzero(world.start_chances)
    return (U[..., starts] * world.start_chances[starts]).sum(axis=-1)


@dataclass(frozen=True, eq=False, repr=False)
class Answer(Pictured):
    """A policy and its utilities. `U`, `Q` and `policy` take state names."""

    world: World
    utilities: Array  # [state]
    chances: Array  # [state, action]: the policy
    arrows: Array  # [state, action]: the actions to draw, with every tie for best

    def __post_init__(self) -> None:
        for array in (self.utilities, self.chances, self.arrows):
            array.flags.writeable = False

    @property
    def U(self) -> ByState:
        return ByState(self.world, self.utilities.tolist())

    @property
    def Q(self) -> ByState:
        Q = action_values(self.world, self.utilities).tolist()
        return ByState(self.world, self._by_action(Q), exits=False)

    @property
    def policy(self) -> ByState:
        """Each state's action, or {action: chance} where the policy is random."""
        rows = self._by_action(self.chances.tolist())
        choices = [max(row, key=row.__getitem__) if 1 in row.values() else row for row in rows]
        return ByState(self.world, choices, exits=False)

    def _by_action(self, table: list[list[float]]) -> list[dict[Any, float]]:
        return [
            dict(compress(zip(self.world.actions, row, strict=True), allowed))
            for row, allowed in zip(table, self.world.allowed.tolist(), strict=True)
        ]

    @property
    def start_utility(self) -> float:
        return float(at_start(self.world, self.utilities))

    def __repr__(self) -> str:
        return f"Utilities of {self.world.name}: the start is worth {self.start_utility:.3g}"
