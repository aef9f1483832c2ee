"""Features made ready for one task. `of(i)` gives the numbers and values of the non-zero ones."""

from typing import Any

import numpy as np

from rlteach.agents.parts.features import Features, Tiles
from rlteach.agents.parts.task import Task
from rlteach.arrays import Array, frozen
from rlteach.own_code import RuleError

MAX_VALUES = 10_000_000
MAX_NAMES = 20_000  # for real observations, whose features' names come up as the run goes


class Tabulated:
    """Where states can be listed, each one's features are worked out once."""

    def __init__(self, features: Features, states: Any, terminal: Array) -> None:
        columns: dict[Any, int] = {}
        first, index, value = [0], [], []
        for state, ends in zip(states, terminal.tolist(), strict=True):
            for key, amount in () if ends else features.read(state):
                column = columns.setdefault(key, len(columns))
                if amount:
                    index.append(column)
                    value.append(amount)
            first.append(len(index))
            if len(index) > MAX_VALUES:
                raise ValueError(f"features may have at most {MAX_VALUES:,} non-zero values")
        if not columns:
            raise ValueError("features must give at least one number")
        for state in set(features.held_out) - set(states) if features.held_out else ():
            raise ValueError(f"held_out has {state!r}, which is not a state of this world")
        held_out = set(features.held_out)
        self.taught = frozen(np.array([state not in held_out for state in states]))
        self.first, self.index = (frozen(np.array(x, np.uint32)) for x in (first, index))
        self.value = frozen(np.array(value, float))
        self.size, self.names = len(columns), list(map(features.name, columns))
        self.rows = frozen(np.repeat(np.arange(len(states)), np.diff(first)))
        self.squared_length = float(np.bincount(self.rows, self.value**2, 1).max()) or 1.0
        self.overlap = bool(np.bincount(self.index, minlength=1).max() > 1)

    def of(self, i: int) -> tuple[Array, Array]:
        first, stop = self.first[i], self.first[i + 1]
        return self.index[first:stop], self.value[first:stop]

    def learns(self, i: int) -> bool:
        return self.taught[i]

    def row(self, i: int) -> int:
        """The state's row in a table of counts."""
        return i


class Computed:
    """Real observations cannot be listed, so their features are worked out as they come."""

    overlap = True

    def __init__(self, features: Features, examples: Any) -> None:
        if features.held_out:
            raise ValueError("held_out needs states that can be listed, and not real observations")
        self.features, self.columns = features, dict[Any, int]()
        self.size = MAX_NAMES
        lengths = [np.square(Computed.of(self, example)[1]).sum() for example in examples]
        self.squared_length = float(max(lengths)) or 1.0
        if not any(isinstance(f(examples[0]), dict) for f in features.functions):
            self.size = len(self.columns)
        elif features.hidden and type(self) is Computed:
            raise ValueError("a Net on real observations needs features that give lists, not names")

    @property
    def names(self) -> list[str]:
        return list(map(self.features.name, self.columns))

    def of(self, i: Any) -> tuple[Array, Array]:
        pairs = self.features.read(i)
        index = [self.columns.setdefault(key, len(self.columns)) for key, _ in pairs]
        if len(self.columns) > self.size:
            raise RuleError(
                f"{self.features} gives over {self.size:,} different features: a list must keep "
                f"its length, and there may be {MAX_NAMES:,} names"
            )
        return np.array(index, int), np.array([value for _, value in pairs])

    def learns(self, i: Any) -> bool:
        return True

    def row(self, i: Any) -> int:
        """All observations share one row of counts."""
        return 0


class Listed(Computed):
    """One function that gives a list. Written without names, so that it can be compiled."""

    def __init__(self, features: Features, examples: Any) -> None:
        super().__init__(features, examples)
        self.function, self.index = features.functions[0], frozen(np.arange(self.size))

    def of(self, i: Any) -> tuple[Array, Array]:
        given, values = self.function(i), np.empty(self.size)
        if len(given) != self.size:
            raise RuleError("a list of features must have the same length in every state")
        for k in range(self.size):
            values[k] = given[k]
            if not abs(values[k]) < np.inf:
                raise RuleError("features must be finite numbers")
        return self.index, values


class Tiled(Computed):
    """`Tiles` alone. Written without names, so that it can be compiled."""

    def __init__(self, features: Features, examples: Any) -> None:
        super().__init__(features, examples[:1])
        (self.tiles,) = features.functions
        self.size, self.ones = self.tiles.size, frozen(np.ones(self.tiles.tilings))

    @property
    def names(self) -> list[str]:
        return [str(k) for k in range(self.size)]

    def of(self, i: Any) -> tuple[Array, Array]:
        index = np.empty(len(self.ones), np.int64)
        for tiling in range(len(index)):
            index[tiling] = self.tiles.tile(tiling, i)
        return index, self.ones


def inputs_for(features: Features, task: Task) -> Any:
    if features not in task.shared:
        task.shared[features] = _make(features, task)
    return task.shared[features]


def _make(features: Features, task: Task) -> Any:
    if task.n_states:
        return Tabulated(features, task.states, task.terminal)
    function, *others = features.functions
    if not others and isinstance(function, Tiles):
        return Tiled(features, task.states)
    features.read(task.states[0])  # for its errors
    if not others and np.ndim(function(task.states[0])) == 1:
        return Listed(features, task.states)
    return Computed(features, task.states)
