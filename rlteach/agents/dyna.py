"""Dyna: Q-learning that also learns from remembered moves."""

import numpy as np

from rlteach.agents.parts import Model, Replays, Task
from rlteach.agents.q_learning import QLearning


class Dyna(QLearning):
    """It acts as Q-learning does. After each real move, it replays some from its counted model."""

    replays: Replays = 5

    def start(self, task: Task) -> None:
        super().start(task)
        self.model, self.backups = Model(task), 0
        self._updates = np.zeros(self.Q.shape, int)  # real and replayed
        self._tried, self.n_tried = np.zeros((self.Q.size, 2), int), 0
        self._ends, self._z = np.zeros(task.n_states, bool), np.zeros(task.n_states)

    def learn(self, i: int, a: int, r: float, j: int, ended: bool, z: float) -> None:
        if self.N[i, a] == 0:
            self._tried[self.n_tried, 0], self._tried[self.n_tried, 1] = i, a
            self.n_tried += 1
        self.N[i, a] += 1
        self.model.count(i, a, r, j)
        self._ends[j], self._z[j] = ended, z
        self.update(i, a, r, j)
        for _ in range(self.replays):
            pair = self.rng.below(self.n_tried)
            i, a = self._tried[pair, 0], self._tried[pair, 1]
            r, j = self.model.sample(i, a, self.rng)
            self.update(i, a, r, j)

    def update(self, i: int, a: int, r: float, j: int) -> None:
        self._updates[i, a] += 1
        alpha, gamma = self.alpha(self._updates[i, a]), self.discount.at(self.N[i, a])
        self.rule(self.Q, i, a, r, j, self._ends[j], self._z[j], alpha, gamma)
        self.backups += 1
