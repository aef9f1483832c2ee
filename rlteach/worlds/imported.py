"""Worlds from plain arrays."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from rlteach import checks
from rlteach.arrays import Array
from rlteach.worlds.world import Layout, World, check_size


def from_arrays(
    M: Any,
    R: Any,
    terminals: Iterable[int] = (),
    start: Any = 0,
    gamma: float = 1.0,
    *,
    names: Sequence[str] | None = None,
    actions: Sequence[str] | None = None,
    places: Any = None,
) -> World:
    """A world with states 0 … n − 1, where M[a, i, j] is the chance that action a leads i to j.

    M[i, j] makes a passive world. R[i] is a state's reward, or R[a, i, j] a transition's. `start`
    is a state or a chance for each. The rows of terminal states are ignored. `names` and
    `actions` replace the numbers, and `places` gives each state an (x, y) to be drawn at.
    """
    M, R = read_numbers("M", M), read_numbers("R", R)
    if M.ndim not in (2, 3) or M.shape[-1] != M.shape[-2] or not M.size:
        raise ValueError(f"M must have shape (actions, states, states), not {M.shape}")
    n = M.shape[-1]
    check_size(n, int(np.count_nonzero(M)))
    if R.shape not in ((n,), M.shape):
        raise ValueError(f"R must have shape {(n,)} or {M.shape}, to match M, not {R.shape}")
    M = M.reshape(-1, n, n)
    if not isinstance(terminals, Iterable):
        raise ValueError(f"terminals must be a list of states, such as [3], not {terminals!r}")
    states = _names("names", names, n)

    def number(state: Any) -> Any:
        return states.index(state) if isinstance(state, str) and state in states else state

    terminal = np.zeros(n, bool)
    terminal[[checks.whole("each of terminals", number(i), 0, n - 1) for i in terminals]] = True
    for a, i in np.argwhere(((abs(M.sum(axis=2) - 1) > 1e-6) | (M.min(axis=2) < 0)) & ~terminal):
        check_chances(f"M[{a}, {i}] (action {a}, state {i})", M[a, i])
    if places is not None and read_numbers("places", places).shape != (n, 2):
        raise ValueError(f"places must give an (x, y) for each of the {n} states")
    a, i, j = np.nonzero(M)
    return World(
        "your world",
        states,
        _names("actions", actions, len(M)),
        [i, a, j, M[a, i, j], R.reshape(M.shape)[a, i, j] if R.ndim > 1 else 0 * i],
        R=R if R.ndim == 1 else np.zeros(n),
        terminal=terminal,
        start=start_chances(number(start), n),
        gamma=gamma,
        layout=None if places is None else Layout(np.array(places, float)),
    )


def _names(name: str, given: Any, count: int) -> list[Any]:
    if given is None:
        return list(range(count))
    names = [str(x) for x in given] if isinstance(given, Iterable) else []
    if not len(names) == len(set(names)) == count:
        raise ValueError(f"{name} must be a list of {count} different names, not {given!r:.80}")
    return names


def read_numbers(name: str, values: Any) -> Array:
    try:
        checks.fits_memory(8 * np.size(values), f"{name} is too large")
        array = np.asarray(values, float)
    except (TypeError, ValueError, OverflowError) as error:
        raise ValueError(f"{name} must be a rectangular array of numbers: {error}") from None
    if array.size and not -checks.LARGEST <= array.min() <= array.max() <= checks.LARGEST:
        raise ValueError(f"{name} must hold finite numbers within ±{checks.LARGEST:g}, and no NaN")
    return array


def check_chances(name: str, chances: Array) -> None:
    if (chances < 0).any():
        raise ValueError(f"{name} has a negative chance: chances run from 0 to 1")
    if abs(chances.sum() - 1) > 1e-6:
        raise ValueError(f"{name} must sum to 1, but sums to {chances.sum():.7g}")


def start_chances(start: Any, n: int) -> Array:
    if np.ndim(start) == 0:
        return np.arange(n) == checks.whole("start", start, 0, n - 1)
    chances = read_numbers("start", start)
    if chances.shape != (n,):
        raise ValueError(f"start must be a state, or a chance for each of the {n} states")
    check_chances("start", chances)
    return chances
