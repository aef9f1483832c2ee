"""Plain episodes, with no learner in them: to watch, or to steer by hand."""

from collections.abc import Hashable, Iterable, Iterator
from itertools import islice, repeat
from typing import NamedTuple

from rlteach import checks
from rlteach.agents import TD
from rlteach.engine.simulators import simulator
from rlteach.experiments.setup import set_up
from rlteach.rng import Generator, seeds
from rlteach.worlds.policies import check_world
from rlteach.worlds.world import State, World

MAX_MOVES = 1_000_000


class Episode(NamedTuple):
    """The states passed through, and the reward collected in each. The last is usually an exit."""

    states: list[State]
    rewards: list[float]


def episodes(world: World, count: int = 1, seed: int = 0) -> list[Episode]:
    """The first episodes that a passive learner sees in run 0 for this seed."""
    trial, count = set_up(world, TD()), checks.whole("count", count, 1, MAX_MOVES)
    return list(islice(_play(trial.world, repeat(0), seed, trial.task.max_moves), count))


def steer(world: World, actions: Iterable[Hashable], seed: int = 0) -> list[Episode]:
    """What comes of these actions. An exit starts a new episode, so the last is still going."""
    numbers = map(check_world(world, needs_model=False).action_number, actions)
    return list(_play(world, numbers, seed, MAX_MOVES))


def _play(world: World, actions: Iterator[int], seed: int, max_moves: int) -> Iterator[Episode]:
    moving = simulator(world, Generator(seeds(checks.seed(seed), 1)[0][0]))

    def state() -> State:
        return world.states[moving.now()] if world.listed else moving.now()

    moving.reset()
    path, rewards = [state()], []
    for moves, a in enumerate(actions, 1):
        if moves > MAX_MOVES:
            raise ValueError(f"the episodes may have {MAX_MOVES:,} moves in all: ask for fewer")
        if not moving.allows(a):
            raise ValueError(f"state {path[-1]!r} does not have the action {world.actions[a]!r}")
        moving.step(a)
        r, ended, z, cut = moving.outcome()
        path.append(state())
        rewards.append(r)
        if ended or cut or len(rewards) == max_moves:
            yield Episode(path, [*rewards, z if ended or not world.listed else world.R[path[-1]]])
            moving.reset()
            path, rewards = [state()], []
    yield Episode(path, rewards)
