"""Environments whose `step` is not their table, or that have none."""

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces, wrappers
from gymnasium.envs.toy_text import FrozenLakeEnv
from test_gymnasium import play

import rlteach as rl
from rlteach.worlds import from_gymnasium


def lake(**options):
    return gymnasium.make("FrozenLake-v1", **options)


class Sticky(gymnasium.ActionWrapper):
    def action(self, action):
        return 0 if self.np_random.random() < 0.15 else action


class Bonus(FrozenLakeEnv):
    def step(self, a):
        state, reward, *rest = super().step(a)
        return state, 5 * reward, *rest


class Counted(FrozenLakeEnv):
    def step(self, a):
        self.moves = getattr(self, "moves", 0) + 1
        return super().step(a)


class StartsElsewhere(gymnasium.Wrapper):
    def reset(self, **options):
        super().reset(**options)
        self.unwrapped.s = 1
        return 1, {}


@pytest.mark.parametrize(
    "env",
    [
        wrappers.TransformReward(lake(), lambda r: 2 * r - 0.01),
        wrappers.TransformReward(lake(map_name="8x8"), lambda r: 2 * r),
        wrappers.TransformObservation(lake(), lambda state: 15 - state, None),
        Sticky(lake()),
        Bonus(),
        StartsElsewhere(lake()),
        gymnasium.make("Taxi-v4", fickle_passenger=True),
    ],
    ids=str,
)
def test_a_step_that_leaves_the_table_has_no_exact_answer(env):
    with pytest.raises(ValueError, match="is played through reset and step, as "):
        rl.solve(from_gymnasium(env))


@pytest.mark.parametrize(
    "env",
    [
        wrappers.RecordEpisodeStatistics(lake()),
        wrappers.TransformReward(lake(map_name="8x8"), float),
        Counted(),
        gymnasium.Wrapper(gymnasium.make("Taxi-v4", is_rainy=True)),
    ],
    ids=str,
)
def test_a_step_that_follows_the_table_keeps_it(env):
    bare = FrozenLakeEnv() if isinstance(env, Counted) else env.unwrapped
    assert rl.solve(from_gymnasium(env)).U == rl.solve(from_gymnasium(bare)).U


def test_a_wrappers_rewards_are_what_is_learned():
    env = wrappers.TransformReward(lake(max_episode_steps=1000), lambda r: 2 * r - 0.01)
    result = rl.run(from_gymnasium(env), rl.ActiveADP(), 1500, runs=3)
    assert np.median(result.U[0]) == pytest.approx(0.7411, abs=0.06)
    assert np.isnan(result.rms).all() and "plain Python" in repr(result)


class Coin(gymnasium.Env):
    """It never ends, is truncated every third move, and pays 1 on average."""

    observation_space, action_space = spaces.Discrete(1, start=5), spaces.Discrete(1)

    def reset(self, seed=None, options=None):
        super().reset(seed=seed)
        self.moves = 0
        return 5, {}

    def step(self, action):
        self.moves += 1
        return 5, self.np_random.normal(1, 1), False, self.moves == 3, {}


@pytest.mark.parametrize("agent", [rl.TD(), rl.ADP(), rl.QLearning(), rl.LMS(0.01)], ids=repr)
def test_truncation_is_no_ending_and_rewards_may_be_random(agent):
    result = rl.run(from_gymnasium(Coin(), gamma=0.5), agent, 1000)
    assert np.median(result.U[5]) == pytest.approx(2, abs=0.2)
    assert result.episodes_cut.tolist() == [1000] * 5 and len(set(result.U[5])) == 5


def test_run_k_depends_on_the_seed_and_k_even_with_a_wrapper_that_remembers():
    world = from_gymnasium(wrappers.NormalizeReward(Coin()))
    three, two = (rl.run(world, rl.TD(), 20, runs).U[5] for runs in (3, 2))
    assert np.array_equal(three[:2], two)
    assert rl.Tape(world, rl.TD())[60].U[5] == two[0]


def test_blackjack_is_a_table_of_tuples():
    env = gymnasium.make("Blackjack-v1")
    world = from_gymnasium(env, gamma=1)
    result = rl.run(world, rl.QLearning(rl.decay(1), n_e=5, initial=0), 30_000, runs=1)
    policy = result.answer().policy
    assert (policy[(20, 10, 0)], policy[(11, 6, 0)]) == (0, 1)
    assert play(env, policy.__getitem__, 3000).mean() > -0.12
    assert result._repr_png_() and "Epoch 1" in rl.steps(world, rl.QLearning(), moves=1).caption


def test_real_observations_go_to_features():
    env = gymnasium.make("MountainCar-v0")
    tiles = rl.Tiles(env.observation_space.low, env.observation_space.high, bins=8, tilings=4)
    agent, world = rl.QLearning(0.1, n_e=0, epsilon=0, features=tiles), from_gymnasium(env)
    result = rl.run(world, agent, 150, runs=1, checkpoints=[20, 120])
    assert np.diff(result.moves[0])[-1] / 30 < 180 < result.moves[0, 0] / 20
    assert "w(" in rl.steps(world, agent, moves=1).caption
    with pytest.raises(ValueError, match="real observations: give features"):
        rl.run(world, rl.QLearning())


def test_a_students_agent_is_given_the_observation_itself():
    class Leaning:
        def start(self, task):
            assert task.n_states is None and task.n_actions == 2

        def act(self, i):
            return i[2] + 0.5 * i[3] > 0

        def learn(self, i, a, r, j, ended, z):
            if abs(j[0] - i[0] - 0.02 * i[1]) > 1e-6:
                raise ValueError

    for world in from_gymnasium(gymnasium.make("CartPole-v1")), rl.worlds.cart_pole(boxes=False):
        result = rl.run(world, Leaning(), 3)
        assert np.median(result.moves[:, -1]) > 1200
    assert result.runs == 100


FEATURES = {
    "a list": (lambda s: [1, s[2], s[3]], 100),
    "names": (lambda s: {(s[2] > 0, s[3] > 0): 1}, 5),
    "several": ([lambda s: 1, lambda s: s[2:]], 5),
    "tiles": (rl.Tiles([-2, -2, -0.2, -2], [2, 2, 0.2, 2], bins=3), 100),
    "a net": (rl.Net(lambda s: s, hidden=3), 100),
}


@pytest.mark.parametrize(("features", "runs"), FEATURES.values(), ids=FEATURES)
def test_our_cart_pole_hands_its_four_numbers_to_features(features, runs):
    agent, pole = rl.QLearning(features=features), rl.worlds.cart_pole()
    result, tape = rl.run(pole, agent, 3), rl.Tape(pole, agent)
    step = tape[tape.moves_in(3)]
    assert result.runs == runs and step.move.j.shape == (4,) and step.tables["w"].any()
    assert step.tables["w"] == pytest.approx(result.tables["w"][0])


def test_what_cannot_be_played_is_refused():
    with pytest.raises(ValueError, match="gymnasium.make"):
        from_gymnasium("Taxi-v4")
    with pytest.raises(ValueError, match="Discrete action space"):
        from_gymnasium(gymnasium.make("Pendulum-v1"))
    with pytest.raises(ValueError, match="only watches"):
        rl.run(from_gymnasium(gymnasium.make("Blackjack-v1")), rl.TD())
