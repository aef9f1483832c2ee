from functools import partial
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.arrays import Array
from rlteach.exercises import kinds
from rlteach.exercises.kinds import Number, Rule, Settings
from rlteach.exercises.whole_agent import Goal, WholeAgent


def my_q(
    Q: Array, i: int, a: int, r: float, j: int, ended: bool, z: float, alpha: float, gamma: float
) -> None:
    best_next = z if ended else max(Q[j])
    Q[i, a] += alpha * (r + gamma * best_next - Q[i, a])


def _slip(
    sign: int = 1,
    paid: int = 1,
    paid_last: int = 1,
    discounts: bool = True,
    swaps: bool = False,
    sees_exit: bool = True,
    best: bool = True,
) -> Any:
    def rule(
        Q: Array,
        i: int,
        a: int,
        r: float,
        j: int,
        ended: bool,
        z: float,
        alpha: float,
        gamma: float,
    ) -> None:
        future = z if ended and sees_exit else max(Q[j]) if best else Q[j, a]
        error = (
            paid * (paid_last if ended else 1) * r + (gamma if discounts else 1) * future - Q[i, a]
        )
        Q[j if swaps else i, a] += sign * alpha * error

    return rule


_TOO_FEW = "Too few whims: many runs are still locked in."
_TOO_MANY = "That cures it, but fewer whims will do, and they cost less."


def _gentle(epsilon: float) -> tuple[str, str]:
    learner = rl.QLearning(rl.decay(60), r_plus=2, n_e=5, epsilon=epsilon, initial=0)
    result = rl.run(rl.worlds.active_4x3(), learner, 1000, runs=400)
    good, earned = np.mean(result.policy_loss[:, -1] < 0.05), result.returns[:, -3:].mean()
    amiss = _TOO_FEW if good < 0.9 else _TOO_MANY if epsilon > 0.05 else ""
    return f"{good:.0%} of runs lose under 0.05, and {earned:.2f} is earned.", amiss


def _after(next_value: float, r: float = -0.04, sign: int = 1) -> float:
    return 0.2 + sign * 0.5 * (r + next_value - 0.2)


class MyQ:
    def start(self, task: Any) -> None:
        self.Q = np.zeros((task.n_states, task.n_actions))
        self.gamma, self.rng, self.n_actions = task.gamma, task.rng, task.n_actions

    def act(self, i: int) -> Any:
        if self.rng.random() < 0.2:
            return self.rng.integers(self.n_actions)
        return np.argmax(self.Q[i])

    def learn(self, i: int, a: int, r: float, j: int, ended: bool, z: float) -> None:
        target = r + self.gamma * (z if ended else max(self.Q[j]))
        self.Q[i, a] += 0.05 * (target - self.Q[i, a])


_NO_EXIT = "It does not learn what the exits pay. Check the error's sign, and that z is used."
_NO_EXPLORING = "It settles for the first exit that it finds. Act at random now and then."
_NOT_BEST = "The target has the value of the best action in j, whatever is really done there."
_NOISY = "The policy is poor where moves slip. A step size near 0.05 averages that out."


def _fork(near: float, far: float, step_reward: float = 0.0, gamma: float = 1.0) -> Any:
    """From the start, one action ends at once. The other takes two moves to a different exit."""
    M = [
        [[0, 0, 1, 0], [0, 0, 0, 1], *np.zeros((2, 4))],
        [[0, 1, 0, 0], [0, 0, 0, 1], *np.zeros((2, 4))],
    ]
    R = [step_reward, step_reward, near, far]
    return lambda: rl.worlds.from_arrays(M, R, [2, 3], gamma=gamma)


def _bend() -> Any:
    return rl.worlds.grid("S .\n# +1", -0.1, slip=0)


def _q_with(rule: Any = None, epsilon: float = 0.2) -> Any:
    return rl.QLearning(0.1, n_e=0, epsilon=epsilon, initial=0, rule=rule)


EXERCISES = {
    "q-by-hand": Number(
        hints=["Q-learning does not care which action comes next.", "The target is −0.04 + 0.8."],
        why="0.2 + 0.5 × (−0.04 + 0.8 − 0.2) = 0.48.",
        truth=_after(0.8),
        mistakes={
            kinds.REWARD: _after(0.8, r=0),
            kinds.SIGN: _after(0.8, sign=-1),
            "Q-learning uses the best next action, and not the one taken.": _after(-0.2),
        },
    ),
    "repair-q": Rule(
        hints=[
            "What comes next is worth z if the episode ended.",
            "Otherwise it is worth max(Q[j]).",
        ],
        why="To race it, give rl.QLearning the argument rule=my_q.",
        solution=my_q,
        cases=partial(kinds.moves, n_actions=3),
        mistakes={
            kinds.SIGN: _slip(sign=-1),
            kinds.REWARD: _slip(paid=0),
            "Reward left out of the last move: r counts as well as z.": _slip(paid_last=0),
            kinds.STATE: _slip(swaps=True),
            kinds.DISCOUNT: _slip(discounts=False),
            kinds.TERMINAL: _slip(sees_exit=False),
            "Use the best action in j, and not the same action again.": _slip(best=False),
        },
        compared=kinds.but_for_the_exit,
    ),
    "gentle-epsilon": Settings(
        hints=["Drag ε in the figure, and read the caption.", "It is below the preset."],
        why="Whims correct old mistakes, and cost a little on every episode.",
        solution={"epsilon": 0.05},
        trial=_gentle,
        mistakes={_TOO_FEW: {"epsilon": 0.005}, _TOO_MANY: {"epsilon": 0.5}},
    ),
    "sarsa-by-hand": Number(
        hints=["SARSA uses the action that is really taken next."],
        why="0.2 + 0.5 × (−0.04 + (−0.2) − 0.2) = −0.02. The move before the whim pays for it.",
        truth=_after(-0.2),
        mistakes={"That is Q-learning's answer.": _after(0.8), kinds.REWARD: _after(-0.2, r=0)},
    ),
    "q-agent": WholeAgent(
        hints=[
            "In act, self.rng.random() < 0.2 is true one time in five. Otherwise use np.argmax.",
            "learn is my_q, with self.Q and self.gamma, and a small α such as 0.05.",
        ],
        why="Run the next cell again, and it races ours.",
        solution=MyQ,
        goals=[
            Goal(
                "a fork with two exits", _fork(-1, -0.5, -0.1), 3000, "policy_loss", 0.01, _NO_EXIT
            ),
            Goal(
                "a fork with a far prize", _fork(0.5, 1), 3000, "policy_loss", 0.01, _NO_EXPLORING
            ),
            Goal(
                "a fork where steps cost",
                _fork(0.5, 1, -1),
                3000,
                "policy_loss",
                0.01,
                kinds.REWARD,
            ),
            Goal(
                "a fork with γ = 0.3",
                _fork(0.5, 1, 0, 0.3),
                3000,
                "policy_loss",
                0.01,
                kinds.DISCOUNT,
            ),
            Goal("a corridor with a bend", _bend, 3000, "rms", 0.02, _NOT_BEST),
            Goal("the 4×3 world", rl.worlds.active_4x3, 5000, "policy_loss", 0.15, _NOISY),
        ],
        mistakes={
            _NO_EXIT: _q_with(_slip(sees_exit=False)),
            _NO_EXPLORING: _q_with(epsilon=0),
            kinds.REWARD: _q_with(_slip(paid=0)),
            kinds.DISCOUNT: _q_with(_slip(discounts=False)),
            _NOT_BEST: _q_with(_slip(best=False)),
            _NOISY: rl.QLearning(1, n_e=0, epsilon=1, initial=0),
        },
    ),
}
