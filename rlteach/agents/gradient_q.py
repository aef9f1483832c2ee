"""Q-learning with features: each action has its own weights."""

from typing import Any

import numpy as np

from rlteach.agents.parts import (
    Agent,
    Chance,
    Count,
    Discount,
    FeatureSet,
    Function,
    Number,
    StepSize,
    Task,
    approximator,
    explore,
    gradient_update,
    greedy,
    optimistic,
)
from rlteach.arrays import Array


class GradientQ(Agent):
    """It keeps the weights w[a]. The function V turns them into the value of action a."""

    alpha: StepSize = None  # by default, small enough for these features
    r_plus: Number = None  # by default, the highest return that the task's rewards suggest
    n_e: Count = 30
    epsilon: Chance = 0.4
    f: Function = optimistic
    features: FeatureSet = None

    def start(self, task: Task) -> None:
        self.V = approximator(self.features, task)
        self.w = self.V.first_weights(task, task.n_actions)
        self._updates, self.N = np.zeros(self.w.shape, int), np.zeros(task.allowed.shape, int)
        self.alpha = self.alpha or self.V.safe_alpha(start=1, c=30)
        self.r_plus = task.highest_return if self.r_plus is None else self.r_plus
        self.allowed, self.rng, self.discount = task.allowed, task.rng, Discount(task)
        self.epoch, self.backups = 1, 0
        self._values = np.zeros(task.n_actions)

    def action_values(self, i: Any) -> Array:
        return self.V.values(self.w, i, self.allowed[self.V.inputs.row(i)], self._values)

    def act(self, i: Any) -> int:
        row = self.V.inputs.row(i)
        if self.rng.random() < self.epsilon(self.epoch):
            return explore(self.allowed[row], self.rng)
        values = self.action_values(i)
        for a in range(len(values)):
            values[a] = self.f(values[a], self.N[row, a], self.r_plus, self.n_e)
        return greedy(values, self.allowed[row], self.rng)

    def learn(self, i: Any, a: int, r: float, j: Any, ended: bool, z: float) -> None:
        row = self.V.inputs.row(i)
        self.N[row, a] += 1
        gamma = self.discount.at(self.N[row, a])
        target = r + gamma * (z if ended else max(self.action_values(j)))
        q, weights, slopes = self.V.value_and_gradient(self.w[a], i)
        for n, k in enumerate(weights):
            self._updates[a, k] += 1
            gradient_update(self.w[a], k, target - q, slopes[n], self.alpha(self._updates[a, k]))
        self.backups += len(weights)

    def end_episode(self) -> None:
        self.epoch += 1
