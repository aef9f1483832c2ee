from collections.abc import Iterable
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.arrays import Array
from rlteach.exercises.kinds import Number, Rule, Settings


def next_trace(e: Array, gradient: Array, lam: float) -> Array:
    return lam * e + gradient


def _traces(rng: np.random.Generator) -> Iterable[dict[str, Any]]:
    yield {"e": np.array([1.0, 0.0]), "gradient": np.array([0.0, 1.0]), "lam": 0.5}
    yield {"e": np.array([1.0, 0.0]), "gradient": np.array([1.0, 0.0]), "lam": 0.5}
    for lam in np.linspace(0, 1, 11).tolist():
        yield {"e": rng.random(4).round(2), "gradient": rng.uniform(-1, 1, 4).round(2), "lam": lam}


_TOO_SHORT = "The trace is too short: news of the exits does not reach the middle in time."
_TOO_LONG = "The trace is too long: it piles up, and each episode's luck overwhelms the estimates."


def _pick(lam: float) -> tuple[str, str]:
    result = rl.run(rl.worlds.random_walk(19, left=-1), rl.TD(0.1, lam), 10, runs=400)
    error = np.median(result.rms.mean(axis=1))
    amiss = "" if error < 0.38 else _TOO_SHORT if lam < 0.9 else _TOO_LONG
    return f"The median error is {error:.3g}.", amiss


EXERCISES = {
    "trace-by-hand": Number(
        hints=[
            "State 4 was visited at times 2 and 4, and it is now time 5.",
            "A visit k steps ago counts λ to the power k.",
        ],
        why="The visits were 3 steps and 1 step ago: 0.5³ + 0.5 = 0.625.",
        truth=0.5**3 + 0.5,
        mistakes={
            "Traces accumulate: the earlier visit counts too.": 0.5,
            "That is one step early: the trace fades again on the move to 5.": 0.5**2 + 1,
            "That is one step late: the newest gradient is added unfaded.": 0.5**4 + 0.5**2,
        },
    ),
    "next-trace": Rule(
        hints=[
            "Compare the sums in Δw₂ and Δw₃.",
            "The old trace fades; the new gradient does not.",
        ],
        why="One vector holds the whole past, so a step costs the same however long the episode.",
        solution=next_trace,
        cases=_traces,
        mistakes={
            "The old trace has to fade by λ.": lambda e, gradient, lam: e + gradient,
            "Fade first, then add: the new gradient counts in full.": lambda e, gradient, lam: (
                lam * (e + gradient)
            ),
            "λ fades the old trace, not the new gradient.": lambda e, gradient, lam: (
                e + lam * gradient
            ),
            "Sign reversed: the gradient is added.": lambda e, gradient, lam: lam * e - gradient,
        },
    ),
    "expected-jackpot": Number(
        hints=["Work backwards. What is D worth, and what is E?"],
        why="D is worth ½ and E is worth 0, so B is worth their average, ¼.",
        truth=0.5 * 0.5,
        mistakes={
            "That is the chance from A.": 0.125,
            "That is from D, or with the gold at H.": 0.5,
        },
    ),
    "pick-lambda": Settings(
        hints=[
            "Look along α = 0.1 in the figure.",
            "Try between the two highest values of λ drawn.",
        ],
        why="A smaller α leaves room for a longer trace, so the best λ depends on α.",
        solution={"lam": 0.9},
        trial=_pick,
        mistakes={_TOO_SHORT: {"lam": 0.3}, _TOO_LONG: {"lam": 1.0}},
    ),
}
