"""Lets an object show itself in a notebook, without knowing how it is drawn."""

from collections.abc import Callable
from typing import Any, ClassVar


class Pictured:
    portrait: ClassVar[Callable[[Any], bytes]]  # set by the top of the package

    def _repr_png_(self) -> bytes:
        return Pictured.portrait(self)
