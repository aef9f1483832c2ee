"""Draws panels. The axes and the fixed marks are drawn once, and each frame is laid over them."""

import io
import textwrap
import threading
from collections.abc import Hashable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, LogLocator, MaxNLocator, NullLocator
from PIL import Image

from rlteach.figures.fingerprints import fingerprint
from rlteach.figures.panel import Mark, Panel
from rlteach.figures.style import GREY, PALE, RC

WIDTH, HEIGHT = 960, 350  # pixels
FORMATS = ("png", "svg", "pdf")
_LINE = 23  # pixels for a line of legend or caption
_LOCK = threading.RLock()  # matplotlib's settings and fonts are shared between threads


class Canvas:
    def __init__(self, height: int = HEIGHT) -> None:
        self.height = height
        self._key: Hashable = None

    def frame(self, panels: Sequence[Panel]) -> Image.Image:
        """The picture, as quickly as it can be had."""
        key, self._key, known = None, None, self._key  # after an error, start afresh
        with _styled():
            key = _background_key(panels)
            if key != known:
                self._figure, self._axes, moving = build(panels, self.height)
            else:
                moving = [_put(p.marks, ax) for p, ax in zip(panels, self._axes, strict=True)]
            agg: Any = self._figure.canvas
            if any(list(map(_widen, panels, self._axes))) or key != known:
                self._background = self._draw_without(moving)
            agg.restore_region(self._background)
            for ax, artists in zip(self._axes, moving, strict=True):
                for artist in sorted(artists, key=lambda artist: artist.get_zorder()):
                    ax.draw_artist(artist)
                    artist.remove()
                ax.containers.clear()
            self._key = key
            return Image.frombuffer("RGBA", agg.get_width_height(), agg.buffer_rgba()).convert(
                "RGB"
            )

    def _draw_without(self, moving: list[list[Artist]]) -> Any:
        for artist in (artist for artists in moving for artist in artists):
            artist.set_animated(True)
            artist.set_visible(False)
        agg: Any = self._figure.canvas
        agg.draw()
        for artist in (artist for artists in moving for artist in artists):
            artist.set_visible(True)
        return agg.copy_from_bbox(self._figure.bbox)


def as_png(picture: Image.Image) -> bytes:
    """A palette keeps a frame small, and is quicker to compress."""
    file = io.BytesIO()
    picture.quantize(method=Image.Quantize.FASTOCTREE).save(file, "png", compress_level=1)
    return file.getvalue()


def with_caption(picture: Image.Image, caption: str) -> Image.Image:
    """The picture with its caption beneath, for pages that show nothing but the picture."""
    with _styled():
        figure, height = _blank(0, caption)
        agg: Any = figure.canvas
        agg.draw()
        whole = Image.new("RGB", (WIDTH, picture.height + height))
        whole.paste(picture)
        whole.paste(Image.fromarray(np.asarray(agg.buffer_rgba())), (0, picture.height))
    return whole


def save(panels: Sequence[Panel], path: Path, caption: str = "", height: int = HEIGHT) -> None:
    if path.suffix[1:].lower() not in FORMATS:
        raise ValueError(f"path must end in .png, .svg or .pdf, not {path.name!r}")
    with _styled():
        build(panels, height, caption)[0].savefig(path, dpi=200)


@contextmanager
def _styled() -> Iterator[None]:
    with _LOCK, matplotlib.rc_context(RC):
        yield


def _blank(height: int, caption: str) -> tuple[Figure, int]:
    lines = [part for line in caption.splitlines() for part in textwrap.wrap(line, 112)]
    below = 19 * len(lines) + 8 * bool(lines)
    figure = Figure(figsize=(WIDTH / 100, max(height + below, 1) / 100), dpi=100)
    FigureCanvasAgg(figure)
    for n, line in enumerate(lines, 1):
        figure.text(0.01, (below - 19 * n + 2) / (height + below), line, fontsize=11)
    return figure, below


def build(
    panels: Sequence[Panel], height: int, caption: str = ""
) -> tuple[Figure, list[Axes], list[list[Artist]]]:
    """A whole matplotlib figure, its axes, and the artists on each that are not fixed."""
    figure, below = _blank(height, caption)
    labels = _labels(panels)
    columns = max(1, min(len(labels), 100 // (max(map(len, labels), default=0) + 7)))
    if sum(len(label) + 7 for label in labels) <= 100:
        columns = max(1, len(labels))
    floor = below + min(_LINE * -(-len(labels) // columns), height // 3) + 2
    edges = WIDTH * np.cumsum([0] + [panel.width for panel in panels], dtype=float)
    edges *= WIDTH / edges[-1]
    axes, moving = [], []
    for panel, left, right in zip(panels, edges[:-1], edges[1:], strict=True):
        x, y, margin = (34, 22, 6) if panel.picture else (72, 48, 28)
        top = 30 if panel.settings["title"] else 10
        box = left + x, floor + y, right - left - x - margin, below + height - floor - y - top
        ax = figure.add_axes(tuple(np.divide(box, [WIDTH, below + height] * 2)))
        _frame(ax, panel)
        _put(panel.fixed.marks, ax)
        moving.append(_put(panel.marks, ax))
        ax.autoscale_view()
        ax.set_autoscale_on(False)
        axes.append(ax)
    if labels:
        pairs = (zip(*ax.get_legend_handles_labels()[::-1], strict=True) for ax in axes)
        handles = dict(reversed([pair for panel in pairs for pair in panel]))
        shown = [label for label in labels if label in handles]
        place = (0.5, below / (below + height))
        options: Any = {"frameon": False, "borderaxespad": 0, "borderpad": 0.1, "labelspacing": 0.3}
        figure.legend(
            [handles[label] for label in shown],
            shown,
            loc="lower center",
            bbox_to_anchor=place,
            ncols=columns,
            columnspacing=1.2,
            handletextpad=0.5,
            **options,
        )
    return figure, axes, moving


def _frame(ax: Axes, panel: Panel) -> None:
    settings = dict(panel.settings)
    ax.set_title(settings.pop("title"), y=1.0)
    ax.set(**{name: settings.pop(name) for name in ("xscale", "yscale") if name in settings})
    if panel.zero:
        ax.set_yscale("symlog", linthresh=panel.zero, linscale=0.4)
    if panel.picture:
        ax.set(aspect="equal", xticks=[], yticks=[], frame_on=False)
        ax.tick_params(length=0, labelcolor=GREY, labelsize=11)
    else:
        ax.grid(color=PALE)
        for axis in ax.xaxis, ax.yaxis:
            axis.set_minor_locator(NullLocator())
            axis.set_major_formatter(FuncFormatter(_tick))
            if axis.get_scale() == "linear":
                axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
            elif axis.get_scale() == "log":
                axis.set_major_locator(LogLocator(numticks=6))
    ax.set(**settings)


def _tick(value: float, position: Any) -> str:
    if 1e4 <= abs(value) < 1e9:
        text = f"{value / 1e3:g}k" if abs(value) < 1e6 else f"{value / 1e6:g}M"
    else:
        text = f"{value:,.0f}" if 1000 <= abs(value) < 1e4 else f"{round(value, 12):g}"
    return text.replace("e+0", "e").replace("e+", "e").replace("e-0", "e-").replace("-", "−")


def _put(marks: list[Mark], ax: Axes) -> list[Artist]:
    before = set(ax.get_children())
    ax.set_prop_cycle(None)
    for mark in marks:
        mark.put_on(ax)
    return [artist for artist in ax.get_children() if artist not in before]


def _widen(panel: Panel, ax: Axes) -> bool:
    """Widen any free axis that the data have outgrown."""
    widened = False
    for name, view in ("x", ax.get_xlim()), ("y", ax.get_ylim()):
        low, high = getattr(ax.dataLim, f"interval{name}")
        low = (
            max(low, getattr(ax.dataLim, f"minpos{name}"))
            if getattr(ax, f"get_{name}scale")() == "log"
            else low
        )
        if f"{name}lim" not in panel.settings and (low < min(view) or high > max(view)):
            ax.autoscale(axis=name)  # type: ignore[arg-type]
            ax.autoscale_view()
            ax.set_autoscale_on(False)
            widened = True
    return widened


def _labels(panels: Sequence[Panel]) -> list[str]:
    marks = (mark for panel in panels for mark in [*panel.marks, *panel.fixed.marks])
    return list(dict.fromkeys(str(m.options["label"]) for m in marks if m.options.get("label")))


def _background_key(panels: Sequence[Panel]) -> Hashable:
    def keys(marks: list[Mark]) -> Hashable:
        return tuple((mark.what, fingerprint((mark.args, mark.options))) for mark in marks)

    frames = [(p.width, p.picture, p.zero, fingerprint(p.settings)) for p in panels]
    colors = [m.options.get("color") for p in panels for m in p.marks if m.options.get("label")]
    fixed = [keys(panel.fixed.marks) for panel in panels]
    return (*frames, *fixed, *_labels(panels), fingerprint(colors))
