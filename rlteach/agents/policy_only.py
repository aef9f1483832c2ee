"""Policy only: the simplest architecture, which keeps preferences and nothing else."""

import numpy as np

from rlteach.agents.actor import Actor
from rlteach.agents.parts import Episode, Task, reinforce


class PolicyOnly(Actor):
    """The outcome, which is all the reward from a move onwards, reinforces that move."""

    def start(self, task: Task) -> None:
        super().start(task)
        self.episode, self.z, self.backups = Episode(task), 0.0, 0
        self._no_baseline = np.zeros(task.n_states)

    def learn(self, i: int, a: int, r: float, j: int, ended: bool, z: float) -> None:
        self.episode.add(i, a, r, j)
        self.z = z

    def end_episode(self) -> None:
        outcome, beta = self.z, self.beta_for(self.episode, self.z, self._no_baseline)
        for t in self.episode.backwards():
            i, a, r = self.episode.move(t)
            outcome = r + self.gamma * outcome
            reinforce(self.pref, i, a, self.action_chances(i), outcome, beta)
            self.backups += 1
