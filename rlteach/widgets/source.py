"""Shows the real source of a class or a function, ready to paste into a cell."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from rlteach.agents import parts

_WIDTH = 100


class source:
    """Some classes, methods or functions, as the last line of a cell shows them. An agent stands
    for its class. Type annotations are left out, and the imports that they need are put in."""

    def __init__(self, *things: Any) -> None:
        things = tuple(
            x if inspect.isfunction(x) or inspect.isclass(x) else type(x) for x in things
        )
        self.code = "\n\n\n".join(map(_plain, things))
        self.text = "\n\n".join(filter(None, ["\n".join(_imports(things)), self.code]))

    def _repr_markdown_(self) -> str:
        return f"```python\n{self.text}\n```"

    def __repr__(self) -> str:
        return self.text


def _plain(thing: Any) -> str:
    try:
        text = textwrap.dedent(inspect.getsource(thing))
    except (TypeError, OSError):
        raise ValueError(
            "source needs one of our classes or functions, such as rl.QLearning or "
            f"rl.rules.td_update, not {thing!r}"
        ) from None
    lines = text.splitlines()
    functions = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.FunctionDef)]
    for function in sorted(functions, key=lambda node: -node.lineno):
        for argument in function.args.args:
            argument.annotation = None
        heading = f"{' ' * function.col_offset}def {function.name}({ast.unparse(function.args)}):"
        last = next(k for k in range(function.body[0].lineno - 2, -1, -1) if lines[k].endswith(":"))
        lines[function.lineno - 1 : last + 1] = [heading]
    return "\n".join(lines)


def _imports(things: tuple[Any, ...]) -> Iterator[str]:
    """Lessons import numpy themselves."""
    by_module: dict[str, set[str]] = {}
    for thing in things:
        scope = vars(inspect.getmodule(thing) or parts)
        used = {
            node.id for node in ast.walk(ast.parse(_plain(thing))) if isinstance(node, ast.Name)
        }
        for name in sorted(used & set(scope) - {"np", *(x.__name__ for x in things)}):
            if isinstance(scope[name], ModuleType):
                by_module[scope[name].__name__] = set()
            else:
                home = getattr(scope[name], "__module__", thing.__module__)
                by_module.setdefault(parts.__name__ if name in parts.__all__ else home, set()).add(
                    name
                )
    for module, names in sorted(by_module.items(), key=lambda item: (bool(item[1]), item[0])):
        if not names:
            yield f"import {module}"
        start = f"from {module} import "
        for line in textwrap.wrap(", ".join(sorted(names)), _WIDTH - len(start)):
            yield start + line.rstrip(",")
