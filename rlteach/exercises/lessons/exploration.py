from collections.abc import Iterable
from typing import Any

import numpy as np

import rlteach as rl
from rlteach import checks
from rlteach.exercises.kinds import Number, Rule, Settings


def bonus(u: float, n: int, r_plus: float, n_e: int) -> float:
    return u + r_plus / (n + 1)


def _tries(rng: np.random.Generator) -> Iterable[dict[str, Any]]:
    for n in range(12):
        u, r_plus = (
            (0.5, 2.0) if n < 2 else (round(rng.uniform(-1, 1), 2), float(rng.integers(1, 5)))
        )
        yield {"u": u, "n": n, "r_plus": r_plus, "n_e": 5}


_HASTY = "Too few tries: one or two unlucky slips condemn a good action."
_THOROUGH = "That is enough, but fewer will do, and they cost less."


def _enough(n_e: int) -> tuple[str, str]:
    n_e = checks.whole("n_e", n_e, 0)
    result = rl.run(rl.worlds.active_4x3(), rl.ActiveADP(r_plus=2, n_e=n_e), 60, runs=400)
    good, earned = np.mean(result.policy_loss[:, -1] < 0.05), result.returns[:, -5:].mean()
    amiss = _HASTY if good < 0.9 else _THOROUGH if n_e > 3 else ""
    return f"{good:.0%} of runs lose under 0.05, and {earned:.2f} is earned.", amiss


EXERCISES = {
    "policy-loss": Number(
        hints=["Policy loss takes no notice of exploring."],
        why="0.705 − 0.470 = 0.235.",
        truth=0.705 - 0.470,
        mistakes={
            "That is the loss of its behaviour, and not of its policy.": 0.705 - 0.300,
            "That is what exploring costs it. Compare with the best policy.": 0.470 - 0.300,
        },
    ),
    "optimistic-backup": Number(
        hints=["Apply f to each action first, and then take the larger.", "Is 3 less than Nₑ?"],
        why="f gives 1.5 and 2, as the second has had under 5 tries. So U⁺ = −0.04 + 2 = 1.96.",
        truth=-0.04 + max(1.5, 2),
        mistakes={
            "Reward left out: add the square's own −0.04.": 2,
            "The second action is still hoped for, however badly it has done.": 1.46,
        },
    ),
    "bonus": Rule(
        hints=["It is one line, and does not use n_e.", "Mind the brackets around n + 1."],
        why="The bonus never quite vanishes, so no action is written off for good.",
        solution=bonus,
        cases=_tries,
        mistakes={
            "Sign reversed: a bonus makes an action look better.": lambda u, n, r_plus, n_e: (
                u - r_plus / (n + 1)
            ),
            "Greed left out: the bonus is added to u.": lambda u, n, r_plus, n_e: r_plus / (n + 1),
            "Only the bonus is divided by n + 1.": lambda u, n, r_plus, n_e: (u + r_plus) / (n + 1),
        },
    ),
    "enough-tries": Settings(
        hints=["The figure's caption counts those runs.", "It is below the lecture's choice."],
        why="A few tries average out the slips, and more only delay the earning.",
        solution={"n_e": 3},
        trial=_enough,
        mistakes={_HASTY: {"n_e": 1}, _THOROUGH: {"n_e": 50}},
    ),
}
