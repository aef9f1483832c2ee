"""LMS with features: gradient descent on the squared error of each reward-to-go."""

from typing import Any

import numpy as np

from rlteach.agents.parts import (
    Agent,
    Episode,
    FeatureSet,
    Flag,
    StepSize,
    Task,
    approximator,
    gradient_update,
)


class GradientLMS(Agent):
    """It keeps the weights w. The function V turns them into a state's utility."""

    alpha: StepSize = None  # by default, small enough for these features
    first_visit: Flag = False
    features: FeatureSet = None

    def start(self, task: Task) -> None:
        self.V = approximator(self.features, task)
        self.w, self._updates = self.V.first_weights(task), np.zeros(self.V.size, int)
        self.alpha = self.alpha or self.V.safe_alpha(start=1, c=1)
        self.gamma, self.episode = task.gamma, Episode(task)
        self.z, self.ended, self.backups = 0.0, False, 0
        self._visits = np.zeros(task.n_states or 1, int)  # in this episode
        self.every_visit = not self.first_visit or not task.n_states

    def utility(self, i: Any) -> float:
        return self.V.value(self.w, i)

    def learn(self, i: Any, a: int, r: float, j: Any, ended: bool, z: float) -> None:
        self.episode.add(i, a, r, j)
        self._visits[self.V.inputs.row(i)] += 1
        self.z, self.ended = z, ended

    def end_episode(self) -> None:
        reward_to_go = self.z if self.ended else self.utility(self.episode.last())
        for t in self.episode.backwards():
            i, _, r = self.episode.move(t)
            reward_to_go = r + self.gamma * reward_to_go
            self._visits[self.V.inputs.row(i)] -= 1
            if self.every_visit or self._visits[self.V.inputs.row(i)] == 0:
                u, weights, slopes = self.V.value_and_gradient(self.w, i)
                for n, k in enumerate(weights):
                    self._updates[k] += 1
                    alpha = self.alpha(self._updates[k])
                    gradient_update(self.w, k, reward_to_go - u, slopes[n], alpha)
                self.backups += len(weights)
