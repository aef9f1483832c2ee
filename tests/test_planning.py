"""Policy iteration from any first policy, and value iteration to its end."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_worlds import random_map

import rlteach as rl
from rlteach.exact import solving

ACTIVE = rl.worlds.active_4x3()


def any_policy(world, rng):
    rows = zip(world.states, world.allowed, strict=True)
    return {state: world.actions[rng.choice(np.flatnonzero(row))] for state, row in rows}


def awkward_world(rng):
    """Few outcomes, missing actions, traps, and many rewards of 0."""
    n, M = 6, np.zeros((3, 6, 6))
    for a, i in np.ndindex(3, n):
        if a == 0 or rng.random() < 0.7:
            np.add.at(
                M[a, i], rng.integers(n, size=2) if rng.random() < 0.4 else rng.integers(n), 1
            )
            M[a, i] /= M[a, i].sum()
    R = -rng.integers(3, size=(3, n, n)) * (rng.random((3, n, 1)) < 0.5)
    R[:, :, -1] = rng.integers(-4, 5, size=(3, n))
    return rl.worlds.from_arrays(M, R, terminals=[n - 1])


def test_policy_iteration_from_always_left():
    rounds = list(rl.policy_iteration(ACTIVE, dict.fromkeys(ACTIVE.states, "left")))
    assert rounds[0].start_utility == -np.inf
    assert rounds[-1].start_utility == pytest.approx(0.705308, abs=5e-7)


def test_policy_iteration_from_300_first_policies():
    rng = np.random.default_rng(0)
    for _ in range(300):
        *_, last = rl.policy_iteration(ACTIVE, any_policy(ACTIVE, rng))
        assert last.utilities == pytest.approx(rl.solve(ACTIVE).utilities)


def test_both_methods_reach_the_best_of_all_policies_in_awkward_worlds():
    rng = np.random.default_rng(1)
    for _ in range(150):
        world = awkward_world(rng)
        every = np.eye(3)[np.array(list(np.ndindex(3, 3, 3, 3, 3, 1)))]
        every = every[(every <= world.allowed).all(axis=(1, 2))]
        best = solving.utilities(world, every).max(axis=0)
        assert rl.solve(world).utilities == pytest.approx(best)
        *_, by_policies = rl.policy_iteration(world, any_policy(world, rng))
        *_, by_values = rl.value_iteration(world)
        assert by_policies.utilities == pytest.approx(best)
        assert by_values.utilities == pytest.approx(best, abs=1e-7)


@given(st.integers(0, 10**6), st.sampled_from([0, -0.1]), st.sampled_from([0, 0.9, 0.999]))
def test_value_iteration_stops_at_the_answer(seed, step_reward, gamma):
    world = rl.worlds.grid(random_map(np.random.default_rng(seed), 8), step_reward, 0, gamma)
    *_, last = rl.value_iteration(world)
    assert last.utilities == pytest.approx(rl.solve(world).utilities, abs=1e-6)


def test_value_iteration_refuses_a_loop_that_pays():
    with pytest.raises(ValueError, match="keeps paying"):
        list(rl.value_iteration(rl.worlds.active_4x3(step_reward=0.1)))


def test_a_long_corridor_takes_few_rounds(monkeypatch):
    solves, utilities = [], solving.utilities
    monkeypatch.setattr(solving, "utilities", lambda *x: solves.append(1) or utilities(*x))
    corridor = rl.worlds.grid("+0.1 S " + ". " * 3000 + "+10", step_reward=-0.001)
    assert rl.solve(corridor).policy[(2, 1)] == "right" and len(solves) < 40
