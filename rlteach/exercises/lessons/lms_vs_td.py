from collections.abc import Iterable
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.arrays import Array
from rlteach.exercises import kinds
from rlteach.exercises.kinds import Number, Rule, Settings
from rlteach.exercises.whole_agent import Goal, WholeAgent


def running_average(mean: float, sample: float, n: int) -> float:
    return mean + (sample - mean) / n


def _averages(rng: np.random.Generator) -> Iterable[dict[str, Any]]:
    yield {"mean": 0.0, "sample": 1.0, "n": 1}
    yield {"mean": 1.0, "sample": -1.0, "n": 2}
    for n in range(3, 20):
        yield {"mean": round(rng.uniform(-1, 1), 2), "sample": round(rng.uniform(-1, 1), 2), "n": n}


def _td_slip(
    sign: int = 1,
    paid: int = 1,
    discounts: bool = True,
    swaps: bool = False,
    skips: bool = False,
    stores: bool = True,
) -> Any:
    def rule(
        U: Array, i: int, r: float, j: int, ended: bool, z: float, alpha: float, gamma: float
    ) -> None:
        if ended and stores:
            U[j] = z
        if not (ended and skips):
            error = paid * r + (gamma if discounts else 1) * U[j] - U[i]
            U[j if swaps else i] += sign * alpha * error

    return rule


_TOO_SLOW = "α is too small: the estimates are still on their way from 0."
_TOO_NOISY = "α is too large: the estimates have arrived, but the latest episodes shake them."


def _constant_alpha(alpha: float) -> tuple[str, str]:
    learner = rl.TD(alpha=rl.decay(np.inf, alpha))
    error = rl.run(rl.worlds.passive_4x3(), learner, runs=400, checkpoints=1).median()
    amiss = "" if error < 0.05 else _TOO_SLOW if alpha < 0.015 else _TOO_NOISY
    return f"The median RMS error after 1,000 epochs is {error:.3f}.", amiss


class MyTD:
    def start(self, task: Any) -> None:
        self.U, self.N = np.zeros(task.n_states), np.zeros(task.n_states)
        self.gamma = task.gamma

    def learn(self, i: int, a: int, r: float, j: int, ended: bool, z: float) -> None:
        self.N[i] += 1
        target = r + self.gamma * (z if ended else self.U[j])
        self.U[i] += 10 / (9 + self.N[i]) * (target - self.U[i])


_NO_EXIT = (
    "The exit's reward does not reach the estimates. Check the sign of the error, that the target "
    "has z when the episode has ended, and that α is not tiny."
)
_NOISY = "The estimates do not settle on the answer. Let α shrink as 10 / (9 + N[i])."


def _corridor(step_reward: float, gamma: float = 1.0) -> Any:
    return lambda: rl.worlds.grid("S . +1", step_reward, gamma=gamma, passive=True)


def _td_with(rule: Any = None, alpha: Any = None) -> Any:
    return rl.TD(alpha or rl.decay(10), rule=rule)


EXERCISES = {
    "reward-to-go": Number(
        hints=[
            "Start at (3,1), not at the start of the episode.",
            "Count the squares from (3,1) up to, but not including, the exit.",
        ],
        why="Three squares pay −0.04 each and the exit pays 1: 3 × (−0.04) + 1 = 0.88.",
        truth=3 * -0.04 + 1,
        mistakes={
            "Reward left out: each square on the way pays −0.04.": 1,
            "That is the reward-to-go from (1,1). Earlier rewards do not count.": 5 * -0.04 + 1,
            "The reward of (3,1) itself counts too.": 2 * -0.04 + 1,
            "Terminal mishandled: the exit pays +1, and no step reward.": 4 * -0.04 + 1,
        },
    ),
    "running-average": Rule(
        hints=[
            "The first n − 1 samples add up to mean × (n − 1).",
            "Or move the mean 1/n of the way towards the sample.",
        ],
        why="An average needs no list of past samples: a count is enough.",
        solution=running_average,
        cases=_averages,
        mistakes={
            kinds.SIGN: lambda mean, sample, n: mean - (sample - mean) / n,
            "n already counts the new sample, so divide by n.": lambda mean, sample, n: (
                mean + (sample - mean) / (n + 1)
            ),
            "The new sample weighs 1/n, not a half.": lambda mean, sample, n: (mean + sample) / 2,
            "The old mean has to shrink to make room for the sample.": lambda mean, sample, n: (
                mean + sample / n
            ),
        },
    ),
    "td-by-hand": Number(
        hints=["The target is R(i) + U(j).", "Move α of the way from U(i) to that target."],
        why="U(3,2) ← −0.4 + 0.25 × (−0.1 + 0.3 − (−0.4)) = −0.4 + 0.25 × 0.6 = −0.25.",
        truth=-0.4 + 0.25 * (-0.1 + 0.3 + 0.4),
        mistakes={
            kinds.SIGN: -0.4 - 0.25 * 0.6,
            kinds.REWARD: -0.4 + 0.25 * 0.7,
            kinds.STATE: 0.3 + 0.25 * 0.6,
            "That is the change. Add it to the old estimate.": 0.25 * 0.6,
            "That is the target. Move only α of the way there.": 0.2,
        },
    ),
    "constant-alpha": Settings(
        hints=[
            "Set c to never in the race, and drag α.",
            "Too small is slow and too large is noisy. Look between 0.005 and 0.05.",
        ],
        why="A constant α has to serve for both speed and calm, so only a narrow range will do.",
        solution={"alpha": 0.015},
        trial=_constant_alpha,
        mistakes={_TOO_SLOW: {"alpha": 0.002}, _TOO_NOISY: {"alpha": 0.1}},
    ),
    "repair-td": Rule(
        hints=[
            "Which move is the only one that ever meets a reward?",
            "One word stops that move from updating U[i].",
        ],
        why="The move into the exit is the one that carries the reward back to the other squares.",
        solution=rl.rules.td_update,
        cases=kinds.moves,
        mistakes={
            kinds.SIGN: _td_slip(sign=-1),
            kinds.REWARD: _td_slip(paid=0),
            kinds.STATE: _td_slip(swaps=True),
            kinds.DISCOUNT: _td_slip(discounts=False),
            kinds.TERMINAL: _td_slip(skips=True),
            "Terminal mishandled: put z in U[j] before you use U[j].": _td_slip(stores=False),
        },
        compared=kinds.but_for_the_exit,
    ),
    "td-agent": WholeAgent(
        hints=[
            "The target is r + gamma × (z if the episode ended, or else U[j]).",
            "Add 1 to N[i], and use α = 10 / (9 + N[i]).",
        ],
        why="Run the next cell again, and it races ours.",
        solution=MyTD,
        goals=[
            Goal("a short corridor", _corridor(0), 2000, "rms", 0.05, _NO_EXIT),
            Goal("the 4×3 world", rl.worlds.passive_4x3, 5000, "rms", 0.06, _NOISY),
            Goal("a corridor where steps cost", _corridor(-0.2), 2000, "rms", 0.1, kinds.REWARD),
            Goal(
                "a corridor with γ = 0.7",
                _corridor(0, gamma=0.7),
                2000,
                "rms",
                0.05,
                kinds.DISCOUNT,
            ),
        ],
        mistakes={
            _NO_EXIT: _td_with(_td_slip(skips=True)),
            _NOISY: _td_with(alpha=0.3),
            kinds.REWARD: _td_with(_td_slip(paid=0)),
            kinds.DISCOUNT: _td_with(_td_slip(discounts=False)),
        },
    ),
}
