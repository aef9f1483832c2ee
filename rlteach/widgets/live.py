"""A figure that follows its controls."""

import html
import inspect
import itertools
import re
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as widgets
from IPython import get_ipython
from IPython.display import display

from rlteach import checks
from rlteach.experiments.watching import Watcher, watching
from rlteach.figures import canvas
from rlteach.figures.panel import Panel
from rlteach.figures.style import GREY
from rlteach.own_code import RuleError, blame
from rlteach.widgets.controls import Control, button
from rlteach.widgets.snapshots import snapshot

_PIN_STYLES = ((0, (4, 2)), (0, (1, 1.5)), (0, (5, 2, 1, 2)))
_STYLE = f"<style>{Path(__file__).with_suffix('.css').read_text(encoding='utf-8')}</style>"

# Only the figures used last keep a canvas, so running a cell again and again costs little memory.
_canvases: OrderedDict[object, canvas.Canvas] = OrderedDict()
_KEPT_CANVASES = 3


def live(
    *,
    presets: Mapping[str, Mapping[str, Any]] | None = None,
    redraw: str = "drag",
    height: int = canvas.HEIGHT,
    **controls: Control,
) -> Callable[[Callable[..., Any]], "Live"]:
    """Turn a function into a live figure, and show it.

    The function takes one argument for each control, and `seed` if it wants a *new seed* button.
    It returns panels from `rl.plot` and a caption. `redraw` is "drag", "release" or "button".
    """
    return lambda function: Live(function, controls, presets, redraw, height).show()


class Live:
    """The figure's `widget`, with its current `png`, `caption`, `values` and `error`."""

    def __init__(
        self,
        function: Callable[..., Any],
        controls: Mapping[str, Control],
        presets: Mapping[str, Mapping[str, Any]] | None = None,
        redraw: str = "drag",
        height: int = canvas.HEIGHT,
        seed: int = 0,
    ) -> None:
        if redraw not in ("drag", "release", "button"):
            raise ValueError(f"redraw must be 'drag', 'release' or 'button', not {redraw!r}")
        for name, control in controls.items():
            checks.instance(name, control, Control, "rl.controls.alpha()")
        self.function, self.controls, self.redraw = snapshot(function), dict(controls), redraw
        self.name = re.sub(r"\W", "", getattr(function, "__name__", "figure"))
        self.height = checks.whole("height", height, 150, 2000)
        self.seeded = "seed" in inspect.signature(function).parameters and "seed" not in controls
        self.seed = self._first_seed = seed
        self.presets = {
            str(name): self._checked(values) for name, values in (presets or {}).items()
        }
        self.inputs = {
            name: control.make(redraw != "release") for name, control in controls.items()
        }
        self.panels: list[Panel] = []
        self.pins: list[tuple[str, list[Any]]] = []
        self.caption, self.error = "", ""
        self._drawn, self._key = "", object()
        self._lock, self._setting = threading.RLock(), False
        self._image = widgets.Image(format="png")
        self._text, self._status = widgets.HTML(), widgets.HTML(_STYLE)
        self.refresh()
        self._lay_out()

    @property
    def values(self) -> dict[str, Any]:
        return {name: widget.value for name, widget in self.inputs.items()}

    @property
    def png(self) -> bytes:
        return bytes(self._image.value)

    def set(self, **values: Any) -> None:
        """Move some controls, and redraw once."""
        values = self._checked(values)
        with self._lock:
            self._setting = True
            try:
                for name, value in values.items():
                    self.inputs[name].value = value
            finally:
                self._setting = False
            self.refresh()

    def preset(self, name: str | None) -> None:
        """Go to a named preset. Controls that it does not mention go back to their first values."""
        if name is not None and name not in self.presets:
            raise ValueError(f"preset must be one of {list(self.presets)}, not {name!r}")
        first = {key: control.value for key, control in self.controls.items()}
        self.set(**first | (self.presets[name] if name else {}))

    def reset(self) -> None:
        self.seed, self.pins = self._first_seed, []
        _canvases.pop(self._key, None)
        self.preset(None)

    def new_seed(self) -> None:
        self.seed += 1
        self.refresh()

    def pin(self) -> None:
        """Keep the present curves on the picture. The last three pins are kept."""
        self.pins = [*self.pins[-2:], (self._drawn, [panel.curves for panel in self.panels])]
        self.refresh()

    def save(self, path: str | Path) -> Path:
        """Write the picture, its caption and its settings as .png, .svg or .pdf."""
        canvas.save(self.panels, Path(path), f"{self.caption}\n{self._drawn}", self.height)
        return Path(path)

    def refresh(self) -> None:
        """Run the function and draw what it returns. An error is shown, and raised again."""
        with self._lock:
            try:
                self._draw()
            except BaseException as error:
                clear = isinstance(error, ValueError)
                self.error = str(error) if clear else blame(error)
                if isinstance(error, KeyboardInterrupt):
                    self.error = "Interrupted."
                self._say(
                    f"{self.error}\nThe picture is from before this.", "var(--jp-error-color1)"
                )
                raise
            self.error = ""
            self._say("")

    def show(self) -> "Live":
        """Live in JupyterLab, and a picture with a line of text anywhere else."""
        if get_ipython():
            display(self)
        return self

    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        still = canvas.with_caption(self._picture(), self.caption)
        view = self.widget._repr_mimebundle_()
        return view | {"image/png": canvas.as_png(still), "text/plain": self.caption}

    def __repr__(self) -> str:
        return self.caption

    def _checked(self, values: Mapping[str, Any]) -> dict[str, Any]:
        if unknown := set(values) - set(self.controls):
            raise ValueError(f"the controls are {list(self.controls)}, not {unknown.pop()!r}")
        return {name: self.controls[name].checked(value) for name, value in values.items()}

    def _draw(self) -> None:
        values, watcher = self.values, Watcher(partial(self._progress, time.monotonic()))
        with watching(watcher):
            returned = self.function(**values, **({"seed": self.seed} if self.seeded else {}))
        parts = list(returned) if isinstance(returned, tuple | list) else [returned]
        panels = [part for part in parts if isinstance(part, Panel)]
        texts = [_typeset(part) for part in parts if isinstance(part, str)]
        if not panels or len(panels) + len(texts) != len(parts):
            raise RuleError(
                f"{self.name} must return panels from rl.plot and, if it likes, a caption"
            )
        runs = " and ".join(
            f"{n:,}" for n in dict.fromkeys(r.runs for r in watcher.results if r.runs > 1)
        )
        notes = [
            *watcher.notes(),
            *([f"{runs} runs each."] if runs else []),
            *(note for panel in panels for note in panel.notes),
            *(f"Pin {n}: {settings}." for n, (settings, _) in enumerate(self.pins, 1)),
        ]
        remarks = " ".join(list(dict.fromkeys(notes))[:12])
        printed = "".join(dict.fromkeys(result.printed for result in watcher.results))
        self._add_pins(panels)
        self._image.value = canvas.as_png(self._picture(panels))
        self._text.value = _caption_html(texts, remarks, printed)
        self.panels, self.caption = panels, "\n".join(filter(None, [*texts, remarks]))
        settings = [self.controls[name].describe(value) for name, value in values.items()]
        self._drawn = "; ".join(filter(None, [*settings, f"seed {self.seed}" * self.seeded]))

    def _picture(self, panels: list[Panel] | None = None) -> Any:
        _canvases[self._key] = kept = _canvases.pop(self._key, None) or canvas.Canvas(self.height)
        if len(_canvases) > _KEPT_CANVASES:
            _canvases.popitem(last=False)
        return kept.frame(panels or self.panels)

    def _add_pins(self, panels: list[Panel]) -> None:
        for n, ((_, pinned), style) in enumerate(zip(self.pins, _PIN_STYLES, strict=False), 1):
            line = {"linestyle": style, "linewidth": 2}
            colors = [color for curves in pinned for _, _, color in curves] or [GREY]
            panels[0].fixed.plot([], [], color=colors[-1], label=f"pin {n}", **line)
            for panel, curves in zip(panels, pinned, strict=False):
                for x, y, color in curves:
                    panel.fixed.plot(x, y, color=color, **line)

    def _changed(self, change: Any) -> None:
        if self._setting:
            return
        if self.redraw == "button":
            self._say("Waiting for the Run button: the picture is for the earlier settings.")
        else:
            self.refresh()

    def _progress(self, started: float, fraction: float) -> None:
        if time.monotonic() - started > 0.7:
            self._status.value = f'{_STYLE}Working… <progress value="{fraction:.2f}"></progress>'

    def _say(self, text: str, color: str = "inherit") -> None:
        box = f'<div style="white-space: pre-wrap; font-weight: bold; color: {color}">'
        self._status.value = f"{_STYLE}{box}{html.escape(text)}</div>" if text else _STYLE

    def _save_beside_notebook(self, kind: str) -> None:
        paths = (Path(f"{self.name}-{n}.{kind}") for n in itertools.count(1))
        try:
            self._say(
                f"Saved {self.save(next(p for p in paths if not p.exists()))} beside this notebook."
            )
        except OSError as error:
            self._say(f"Could not save: {error}", "var(--jp-error-color1)")

    def _lay_out(self) -> None:
        for widget in self.inputs.values():
            widget.observe(self._changed, "value")
        tools = [
            button(name, partial(self.preset, name), button_style="info") for name in self.presets
        ]
        if self.redraw == "button":
            tools.insert(0, button("Run", self.refresh, button_style="primary"))
        if self.seeded:
            tools.append(button("new seed", self.new_seed))
        if self.controls and any(panel.curves for panel in self.panels):
            tools.append(button("pin this curve", self.pin))
        if self.controls or self.seeded:
            tools.append(button("reset", self.reset))
        for kind in canvas.FORMATS:
            save = partial(self._save_beside_notebook, kind)
            tools.append(
                button(kind.upper(), save, icon="download", tooltip=f"Save as {kind.upper()}")
            )
        rows = (
            widgets.Box(row, layout={"flex_flow": "row wrap"})
            for row in (list(self.inputs.values()), tools)
        )
        self.widget = widgets.VBox([*rows, self._image, self._status, self._text])
        self.widget.add_class("rl-figure")


def _typeset(text: str) -> str:
    return re.sub(r"\binf\b", "∞", re.sub(r"(?<![\w-])-(?=\d|inf\b)", "−", text))


def _caption_html(texts: list[str], remarks: str, printed: str) -> str:
    """Several captions stand side by side."""
    columns = "".join(f'<div style="flex: 1">{html.escape(text)}</div>' for text in texts)
    row = "display: flex; gap: 1em; white-space: pre-wrap; font-size: 16px"
    return (
        f'<div style="{row}">{columns}</div>'
        f'<div style="font-size: 14px">{html.escape(remarks)}</div>'
        + (f"<pre>{html.escape(printed)}</pre>" if printed else "")
    )
