from collections.abc import Iterable
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.arrays import Array
from rlteach.exercises.kinds import Number, Rule, Settings


def to_model(counts: Array) -> Array:
    return counts / counts.sum(axis=2, keepdims=True)


def _logs(rng: np.random.Generator) -> Iterable[dict[str, Any]]:
    yield {"counts": np.array([[[1, 3], [1, 1]]])}
    for n in 2, 2, 3, 3, 4:
        yield {"counts": rng.integers(1, 9, (2, n, n))}


_STILL_FAR = "Steps are still cheap enough to go for the +2."
_TOO_DEAR = "Steps are so dear that even the +1 does not pay for the trip."


def _settle(step_reward: float) -> tuple[str, str]:
    best = rl.solve(rl.worlds.grid(". . . . +2 \n . # # . -2 \n S . +1 . .", step_reward))
    move = best.policy[(1, 1)]
    amiss = _STILL_FAR if move != "right" else _TOO_DEAR if best.start_utility <= 0 else ""
    return f"It goes {move}, and the start is worth {best.start_utility:.2f}.", amiss


_FAR_SIGHTED = "The future still counts for enough to make a service pay."


def _short_sighted(gamma: float) -> tuple[str, str]:
    M = [[[0.7, 0.3, 0], [0, 0.6, 0.4], [0, 0, 1]], [[1, 0, 0], [0.9, 0.1, 0], [0.3, 0, 0.7]]]
    pay = np.zeros((2, 3, 3))
    pay[0, 0], pay[0, 1] = 1.0, 0.6
    run, service = rl.solve(rl.worlds.from_arrays(M, pay, gamma=gamma)).Q[1].values()
    amiss = "Keep gamma above 0.1." if gamma <= 0.1 else _FAR_SIGHTED if service >= run else ""
    return f"Running it is worth {run:.2f}, and servicing it {service:.2f}.", amiss


EXERCISES = {
    "corridor-value": Number(
        hints=["The start pays its step reward too."],
        why="Three squares at −0.1, and then +1: 0.7.",
        truth=3 * -0.1 + 1,
        mistakes={
            "The start is a square like any other, and pays −0.1.": 0.8,
            "Terminal mishandled: an exit has no step reward.": 0.6,
        },
    ),
    "settle-for-less": Settings(
        hints=["The +2 is about five steps further than the +1.", "Try the step reward slider."],
        why="An extra 1 is worth about five more steps only while each costs under 0.2 or so.",
        solution={"step_reward": -0.3},
        trial=_settle,
        mistakes={_STILL_FAR: {"step_reward": -0.04}, _TOO_DEAR: {"step_reward": -0.6}},
    ),
    "to-model": Rule(
        hints=[
            "Divide by the total over j, which is the last axis.",
            "Look up keepdims in numpy's sum.",
        ],
        why="rl.worlds.from_arrays checks those sums for you, and names a row that is off.",
        solution=to_model,
        cases=_logs,
        mistakes={
            "Rows and columns mixed up: sum over j, the last axis.": lambda counts: (
                counts / counts.sum(axis=1, keepdims=True)
            ),
            "Each row has its own total.": lambda counts: counts / counts.sum(),
        },
    ),
    "short-sighted": Settings(
        hints=["Change gamma in the cell that builds the machine, and read its policy."],
        why="A service costs now and pays later, so a low discount factor makes it look poor.",
        solution={"gamma": 0.5},
        trial=_short_sighted,
        mistakes={_FAR_SIGHTED: {"gamma": 0.95}},
    ),
}
