from collections.abc import Iterable
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.arrays import Array
from rlteach.exercises.kinds import Number, Rule, Settings


def generous(stones: Array, i: int, a: int, gold: bool, floor: int) -> None:
    if gold:
        stones[i, a] += 2


def _slip(reward: int = 2, penalty: int = 0, colour: int = 0) -> Any:
    def rule(stones: Array, i: int, a: int, gold: bool, floor: int) -> None:
        stones[i, (a + colour) % 2] += reward if gold else penalty * (stones[i, a] > floor)

    return rule


def _journeys(rng: np.random.Generator) -> Iterable[dict[str, Any]]:
    for n in [1, 1, 2, 2, *[6] * 16]:
        stones, i = rng.integers(2, 6, (n, 2)).astype(float), int(rng.integers(n))
        for gold in True, False:
            yield {"stones": stones, "i": i, "a": int(rng.integers(2)), "gold": gold, "floor": 1}


_TOO_FEW, _TOO_MANY = "That is too quick: fill the boxes more.", "That is too slow: use fewer."


def _stubborn(stones: int) -> tuple[str, str]:
    result = rl.run(rl.worlds.jackpot(active=True), rl.Stones(stones), 200, 400, checkpoints=1)
    chance = 1 - result.median("policy_loss")
    amiss = _TOO_FEW if chance > 0.8 else _TOO_MANY if chance < 0.6 else ""
    return f"The median chance of gold is {chance:.2f}.", amiss


EXERCISES = {
    "chance-of-gold": Number(
        hints=["Three paths lead to H. List them.", "Multiply along each path, and add the paths."],
        why="A-B-D-H and A-B-E-H have ¾ × ½ × ½ each, and A-C-E-H has ¼ × ½ × ½: 7/16 in all.",
        truth=2 * 0.75 / 4 + 0.25 / 4,
        mistakes={
            "White means up, so A leads to B three times in four.": 2 * 0.25 / 4 + 0.75 / 4,
            "That leaves out the path through C, or takes A's box as even.": 0.375,
            "That is one path. There are three.": 0.75 / 4,
        },
    ),
    "generous-stones": Rule(
        hints=["stones[i, a] counts the stones of colour a at vertex i.", "One if, and one +=."],
        why="Race it with rl.run(rl.worlds.jackpot(active=True), rl.Stones(rule=generous)).",
        solution=generous,
        cases=_journeys,
        mistakes={
            "Sign reversed: finding the gold adds stones.": _slip(reward=-2),
            "This rule adds two stones, not one.": _slip(reward=1),
            "A miss should change nothing.": _slip(penalty=-1),
            "Wrong colour: reward the stone that was drawn.": _slip(colour=1),
        },
    ),
    "manhattan": Number(
        hints=["Tiles 3 and 7 are in place.", "For each of the others, count rows plus columns."],
        why="Tiles 8, 1, 2, 5 and 6 are one step from home, and tile 4 is two: 7 in all.",
        truth=rl.puzzle.manhattan("813_25746"),
        mistakes={
            "That counts the misplaced tiles, not how far each is.": 6,
            "The gap does not count.": 8,
        },
    ),
    "stubborn-stones": Settings(
        hints=["More stones make each journey count for less.", "Go beyond the slider: try 60."],
        why="The starting stones act as a step size: many make learning slow and steady.",
        solution={"stones": 70},
        trial=_stubborn,
        mistakes={_TOO_FEW: {"stones": 10}, _TOO_MANY: {"stones": 500}},
    ),
}
