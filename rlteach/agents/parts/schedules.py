"""Step sizes, and other rates, that may shrink with a count n."""

import math
from dataclasses import dataclass

from rlteach import checks
from rlteach.agents.parts.task import Task


@dataclass(frozen=True)
class decay:
    """α(n) = start × c / (c − 1 + n), which has about halved by the c-th update.

    `decay(1)` is 1/n, the running average. With c = ∞ the step size stays at `start`.
    """

    c: float
    start: float = 1.0

    def __post_init__(self) -> None:
        vars(self)["c"] = math.inf if self.c == math.inf else checks.number("c", self.c, 1e-6)
        vars(self)["start"] = checks.number("start (the first alpha)", self.start, 0)

    def __call__(self, n: int) -> float:
        return self.start if self.c == math.inf else self.start * self.c / (self.c - 1 + n)

    def __repr__(self) -> str:
        start = "" if self.start == 1 else f", start={self.start:g}"
        return f"{self.start:g}" if self.c == math.inf else f"decay({self.c:g}{start})"


class discount:
    """The γ that a maximising agent uses in each epoch. It is the task's, with one exception.

    At γ = 1, a loop that costs nothing backs up an overestimate unchanged, so the agent would
    stay in it for ever. Where steps may be free, γ therefore starts below 1, and rises to it.
    """

    def __init__(self, task: Task) -> None:
        self.gamma = task.gamma
        self.gap = 0.01 if task.gamma == 1 and task.step_rewards[1] >= 0 else 0.0

    def __call__(self, epoch: int) -> float:
        return self.gamma - self.gap * 100 / (99 + epoch)
