"""TD(λ) with features: Jang's rule, Δw = α δ e, where the trace e adds up the gradients."""

from typing import Any

import numpy as np

from rlteach.agents.parts import (
    Agent,
    FeatureSet,
    Fraction,
    StepSize,
    Task,
    Traces,
    approximator,
    td_lambda_update,
)


class GradientTD(Agent):
    """It keeps the weights w. The function V turns them into a state's utility."""

    alpha: StepSize = None  # by default, small enough for these features
    lam: Fraction = 0.0
    features: FeatureSet = None

    def start(self, task: Task) -> None:
        self.V = approximator(self.features, task)
        self.w, self._updates = self.V.first_weights(task), np.zeros(self.V.size, int)
        self.alpha = self.alpha or self.V.safe_alpha(start=max(1 - self.lam, 0.02), c=10)
        self.gamma, self.traces, self.backups = task.gamma, Traces(self.V.size), 0
        self.fading = 0.0

    def utility(self, i: Any) -> float:
        return self.V.value(self.w, i)

    def learn(self, i: Any, a: int, r: float, j: Any, ended: bool, z: float) -> None:
        target = r + self.gamma * (z if ended else self.utility(j))
        u, weights, slopes = self.V.value_and_gradient(self.w, i)
        traces = self.traces
        traces.fade(self.fading)
        for n, k in enumerate(weights):
            self._updates[k] += 1
            traces.add(k, slopes[n], self.alpha(self._updates[k]))
        td_lambda_update(self.w, traces.e, traces.in_use(), target - u, traces.alpha)
        self.fading = self.gamma * self.lam
        self.backups += len(traces.in_use())

    def end_episode(self) -> None:
        self.fading = 0.0  # the next episode starts with no traces
