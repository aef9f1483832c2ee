"""The names of states and actions, and tables that carry such names, as pandas' do."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any

import numpy as np

from rlteach import checks
from rlteach.arrays import Array
from rlteach.worlds.chances import start_chances


class Names:
    """A name may be anything hashable. Unless the names are numbers, a position will do too."""

    def __init__(self, argument: str, given: Any, count: int) -> None:
        self.names = list(range(count)) if given is None else _plain(given)
        if len(self.names) != count or len(set(map(str, self.names))) != count:
            raise ValueError(
                f"{argument} must be a list of {count} different names, not {given!r:.80}"
            )
        self._by_text = {str(name): k for k, name in enumerate(self.names)}
        self._numbered = given is not None and any(isinstance(x, int) for x in self.names)

    def number(self, argument: str, name: Any) -> int:
        (name,) = _plain([name]) or [name]
        if not isinstance(name, bool) and str(name) in self._by_text:
            return self._by_text[str(name)]
        if self._numbered or isinstance(name, str):
            raise ValueError(f"{argument} must be one of {self.names!r:.80}, not {name!r}")
        return checks.whole(argument, name, 0, len(self.names) - 1)

    def order(self, argument: str, labels: Any) -> list[int]:
        """Where each of our names is among a table's labels. Labels 0, 1, 2 … are positions."""
        places = {str(label): k for k, label in enumerate(_plain(labels))}
        if len(labels) == len(self.names) and set(places) == set(self._by_text):
            return [places[text] for text in self._by_text]
        if are_positions(labels):
            return list(range(len(labels)))
        raise ValueError(
            f"{argument} has the labels {_plain(labels)!r:.80}, which are not {self.names!r:.80}: "
            "make them match, or give .to_numpy() to go by position"
        )

    def mask(self, argument: str, chosen: Any) -> Array:
        """Some states, given as a list or as True and False for each."""
        if not isinstance(chosen, Iterable) or isinstance(chosen, str):
            raise ValueError(f"{argument} must be a list of states, such as [3], not {chosen!r}")
        values, mask = _plain(chosen), np.zeros(len(self.names), bool)
        if len(values) == len(mask) and all(isinstance(x, bool) for x in values):
            return np.array(self.aligned(argument, chosen), bool)
        if len(values) == len(mask) > len(set(values)) and set(values) <= {0, 1}:
            raise ValueError(
                f"{argument} could be states or a mask: for a mask, use True and False"
            )
        mask[[self.number(f"each of {argument}", state) for state in chosen]] = True
        return mask

    def start(self, start: Any) -> Array:
        """The chance of starting in each state, from one state or from chances."""
        n = len(self.names)
        if isinstance(start, Mapping):
            given = {self.number("start", state): chance for state, chance in start.items()}
            return start_chances([given.get(k, 0) for k in range(n)], n)
        if (
            start is None
            or np.ndim(start) == 0
            or (isinstance(start, tuple) and start in self.names)
        ):
            return np.arange(n) == (0 if start is None else self.number("start", start))
        return start_chances(self.aligned("start", start), n)

    def aligned(self, argument: str, table: Any, columns: "Names | None" = None) -> Any:
        """A Series or a DataFrame in our order. Anything else stays as it is."""
        if not is_labelled(table):
            return table
        values = table.to_numpy()[self.order(argument, table.index)]
        return values[:, columns.order(argument, table.columns)] if columns else values


def is_labelled(table: Any) -> bool:
    return hasattr(table, "iloc")


def are_positions(labels: Sequence[Any]) -> bool:
    return [str(label) for label in labels] == [str(k) for k in range(len(labels))]


def _plain(values: Any) -> list[Any]:
    items = list(values) if isinstance(values, Iterable) else []
    items = [x.item() if isinstance(x, np.generic) else x for x in items]
    items = [tuple(x) if isinstance(x, list) else x for x in items]
    return items if all(isinstance(x, Hashable) for x in items) else []
