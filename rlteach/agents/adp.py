"""Adaptive dynamic programming: learn a model, and solve it."""

import numpy as np

from rlteach.agents.parts import Agent, Flag, Model, Sweeps, Task, solve_model


class ADP(Agent):
    """Passive ADP. Its estimates solve U(i) = R(i) + γ Σ M(i, j) U(j), for what it has seen."""

    known_model: Flag = False  # if so, M is given, and only the rewards are learned
    sweeps: Sweeps = None  # through all the states after each move; by default it solves exactly

    def start(self, task: Task) -> None:
        self.U, self.model = np.zeros(task.n_states), Model(task, self.known_model)
        self.gamma, self.sweeps = task.gamma, self.sweeps or 0
        self.solved, self.backups = True, 0

    def learn(self, i: int, a: int, r: float, j: int, ended: bool, z: float) -> None:
        self.model.count(i, a, r, j)
        if ended:
            self.model.R[j] = z
        for _ in range(self.sweeps):
            for k in range(len(self.U) - 1, -1, -1):
                self.back_up(k)
            self.backups += len(self.U)
        self.solved = self.sweeps > 0

    def back_up(self, i: int) -> None:
        self.U[i] = self.model.R[i] + self.model.expected(self.U, i, 0, self.gamma)

    def utility(self, i: int) -> float:
        """A watcher's estimates change nothing that it sees, so it solves only when asked."""
        if not self.solved:
            solve_model(self.model, self.gamma, self.U)
            self.solved = True
        return self.U[i]
