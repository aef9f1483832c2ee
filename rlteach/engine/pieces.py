"""Compiles a function that is only ever a piece of a loop."""

from typing import Any

from numba.core.compiler import Compiler


class PieceCompiler(Compiler):
    """Leaves optimising until the piece is in its loop. Only there is the number of actions known,
    and a loop over them that was optimised without it takes a third as long again."""

    def compile_extra(self, function: Any) -> Any:
        self.state.library = self.state.targetctx.codegen().create_library(function.__qualname__)
        self.state.library._optimize_final_module = lambda: None
        return super().compile_extra(function)
