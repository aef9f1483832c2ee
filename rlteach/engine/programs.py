"""The compiled loop for one kind of run."""

from collections.abc import Callable
from typing import Any, NamedTuple

from numba import types

from rlteach.engine import guards
from rlteach.engine.compiler import CHECKING, TRUSTING
from rlteach.engine.layouts import Describer, Layout, Unsupported
from rlteach.engine.loop import Run, play_in_pairs, play_seeded


class Program(NamedTuple):
    play: Callable[..., None]  # takes the runs' records, their seeds and the most moves
    layout: Layout
    checked: bool  # it has a student's code in it


_compiled: dict[Layout, Program | Unsupported] = {}


def program_for(run: Run) -> Program:
    describer = Describer(run.n_actions)
    layout = describer.describe(run)
    if layout not in _compiled:
        try:
            _compiled[layout] = _compile(run)
        except Unsupported as refusal:
            _compiled[layout] = Unsupported(refusal.reason)
    if isinstance(program := _compiled[layout], Unsupported):
        raise Unsupported(program.reason)
    CHECKING.refresh(describer.values)
    return program


def _compile(run: Run, widened: frozenset[Any] = frozenset()) -> Program:
    describer = Describer(run.n_actions, widened)
    layout, checked = describer.describe(run), describer.foreign
    compiler, play = (CHECKING, play_seeded) if checked else (TRUSTING, play_in_pairs)
    compiler.values |= describer.values
    try:
        signature = compiler.record_type(layout)[::1], types.int64[::1], types.int64
        return Program(
            compiler.entry(play, signature, not describer.has_addresses), layout, checked
        )
    except guards.TurnsReal as found:
        return _compile(run, widened | {found.attribute})
    except Unsupported:
        raise
    except Exception as error:  # numba refuses code in many ways; Python shows any real fault
        raise Unsupported("") from error
