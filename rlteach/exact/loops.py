"""Where an agent can stay for ever at no cost, and where it can be sure of getting to."""

import numpy as np

from rlteach.arrays import Array
from rlteach.exact.answer import per_action
from rlteach.worlds.world import World, distances


def free_loops(world: World) -> Array:
    """A mask of the actions by which an agent can go on for ever with no reward at all."""
    i, _, _, _, reward = world.transitions
    free = (per_action(world, world.tables.R[i] + reward != 0) == 0) & world.allowed
    free &= ~world.tables.terminal[:, None]
    return _avoiding(world, free, ~free.any(axis=1), safe=np.zeros(len(free), bool))


def head_for(world: World, goals: Array, allowed: Array) -> tuple[Array, Array]:
    """Which states can be sure of reaching a goal by allowed actions, and an action for each."""
    i, a, j, chance, _ = world.transitions
    while True:
        used = allowed[i, a]
        far = distances(j[used], i[used], goals)
        if not np.isinf(far[j[used]]).any():
            break
        allowed = _avoiding(world, allowed, np.isinf(far), safe=goals)
    nearer = allowed & (per_action(world, far[j] < far[i]) > 0)
    expected = np.where(nearer, per_action(world, chance * far[j]), np.inf)
    return np.isfinite(far), best_actions(world, -expected)


def best_actions(world: World, Q: Array) -> Array:
    """Each state's first best action. Even where all are worth −∞, it is one that the state has."""
    return ((Q.max(axis=1, keepdims=True) == Q) & world.allowed).argmax(axis=1)


def _avoiding(world: World, actions: Array, lost: Array, safe: Array) -> Array:
    """Drop the actions that may lead to a lost state. One that is left with none is lost too."""
    i, a, j, _, _ = world.transitions
    actions = actions & (per_action(world, lost[j]) == 0)
    waiting = np.flatnonzero(~actions.any(axis=1) & ~lost & ~safe).tolist()
    if not waiting:
        return actions
    used = np.flatnonzero(actions[i, a])
    used = used[np.argsort(j[used], kind="stable")]
    first = np.searchsorted(j[used], np.arange(len(lost) + 1)).tolist()
    ways_in, kept = list(zip(i[used].tolist(), a[used].tolist(), strict=True)), actions.tolist()
    while waiting:
        state = waiting.pop()
        for earlier, action in ways_in[first[state] : first[state + 1]]:
            if kept[earlier][action]:
                kept[earlier][action] = False
                if not any(kept[earlier]) and not safe[earlier]:
                    waiting.append(earlier)
    return np.array(kept)
