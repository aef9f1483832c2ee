"""Notes what an agent believes: its utilities, and the chances of the actions that it favours.

The policy comes from `action_chances(i)`, or else is greedy on `action_values(i)` or `Q[i]`. The
utilities come from `utility(i)`, or else `U[i]`, or else the highest action value.
"""

import inspect
from collections.abc import Mapping
from typing import Any

import numpy as np

from rlteach.agents.parts import Task
from rlteach.arrays import TIE, Array


class Reader:
    def __init__(self, agent: Any, task: Task, checkpoints: int, only_last: bool) -> None:
        self.first = checkpoints - 1 if only_last else 0  # of the checkpoints that need estimates
        n, self.allowed, self.terminal = task.n_states or 0, task.allowed, task.terminal
        self.U = np.zeros((checkpoints, n))
        self.policy = np.zeros((checkpoints, n, task.n_actions))
        self.backups = np.zeros(checkpoints, int)
        self.remarks: list[str] = []
        has_Q, has_U = self._has(agent, "Q", (n, task.n_actions)), self._has(agent, "U", (n,))
        self.action_values: Any = _method(agent, "action_values") or (
            has_Q and _pick_Q(agent, task)
        )
        self.action_chances = _method(agent, "action_chances")
        self.utility: Any = _method(agent, "utility") or (has_U and _pick_U(agent))
        self.estimates = bool(n and (self.utility or self.action_values))
        self.favours = bool(n and (self.action_values or self.action_chances))
        self.knows_exits = has_U
        self.read_values = _read_values if self.action_values else _skip
        self.read_chances = _read_chances if self.action_chances else _skip
        self.read_utility = _read_utility if self.utility else _skip
        self.count = _own_count if type(getattr(agent, "backups", None)) is int else _one_a_move
        if not n:
            self.read_values = self.read_chances = self.read_utility = _skip

    def read(self, agent: Any, k: int, moves: int) -> None:
        for i in range(self.U.shape[1] if k >= self.first else 0):
            if not self.terminal[i]:
                self.read_values(self, agent, k, i)
                self.read_chances(self, agent, k, i)
            self.read_utility(self, agent, k, i)
        self.backups[k] = self.count(agent, moves)

    def _has(self, agent: Any, name: str, shape: tuple[int, ...]) -> bool:
        table = getattr(agent, name, None)
        if isinstance(table, Mapping):
            return True
        if not isinstance(table, np.ndarray | list) or not shape[0]:
            return False
        if np.shape(table) != shape:
            self.remarks.append(
                f"{name} has shape {np.shape(table)}, and is measured only with shape {shape}."
            )
        return np.shape(table) == shape


def _method(agent: Any, name: str) -> Any:
    method = getattr(type(agent), name, None)
    return inspect.isfunction(method) and method.__code__.co_argcount == 2 and method


def _read_values(reader: Reader, agent: Any, k: int, i: int) -> None:
    """The best actions share the chances equally."""
    values, allowed, chances = (
        reader.action_values(agent, i),
        reader.allowed[i],
        reader.policy[k, i],
    )
    highest, ties = -np.inf, 0
    for a in range(len(chances)):
        highest = max(highest, values[a] if allowed[a] else -np.inf)
    for a in range(len(chances)):
        chances[a] = allowed[a] & (not values[a] < highest - TIE)
        ties += chances[a] > 0
    share = 1 / ties
    for a in range(len(chances)):
        chances[a] *= share
    reader.U[k, i] = highest


def _read_chances(reader: Reader, agent: Any, k: int, i: int) -> None:
    chances = reader.action_chances(agent, i)
    for a in range(reader.policy.shape[2]):
        reader.policy[k, i, a] = chances[a]


def _read_utility(reader: Reader, agent: Any, k: int, i: int) -> None:
    if reader.knows_exits or not reader.terminal[i]:
        reader.U[k, i] = reader.utility(agent, i)


def _skip(reader: Reader, agent: Any, k: int, i: int) -> None:
    pass


def _own_count(agent: Any, moves: int) -> int:
    return agent.backups


def _one_a_move(agent: Any, moves: int) -> int:
    return moves


def _row_of_Q(agent: Any, i: int) -> Array:
    return agent.Q[i]


def _entry_of_U(agent: Any, i: int) -> float:
    return agent.U[i]


def _pick_Q(agent: Any, task: Task) -> Any:
    """A dictionary may be keyed by state or by (state, action). What it lacks is not added."""

    def from_dictionary(agent: Any, i: int) -> list[float]:
        if isinstance(missing := _missing(agent.Q), float | int):
            if i not in agent.Q:
                return [agent.Q.get((i, a), missing) for a in range(task.n_actions)]
            missing = 0.0
        row = agent.Q.get(i, missing)
        if isinstance(row, Mapping):
            return [row.get(a, _missing(row)) for a in range(task.n_actions)]
        return row

    return from_dictionary if isinstance(agent.Q, Mapping) else _row_of_Q


def _pick_U(agent: Any) -> Any:
    def from_dictionary(agent: Any, i: int) -> float:
        return agent.U.get(i, _missing(agent.U))

    return from_dictionary if isinstance(agent.U, Mapping) else _entry_of_U


def _missing(table: Any) -> Any:
    return (getattr(table, "default_factory", None) or float)()
