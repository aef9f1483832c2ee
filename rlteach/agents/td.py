"""Temporal-difference learning: after every move, nudge an estimate towards the next one."""

import numpy as np

from rlteach.agents.parts import Agent, Function, Number, StepSize, Task, by_horizon
from rlteach.arrays import Array


def td_update(
    U: Array, i: int, r: float, j: int, ended: bool, z: float, alpha: float, gamma: float
) -> None:
    """The agent was in i, earned r, and moved to j. If that `ended` the episode, j paid z."""
    if ended:
        U[j] = z
    U[i] += alpha * (r + gamma * U[j] - U[i])


class TD(Agent):
    """Passive TD(0). It keeps the utilities U, and N, the number of moves from each state."""

    alpha: StepSize = None  # by default, it shrinks the more slowly the longer episodes are
    initial: Number = 0.0
    rule: Function = td_update

    def start(self, task: Task) -> None:
        self.U, self.N = np.full(task.n_states, self.initial), np.zeros(task.n_states, int)
        self.gamma, self.usual_alpha = task.gamma, by_horizon(task)
        self.alpha = self.alpha or self.usual_alpha

    def learn(self, i: int, a: int, r: float, j: int, ended: bool, z: float) -> None:
        self.N[i] += 1
        self.rule(self.U, i, r, j, ended, z, self.alpha(self.N[i]), self.gamma)

    def end_episode(self) -> None:
        self.usual_alpha.end_episode()
