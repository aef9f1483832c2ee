"""Lets a live figure see the runs that its function makes, and spares it those made before."""

import contextlib
import re
import threading
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextvars import ContextVar
from dataclasses import dataclass, field

import numpy as np

from rlteach.experiments.result import Result

_REMEMBERED_BYTES = 16e6


@dataclass
class Watcher:
    progress: Callable[[float], None] = lambda fraction: None
    results: list[Result] = field(default_factory=list)

    def notes(self) -> list[str]:
        """The results' notes. Where one learner ran with many settings, only the worst count."""
        kinds: dict[tuple[str, str], set[str]] = {}
        for result in self.results:
            for note in result.notes:
                kinds.setdefault((result.label, re.sub(r"[\d,]+", "", note)), set()).add(note)
        return [
            "At worst, " * (len(alike) > 1) + max(alike, key=lambda note: (len(note), note))
            for alike in kinds.values()
        ]


current: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_remembered: OrderedDict[Hashable, tuple[Result, int]] = OrderedDict()
_lock = threading.Lock()


@contextlib.contextmanager
def watching(watcher: Watcher) -> Iterator[Watcher]:
    token = current.set(watcher)
    try:
        yield watcher
    finally:
        current.reset(token)


def remember(key: Hashable, compute: Callable[[], Result]) -> Result:
    """The result for `key`, computed unless it is among the most recently used."""
    with _lock:
        known = _remembered.pop(key, None)
    if known is None:
        result = compute()
        values = [*vars(result).values(), *result.tables.values()]
        arrays = [value for value in values if isinstance(value, np.ndarray)]
        for array in arrays:
            array.flags.writeable = False
        known = (
            result,
            sum(array.nbytes for array in arrays) + 20_000 + 500 * len(result.world.states),
        )
    with _lock:
        _remembered[key] = known
        while sum(size for _, size in _remembered.values()) > _REMEMBERED_BYTES:
            _remembered.popitem(last=False)
    return known[0]


def forget() -> None:
    """Drop every remembered result, as a benchmark must."""
    _remembered.clear()
