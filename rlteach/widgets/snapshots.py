"""Freezes a figure's function together with the names that it uses.

A name in a notebook is redefined all the time. A figure keeps the meaning that its names had when
its cell ran, so after Run All each one still answers with its own data.
"""

import builtins
from types import CellType, FunctionType
from typing import Any

from rlteach.engine.layouts import globals_used, outside_values


def snapshot(function: Any) -> Any:
    """A copy of a function and its helpers, which share a copy of the globals that they read.
    One that assigns a global has to work on the real ones, and is left as it is."""
    if not isinstance(function, FunctionType):
        return function
    scope = {"__name__": function.__module__, "__builtins__": builtins}
    copies: dict[FunctionType, FunctionType] = {}

    def frozen(value: Any) -> Any:
        if not isinstance(value, FunctionType) or value.__globals__ is not function.__globals__:
            return value
        if value not in copies:
            code, outside = value.__code__, outside_values(value)
            cells = tuple(CellType() for _ in code.co_freevars)
            copy = copies[value] = FunctionType(
                code, scope, value.__name__, value.__defaults__, cells
            )
            copy.__kwdefaults__, copy.__doc__ = value.__kwdefaults__, value.__doc__
            vars(copy).update(vars(value))
            for name, cell in zip(code.co_freevars, cells, strict=True):
                if name in outside:
                    cell.cell_contents = frozen(outside.pop(name))
            scope.update({name: frozen(used) for name, used in outside.items()})
        return copies[value]

    copy = frozen(function)
    assigns = any(globals_used(original.__code__, "STORE") for original in copies)
    return function if assigns else copy
