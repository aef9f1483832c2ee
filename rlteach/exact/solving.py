"""Exact answers: the utilities of a given policy, and the best policy."""

import functools
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from rlteach.arrays import Array
from rlteach.exact.answer import Answer, action_values, per_action, tied_best
from rlteach.exact.elimination import utilities
from rlteach.worlds.policies import check_world, policy_table
from rlteach.worlds.world import State, World, distances


def evaluate(world: World, policy: Mapping[State, Any]) -> Answer:
    """The exact utilities of a mapping of state to action, or to {action: chance}.

    Running for ever is worth −∞ at a cost, and 0 at none.
    """
    chances = policy_table(check_world(world), policy)
    return Answer(world, _value(world, chances), chances, chances > 0)


def solve(world: World) -> Answer:
    """The best policy and its exact utilities. Among equals it prefers a policy that ends."""
    return _solve(check_world(world))


def value_iteration(world: World) -> Iterator[Answer]:
    """The estimates after 0, 1, 2, … sweeps of Bellman's equation, without end."""
    U = np.where(check_world(world).tables.terminal, world.tables.R, 0.0)
    while True:
        Q = action_values(world, U)
        yield Answer(world, U, _chances(world, Q.argmax(axis=1)), tied_best(Q))
        U = Q.max(axis=1)


def policy_iteration(world: World, policy: Mapping[State, Any] | None = None) -> Iterator[Answer]:
    """Evaluate a policy, switch to better actions, and repeat until none is better."""
    check_world(world)
    return _improve(world, _opening(world) if policy is None else policy_table(world, policy))


def _improve(world: World, chances: Array) -> Iterator[Answer]:
    seen = set()
    while (key := hash(chances.tobytes())) not in seen:
        seen.add(key)
        U = _value(world, chances)
        yield Answer(world, U, chances, chances > 0)
        Q = action_values(world, U)
        better = Q.max(axis=1) > U + _rounding(world, U)
        chances = np.where(better[:, None], _chances(world, Q.argmax(axis=1)), chances)


@functools.lru_cache(maxsize=16)
def _solve(world: World) -> Answer:
    for best in policy_iteration(world):  # noqa: B007
        pass
    U, chances = best.utilities, best.chances
    if np.isinf(U).any():  # −∞ can hide a paying loop; a policy that may stop anywhere finds it
        list(_improve(world, np.zeros_like(chances)))
    Q = action_values(world, U)
    if not world.passive:
        ties = tied_best(Q, _rounding(world, U)[:, None])
        ends, actions = _head_for(world, world.tables.terminal, ties)
        ending = np.where(ends[:, None], _chances(world, actions), chances)
        if np.allclose(utilities(world, ending[None])[0], U, rtol=1e-13, atol=1e-10):
            chances = ending
    return Answer(world, U, chances, tied_best(Q))


def _value(world: World, chances: Array) -> Array:
    U = utilities(world, chances[None])[0]
    for i in np.flatnonzero(~(np.inf > U)):
        raise ValueError(
            f"there is no finite answer at gamma = 1: from state {world.states[i]!r} a loop keeps "
            "paying for ever. Set gamma below 1, or make the loop cost something"
        )
    return U


def _rounding(world: World, U: Array) -> Array:
    """How far rounding may have moved each state's action values."""
    _, _, j, chance, reward = world.transitions
    size = per_action(world, chance * (abs(reward) + np.nan_to_num(abs(U), posinf=0)[j]))
    return 2e-14 * (abs(world.tables.R) + size.max(axis=1))


def _chances(world: World, actions: Array) -> Array:
    return 1.0 * (np.arange(len(world.actions)) == actions[:, None])


def free_loops(world: World) -> Array:
    """A mask of the actions by which an agent can go on for ever with no reward at all."""
    i, _, j, _, reward = world.transitions
    terminal = world.tables.terminal
    free = (per_action(world, world.tables.R[i] + reward != 0) == 0) & ~terminal[:, None]
    while (leaves := free & (per_action(world, ~free.any(axis=1)[j]) > 0)).any():
        free &= ~leaves
    return free


def _opening(world: World) -> Array:
    """A first policy with a finite value wherever one exists: loop for free, or seek an exit."""
    free, terminal = free_loops(world), world.tables.terminal
    rests = free.any(axis=1) & (world.gamma == 1)
    _, actions = _head_for(world, terminal | rests, np.ones_like(free))
    return _chances(world, np.where(rests, free.argmax(axis=1), actions))


def _head_for(world: World, goals: Array, allowed: Array) -> tuple[Array, Array]:
    """Which states can be sure of reaching a goal by allowed actions, and an action for each."""
    i, a, j, chance, _ = world.transitions
    while True:
        used = allowed[i, a]
        far = distances(j[used], i[used], goals)
        risky = allowed & (per_action(world, np.isinf(far[j])) > 0)
        if not risky.any():
            break
        allowed = allowed & ~risky
    nearer = allowed & (per_action(world, far[j] < far[i]) > 0)
    expected = np.where(nearer, per_action(world, chance * far[j]), np.inf)
    return np.isfinite(far), expected.argmin(axis=1)
