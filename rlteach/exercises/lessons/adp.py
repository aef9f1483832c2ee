from collections.abc import Iterable
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.arrays import Array
from rlteach.exercises import kinds
from rlteach.exercises.kinds import Number, Rule, Settings


def counted_utility(r: float, counts: Array, U: Array) -> float:
    M = counts / counts.sum()
    return r + M @ U


def _counts(rng: np.random.Generator) -> Iterable[dict[str, Any]]:
    for r in 0.0, -1.0:
        yield {"r": r, "counts": np.array([1, 3]), "U": np.array([0.0, 1.0])}
    for n in range(3, 13):
        counts, U = rng.integers(0, 9, n) + np.eye(n, dtype=int)[0], rng.uniform(-1, 1, n).round(2)
        yield {"r": round(rng.uniform(-1, 1), 2), "counts": counts, "U": U}


_TOO_CHEAP = "Steps are so cheap that the long way round is still best."
_TOO_DEAR = "Steps are so dear that the agent hurries from (2,1) as well."


def _short_cut(step_reward: float) -> tuple[str, str]:
    policy = rl.solve(rl.worlds.active_4x3(step_reward)).policy
    moves = policy[(3, 1)], policy[(2, 1)]
    amiss = "" if moves == ("up", "left") else _TOO_DEAR if moves[1] == "right" else _TOO_CHEAP
    return f"It goes {moves[0]} from (3,1), and {moves[1]} from (2,1).", amiss


EXERCISES = {
    "wrong-cell": Number(
        hints=[
            "Each entry should be the average of its open neighbours.",
            "A wrong entry breaks its own equation and its neighbours'. Try the bottom row.",
        ],
        why="(2,1) lies between −0.2911 and −0.5443, so it is −0.4177. The slide repeats (1,3).",
        truth=(-0.2911 - 0.5443) / 2,
        mistakes={
            "That is what is printed. Give the value that it should have.": -0.0380,
            "(1,1) fails its equation only because a neighbour is wrong.": (-0.1646 - 0.0380) / 2,
        },
    ),
    "counted-utility": Rule(
        hints=["First turn the counts into chances.", "counts / counts.sum() is a row of M."],
        why="That is one backup of passive ADP.",
        solution=counted_utility,
        cases=_counts,
        mistakes={
            kinds.REWARD: lambda r, counts, U: counts @ U / counts.sum(),
            "Counts are not chances: divide by their total.": lambda r, counts, U: r + counts @ U,
            "Weight each successor by how often it came up.": lambda r, counts, U: r + U.mean(),
        },
    ),
    "bellman-by-hand": Number(
        hints=["There are three outcomes: (3,3), a bump, and the exit.", "A bump stays in (3,2)."],
        why="−0.04 + 0.8 × 0.9 + 0.1 × 0.5 + 0.1 × (−1) = 0.63.",
        truth=-0.04 + 0.8 * 0.9 + 0.1 * 0.5 - 0.1,
        mistakes={
            "Reward left out: the square itself pays −0.04.": 0.67,
            "A bump stays put, so it is worth U(3,2), and not 0.": 0.58,
            "Terminal mishandled: the slip to the right is worth −1.": 0.73,
            "That leaves out the slips.": 0.86,
        },
    ),
    "short-cut": Settings(
        hints=[
            "Watch (2,1) and (3,1) as you drag the step reward.",
            "It is a little dearer than −0.04.",
        ],
        why="That holds from −0.085 to −0.045: the risk is worth it only if you are there already.",
        solution={"step_reward": -0.06},
        trial=_short_cut,
        mistakes={_TOO_CHEAP: {"step_reward": -0.03}, _TOO_DEAR: {"step_reward": -0.3}},
    ),
}
