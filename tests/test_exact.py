import mdptoolbox.mdp
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from random_worlds import open_field, random_arrays, random_grid

import rlteach as rl

SEEDS = st.integers(0, 10**6)
GAMMAS = st.sampled_from([0.0, 0.3, 0.9, 0.999, 1.0])


def bellman_gap(world, U):
    def outlook(i, a):
        return sum(p * U[j] for j, p in world.M(i, a).items())

    return max(
        abs(world.R[i] + world.gamma * max(outlook(i, a) for a in world.actions) - U[i])
        for i in world.states
    )


def test_the_passive_world():
    U = rl.solve(rl.worlds.passive_4x3()).utilities
    assert pytest.approx([-23, -33, -43, -61, -13, -35, -79, -3, 7, 17, 79], abs=1e-9) == 79 * U


def test_the_active_world():
    best = rl.solve(rl.worlds.active_4x3())
    bottom, middle = [0.705308, 0.655308, 0.611416, 0.387925], [0.761558, 0.660274, -1]
    top = [0.811558, 0.867808, 0.917808, 1]
    assert best.utilities == pytest.approx(bottom + middle + top, abs=5e-7)
    assert " ".join(best.policy.values()) == "up left left left up up right right right"


@pytest.mark.parametrize(
    "edge", [-1.64971, -1.56426, -0.73114, -0.45262, -0.08499, -0.04483, -0.02736, -0.02215]
)
def test_where_the_best_policy_changes(edge):
    below, above = (dict(rl.solve(rl.worlds.active_4x3(edge + d)).policy) for d in (-1e-5, 1e-5))
    assert below != above


def test_the_jackpot_and_the_walk():
    jackpot = rl.solve(rl.worlds.jackpot()).U
    assert [jackpot[v] for v in "ABCDEF"] == [3 / 8, 1 / 2, 1 / 4, 1 / 2, 1 / 2, 0]
    assert rl.solve(rl.worlds.random_walk()).utilities == pytest.approx(np.arange(7) / 6, abs=1e-12)


def test_a_long_walk_keeps_its_digits():
    U = rl.solve(rl.worlds.random_walk(20_000)).utilities
    assert pytest.approx(np.arange(20_002) / 20_001, abs=1e-9) == U


@given(SEEDS, GAMMAS)
def test_answers_satisfy_bellman_and_their_policy_attains_them(seed, gamma):
    M, R = random_arrays(seed)
    for world in random_grid(seed, gammas=[gamma]), rl.worlds.from_arrays(M, R, [5], gamma=gamma):
        best = rl.solve(world)
        assert bellman_gap(world, best.U) < 1e-9
        assert rl.evaluate(world, best.policy).utilities == pytest.approx(best.utilities, abs=1e-9)
        at_random = rl.evaluate(world, rl.worlds.at_random(world))
        assert (at_random.utilities <= best.utilities + 1e-9).all()


@given(SEEDS, st.sampled_from([0.1, 0.9, 0.99]))
def test_solve_agrees_with_pymdptoolbox(seed, gamma):
    M, R = random_arrays(seed, n=12)
    theirs = mdptoolbox.mdp.PolicyIteration(M, R, gamma)
    theirs.run()
    ours = rl.solve(rl.worlds.from_arrays(M, R, gamma=gamma))
    assert ours.utilities == pytest.approx(theirs.V, abs=1e-9)


def test_large_grids():
    for world in open_field(100, passive=True), open_field(100):
        best = rl.solve(world)
        assert bellman_gap(world, best.U) < 1e-9 * max(1, abs(best.utilities).max())


@pytest.mark.parametrize(
    ("step_reward", "gamma", "value"), [(-0.04, 1, -np.inf), (0, 1, 0), (-1, 0.5, -2), (-1, 0, -1)]
)
def test_a_policy_that_never_ends_gets_its_true_value(step_reward, gamma, value):
    world = rl.worlds.active_4x3(step_reward, gamma=gamma)
    answer = rl.evaluate(world, dict.fromkeys(world.states, "left"))
    assert answer.start_utility == pytest.approx(value)


def test_a_paying_loop_is_refused():
    with pytest.raises(ValueError, match="no finite answer.*loop keeps paying"):
        rl.solve(rl.worlds.active_4x3(step_reward=0.01))


def test_with_free_steps_the_best_policy_still_ends():
    world = rl.worlds.grid(". . .\nS . +1", step_reward=0, slip=0)
    assert rl.evaluate(world, rl.solve(world).policy).start_utility == 1


def test_never_ending_for_nothing_beats_a_bad_exit():
    assert rl.solve(rl.worlds.grid("S . -1", step_reward=0, slip=0)).start_utility == 0


def test_all_the_best_arrows_are_kept():
    world = rl.worlds.grid(". +1\nS .")
    assert rl.solve(world).arrows[world.number((1, 1))].tolist() == [True, True, False, False]


@given(SEEDS)
def test_value_iteration_reaches_the_exact_answer(seed):
    world = random_grid(seed)
    *_, last = rl.value_iteration(world)
    assert last.utilities == pytest.approx(rl.solve(world).utilities, abs=1e-8)


@pytest.mark.parametrize(
    ("policy", "message"),
    [({}, r"give state \(1, 1\)"), ({(1, 1): "north"}, "not an action"), (["up"], "mapping")],
)
def test_a_bad_policy_is_refused(policy, message):
    with pytest.raises(ValueError, match=message):
        rl.evaluate(rl.worlds.active_4x3(), policy)
