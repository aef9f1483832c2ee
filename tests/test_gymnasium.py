import gymnasium
import numpy as np
import pytest

import rlteach as rl
from rlteach.worlds.pole import push


def play(env, act, episodes):
    """Each episode's return in Gymnasium itself."""
    returns = np.zeros(episodes)
    for seed in range(episodes):
        state, over = env.reset(seed=seed)[0], False
        while not over:
            state, reward, ended, cut, _ = env.step(act(state))
            returns[seed], over = returns[seed] + reward, ended or cut
    return returns


@pytest.mark.parametrize(
    ("name", "gamma", "value"),
    [
        ("FrozenLake-v1", 0.99, 0.542026),
        ("FrozenLake-v1", 1, 0.823529),
        ("CliffWalking-v1", 1, -13),
        ("Taxi-v4", 1, 7.93),
    ],
)
def test_the_best_return(name, gamma, value):
    world = rl.worlds.from_gymnasium(gymnasium.make(name), gamma)
    assert rl.solve(world).start_utility == pytest.approx(value, abs=5e-7)


ENVS = [
    ("FrozenLake-v1", {}),
    ("FrozenLake-v1", {"map_name": "8x8", "is_slippery": False}),
    ("CliffWalking-v1", {}),
    ("CliffWalking-v1", {"is_slippery": True}),
    ("Taxi-v4", {}),
    ("Taxi-v4", {"is_rainy": True}),
]


@pytest.mark.parametrize(("name", "options"), ENVS)
def test_the_exact_value_is_what_gymnasium_pays(name, options):
    env = gymnasium.make(name, max_episode_steps=5000, **options)
    best = rl.solve(rl.worlds.from_gymnasium(env, gamma=1))
    returns = play(env, best.policy.__getitem__, 400)
    assert returns.mean() == pytest.approx(best.start_utility, abs=4 * returns.std() / 20 + 1e-9)


@pytest.mark.parametrize("learner", [rl.QLearning(), rl.ActiveADP()], ids=repr)
@pytest.mark.parametrize("gamma", [0.99, 1])
@pytest.mark.parametrize(
    ("name", "least"), [("FrozenLake-v1", 0.7), ("CliffWalking-v1", -13), ("Taxi-v4", 7)]
)
def test_learned_policies_play_well_in_gymnasium(name, least, gamma, learner):
    env = gymnasium.make(name, max_episode_steps=1000)
    result = rl.run(rl.worlds.from_gymnasium(env, gamma), learner, 10_000, runs=3, checkpoints=1)
    scores = [play(env, result.answer(run).policy.__getitem__, 200).mean() for run in range(3)]
    assert np.median(scores) >= least


@pytest.mark.parametrize(("name", "options"), ENVS[::2])
def test_every_tabular_learner_and_general_figure_works(name, options):
    world = rl.worlds.from_gymnasium(gymnasium.make(name, **options))
    for kind in rl.LMS, rl.TD, rl.ADP, rl.ActiveADP, rl.ActiveTD, rl.QLearning, rl.SARSA:
        result = rl.run(world, kind(), 5, runs=2)
        assert np.isfinite(result.rms).all()
        assert result._repr_png_().startswith(b"\x89PNG")
        assert "Epoch 1, move 1" in rl.steps(world, kind(), moves=1).caption
    assert world._repr_png_() != rl.solve(world)._repr_png_()


def test_cart_pole_physics():
    env, pole, rng = gymnasium.make("CartPole-v1"), rl.worlds.cart_pole(), np.random.default_rng(0)
    for seed in range(50):
        env.reset(seed=seed)
        body, ended = np.array(env.unwrapped.state), False
        while not ended:
            a = int(rng.integers(2))
            push(body, a)
            ended = env.step(a)[2]
            assert body == pytest.approx(env.unwrapped.state, abs=1e-12)
            assert ended == pole.tables.terminal[pole.state_of(body)]


def test_cart_pole_policies_last_in_gymnasium():
    pole, env = rl.worlds.cart_pole(), gymnasium.make("CartPole-v1")
    lasted = []
    for seed in range(10):
        learner = rl.QLearning(0.1, n_e=0, epsilon=0, initial=0)
        policy = rl.run(pole, learner, 2500, runs=1, seed=seed).answer().policy
        acts = {box: pole.actions.index(action) for box, action in policy.items()}
        lasted.append(play(env, lambda seen, acts=acts: acts[pole.state_of(seen)], 10).mean())
    assert np.median(lasted) >= 475
