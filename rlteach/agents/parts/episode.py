"""The moves of the present episode, for an agent that learns when it is over."""

import math
from typing import Any

import numpy as np

from rlteach import checks
from rlteach.agents.parts.task import Task

_WIDE = np.int64(0)  # adding it turns a stored number into an ordinary one


class Episode:
    """A list of moves, kept in arrays so that it can be compiled."""

    def __init__(self, task: Task) -> None:
        shape = () if task.n_states else np.shape(task.states[0])
        size = task.max_moves * (8 * math.prod(shape) + 12)
        checks.fits_memory(size, "lower max_moves, as this agent remembers each episode")
        self.states = np.zeros((task.max_moves + 1, *shape), np.uint32 if task.n_states else float)
        self.actions = np.zeros(task.max_moves, np.uint32)
        self.rewards = np.zeros(task.max_moves)
        self.length = 0

    def add(self, i: Any, a: int, r: float, j: Any) -> None:
        t = self.length
        self.states[t], self.actions[t], self.rewards[t], self.states[t + 1] = i, a, r, j
        self.length = t + 1

    def last(self) -> Any:
        """The state that the latest move led to."""
        return self.states[self.length]

    def backwards(self) -> range:
        """The times of the moves, from the last to the first. The next `add` starts afresh."""
        length, self.length = self.length, 0
        return range(length - 1, -1, -1)

    def move(self, t: int) -> tuple[Any, int, float]:
        """The state, action and reward at time t."""
        return self.states[t] + _WIDE, self.actions[t] + _WIDE, self.rewards[t]
