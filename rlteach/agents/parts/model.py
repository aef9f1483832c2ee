"""A model of the world, counted from experience."""

import numpy as np

from rlteach.agents.parts.task import Task
from rlteach.arrays import Array
from rlteach.rng import Generator, signed

NONE = 0  # the end of a list


class Model:
    """The rewards R(i), and the chances M(a, i, j).

    Most states never lead to most others, so each (i, a) has only a list of the outcomes that it
    has had. Outcome t led to `successor[t]`, and the next in its list is `following[t]`.
    With `known`, the chances are the task's, and only the rewards are learned.
    """

    def __init__(self, task: Task, known: bool = False) -> None:
        self.R = np.zeros(task.n_states)
        self.tries = np.zeros((task.n_states, task.n_actions), np.int64)
        self.first = np.zeros((task.n_states, task.n_actions), np.uint32)
        room = task.max_transitions + 1
        self.following, self.successor = np.zeros(room, np.uint32), np.zeros(room, np.uint32)
        self.counts, self.M = np.zeros(room, np.int64), np.zeros(room)
        self.bonus = np.zeros(room)  # what the outcome pays on average, beyond R(i)
        self.known, self.state_rewards = known, task.state_rewards
        self.size = self.moves = 0
        for i, a, j, chance in zip(*task.model, strict=True) if known else ():
            self.M[self.outcome(i, a, j)] += chance

    def count(self, i: int, a: int, r: float, j: int) -> None:
        """Note the reward. Each outcome's chance is the share of the tries that led to it."""
        t = self.outcome(i, a, j)
        self.moves += 1
        self.tries[i, a] += 1
        self.counts[t] += 1
        if self.state_rewards:
            self.R[i] = r
        else:
            self.bonus[t] += (r - self.bonus[t]) / self.counts[t]
        t = NONE if self.known else self.first[i, a]
        while t != NONE:
            self.M[t] = self.counts[t] / self.tries[i, a]
            t = self.following[t]

    def expected(self, U: Array, i: int, a: int, gamma: float) -> float:
        """Σ M(a, i, j) γ U(j). It is 0 for an action that has not been tried."""
        total, t = 0.0, self.first[i, a]
        while t != NONE:
            total += self.M[t] * (self.bonus[t] + gamma * U[self.successor[t]])
            t = self.following[t]
        return total

    def look_ahead(self, U: Array, i: int, gamma: float, values: Array) -> Array:
        """Fill `values` with what each action is expected to lead to, or −∞ if it is untried."""
        for a in range(len(values)):
            values[a] = self.expected(U, i, a, gamma) if self.tries[i, a] > 0 else -np.inf
        return values

    def sample(self, i: int, a: int, rng: Generator) -> tuple[float, int]:
        """The reward and the next state of one of the past tries of action a in state i."""
        earlier, t = rng.below(self.tries[i, a]), self.first[i, a]
        while earlier >= self.counts[t]:
            earlier, t = earlier - self.counts[t], self.following[t]
        return self.R[i] + self.bonus[t], signed(self.successor[t])

    def outcome(self, i: int, a: int, j: int) -> int:
        """The number of this outcome. A new one joins the front of its list."""
        t = self.first[i, a]
        while t != NONE:
            if self.successor[t] == j:
                return signed(t)
            t = self.following[t]
        self.size += 1
        if self.size == len(self.M):
            raise ValueError("this world has too many different transitions to count")
        self.successor[self.size], self.following[self.size] = j, self.first[i, a]
        self.first[i, a] = self.size
        return self.size
