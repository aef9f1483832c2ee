"""LMS: wait for the episode to end, then average the rewards-to-go."""

import numpy as np

from rlteach.agents.parts import Agent, Episode, Flag, Function, Number, StepSize, Task, decay
from rlteach.arrays import Array


def lms_update(U: Array, i: int, reward_to_go: float, alpha: float) -> None:
    """With α = 1/N(i), this keeps U(i) at the average of its rewards-to-go."""
    U[i] += alpha * (reward_to_go - U[i])


class LMS(Agent):
    """Moves each estimate towards the rewards-to-go seen from it: by default, their average."""

    alpha: StepSize = decay(1)
    first_visit: Flag = False  # learn from a state only once in an episode
    initial: Number = 0.0
    rule: Function = lms_update

    def start(self, task: Task) -> None:
        self.U, self.N = np.full(task.n_states, self.initial), np.zeros(task.n_states, int)
        self.gamma, self.episode, self.backups = task.gamma, Episode(task), 0
        self._visits = np.zeros(task.n_states, int)  # in this episode, if only the first counts

    def learn(self, i: int, a: int, r: float, j: int, ended: bool, z: float) -> None:
        self.episode.add(i, a, r, j)
        if self.first_visit:
            self._visits[i] += 1
        if ended:
            self.U[j] = z

    def end_episode(self) -> None:
        reward_to_go = self.U[self.episode.last()]  # after a cut, this estimates the rest
        for t in self.episode.backwards():
            i, _, r = self.episode.move(t)
            reward_to_go = r + self.gamma * reward_to_go
            if self.first_visit:
                self._visits[i] -= 1
            if self._visits[i] == 0:
                self.N[i] += 1
                self.rule(self.U, i, reward_to_go, self.alpha(self.N[i]))
                self.backups += 1
