"""Worlds from Gymnasium. An environment keeps its exact answer if `step` agrees with its table."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rlteach.worlds.auditing import Rows, disagreement
from rlteach.worlds.chances import check_finite, read_numbers, scaled_chances, start_chances
from rlteach.worlds.played import END, PlayedWorld
from rlteach.worlds.world import Layout, World, check_size


def from_gymnasium(env: Any, gamma: float = 0.99) -> World:
    """The world of a Gymnasium environment, with its wrappers.

    With a transition table that `step` follows, it has an exact answer, and time limits are no
    part of it. Any other environment is played through `reset` and `step`.
    """
    inner = getattr(env, "unwrapped", env)
    starts = getattr(inner, "initial_state_distrib", getattr(inner, "isd", None))
    has_table = isinstance(getattr(inner, "P", None), Mapping | list) and starts is not None
    if not has_table and not all(hasattr(env, name) for name in ("reset", "step", "action_space")):
        raise ValueError(
            f'env must be an environment, such as gymnasium.make("Taxi-v4"), not {env!r:.80}'
        )
    name = getattr(getattr(env, "spec", None), "id", type(inner).__name__)
    if not has_table:
        return PlayedWorld(name, env, gamma, "has none, so it is played through reset and step")
    rows = _read_table(inner.P, starts)
    if why := disagreement(env, rows):
        return PlayedWorld(name, env, gamma, f"is played through reset and step, as {why}")
    return _tabulated(name, rows, gamma, inner)


def _read_table(P: Any, starts: Any) -> Rows:
    states = _keys(P)
    check_size(len(states))
    actions = list(dict.fromkeys(a for state in states for a in _keys(P[state])))
    number = {state: i for i, state in enumerate(states)}
    listed = [
        (number[state], actions.index(a), chance, number.get(j, -1), reward, ends)
        for state in states
        for a in _keys(P[state])
        for chance, j, reward, ends in P[state][a] or ()
    ]
    name = "env's transition table"
    i, a, chance, j, reward, ends = check_finite(name, read_numbers(name, listed)).T
    if (j < 0).any():
        raise ValueError("env's transition table must lead only to states that it has rows for")
    i, a, j = (column.astype(int) for column in (i, a, j))
    chance = scaled_chances(
        chance,
        i * len(actions) + a,
        lambda row: (
            f"env.unwrapped.P[{states[row // len(actions)]!r}][{actions[row % len(actions)]!r}]"
        ),
    )
    if isinstance(starts, Mapping):
        starts = [starts.get(state, 0) for state in states]
    elif np.ndim(starts) > 1 and np.size(starts) == len(states) and isinstance(states[0], tuple):
        starts = [np.asarray(starts)[state] for state in states]
    start = start_chances(np.ravel(starts), len(states))
    return Rows(states, actions, i, a, j, chance, reward, ends.astype(bool), start)


def _keys(table: Any) -> list[Any]:
    keys = list(table) if isinstance(table, Mapping) else list(range(len(table)))
    return sorted(map(int, keys)) if all(isinstance(k, int | np.integer) for k in keys) else keys


def _tabulated(name: str, rows: Rows, gamma: float, inner: Any) -> World:
    """Ending belongs to a transition in Gymnasium, and to a state here."""
    states, actions, i, a, j, chance, reward, ends, start = rows
    n = len(states)
    terminal = np.bincount(i, ~(ends & (i == j) & (reward == 0)), n) == 0
    terminal |= np.isin(range(n), np.setdiff1d(j[ends], j[~ends]))
    terminal &= start == 0  # an episode that starts in an exit ends with its first move
    j = np.where(ends & ~terminal[j], n, j)
    extra = int((j == n).any())
    return World(
        name,
        [*states, *[END] * extra],
        actions,
        [i, a, j, chance, reward],
        R=np.zeros(n + extra),
        terminal=np.r_[terminal, [True] * extra],
        start=np.r_[start, [0] * extra],
        gamma=gamma,
        layout=_layout(inner, n + extra),
    )


def _layout(inner: Any, n: int) -> Layout | None:
    arrows = {
        "FrozenLakeEnv": ((-1, 0), (0, -1), (1, 0), (0, 1)),
        "CliffWalkingEnv": ((0, 1), (1, 0), (0, -1), (-1, 0)),
    }.get(type(inner).__name__)
    if arrows is None:
        return None
    height, width = inner.desc.shape if hasattr(inner, "desc") else inner.shape
    row, column = np.divmod(np.arange(n), width)
    places = np.c_[column + 1, height - row]
    places[height * width :] = (width + 1, 1)
    cliff = () if hasattr(inner, "desc") else tuple((x, 1) for x in range(2, width))
    return Layout(places, arrows, squares=True, hazards=cliff)
