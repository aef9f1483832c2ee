"""Finds out whether an environment's `step` does what its transition table says."""

import inspect
import math
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from scipy.special import chdtrc, xlogy

from rlteach.arrays import Array
from rlteach.worlds.played import private_copy
from rlteach.worlds.world import distances

_ONLY_WATCH = {"TimeLimit", "OrderEnforcing", "PassiveEnvChecker", "RecordEpisodeStatistics"}
_MOVES, _MOST_MOVES = 20_000, 300_000
_RARE = 0.01  # an outcome less likely than this need not be seen


class Rows(NamedTuple):
    """A table with one row an outcome, and the chance of starting in each state."""

    states: list[Any]
    actions: list[Any]
    i: Array
    a: Array
    j: Array
    chance: Array
    reward: Array
    ends: Array
    start: Array


def disagreement(env: Any, rows: Rows) -> str:
    """How the environment differs from its table, or "" if it does not."""
    if getattr(getattr(env, "unwrapped", env), "fickle_passenger", False):
        return "its table leaves out the fickle passenger"
    if not all(_implements(env, name) for name in ("reset", "step")):  # the table is all there is
        return ""
    return "" if all(map(_is_stock, _layers(env))) else _Audit(private_copy(env), rows).play()


def _implements(env: Any, name: str) -> bool:
    method = getattr(env, name, None)
    return method is not None and getattr(method, "__qualname__", "") != f"Env.{name}"


def _layers(env: Any) -> Iterator[Any]:
    yield env
    if getattr(env, "unwrapped", env) is not env:
        yield from _layers(env.env)


def _is_stock(layer: Any) -> bool:
    """Gymnasium's own tables are what its `step` reads, and some wrappers change nothing."""
    kind = type(layer)
    known = kind.__module__.startswith("gymnasium.envs.toy_text") or (
        kind.__module__.startswith("gymnasium.") and kind.__name__ in _ONLY_WATCH
    )
    return known and not {"step", "reset"} & set(vars(layer))


class _Audit:
    """Plays towards the outcomes that it has seen least, until it has seen them all."""

    def __init__(self, env: Any, rows: Rows) -> None:
        self.env, self.rows, self.rng = env, rows, np.random.default_rng(0)
        self.old_style = not inspect.signature(env.reset).parameters  # as in the early Gym
        self.pair = rows.i * len(rows.actions) + rows.a
        self.number = {state: i for i, state in enumerate(rows.states)}
        self.outcomes: dict[tuple[int, int, int, bool], list[int]] = {}
        for t in np.flatnonzero(rows.chance > 0).tolist():
            key = rows.i[t], rows.a[t], rows.j[t], rows.ends[t]
            self.outcomes.setdefault(key, []).append(t)
        self.same_as = np.arange(len(rows.i))  # an outcome may be listed twice
        for t in np.flatnonzero(rows.chance > 0).tolist():
            self.same_as[t] = self._find(
                rows.i[t], rows.a[t], rows.j[t], rows.ends[t], rows.reward[t]
            )
        self.chance = np.bincount(self.same_as, rows.chance, len(rows.i))
        going = ~rows.ends & (rows.chance > 0)
        reached = np.isfinite(distances(rows.i[going], rows.j[going], rows.start > 0))
        self.wanted = reached[rows.i] & (self.chance >= _RARE)
        self.seen, self.started = np.zeros(len(rows.i)), np.zeros(len(rows.states))
        self.worth = np.zeros(len(rows.states))

    def play(self) -> str:
        rows, i = self.rows, self._reset(seed=0)
        for moves in range(_MOST_MOVES):
            if i is None:
                return "it starts in a state that its table does not"
            if moves % max(50, len(rows.i) // 10) == 0:
                if moves >= _MOVES and self.seen[self.wanted].all():
                    return self._compare_chances()
                scores = self._scores()
            noise = self.rng.random(len(rows.actions)) * (1e-9 if self.rng.random() < 0.8 else 1e9)
            a = int((scores[i] + noise).argmax())
            observation, reward, ended, *cut, _ = self.env.step(rows.actions[a])
            j = self._state(observation)
            if (t := self._find(i, a, j, bool(ended), reward)) is None:
                return (
                    f"action {rows.actions[a]!r} in state {rows.states[i]!r} led to "
                    f"{observation!r} and paid {reward}, which its table does not allow"
                )
            self.seen[t] += 1
            i = self._reset() if ended or (any(cut) and moves < _MOVES) else j
        return "some of its table could not be reached, to check it against step"

    def _reset(self, seed: int | None = None) -> int | None:
        i = self._state(self.env.reset() if self.old_style else self.env.reset(seed=seed)[0])
        if i is None or not self.rows.start[i]:
            return None
        self.started[i] += 1
        return i

    def _state(self, observation: Any) -> int | None:
        state = np.asarray(observation, object).tolist()
        try:
            return self.number.get(tuple(state) if isinstance(state, list) else state)
        except TypeError:
            return None

    def _find(self, i: int, a: int, j: Any, ends: bool, reward: float) -> Any:
        alike = self.outcomes.get((i, a, j, ends), ())
        return next(
            (t for t in alike if math.isclose(reward, self.rows.reward[t], rel_tol=1e-7)), None
        )

    def _scores(self) -> Array:
        """Value iteration, where an outcome pays for being new."""
        rows, shape = self.rows, (len(self.rows.states), len(self.rows.actions))
        new = self.wanted * 1 / (1 + 10 * self.seen) ** 2
        lacking = np.bincount(self.pair, minlength=math.prod(shape)) == 0
        for _ in range(20):
            onward = np.where(rows.ends, rows.start @ self.worth, self.worth[rows.j])
            scores = np.bincount(self.pair, self.chance * (new + 0.98 * onward), len(lacking))
            scores = np.where(lacking, -np.inf, scores).reshape(shape)
            self.worth = scores.max(axis=1).clip(0)
        return scores

    def _compare_chances(self) -> str:
        tries = np.bincount(self.pair, self.seen)[self.pair]
        for _ in range(1000):
            if self._reset() is None:
                return "it starts in a state that its table does not"
        starts = (
            self.started,
            self.rows.start * self.started.sum(),
            np.zeros(len(self.started), int),
        )
        if _unlikely(self.seen, self.chance * tries, self.pair) or _unlikely(*starts):
            return "its outcomes do not come with the chances in its table"
        return ""


def _unlikely(seen: Array, expected: Array, group: Array) -> bool:
    """A G-test of each group's counts, and of all of them together."""
    possible = expected > 0
    G = np.bincount(group, 2 * xlogy(seen, seen / np.where(possible, expected, 1)))
    free = np.bincount(group, possible) - 1
    tested = (free > 0) & (np.bincount(group, seen) >= 5 * (free + 1))
    chances = chdtrc(
        np.r_[free[tested], free[tested].sum()], np.r_[G[tested], G[tested].sum() / 1.1]
    )
    return bool(tested.any() and chances.min() < 1e-9)
