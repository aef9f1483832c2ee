"""Jang's travellers: each signpost has a box of stones, and drawing one chooses the way."""

import numpy as np

from rlteach.agents.parts import Agent, Count, Episode, Flag, Function, PositiveCount, Task
from rlteach.arrays import Array


def stone_update(stones: Array, i: int, a: int, gold: bool, floor: int) -> None:
    """At vertex i the traveller drew a stone of colour a. The journey found `gold`, or did not."""
    if gold:
        stones[i, a] += 1
    elif stones[i, a] > floor:
        stones[i, a] -= 1


class Stones(Agent):
    """A journey that earns more than 0 is rewarded, and any other is penalised."""

    stones: PositiveCount = 5  # of each colour, in each box, at the start
    reward: Flag = True
    penalty: Flag = True
    floor: Count = 1  # a penalty never leaves fewer of a colour than this
    rule: Function = stone_update

    def start(self, task: Task) -> None:
        self.boxes = float(self.stones) * task.allowed
        self.emptied, self._chances = np.zeros(task.n_states, bool), np.zeros(task.n_actions)
        self.allowed, self.rng, self.journey = task.allowed, task.rng, Episode(task)
        self.earned, self.backups = 0.0, 0

    def action_chances(self, i: int) -> Array:
        """Each colour's share of the box. With an empty box, the traveller tosses a coin."""
        total = sum(self.boxes[i])
        for a in range(len(self._chances)):
            if total > 0:
                self._chances[a] = self.boxes[i, a] / total
            else:
                self._chances[a] = self.allowed[i, a] / sum(self.allowed[i])
        return self._chances

    def act(self, i: int) -> int:
        return self.rng.weighted(self.action_chances(i))

    def learn(self, i: int, a: int, r: float, j: int, ended: bool, z: float) -> None:
        self.journey.add(i, a, r, j)
        self.earned += r + z

    def end_episode(self) -> None:
        gold, self.earned = self.earned > 0, 0.0
        for t in self.journey.backwards():
            i, a, _ = self.journey.move(t)
            if self.reward if gold else self.penalty:
                self.rule(self.boxes, i, a, gold, self.floor)
                self.emptied[i] |= sum(self.boxes[i]) <= 0
                self.backups += 1
