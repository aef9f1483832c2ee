"""Features as people give them: functions of the state."""

import functools
import inspect
from collections.abc import Iterable
from typing import Any

import cloudpickle
import numpy as np

from rlteach import checks
from rlteach.own_code import RuleError, blame, check_arguments, name_of


def one_hot(state: Any) -> dict[Any, float]:
    """One feature for each state: a table, written as features."""
    return {state: 1.0}


class Features:
    """Functions of the state. Each returns a number, a list of numbers or {name: number}, where a
    name left out counts as 0. Estimates are not updated from states that are `held_out`."""

    hidden = 0

    def __init__(self, *functions: Any, held_out: Iterable[Any] = ()) -> None:
        if not functions or not all(map(callable, functions)):
            raise ValueError(
                "features must be one or more functions of the state, such as "
                f"lambda square: square[0], not {list(functions)!r:.80}"
            )
        for function in filter(inspect.isfunction, functions):  # `max` has no signature to read
            check_arguments("each of features", function, ["state"])
        if not isinstance(held_out, Iterable):
            raise ValueError(f"held_out must be a list of states, not {held_out!r}")
        self.functions = functions
        self.held_out = tuple(tuple(x) if isinstance(x, list) else x for x in held_out)

    def read(self, state: Any) -> list[tuple[tuple[int, Any], float]]:
        """Each feature's value, under a key of the function's number and the feature's name."""
        pairs = []
        for number, function in enumerate(self.functions):
            for key, x in _entries(function, state):
                if not (isinstance(x, float | int | np.bool_) and abs(float(x)) <= checks.LARGEST):
                    checks.number(f"{name_of(function, 'f')}({state!r})", x)
                pairs.append(((number, key), float(x)))
        return pairs

    def name(self, key: tuple[int, Any]) -> str:
        """What the step view calls the feature that `read` gives under this key."""
        function, name = name_of(self.functions[key[0]], "f"), key[1]
        return f"{function} {name[0] or ''}".strip() if isinstance(name, _Unnamed) else str(name)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Features) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return len(self.functions)

    def __deepcopy__(self, memo: Any) -> "Features":
        return self

    def __reduce__(self) -> Any:  # plain pickle cannot store a lambda
        return _restore, (type(self), cloudpickle.dumps(vars(self)))

    def __repr__(self) -> str:
        names = ", ".join(name_of(function, "f") for function in self.functions)
        return f"Net({names}, hidden={self.hidden})" if self.hidden else f"Features({names})"


class Net(Features):
    """The features feed `hidden` tanh units, and a weighted sum of those is the estimate."""

    def __init__(self, *functions: Any, hidden: int = 8, held_out: Iterable[Any] = ()) -> None:
        super().__init__(*functions, held_out=held_out)
        self.hidden = checks.whole("hidden", hidden, 1, 1000)


class Tiles:
    """Tile coding: a feature function for states that are several real numbers.

    A tiling cuts the range from `low` to `high` into `bins` along each axis, and has one feature
    a tile. There are several `tilings`, each shifted a little, so nearby states share most tiles.
    """

    def __init__(self, low: Any, high: Any, bins: Any = 8, tilings: int = 8) -> None:
        ranges = [[checks.number("low and high", x) for x in np.ravel(end)] for end in (low, high)]
        counts = [checks.whole("bins", x, 1, 10**6) for x in np.ravel(bins)]
        lengths = {len(ranges[0]), len(ranges[1])}
        if (
            len(lengths) > 1
            or len(counts) not in {1, *lengths}
            or not np.less(ranges[0], ranges[1]).all()
        ):
            raise ValueError("low and high must have a number for each axis, with low below high")
        self.tilings = checks.whole("tilings", tilings, 1, 1000)
        self.low, self.bins = np.array(ranges[0]), np.resize(counts, len(ranges[0]))
        self.scale = self.bins / (ranges[1] - self.low)
        size = self.tilings * np.prod(self.bins + 1.0)
        self.size = checks.whole("the number of tiles", size, 1, 10**7)
        odd = 2 * np.arange(len(self.low)) + 1  # shifting each axis differently avoids diagonals
        self.shifts = np.outer(np.arange(self.tilings), odd) / self.tilings % 1

    def tile(self, tiling: int, state: Any) -> int:
        """The number of the tile that the state lies in."""
        number = tiling
        for axis in range(len(self.low)):
            along = min(max((state[axis] - self.low[axis]) * self.scale[axis], 0), self.bins[axis])
            number = number * (self.bins[axis] + 1) + int(along + self.shifts[tiling, axis])
        return number

    def __call__(self, state: Any) -> dict[int, float]:
        numbers = np.ravel(state)
        if len(numbers) != len(self.low):
            raise RuleError(f"Tiles has {len(self.low)} axes, but a state has {len(numbers)}")
        return {int(self.tile(tiling, numbers)): 1.0 for tiling in range(self.tilings)}


def check_features(name: str, value: Any) -> Features:
    if isinstance(value, Features):
        return value
    return Features(*value) if isinstance(value, list | tuple) else Features(value)


def _restore(kind: type[Features], stored: bytes) -> Features:
    features = kind.__new__(kind)
    vars(features).update(cloudpickle.loads(stored))
    return features


class _Unnamed(tuple[int]):
    """A place in a list of features, counted from 1, or 0 for a feature on its own."""


_place = functools.lru_cache(maxsize=1024)(lambda k: _Unnamed([k]))


def _entries(function: Any, state: Any) -> Iterable[tuple[Any, Any]]:
    try:
        given = function(state)
    except RuleError:
        raise
    except Exception as error:
        raise RuleError(f"for state {state!r}, {blame(error)}") from None
    if isinstance(given, dict):
        return given.items()
    if isinstance(given, np.ndarray):
        given = given.tolist()
    if not isinstance(given, list | tuple | range):
        return [(_place(0), given)]
    return [(_place(k), x) for k, x in enumerate(given, 1)]
