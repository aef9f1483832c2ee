"""TD(λ): each surprise corrects all the recent estimates, the latest most."""

import numpy as np

from rlteach.agents.parts import (
    Agent,
    Fraction,
    Number,
    StepSize,
    Task,
    Traces,
    by_horizon,
    td_lambda_update,
)


class TDLambda(Agent):
    """TD(λ) for a table, with accumulating traces."""

    alpha: StepSize = None  # long traces add up, so by default they take smaller steps
    lam: Fraction = 0.0
    initial: Number = 0.0

    def start(self, task: Task) -> None:
        self.U, self.N = np.full(task.n_states, self.initial), np.zeros(task.n_states, int)
        self.gamma, self.traces, self.backups = task.gamma, Traces(task.n_states), 0
        self.usual_alpha = by_horizon(task, start=max(1 - self.lam, 0.1))
        self.alpha, self.fading = self.alpha or self.usual_alpha, 0.0

    def learn(self, i: int, a: int, r: float, j: int, ended: bool, z: float) -> None:
        if ended:
            self.U[j] = z
        delta = r + self.gamma * self.U[j] - self.U[i]
        self.N[i] += 1
        traces = self.traces
        traces.fade(self.fading)
        traces.add(i, 1.0, self.alpha(self.N[i]))
        td_lambda_update(self.U, traces.e, traces.in_use(), delta, traces.alpha)
        self.fading = self.gamma * self.lam
        self.backups += len(traces.in_use())

    def end_episode(self) -> None:
        self.fading = 0.0  # the next episode starts with no traces
        self.usual_alpha.end_episode()
